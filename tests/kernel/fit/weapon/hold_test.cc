#include "kernel/fit/weapon/hold.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "kernel/fit/item.h"
#include "kernel/fit/weapon/hold_check.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/weapons.h"
#include "tests/support/rolled_bones.h"

namespace vix::fit {
namespace {

struct Armed {
  Armed(Mannequin mannequin, const Scene& weapon, double metre = 1)
      : body(std::move(mannequin)),
        character(rig::CharacterOf(body.scene)),
        sidecar{.roles = body.roles, .labels = std::vector<rig::SurfaceLabel>(character.surfaces.size())},
        wearer{body.scene, character, sidecar, MeasureAxes(character.skeleton, body.roles), metre},
        surface(SoupOf(ItemOf(weapon))),
        anatomy(FindAnatomy(weapon, surface.tree.mesh()).value()) {}

  absl::StatusOr<WeaponHold> Hold(const HoldOptions& options = {}) const {
    return HoldWeapon(wearer, surface, anatomy, options);
  }
  HoldFigures Check(const WeaponHold& held) const {
    return CheckHold(wearer, surface, anatomy, held, ClipOf(body.scene, held));
  }

  Mannequin body;
  rig::Character character;
  rig::Sidecar sidecar;
  Wearer wearer;
  hold::WeaponSurface surface;
  WeaponAnatomy anatomy;
};

void ExpectSound(const HoldFigures& figures) {
  EXPECT_LT(Degrees(figures.aim_error), 2);
  EXPECT_LT(figures.stock_gap.value_or(0), 0.01);
  EXPECT_FALSE(figures.arms_crossed);
  for (const HandFigures& hand : figures.hands) {
    EXPECT_LT(std::abs(hand.palm_gap), 0.01);
    EXPECT_EQ(hand.fingers.size(), 5);
    for (const FingerFigures& finger : hand.fingers) {
      if (finger.on_trigger || finger.finger == rig::Finger::kThumb) continue;
      EXPECT_LT(finger.gap, 0.01) << static_cast<int>(finger.finger);
    }
  }
}

TEST(Hold, EveryBuildShouldersTheRifle) {
  for (const MannequinBuild build : kMannequinBuilds) {
    SCOPED_TRACE(NameOf(build));
    const Armed armed(MakeMannequin({.build = build, .detail = 0}), MakeSampleRifle());
    const HoldFigures figures = armed.Check(armed.Hold().value());
    EXPECT_TRUE(figures.stock_gap);
    EXPECT_EQ(figures.hands.size(), 2);
    ExpectSound(figures);
  }
}

TEST(Hold, EitherHandTakesEachWeaponAlongAnyAim) {
  for (const Scene& weapon : {MakeSampleRifle(), MakeSamplePistol(), MakeSampleSword()}) {
    const Armed armed(MakeMannequin({.detail = 0}), weapon);
    for (const rig::Side side : rig::kSides)
      ExpectSound(armed.Check(armed.Hold({.side = side, .yaw = 0.4, .pitch = 0.3}).value()));
  }
}

TEST(Hold, IsTheSameOnARolledTurnedBodyInCentimetres) {
  const Armed plain(MakeMannequin({.detail = 0}), MakeSampleRifle());
  Mannequin body = plain.body;
  RollBones(body.scene, 3);
  const Transform change = Transform::FromParts({40, 0, -70}, TurnAbout(1, 2.0), {100, 100, 100});
  for (const int root : body.scene.roots) {
    body.scene.nodes[root].SetParts(PartsWithoutShear(change * body.scene.nodes[root].transform));
  }
  const Armed changed(body, MakeSampleRifle(), 100);
  const HoldFigures a = plain.Check(plain.Hold().value()), b = changed.Check(changed.Hold({.real_scale = 100}).value());
  EXPECT_LT(Distance(change.Point(a.weapon.Point(plain.anatomy.muzzle)), b.weapon.Point(plain.anatomy.muzzle)), 0.05);
  for (const int hand : {0, 1}) {
    EXPECT_LT(Distance(change.Point(a.hands[hand].palm), b.hands[hand].palm), 0.05);
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(a.hands[hand].fingers[i].curl, b.hands[hand].fingers[i].curl, 0.01);
  }
}

TEST(Hold, TheCheckRejectsAWeaponPinnedToTheWrist) {
  const Armed armed(MakeMannequin({.detail = 0}), MakeSampleRifle());
  WeaponHold held = armed.Hold().value();
  held.hands[0].seat.placing = {.shift = held.hands[0].shape.wrist};
  const HoldFigures figures = armed.Check(held);
  EXPECT_GT(Degrees(figures.aim_error), 2);
  EXPECT_GT(figures.stock_gap.value_or(0), 0.01);
  EXPECT_GT(figures.hands[1].palm_gap, 0.01);
}

TEST(Hold, SaysWhatIsMissingOrTooShort) {
  Armed armed(MakeMannequin({.detail = 0}), MakeSampleRifle());
  EXPECT_THAT(armed.Hold({.real_scale = 5}).status().ToString(), testing::HasSubstr("too short"));
  armed.sidecar.roles.Set(rig::Role::kLeftHand, kNone, rig::Evidence::kUser);
  EXPECT_THAT(armed.Hold().status().ToString(), testing::HasSubstr("leftHand"));
}

TEST(Reach, GivesWayInOrder) {
  const auto choose = [](double need) {
    return ChooseReach([=](double scale, double apart) { return need * scale * apart; });
  };
  EXPECT_EQ(choose(0.9).value().regime, ReachRegime::kRealSize);
  EXPECT_NEAR(choose(1.2).value().scale, kEasyReach / 1.2, 1e-4);
  EXPECT_EQ(choose(1.2).value().separation, 1);
  EXPECT_EQ(choose(1.8).value().scale, kLeastScale);
  EXPECT_NEAR(choose(1.8).value().separation, kEasyReach / 1.8 / kLeastScale, 1e-4);
  EXPECT_EQ(choose(2.3).value().regime, ReachRegime::kStraightArm);
  EXPECT_FALSE(choose(2.5));
}

}  // namespace
}  // namespace vix::fit
