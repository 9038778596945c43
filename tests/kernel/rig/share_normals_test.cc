#include "kernel/rig/share_normals.h"

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "kernel/scene/decompose.h"

namespace vix::rig {
namespace {

// A unit square that faces +Z, from height `bottom`, with normals that lean by `degrees`, in a node placed by `frame`.
void AddSheet(Scene& scene, double bottom, int columns, double degrees, const Transform& frame = {}) {
  VertexSet set{.attributes = {{.name = "NORMAL", .width = 3}, {.name = "TANGENT", .width = 4}}};
  const Vec3 lean = Turned(TurnAbout(1, Radians(degrees)), {0, 0, 1});
  const Vec3 normal = Normalized({Dot(frame.x, lean), Dot(frame.y, lean), Dot(frame.z, lean)});
  Primitive primitive;
  for (int i = 0; i < 2 * columns + 2; ++i) {
    const int column = i / 2;
    set.positions.push_back(Invert(frame)->Point({1.0 * column / columns, bottom + i % 2, 0}));
    for (const int axis : {0, 1, 2}) {
      set.attributes[0].values.push_back(static_cast<float>(normal[axis]));
      set.attributes[1].values.push_back(static_cast<float>(Perpendicular(normal)[axis]));
    }
    set.attributes[1].values.push_back(1);
    if (i % 2 == 0 && column < columns) primitive.faces.Add(std::array{i, i + 2, i + 3, i + 1});
  }
  scene.AddRoot({.vertex_sets = {set}, .primitives = {primitive}});
  scene.nodes.back().transform = frame;
}

Vec3 Stored(const Scene& scene, int mesh, int attribute, size_t vertex) {
  const Attribute& values = scene.meshes[mesh].vertex_sets[0].attributes[attribute];
  const float* const v = &values.values[vertex * values.width];
  return {v[0], v[1], v[2]};
}

SharedNormals Share(Scene& scene, SurfaceClass second = SurfaceClass::kFace) {
  return ShareNormals(scene, CharacterOf(scene), {{{.kind = SurfaceClass::kBody}, {.kind = second}}});
}

TEST(ShareNormals, ClosesASeamAcrossAGapAndTJunctions) {
  const Quaternion turn = TurnAbout(Normalized({1, 2, 3}), 1);
  Scene scene;
  AddSheet(scene, 0, 2, 0);
  AddSheet(scene, 1.0005, 4, 10, Transform::FromParts({3, 1, 2}, turn, {0.01, 0.01, 0.01}));
  const SharedNormals shared = Share(scene);
  EXPECT_NEAR(shared.worst_degrees_before, 10, 1e-3);
  EXPECT_LT(shared.worst_degrees_after, 0.005);
  EXPECT_EQ(shared.vertices_changed, 8);
  for (size_t column = 0; column <= 4; ++column) {
    const Vec3 normal = Stored(scene, 1, 0, 2 * column);
    EXPECT_LT(Degrees(Angle(Turned(turn, normal), Stored(scene, 0, 0, 1))), 0.005);
    EXPECT_NEAR(Dot(normal, Stored(scene, 1, 1, 2 * column)), 0, 1e-6);
  }
  EXPECT_EQ(Stored(scene, 0, 0, 0), (Vec3{0, 0, 1}));
  EXPECT_EQ(Share(scene).vertices_changed, 0);
}

TEST(ShareNormals, LeavesHardEdgesLayersAndClothAlone) {
  const auto changed = [](double bottom, double degrees, SurfaceClass kind) {
    Scene scene;
    AddSheet(scene, 0, 2, 0);
    AddSheet(scene, bottom, 2, degrees);
    return Share(scene, kind).vertices_changed;
  };
  EXPECT_EQ(changed(1, 10, SurfaceClass::kBody), 6);
  EXPECT_EQ(changed(1, 60, SurfaceClass::kBody), 0);
  EXPECT_EQ(changed(0, 10, SurfaceClass::kBody), 0);
  EXPECT_EQ(changed(1.1, 10, SurfaceClass::kBody), 0);
  EXPECT_EQ(changed(1, 10, SurfaceClass::kCloth), 0);
}

}  // namespace
}  // namespace vix::rig
