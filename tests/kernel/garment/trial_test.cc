#include "kernel/garment/trial/trial.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/garment/trial/cut_body.h"
#include "kernel/garment/trial/depth_pair.h"
#include "kernel/garment/trial/moments.h"
#include "kernel/garment/trial/moving_tree.h"
#include "kernel/garment/workbench.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/pose.h"
#include "kernel/scene/quaternion.h"

namespace vix::garment {
namespace {

using ::testing::Contains;
using ::testing::IsSupersetOf;
using ::testing::Not;

Vec3 AnyDirection(Random& random) {
  return Normalized({random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)});
}

// A mannequin, and plain tubes to put on it.
class Fitting {
 public:
  explicit Fitting(const MannequinOptions& options = {})
      : body(MakeMannequin(options)), character(rig::CharacterOf(body.scene)), form(Measure()), bench_(form, 0.03) {}

  // `gap` from what is under it.
  Panel Tube(Limb limb, double from, double to, double gap) const {
    const Parts parts = limb == Limb::kTrunk ? Parts{Part::kTrunk, Part::kNeck, Part::kHead} : Parts{PartOf(limb)};
    return Grid(from > 4 ? Part::kHead : PartOf(limb), [&](double share, double angle) {
      const Section section = form.SectionAt(limb, from + share * (to - from));
      const Vec3 out = section.Toward(angle);
      return section.centre + (bench_.under().Reach(parts, section.centre, out, 0.3).value_or(0) + gap) * out;
    });
  }

  // From the waist to below the knees, on the hips alone.
  Panel StiffSkirt() const {
    Panel skirt = Grid(Part::kTrunk, [&](double share, double angle) {
      const Section section = form.SectionAt(Limb::kTrunk, 0.6 - 1.8 * share);
      return section.centre + (0.21 + 0.08 * share) * section.Toward(angle);
    });
    skirt.weights.assign(skirt.mesh.positions.size(), {{form.NodeOf(Role::kHips), 1}});
    skirt.loose.assign(skirt.mesh.faces.size(), true);
    return skirt;
  }

  void Wear(Panel panel) {
    bench_.Add(std::move(panel));
    garments.push_back({"tube", bench_.TakePanels()});
  }

  OutfitTrial Try(const TrialOptions& options = {}) { return TryOutfit(body.scene, form, garments, options); }

  Mannequin body;
  rig::Character character;
  rig::Sidecar sidecar;
  Form form;
  std::vector<Garment> garments;

 private:
  Form Measure() {
    sidecar = {.roles = body.roles, .labels = rig::ClassifySurfaces(body.scene, character, body.roles, {})};
    std::vector<std::string> warnings;
    return *Form::Of(character, sidecar, warnings);
  }

  static Panel Grid(Part part, absl::FunctionRef<Vec3(double share, double angle)> at) {
    constexpr int kRings = 20, kRays = 40;
    Panel panel;
    for (int ring = 0; ring <= kRings; ++ring) {
      for (int ray = 0; ray < kRays; ++ray) {
        panel.mesh.positions.push_back(at(static_cast<double>(ring) / kRings, 2 * kPi * ray / kRays));
      }
    }
    for (int i = 0; i < kRings * kRays; ++i) {
      const int next = i - i % kRays + (i + 1) % kRays;
      panel.AddQuad({i, next, next + kRays, i + kRays}, {}, part);
    }
    if (Dot(panel.mesh.AreaVector(0), at(0, 0) - at(0, kPi)) < 0) panel.TurnOver();
    return panel;
  }

  Workbench bench_;
};

const PoseTrial& PoseNamed(const OutfitTrial& trial, const std::string& name) {
  return *std::ranges::find(trial.poses, name, &PoseTrial::name);
}

// The body as the scene's own skinning poses it, in region 0, and a garment that stays where it is, in region 1.
TriangleTree Dressed(const Scene& scene, const Form& form, const TriangleMesh& garment) {
  TriangleMesh mesh = rig::CharacterOf(scene).mesh;
  mesh.regions.assign(mesh.faces.size(), 0);
  const int base = static_cast<int>(mesh.positions.size());
  for (const Vec3& position : garment.positions) mesh.positions.push_back(form.to_world().Point(position));
  for (const auto& [a, b, c] : garment.faces) mesh.faces.push_back({base + a, base + b, base + c});
  mesh.regions.resize(mesh.faces.size(), 1);
  return TriangleTree(std::move(mesh));
}

// Rays from all round at the trunk.
void ForEachRay(int count, absl::FunctionRef<void(const Vec3& origin, const Vec3& direction)> visit) {
  Random random(7);
  for (int i = 0; i < count; ++i) {
    const Vec3 back = AnyDirection(random), right = Perpendicular(back);
    visit(
        Vec3{0, 1.2, 0} + 3 * back + random.Uniform(-0.4, 0.4) * right + random.Uniform(-0.4, 0.4) * Cross(back, right),
        -back);
  }
}

TEST(TrialTest, MeasuresADentAsRaysDo) {
  Fitting fitting;
  const Panel sound = fitting.Tube(Limb::kTrunk, 0.6, 1.8, 0.006);
  Panel dented = sound;
  const Vec3 navel = sound.mesh.positions[sound.mesh.positions.size() / 2 - 20];
  for (Vec3& position : dented.mesh.positions) position.z -= Distance(position, navel) < 0.08 ? 0.02 : 0;
  dented.bone = fitting.form.NodeOf(Role::kSpine);

  const TriangleTree whole = Dressed(fitting.body.scene, fitting.form, sound.mesh);
  const TriangleTree broken = Dressed(fitting.body.scene, fitting.form, dented.mesh);
  double outfit = 0, bared = 0;
  ForEachRay(60000, [&](const Vec3& origin, const Vec3& direction) {
    const auto sees_garment = [&](const TriangleTree& tree) {
      const std::optional<SurfacePoint> hit = tree.FirstHit(origin, direction);
      return hit && tree.mesh().Region(hit->face) == 1;
    };
    if (!sees_garment(whole)) return;
    ++outfit;
    if (!sees_garment(broken)) ++bared;
  });
  ASSERT_GT(bared / outfit, 0.04);

  fitting.Wear(dented);
  const PoseTrial rest = PoseNamed(fitting.Try(), "rest");
  EXPECT_NEAR(rest.before, bared / outfit, 0.25 * bared / outfit);
  EXPECT_EQ(rest.mended, rest.before);
  EXPECT_EQ(rest.outer, 0);
  EXPECT_EQ(rest.inner, kNone);
  EXPECT_LT(rest.written, 0.5 * rest.before);
}

TEST(TrialTest, SkinThatSlidesPastAHemOrPassesInFrontIsNoPoke) {
  Fitting fitting;
  Panel hoop = fitting.Tube(Limb::kTrunk, 0.9, 1.5, 0.05);
  hoop.bone = fitting.form.NodeOf(Role::kSpine);
  fitting.Wear(hoop);
  for (const PoseTrial& pose : fitting.Try().poses) EXPECT_LT(pose.before, 0.001) << pose.name;
}

TEST(TrialTest, FindsAKneeThroughASkirtAndMendsIt) {
  Fitting fitting;
  fitting.Wear(fitting.StiffSkirt());
  const Panel grown = fitting.garments[0].panels[0];
  const OutfitTrial trial = fitting.Try();
  EXPECT_EQ(PoseNamed(trial, "rest").before, 0);
  const PoseTrial& knee = PoseNamed(trial, "raised_knee");
  EXPECT_GT(knee.before, 0.05);
  EXPECT_LT(knee.mended, 0.3 * knee.before);

  const Panel& mended = fitting.garments[0].panels[0];
  for (size_t vertex = 0; vertex < mended.weights.size(); ++vertex) {
    EXPECT_LT(Distance(mended.mesh.positions[vertex], grown.mesh.positions[vertex]), 0.005);
    EXPECT_LE(mended.weights[vertex].size(), 4);
  }
}

TEST(TrialTest, BindsAShirtToThePlateThatItBreaksThrough) {
  Fitting fitting;
  fitting.Wear(fitting.Tube(Limb::kTrunk, 0.5, 1.9, 0.03));
  Panel plate = fitting.Tube(Limb::kTrunk, 0.6, 1.8, 0.004);
  plate.bone = fitting.form.NodeOf(Role::kChest);
  fitting.Wear(plate);
  const PoseTrial attack = PoseNamed(fitting.Try(), "overhead_attack");
  EXPECT_GT(attack.before, 0.03);
  EXPECT_LT(attack.mended, 0.3 * attack.before);
  EXPECT_EQ(fitting.garments[1].panels[0].mesh.positions, plate.mesh.positions);
}

TEST(TrialTest, LeavesOutCoveredSkinAndOpensNoHole) {
  Fitting fitting;
  fitting.Wear(fitting.Tube(Limb::kTrunk, 0.5, 1.9, 0.006));
  const OutfitTrial trial = fitting.Try();
  EXPECT_GT(std::ranges::count(trial.covered, true), 100);
  EXPECT_EQ(std::ranges::count(fitting.Try({.keep_covered = true}).covered, true), 0);

  const auto holes = [&](const std::vector<bool>& gone) {
    Scene cut = fitting.body.scene;
    LeaveOut(cut, fitting.character, gone);
    const TriangleMesh& garment = fitting.garments[0].panels[0].mesh;
    const TriangleTree whole = Dressed(fitting.body.scene, fitting.form, garment);
    const TriangleTree trimmed = Dressed(cut, fitting.form, garment);
    int count = 0;
    ForEachRay(30000, [&](const Vec3& origin, const Vec3& direction) {
      const SurfacePoint none{.distance = 10};
      if (trimmed.FirstHit(origin, direction).value_or(none).distance >
          whole.FirstHit(origin, direction).value_or(none).distance + 1e-6)
        ++count;
    });
    return count;
  };
  EXPECT_EQ(holes(trial.covered), 0);
  std::vector<bool> greedy(trial.covered.size());
  const Box bounds = fitting.garments[0].panels[0].mesh.Bounds();
  for (int face = 0; face < greedy.size(); ++face) {
    const Vec3 at = fitting.form.to_body().Point(fitting.character.mesh.Corner(face, 0));
    greedy[face] = Min(Max(at, bounds.low), bounds.high) == at;
  }
  EXPECT_GT(holes(greedy), 0);
}

TEST(TrialTest, ListsTheRegionsThatEachGarmentHides) {
  Fitting fitting;
  fitting.Wear(fitting.Tube(Limb::kLeftLeg, 0.4, 1.9, 0.005));
  fitting.Wear(fitting.Tube(Limb::kLeftLeg, 0.9, 1.1, 0.005));
  const OutfitTrial trial = fitting.Try();
  std::vector<std::string> hidden;
  for (const int region : trial.hides[0]) hidden.push_back(trial.regions.names[region]);
  EXPECT_THAT(hidden, ::testing::ElementsAre("knee_l", "shin_l"));
  EXPECT_TRUE(trial.hides[1].empty());
}

TEST(TrialTest, RegionsMakeUpTheBodyInAnyPoseAndShape) {
  const Fitting fitting({.hair = true});
  const BodyRegions regions = RegionsOf(fitting.form);
  EXPECT_THAT(regions.names, IsSupersetOf({"head", "chest", "belly", "hips", "upper_arm_l", "thigh_r", "foot_l"}));
  EXPECT_THAT(regions.names, Not(Contains("tail")));
  Scene whole = fitting.body.scene;
  whole.meshes[0].morph_weights = {1, 0.5};
  Scene split = whole;
  const std::vector<std::vector<int>> nodes = SplitIntoRegions(split, fitting.character, regions);
  for (size_t region = 0; region < nodes.size(); ++region)
    EXPECT_EQ(split.nodes[nodes[region].at(0)].name, regions.names[region]);

  const Clip crouch = rig::StockClip(whole, fitting.character, fitting.body.roles, rig::StockMotion::kCrouch);
  const auto corners = [&](Scene scene) {
    Pose(scene, crouch, 1);
    const TriangleMesh mesh = rig::CharacterOf(scene).mesh;
    std::vector<std::array<double, 3>> all;
    for (const std::array<int, 3>& face : mesh.faces) {
      for (const int v : face) all.push_back({mesh.positions[v].x, mesh.positions[v].y, mesh.positions[v].z});
    }
    std::ranges::sort(all);
    return all;
  };
  EXPECT_TRUE(corners(split) == corners(whole));
}

TEST(TrialTest, ReplacesOnlyTheHairAndClothesThatAreDressedOver) {
  const auto replaced = [](Limb limb, double from, double to) {
    Fitting fitting({.hair = true, .skirt = true});
    fitting.Wear(limb == Limb::kTrunk ? fitting.Tube(limb, from, to, 0.01) : fitting.StiffSkirt());
    const OutfitTrial trial = fitting.Try();
    std::vector<std::string> names;
    for (const rig::Surface& surface : fitting.character.surfaces) {
      if (trial.replaced[surface.first_face]) names.push_back(fitting.body.scene.materials[surface.material].name);
    }
    return names;
  };
  EXPECT_THAT(replaced(Limb::kTrunk, 4.1, 5), ::testing::ElementsAre("Hair"));
  EXPECT_THAT(replaced(Limb::kLeftLeg, 0, 0), ::testing::ElementsAre("Skirt"));
  EXPECT_TRUE(replaced(Limb::kTrunk, 1.3, 2).empty());
}

TEST(TrialTest, TriesBothSidesAndTheLeastUsualMomentsOfClips) {
  Fitting fitting({.detail = 0});
  const int thigh = fitting.form.NodeOf(Role::kLeftUpperLeg);
  for (int i = 0; i < 40; ++i) {
    const float turn = i == 17 ? 0.7F : 0;
    fitting.body.scene.clips.push_back(
        {.name = i == 17 ? "side_kick" : "idle",
         .tracks = {{thigh, Property::kRotation, Interpolation::kLinear, {0, 1}, 4, {0, 0, 0, 1, 0, 0, turn, 0.7F}}}});
  }
  const std::vector<trial::Moment> moments = trial::ChooseMoments(
      fitting.body.scene, fitting.form, rig::StockClips(fitting.body.scene, fitting.character, fitting.body.roles));
  std::array<double, 2> highest{};
  for (const trial::Moment& moment : moments) {
    EXPECT_NE(moment.pose, "idle");
    if (moment.pose != "raised_knee") continue;
    for (const Side side : rig::kSides) {
      const Role knee = OnSide(Role::kLeftLowerLeg, side);
      double& most = highest[static_cast<int>(side)];
      most = std::max(most, moment.moves[fitting.form.NodeOf(knee)].Point(fitting.form.At(knee)).y);
    }
  }
  EXPECT_GT(highest[0], fitting.form.At(Role::kLeftLowerLeg).y + 0.2);
  EXPECT_NEAR(highest[0], highest[1], 1e-6);
  EXPECT_EQ(moments.back().clip, 17);
  EXPECT_GT(moments.back().seconds, 0.85);
}

TEST(TrialTest, IsTheSameOnAnyNumberOfThreads) {
  const auto run = [](int threads) {
    Fitting fitting({.detail = 0});
    fitting.Wear(fitting.StiffSkirt());
    std::vector<double> numbers;
    WithThreads(threads, [&] {
      const OutfitTrial trial = fitting.Try();
      numbers.assign(trial.covered.begin(), trial.covered.end());
      for (const PoseTrial& pose : trial.poses) numbers.insert(numbers.end(), {pose.before, pose.mended, pose.written});
    });
    for (const Weights& weights : fitting.garments[0].panels[0].weights) numbers.push_back(weights[0].weight);
    return numbers;
  };
  EXPECT_EQ(run(1), run(3));
}

TEST(TrialTest, ViewsAndSegmentsAgreeWithRays) {
  Fitting fitting({.detail = 0});
  fitting.Wear(fitting.Tube(Limb::kLeftLeg, 0.3, 1.9, 0.01));
  const trial::Ensemble all = trial::EnsembleOf(fitting.form, fitting.garments);
  const trial::MovingTree posed(
      trial::MovingTree(all),
      all.Posed(trial::ChooseMoments(fitting.body.scene, fitting.form,
                                     rig::StockClips(fitting.body.scene, fitting.character, fitting.body.roles))[5]
                    .moves));
  const TriangleTree worn({posed.positions(), {all.mesh.faces.begin() + all.body_faces, all.mesh.faces.end()}});
  std::vector<int> faces(worn.mesh().faces.size());
  std::iota(faces.begin(), faces.end(), all.body_faces);
  Random random(3);
  trial::DepthPair views;
  int pixels = 0, wrong = 0;
  for (int view = 0; view < 6; ++view) {
    Vec3 back = AnyDirection(random);
    views.Draw(all.mesh, posed.positions(), faces, back, 0.01);
    views.ForEachFace([&](int pixel, int face) {
      const Vec3 point = all.At(posed.positions(), views.SpotAt(all.mesh, pixel, face)), eye = point + 2 * back;
      const SurfacePoint hit = worn.FirstHit(eye, -back).value_or(SurfacePoint());
      const trial::Crossings crossings = posed.Cross(eye, point - back, 1, 2);
      ASSERT_FALSE(crossings.empty());
      ++pixels;
      if (std::abs(hit.distance - 2) > 0.002 || std::abs(3 * crossings.front().along - hit.distance) > 1e-6) ++wrong;
      back = -back;
    });
  }
  EXPECT_GT(pixels, 5000);
  EXPECT_LT(wrong, pixels / 200);
}

}  // namespace
}  // namespace vix::garment
