#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/garment/shapes/armour/envelope.h"
#include "kernel/garment/shapes/shapes.h"
#include "kernel/garment/workbench.h"
#include "kernel/sample/mannequin.h"

namespace vix::garment {
namespace {

using Settings = std::initializer_list<std::pair<std::string, Value>>;

Piece PieceOf(std::string_view name, Settings settings = {}) {
  const Shape& shape = *std::ranges::find(AllShapes(), name, &Shape::name);
  Piece piece{&shape, Look::Of(shape.stuff, {0.5, 0.5, 0.5})};
  for (const Parameter& each : shape.parameters) piece.values.emplace(each.name, each.fallback);
  for (const auto& [key, value] : settings) piece.values.at(key) = value;
  return piece;
}

std::vector<Piece> Harness() {
  const Value legs = std::string("legs");
  return {PieceOf("limb-plate"),
          PieceOf("limb-plate", {{"on", legs}, {"to", 1.8}}),
          PieceOf("cop", {{"on", legs}}),
          PieceOf("cuirass", {{"part", std::string("hips")}}),
          PieceOf("cuirass", {{"part", std::string("waist")}}),
          PieceOf("cuirass"),
          PieceOf("pauldron")};
}

class Armoury {
 public:
  explicit Armoury(MannequinBuild build = MannequinBuild::kMan)
      : body_(MakeMannequin({.build = build, .detail = 0})),
        character_(rig::CharacterOf(body_.scene)),
        form_(Measure()) {}

  const Form& form() const { return form_; }

  std::vector<Panel> Make(const std::vector<Piece>& pieces, double spacing = 0.026) const {
    Workbench bench(form_, spacing * form_.scale());
    for (const Piece& piece : pieces) piece.shape->build(piece, bench);
    return bench.TakePanels();
  }

  // The share of their area that is inside the skin, by how often a ray from each face's middle crosses it.
  double Sunk(const std::vector<Panel>& panels) const {
    const TriangleTree skin(form_.skin());
    const Vec3 way = Normalized({0.21, 0.13, 0.97});
    double sunk = 0, all = 0;
    for (const Panel& panel : panels) {
      for (int face = 0; face < panel.mesh.faces.size(); ++face) {
        Vec3 at = (panel.mesh.Corner(face, 0) + panel.mesh.Corner(face, 1) + panel.mesh.Corner(face, 2)) / 3;
        int crossings = 0;
        for (; const std::optional<SurfacePoint> hit = skin.FirstHit(at, way); ++crossings)
          at = hit->position + 1e-6 * way;
        all += Length(panel.mesh.AreaVector(face));
        sunk += crossings % 2 * Length(panel.mesh.AreaVector(face));
      }
    }
    return sunk / all;
  }

 private:
  Form Measure() {
    sidecar_.roles = body_.roles;
    sidecar_.labels.assign(std::ranges::max(character_.mesh.regions) + 1, {.kind = rig::SurfaceClass::kBody});
    std::vector<std::string> warnings;
    return *Form::Of(character_, sidecar_, warnings);
  }

  Mannequin body_;
  rig::Character character_;
  rig::Sidecar sidecar_;
  Form form_;
};

TEST(Armour, AnEnvelopeRestsOnBumpsWithoutShowingThem) {
  std::vector<Vec3> samples;
  for (int i = 0; i <= 60; ++i) {
    for (int j = 0; j <= 10; ++j) samples.push_back({i / 60.0, j / 10.0, i / 60.0 + 0.05 * Sin(i)});
  }
  const armour::Envelope envelope({0, 1, 2}, {0, 1, 1}, samples, 0);
  for (const Vec3& sample : samples) {
    EXPECT_GE(envelope.At(sample.x, sample.y), sample.z - 1e-9);
    EXPECT_NEAR(envelope.At(sample.x, sample.y), sample.x + 0.05, 0.025);
  }
}

TEST(Armour, StaysOutOfTheSkin) {
  for (const MannequinBuild build : {MannequinBuild::kWoman, MannequinBuild::kDwarf, MannequinBuild::kGoblin}) {
    const Armoury armoury(build);
    for (const double spacing : {0.026, 0.1}) {
      EXPECT_LT(armoury.Sunk(armoury.Make(Harness(), spacing)), 0.003) << NameOf(build);
      EXPECT_LT(armoury.Sunk(armoury.Make(
                    {PieceOf("breastplate"), PieceOf("belt", {{"pouch", true}}), PieceOf("baldric")}, spacing)),
                0.003)
          << NameOf(build);
    }
    std::vector<Panel> moved = armoury.Make(Harness());
    for (Panel& panel : moved) {
      for (Vec3& point : panel.mesh.positions) point.z += 0.04;
    }
    EXPECT_GT(armoury.Sunk(moved), 0.05);
  }
}

TEST(Armour, PlateIsRigidAndALiningJoinsItToTheBody) {
  int linings = 0;
  for (const Panel& panel : Armoury().Make(Harness())) {
    const auto one_bone = [&](const Weights& each) {
      return each.size() == 1 && each[0].node == panel.weights[0][0].node;
    };
    if (panel.look.stuff == Stuff::kMetal && panel.crease_degrees >= 60) {  // Not a buckle.
      EXPECT_TRUE(std::ranges::all_of(panel.weights, one_bone));
    } else if (panel.look.stuff == Stuff::kLeather && !panel.bears) {
      EXPECT_TRUE(one_bone(panel.weights[0]));
      EXPECT_FALSE(std::ranges::all_of(panel.weights, one_bone));
      ++linings;
    }
  }
  EXPECT_EQ(linings, 4);
}

TEST(Armour, AStrappedPlateIs148DegreesWide) {
  const Armoury armoury;
  const std::vector<Panel> panels = armoury.Make({PieceOf("breastplate")});
  const Vec3 centre = armoury.form().SectionAt(Limb::kTrunk, 2).centre;
  double widest = 0;
  for (const Vec3& point : panels.front().mesh.positions)
    widest = std::max(widest, Atan2(point.x - centre.x, point.z - centre.z));
  EXPECT_NEAR(2 * Degrees(widest), 148, 3);
}

TEST(Armour, TilesLieApart) {
  const Armoury armoury;
  const std::vector<Panel> tiles = armoury.Make({PieceOf("tiles")});
  ASSERT_EQ(tiles.size(), 8);
  EXPECT_EQ(armoury.Sunk(tiles), 0);
  for (size_t i = 0; i < tiles.size(); ++i) {
    const TriangleTree tree(tiles[i].mesh);
    for (size_t j = 0; j < i; ++j) {
      for (const Vec3& point : tiles[j].mesh.positions) EXPECT_GT(tree.Closest(point).distance, 0.004);
    }
  }
}

TEST(Armour, AnyValuesGiveFinitePanels) {
  const Armoury armoury(MannequinBuild::kLizard);
  Random random(8);
  for (const std::vector<Shape>& family : {BeltShapes(), TrunkPlateShapes(), LimbPlateShapes(), TileShapes()}) {
    for (int round = 0; round < 12 * family.size(); ++round) {
      const Shape& shape = family[round % family.size()];
      Piece piece = PieceOf(shape.name);
      piece.look.thickness = random.Uniform(0.001, 0.04);
      for (const Parameter& each : shape.parameters) {
        Value& value = piece.values.find(each.name)->second;
        const double share = std::clamp(random.Uniform(-0.4, 1.4), 0.0, 1.0);
        if (std::holds_alternative<double>(value)) value = std::lerp(each.least, each.most, share);
        if (std::holds_alternative<bool>(value)) value = share > 0.5;
        if (!each.choices.empty()) value = std::string(each.choices[round / family.size() % each.choices.size()]);
      }
      const std::vector<Panel> panels = armoury.Make({piece}, round % 5 == 0 ? 0.3 : 0.03);
      EXPECT_FALSE(panels.empty()) << shape.name;
      for (const Panel& panel : panels) {
        for (const Vec3& point : panel.mesh.positions) ASSERT_LT(Length(point), 3) << shape.name;
      }
    }
  }
}

}  // namespace
}  // namespace vix::garment
