#include "worker/formats/ply/ply_writer.h"

#include "absl/strings/str_format.h"
#include "worker/formats/binary.h"

namespace vix {

std::string WritePly(const TriangleMesh& mesh) {
  std::string bytes = absl::StrFormat(
      "ply\n"
      "format binary_little_endian 1.0\n"
      "element vertex %d\n"
      "property float x\n"
      "property float y\n"
      "property float z\n"
      "element face %d\n"
      "property list uchar int vertex_indices\n"
      "end_header\n",
      mesh.positions.size(), mesh.faces.size());
  for (const Vec3& position : mesh.positions) {
    for (int axis = 0; axis < 3; ++axis) Store(static_cast<float>(position[axis]), bytes);
  }
  for (const std::array<int, 3>& face : mesh.faces) {
    Store<uint8_t>(3, bytes);
    Store(face, bytes);
  }
  return bytes;
}

}  // namespace vix
