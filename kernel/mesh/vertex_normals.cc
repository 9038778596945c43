#include "kernel/mesh/vertex_normals.h"

#include "kernel/base/portable_math.h"

namespace vix {

std::vector<Vec3> VertexNormals(const TriangleMesh& mesh) {
  std::vector<Vec3> normals(mesh.positions.size());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec3 normal = Normalized(mesh.AreaVector(face));
    for (const int corner : {0, 1, 2}) {
      const Vec3& at = mesh.Corner(face, corner);
      normals[mesh.faces[face][corner]] +=
          Angle(mesh.Corner(face, (corner + 1) % 3) - at, mesh.Corner(face, (corner + 2) % 3) - at) * normal;
    }
  }
  for (Vec3& normal : normals) normal = Normalized(normal);
  return normals;
}

}  // namespace vix
