#include "tests/worker/formats/exported.h"

#include <gtest/gtest.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "absl/strings/str_format.h"

namespace vix {

std::string ExportedByAssimp(const TriangleMesh& mesh, const char* format) {
  std::string obj = "o box\n";
  for (const Vec3& p : mesh.positions) absl::StrAppendFormat(&obj, "v %f %f %f\n", p.x, p.y, p.z);
  for (const auto& [a, b, c] : mesh.faces) absl::StrAppendFormat(&obj, "f %d %d %d\n", a + 1, b + 1, c + 1);
  Assimp::Importer importer;
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob =
      exporter.ExportToBlob(importer.ReadFileFromMemory(obj.data(), obj.size(), 0, "obj"), format);
  EXPECT_NE(blob, nullptr) << exporter.GetErrorString();
  return blob == nullptr ? "" : std::string(static_cast<const char*>(blob->data), blob->size);
}

}  // namespace vix
