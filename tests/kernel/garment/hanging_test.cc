#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "kernel/garment/shapes/shapes.h"
#include "kernel/garment/workbench.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/sample/mannequin.h"

namespace vix::garment {
namespace {

class Wearer {
 public:
  explicit Wearer(MannequinBuild build) {
    const Mannequin mannequin = MakeMannequin({.build = build, .detail = 0});
    character_ = rig::CharacterOf(mannequin.scene);
    sidecar_.roles = mannequin.roles;
    sidecar_.chains = rig::FindChains(mannequin.scene, character_, sidecar_.roles);
    sidecar_.labels = rig::ClassifySurfaces(mannequin.scene, character_, sidecar_.roles, sidecar_.chains);
    std::vector<std::string> warnings;
    form_ = *Form::Of(character_, sidecar_, warnings);
  }

  // With a seed, each number is anywhere in its range, and each flag and word is any.
  std::vector<Panel> Wear(std::string_view name, double spacing, unsigned seed = 0) const {
    const std::vector<Shape> shapes = HangingShapes();
    const Shape& shape = *std::ranges::find(shapes, name, &Shape::name);
    Piece piece{.shape = &shape, .look = Look::Of(shape.stuff, {0.5, 0.5, 0.5})};
    std::mt19937 random(seed);
    for (const Parameter& each : shape.parameters) {
      Value& value = piece.values[std::string(each.name)] = each.fallback;
      if (seed == 0) continue;
      if (each.most > each.least) value = each.least + (each.most - each.least) * static_cast<double>(random() % 4) / 3;
      if (std::holds_alternative<bool>(value)) value = random() % 2 == 0;
      if (!each.choices.empty()) value = std::string(each.choices[random() % each.choices.size()]);
    }
    Workbench bench(*form_, spacing * form_->scale());
    shape.build(piece, bench);
    return bench.TakePanels();
  }

  // The share of the mesh's area that is inside the skin, where a ray leaves by the back of a face.
  double Sunk(const TriangleMesh& mesh) const {
    const TriangleTree skin(form_->skin());
    const Vec3 ray = Normalized({0.1, 0.2, 1});
    double sunk = 0, all = 0;
    for (int face = 0; face < mesh.faces.size(); ++face) {
      const auto hit = skin.FirstHit((mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3, ray);
      all += Length(mesh.AreaVector(face));
      if (hit && Dot(skin.mesh().AreaVector(hit->face), ray) > 0) sunk += Length(mesh.AreaVector(face));
    }
    return sunk / all;
  }

 private:
  rig::Character character_;
  rig::Sidecar sidecar_;
  std::optional<Form> form_;
};

// Of a surface in one piece with no handle, by Euler's formula.
int OpeningsOf(const TriangleMesh& mesh) {
  const int faces = static_cast<int>(mesh.faces.size()),
            edges = (3 * faces + static_cast<int>(LoneHalfEdges(HalfEdgesByEdge(mesh)).size())) / 2;
  return 2 - (static_cast<int>(mesh.positions.size()) - edges + faces);
}

TEST(HangingTest, TrousersAreOneSurfaceWithAnOpeningForATail) {
  EXPECT_EQ(OpeningsOf(Wearer(MannequinBuild::kMan).Wear("trousers", 0.03)[0].mesh), 3);
  EXPECT_EQ(OpeningsOf(Wearer(MannequinBuild::kLizard).Wear("trousers", 0.03)[0].mesh), 4);
}

TEST(HangingTest, ClothStaysOutOfTheBody) {
  for (const MannequinBuild build : {MannequinBuild::kWoman, MannequinBuild::kDwarf, MannequinBuild::kLizard}) {
    const Wearer wearer(build);
    for (const Shape& shape : HangingShapes()) {
      TriangleMesh cloth = wearer.Wear(shape.name, 0.03)[0].mesh;
      EXPECT_LT(wearer.Sunk(cloth), 0.002) << shape.name << " on " << NameOf(build);
      for (Vec3& point : cloth.positions) point.z *= 0.6;
      EXPECT_GT(wearer.Sunk(cloth), 0.02) << shape.name << " on " << NameOf(build);
    }
  }
}

TEST(HangingTest, AnyParametersGiveFiniteWeighedCloth) {
  const Wearer wearer(MannequinBuild::kLizard);
  for (const Shape& shape : HangingShapes()) {
    for (unsigned seed = 1; seed <= 16; ++seed) {
      const std::vector<Panel> panels = wearer.Wear(shape.name, seed % 2 == 0 ? 0.05 : 0.3, seed);
      ASSERT_FALSE(panels.empty()) << shape.name << seed;
      for (const Panel& panel : panels) {
        for (const Vec3& point : panel.mesh.positions) ASSERT_LT(Length(point), 4) << shape.name << seed;
        for (const Weights& weights : panel.weights) ASSERT_FALSE(weights.empty()) << shape.name << seed;
      }
    }
  }
}

}  // namespace
}  // namespace vix::garment
