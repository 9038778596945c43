#include <gtest/gtest.h>

#include <map>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/garment/finish.h"
#include "kernel/garment/shapes/ends/head.h"
#include "kernel/garment/shapes/shapes.h"
#include "kernel/mesh/subset.h"
#include "kernel/sample/mannequin.h"
#include "kernel/spatial/winding_number.h"

namespace vix::garment {
namespace {

using Values = std::map<std::string, Value, std::less<>>;

constexpr double kFine = 0.026, kCoarsest = 0.3;

class Wearer {
 public:
  explicit Wearer(MannequinBuild build)
      : mannequin_(MakeMannequin({.build = build, .detail = 0})),
        character_(rig::CharacterOf(mannequin_.scene)),
        sidecar_{.roles = mannequin_.roles, .labels = {{.kind = rig::SurfaceClass::kBody}}},
        form_(*Form::Of(character_, sidecar_, warnings_)) {}

  const Form& form() const { return form_; }

  Garment Wear(std::string_view name, const Values& values = {}, double spacing = kFine) const {
    const Shape& shape = *std::ranges::find(AllShapes(), name, &Shape::name);
    Piece piece{&shape, Look::Of(shape.stuff, {}), values};
    for (const Parameter& each : shape.parameters) piece.values.emplace(each.name, each.fallback);
    Workbench bench(form_, spacing * form_.scale());
    shape.build(piece, bench);
    return {std::string(name), bench.TakePanels()};
  }

 private:
  Mannequin mannequin_;
  rig::Character character_;
  rig::Sidecar sidecar_;
  std::vector<std::string> warnings_;
  Form form_;
};

TriangleMesh Whole(const Garment& garment) {
  TriangleMesh whole;
  for (const Panel& panel : garment.panels) Append(whole, panel.mesh);
  return whole;
}

double SunkShare(const TriangleMesh& mesh, const Form& form) {
  const WindingNumber body(form.skin());
  double sunk = 0, all = 0;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const double area = Length(mesh.AreaVector(face));
    all += area;
    if (body.At((mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3) > 0.5) sunk += area;
  }
  return sunk / all;
}

// Of the part's faces, those from which a ray along the normal escapes.
double BareShare(const TriangleMesh& mesh, const Form& form, Part part) {
  const TriangleTree cover(mesh);
  const TriangleMesh& skin = form.skin();
  double bare = 0, all = 0;
  for (int face = 0; face < skin.faces.size(); ++face) {
    if (skin.Region(face) != static_cast<int>(part)) continue;
    const Vec3 middle = (skin.Corner(face, 0) + skin.Corner(face, 1) + skin.Corner(face, 2)) / 3;
    ++all;
    bare += cover.AnyHit(middle, Normalized(skin.AreaVector(face))) ? 0 : 1;
  }
  return bare / all;
}

TEST(Ends, StayOutOfTheBody) {
  for (const MannequinBuild build :
       {MannequinBuild::kWoman, MannequinBuild::kOrc, MannequinBuild::kGoblin, MannequinBuild::kLizard}) {
    const Wearer wearer(build);
    for (const Shape& shape : EndShapes())
      EXPECT_LT(SunkShare(Whole(wearer.Wear(shape.name)), wearer.form()), 0.001) << NameOf(build) << " " << shape.name;
  }
}

TEST(Ends, CoverHandsAndFeetAndTheChecksSeeAShift) {
  const Wearer man(MannequinBuild::kMan);
  for (const auto& [shape, part] : {std::pair{"glove", Part::kRightHand}, {"boot", Part::kLeftFoot}}) {
    EXPECT_EQ(BareShare(Whole(man.Wear(shape, {}, 0.1)), man.form(), part), 0) << shape;
    TriangleMesh mesh = Whole(man.Wear(shape));
    EXPECT_EQ(BareShare(mesh, man.form(), part), 0) << shape;
    for (Vec3& point : mesh.positions) point.x += 0.02;
    EXPECT_GT(BareShare(mesh, man.form(), part), 0.02) << shape;
    EXPECT_GT(SunkShare(mesh, man.form()), 0.02) << shape;
  }
  EXPECT_GT(BareShare(Whole(man.Wear("glove", {{"fingerless", true}})), man.form(), Part::kLeftHand), 0.1);
}

TEST(Ends, SolesGoJustUnderTheGround) {
  const double lowest = Whole(Wearer(MannequinBuild::kDwarf).Wear("boot")).Bounds().low.y;
  EXPECT_LT(lowest, 0);
  EXPECT_GT(lowest, -0.006);
}

TEST(Ends, HeadwearCoversTheCrownAndLeavesTheEyesClear) {
  const Wearer elf(MannequinBuild::kElf);
  const ends::Head head = ends::MeasureHead(Workbench(elf.form(), kFine));
  const Vec3 eye{0.03, head.eyes, head.centre.z};
  for (const char* shape : {"hood", "helmet", "hat"}) {
    const TriangleTree worn(Whole(elf.Wear(shape)));
    EXPECT_TRUE(worn.AnyHit(eye, {0, 1, 0})) << shape;
    EXPECT_FALSE(worn.AnyHit(eye, {0, 0, 1})) << shape;
  }
  const Garment closed = elf.Wear("helmet", {{"closed", true}});
  EXPECT_TRUE(TriangleTree(Whole(closed)).AnyHit(eye - Vec3{0, 0.06, 0}, {0, 0, 1}));
  for (const Panel& panel : closed.panels) EXPECT_EQ(panel.bone, elf.form().NodeOf(Role::kHead));
}

TEST(Ends, NeedFewTrianglesAtTheCoarsest) {
  const Wearer man(MannequinBuild::kMan);
  for (const Shape& shape : EndShapes())
    EXPECT_LE(TriangleCount(man.Wear(shape.name, {}, kCoarsest), {.coarse = true}), 350) << shape.name;
}

TEST(Ends, AnyValuesGiveSoundPanels) {
  const Wearer goblin(MannequinBuild::kGoblin);
  Random random(8);
  for (int round = 0; round < 8; ++round) {
    for (const Shape& shape : EndShapes()) {
      Values values;
      for (const Parameter& each : shape.parameters) {
        const double share = round < 2 ? round : random.Uniform();
        if (std::holds_alternative<double>(each.fallback))
          values.emplace(each.name, std::lerp(each.least, each.most, share));
        if (std::holds_alternative<bool>(each.fallback)) values.emplace(each.name, share > 0.5);
      }
      const Garment garment = goblin.Wear(shape.name, values, round % 3 == 2 ? 0.1 : 0.04);
      ASSERT_FALSE(garment.panels.empty());
      for (const Panel& panel : garment.panels) {
        EXPECT_EQ(panel.uvs.size(), panel.mesh.faces.size());
        EXPECT_EQ(panel.weights.size(), panel.mesh.positions.size());
        for (const Vec3& point : panel.mesh.positions)
          ASSERT_LT(Length(point), 2 * goblin.form().height()) << shape.name;
      }
    }
  }
}

}  // namespace
}  // namespace vix::garment
