#include "worker/formats/write_model.h"

#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "kernel/base/random.h"
#include "tests/worker/formats/reading.h"

namespace vix {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One box in two materials.
Scene PaintedBox(QuadMesh box = BoxQuads()) {
  box.regions = {0, 0, 1, 1, 1, 1};
  return Unflatten(box, {.parts = {{"crate", "crate"}},
                         .materials = {{.name = "wood"}, {.name = "iron"}},
                         .part_of_region = {0, 0},
                         .material_of_region = {0, 1}});
}

TEST(WriteModel, AssimpFindsTheFacesNamesAndMaterials) {
  for (const auto& [format, corners] : {std::pair{"obj", 4}, {"glb", 3}, {"gltf", 3}}) {
    SCOPED_TRACE(format);
    const std::string bytes = WriteModel(PaintedBox(), format)->bytes;
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format);
    ASSERT_NE(scene, nullptr) << importer.GetErrorString();
    EXPECT_NE(scene->mRootNode->FindNode("crate"), nullptr);

    std::map<std::string, double> volumes;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
        ASSERT_EQ(face.mNumIndices, corners);
        const auto at = [&](int i) { return mesh->mVertices[face.mIndices[i]]; };
        for (int i = 2; i < corners; ++i) {
          volumes[scene->mMaterials[mesh->mMaterialIndex]->GetName().C_Str()] += at(0) * (at(i - 1) ^ at(i)) / 6.0;
        }
      }
    }
    EXPECT_NEAR(volumes["wood"], kBoxVolume / 3, 1e-5);
    EXPECT_NEAR(volumes["iron"], 2 * kBoxVolume / 3, 1e-5);
  }
}

TEST(WriteModel, ObjKeepsASurfaceClosedAcrossMeshes) {
  QuadMesh box = BoxQuads();
  box.regions = {0, 0, 0, 1, 1, 1};
  const Legend legend{
      .parts = {{"lid", ""}, {"tray", ""}}, .part_of_region = {0, 1}, .material_of_region = {kNone, kNone}};
  const std::string text = WriteModel(Unflatten(box, legend), "obj")->bytes;
  EXPECT_EQ(std::ranges::count(text, 'v'), 8);
  const FlatScene flat = Flatten(MustRead(text).scene);
  EXPECT_EQ(flat.legend.parts.size(), 2);
  EXPECT_NEAR(flat.soup.Area(), box.Area(), 1e-9);
}

TEST(WriteModel, SaysWhichFormatSplitTheQuads) {
  EXPECT_THAT(WriteModel(PaintedBox(), "obj")->notes, IsEmpty());
  EXPECT_THAT(WriteModel(PaintedBox(), "glb")->notes, ElementsAre(AllOf(HasSubstr("glTF"), HasSubstr(".obj"))));
  EXPECT_THAT(WriteModel(PaintedBox(), "gltf")->notes, ElementsAre(AllOf(HasSubstr("glTF"), HasSubstr(".obj"))));
  EXPECT_THAT(WriteModel(MustRead("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").scene, "glb")->notes, IsEmpty());
}

TEST(WriteModel, ObjGivesBackEveryBitOfSharedPositions) {
  Random random(1);
  for (int exponent = -100; exponent <= 100; exponent += 5) {
    QuadMesh box = BoxQuads();
    for (Vec3& p : box.positions) p = std::ldexp(1, exponent) * Vec3{random.Uniform(-1, 1), random.Uniform(), 0};
    EXPECT_EQ(SoupOf(WriteModel(PaintedBox(box), "obj")->bytes).positions, box.positions);
  }
}

TEST(WriteModel, GltfKeepsTheShapeOfASmallMeshFarAway) {
  QuadMesh box = BoxQuads();
  for (Vec3& p : box.positions) p += {1e9, 0.1, -3e8};
  const TriangleMesh soup = SoupOf(WriteModel(PaintedBox(box), "glb")->bytes);
  for (int i = 0; i < 8; ++i) EXPECT_LT(Distance(soup.positions.at(i), box.positions[i]), 1e-6);
}

TEST(WriteModel, KeepsInstancesApartAndFacingOut) {
  Scene scene = PaintedBox();
  scene.nodes.push_back({.name = "crate", .transform = {.x = {-1, 0, 0}}, .mesh = 0});
  scene.roots.push_back(1);
  for (const char* format : {"obj", "glb"}) {
    const FlatScene flat = Flatten(MustRead(WriteModel(scene, format)->bytes).scene);
    EXPECT_EQ(flat.legend.parts.size(), 2);
    EXPECT_NEAR(SignedVolume(flat.soup), 2 * kBoxVolume, 1e-9);
  }
}

TEST(WriteModel, KeepsAMirrorExactWhenTheHalvesAreDividedIntoDifferentMeshes) {
  // Three small boxes, far from the origin: one mesh holds the one on the plane and the one to its right.
  QuadMesh boxes;
  for (const int side : {-1, 0, 1}) {
    const QuadMesh box = BoxQuads();
    const int first = static_cast<int>(boxes.positions.size());
    for (const Vec3& p : box.positions) boxes.positions.push_back({0.1 * (p.x - 2) + side, 1000 + p.y / 7, p.z / 3});
    for (const auto& [a, b, c, d] : box.faces) boxes.faces.push_back({first + a, first + b, first + c, first + d});
    boxes.regions.resize(boxes.faces.size(), side < 0 ? 0 : 1);
  }
  const Scene scene =
      Unflatten(boxes, {.parts = {{"left"}, {"rest"}}, .part_of_region = {0, 1}, .material_of_region = {kNone, kNone}});
  for (const char* format : {"obj", "glb", "gltf"}) {
    const std::vector<Vec3> read = SoupOf(WriteModel(scene, format, {.mirrored = true})->bytes).positions;
    ASSERT_EQ(read.size(), 24);
    for (const Vec3& p : read) EXPECT_EQ(std::ranges::count(read, Vec3{-p.x, p.y, p.z}), 1) << format;
  }
}

}  // namespace
}  // namespace vix
