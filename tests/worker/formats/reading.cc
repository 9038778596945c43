#include "tests/worker/formats/reading.h"

#include "absl/strings/str_replace.h"

namespace vix {

QuadMesh BoxQuads() {
  return {.positions = {{1, 1, 1}, {1, 1, 5}, {1, 4, 1}, {1, 4, 5}, {3, 1, 1}, {3, 1, 5}, {3, 4, 1}, {3, 4, 5}},
          .faces = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}}};
}

TriangleMesh BoxTriangles() {
  const QuadMesh quads = BoxQuads();
  TriangleMesh mesh{.positions = quads.positions};
  for (const auto& [a, b, c, d] : quads.faces) mesh.faces.insert(mesh.faces.end(), {{a, b, c}, {a, c, d}});
  return mesh;
}

double SignedVolume(const TriangleMesh& mesh) {
  double volume = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) volume += Dot(mesh.Corner(face, 0), mesh.AreaVector(face)) / 3;
  return volume;
}

LoadedModel MustRead(const ModelFiles& files) {
  absl::StatusOr<LoadedModel> model = ReadModel(files);
  EXPECT_TRUE(model.ok()) << model.status();
  return std::move(model).value_or(LoadedModel());
}

testing::AssertionResult HoldsTheBox(std::string_view bytes, double tolerance) {
  const TriangleMesh soup = SoupOf(bytes);
  if (std::abs(SignedVolume(soup) - kBoxVolume) <= tolerance && std::abs(soup.Area() - kBoxArea) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "volume " << SignedVolume(soup) << ", area " << soup.Area();
}

std::string RefusalOf(std::string_view bytes) {
  const absl::StatusOr<LoadedModel> model = ReadModel({.name = "chair", .bytes = bytes});
  return model.ok() ? "accepted" : std::string(model.status().message());
}

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string_view::npos) << from;
  return absl::StrReplaceAll(std::string(text), {{std::string(from), std::string(to)}});
}

}  // namespace vix
