#include "kernel/fit/weapon/anatomy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/fit/item.h"
#include "kernel/fit/weapon/anatomy/axes.h"
#include "kernel/sample/weapons.h"

namespace vix::fit {
namespace {

using rig::Evidence;
using ::testing::HasSubstr;

constexpr Vec3 kAhead{0, 0, 1}, kUp{0, 1, 0};

TriangleMesh Soup(const Scene& scene) { return SoupOf(ItemOf(scene)); }

absl::StatusOr<WeaponAnatomy> Find(const Scene& scene, const WeaponHints& hints = {}) {
  return FindAnatomy(scene, Soup(scene), hints);
}

std::string Refusal(const Scene& scene, const WeaponHints& hints = {}) {
  const absl::Status status = Find(scene, hints).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
  return std::string(status.message());
}

double DegreesBetween(const Vec3& a, const Vec3& b) { return Degrees(Angle(a, b)); }

// By the solid angle of all faces (Van Oosterom and Strackee 1983), which owes nothing to a side view.
bool Inside(const Scene& scene, const Vec3& point) {
  const TriangleMesh soup = Soup(scene);
  double angle = 0;
  for (int face = 0; face < soup.faces.size(); ++face) {
    const auto corner = [&](int index) { return Normalized(soup.Corner(face, index) - point); };
    const Vec3 a = corner(0), b = corner(1), c = corner(2);
    angle += 2 * Atan2(Dot(a, Cross(b, c)), 1 + Dot(a, b) + Dot(b, c) + Dot(c, a));
  }
  return angle > 2 * kPi;
}

// A bar from one point of the side view to another, as (forward, up).
void AddBar(Scene& scene, Vec2 from, Vec2 to, double width, double thickness, std::string name = "") {
  const Vec3 start{0, from.y, from.x}, along = Vec3{0, to.y, to.x} - start;
  const Vec3 side{thickness, 0, 0}, across = width * Normalized(Cross(along, side));
  Mesh mesh{.name = std::move(name)};
  VertexSet& set = mesh.vertex_sets.emplace_back();
  for (const double z : {0.0, 1.0}) {
    for (const double y : {-0.5, 0.5}) {
      for (const double x : {-0.5, 0.5}) set.positions.push_back(start + x * side + y * across + z * along);
    }
  }
  mesh.primitives.push_back({.faces = Polygons({0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                                2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5})});
  scene.AddRoot(std::move(mesh));
}

void AddEmpty(Scene& scene, std::string name, const Vec3& at) {
  scene.roots.push_back(static_cast<int>(scene.nodes.size()));
  scene.nodes.push_back({.name = std::move(name), .transform = {.origin = at}});
}

void AddTriggerGuard(Scene& scene, Vec2 rear) {
  AddBar(scene, rear, rear + Vec2{0.075, 0}, 0.004, 0.01);
  AddBar(scene, rear + Vec2{0.075, 0}, rear + Vec2{0.075, 0.04}, 0.004, 0.01);
}

Scene Staff() {
  Scene scene;
  AddBar(scene, {0, 0}, {1.6, 0}, 0.03, 0.03);
  return scene;
}

Scene Axe() {
  Scene scene;
  AddBar(scene, {0, 0}, {0.6, 0}, 0.034, 0.028);
  AddBar(scene, {0.53, 0.03}, {0.53, -0.15}, 0.11, 0.012);
  return scene;
}

TEST(Anatomy, FindsTheRiflesParts) {
  const Scene rifle = MakeSampleRifle();
  const WeaponAnatomy parts = Find(rifle).value();
  EXPECT_EQ(parts.kind, WeaponKind::kGun);
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_LT(DegreesBetween(parts.up, kUp), 0.05);
  EXPECT_NEAR(parts.length, 0.84, 1e-4);
  EXPECT_LT(Distance(parts.muzzle, {0, 0, 0.84}), 0.004);
  EXPECT_LT(Distance(parts.grip.centre, {0, -0.086, 0.258}), 0.015);
  EXPECT_LT(DegreesBetween(parts.grip.axis, {0, 0.95, 0.31}), 3);
  EXPECT_TRUE(Inside(rifle, parts.grip.centre));
  ASSERT_TRUE(parts.handguard && parts.stock);
  EXPECT_LT(Distance(parts.handguard->centre, {0, 0, 0.56}), 0.04);
  EXPECT_LT(DegreesBetween(parts.handguard->axis, kAhead), 0.05);
  EXPECT_TRUE(Inside(rifle, parts.handguard->centre));
  EXPECT_NEAR(parts.stock->z, 0, 1e-6);
  EXPECT_NEAR(parts.stock->y, -0.049, 0.005);
  EXPECT_EQ(parts.grip.by, Evidence::kShape);
}

TEST(Anatomy, ThePrincipalAxisWouldMissTheLineOfFire) {
  for (const Scene& gun : {MakeSampleRifle(), MakeSamplePistol()}) {
    EXPECT_LT(std::abs(anatomy::PrincipalAxes(Soup(gun)).forward.z), Cos(Radians(2)));
  }
}

TEST(Anatomy, APistolHasOnlyAGrip) {
  const WeaponAnatomy parts = Find(MakeSamplePistol()).value();
  EXPECT_EQ(parts.kind, WeaponKind::kGun);
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_LT(Distance(parts.grip.centre, {0, -0.068, 0.038}), 0.015);
  EXPECT_LT(DegreesBetween(parts.grip.axis, {0, 0.966, 0.26}), 3);
  EXPECT_FALSE(parts.handguard || parts.stock);
}

TEST(Anatomy, ASwordIsHeldUnderItsGuard) {
  const WeaponAnatomy parts = Find(MakeSampleSword()).value();
  EXPECT_EQ(parts.kind, WeaponKind::kMelee);
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_NEAR(std::abs(parts.up.y), 1, 1e-6);
  EXPECT_LT(Distance(parts.grip.centre, {0, 0, 0.1}), 0.015);
  EXPECT_LT(DegreesBetween(parts.grip.axis, kAhead), 0.05);
  EXPECT_FALSE(parts.handguard || parts.stock);
}

TEST(Anatomy, AnAxeIsNoPistolAndCutsDownward) {
  const WeaponAnatomy parts = Find(Axe()).value();
  EXPECT_EQ(parts.kind, WeaponKind::kMelee);
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.5);
  EXPECT_LT(DegreesBetween(parts.up, kUp), 0.5);
  EXPECT_LT(parts.grip.centre.z, 0.2);
  EXPECT_FALSE(parts.handguard);
}

TEST(Anatomy, ALongHaftTakesTwoHandsUnlessToldOtherwise) {
  const WeaponAnatomy parts = Find(Staff()).value();
  ASSERT_TRUE(parts.handguard);
  EXPECT_GT(Distance(parts.handguard->centre, parts.grip.centre), 0.3);
  EXPECT_TRUE(Inside(Staff(), parts.handguard->centre));
  EXPECT_FALSE(Find(Staff(), {.hands = 1})->handguard);
  EXPECT_FALSE(Find(MakeSampleRifle(), {.hands = 1})->handguard);
  for (const Scene& weapon : {MakeSampleSword(), MakeSamplePistol(), Axe()}) {
    const WeaponAnatomy both = Find(weapon, {.hands = 2}).value();
    ASSERT_TRUE(both.handguard);
    EXPECT_TRUE(Inside(weapon, both.handguard->centre));
  }
}

TEST(Anatomy, ABullpupIsNotHeldByItsMagazine) {
  Scene gun;
  AddBar(gun, {0, -0.01}, {0.56, -0.01}, 0.08, 0.045);
  AddBar(gun, {0.56, 0}, {0.72, 0}, 0.02, 0.02);
  AddBar(gun, {0.02, 0}, {0.02, -0.11}, 0.04, 0.04);
  AddBar(gun, {0.15, -0.04}, {0.17, -0.19}, 0.065, 0.024);
  AddBar(gun, {0.35, -0.04}, {0.315, -0.15}, 0.042, 0.03);
  AddTriggerGuard(gun, {0.345, -0.082});
  const WeaponAnatomy parts = Find(gun).value();
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_LT(Distance(parts.grip.centre, {0, -0.1, 0.331}), 0.02);
  ASSERT_TRUE(parts.handguard && parts.stock);
  EXPECT_GT(parts.handguard->centre.z, 0.45);
}

TEST(Anatomy, AHuntingRifleIsHeldByTheWristOfItsStock) {
  Scene gun;
  AddBar(gun, {0.36, 0}, {1.05, 0}, 0.02, 0.02);
  AddBar(gun, {0.34, -0.02}, {0.78, -0.02}, 0.045, 0.04);
  AddBar(gun, {0.24, -0.065}, {0.36, -0.015}, 0.04, 0.034);
  AddBar(gun, {0.02, -0.11}, {0.25, -0.075}, 0.09, 0.038);
  const Scene bare = gun;
  AddTriggerGuard(gun, {0.27, -0.072});
  AddBar(gun, {0.345, -0.072}, {0.39, -0.04}, 0.004, 0.01);
  const WeaponAnatomy parts = Find(gun).value();
  EXPECT_EQ(parts.kind, WeaponKind::kGun);
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_LT(Distance(parts.grip.centre, {0, -0.04, 0.3}), 0.03);  // The middle of the third bar.
  EXPECT_TRUE(parts.handguard && parts.stock);
  EXPECT_EQ(Find(bare)->kind, WeaponKind::kGun);
  EXPECT_LT(Distance(Find(bare)->grip.centre, {0, -0.04, 0.3}), 0.03);
}

TEST(Anatomy, AForegripHasItsOwnAxis) {
  Scene rifle = MakeSampleRifle();
  AddBar(rifle, {0.6, -0.02}, {0.6, -0.13}, 0.032, 0.032);
  const WeaponAnatomy parts = Find(rifle).value();
  EXPECT_NEAR(parts.grip.centre.z, 0.258, 0.015);
  ASSERT_TRUE(parts.handguard);
  EXPECT_LT(Distance(parts.handguard->centre, {0, -0.07, 0.6}), 0.025);
  EXPECT_LT(DegreesBetween(parts.handguard->axis, kUp), 2);
}

TEST(Anatomy, ABoltOnOneFlankDoesNotTurnTheAim) {
  Scene rifle = MakeSampleRifle();
  AddBar(rifle, {0.2, 0.01}, {0.26, 0.01}, 0.03, 0.08);
  rifle.nodes.back().transform.origin.x = 0.05;
  const WeaponAnatomy parts = Find(rifle).value();
  EXPECT_LT(DegreesBetween(parts.forward, kAhead), 0.05);
  EXPECT_LT(DegreesBetween(parts.up, kUp), 0.05);
}

TEST(Anatomy, IsTheSameHoweverTheWeaponLies) {
  Random random(7);
  for (const Scene& weapon : {MakeSampleRifle(), MakeSamplePistol(), MakeSampleSword(), Axe()}) {
    const WeaponAnatomy before = Find(weapon).value();
    for (int trial = 0; trial < 6; ++trial) {
      const auto any = [&] { return random.Uniform(-1, 1); };
      const double scale = Exp(6 * any());
      const Transform by = Transform::FromParts({9 * any(), 9 * any(), 9 * any()}, {any(), any(), any(), any()},
                                                {trial % 2 == 0 ? scale : -scale, scale, scale});
      Scene moved = weapon;
      for (const int root : moved.roots) moved.nodes[root].transform = by;
      const WeaponAnatomy after = Find(moved).value();
      const auto off = [&](const Vec3& a, const Vec3& b) { return Distance(by.Point(a), b) / after.length; };
      EXPECT_LT(DegreesBetween(by.Direction(before.forward), after.forward), 1e-3);
      EXPECT_LT(DegreesBetween(by.Direction(before.grip.axis), after.grip.axis), 1e-3);
      EXPECT_LT(off(before.grip.centre, after.grip.centre), 1e-5);
      ASSERT_EQ(before.stock.has_value(), after.stock.has_value());
      if (!before.stock) continue;
      EXPECT_LT(off(*before.stock, *after.stock), 1e-5);
      EXPECT_LT(off(before.handguard.value().centre, after.handguard.value().centre), 1e-5);
    }
  }
}

TEST(Anatomy, NamedEmptiesMarkTheirPlaces) {
  Scene rifle = MakeSampleRifle();
  AddEmpty(rifle, "SOCKET_ForeGrip.001", {0, -0.005, 0.5});
  AddEmpty(rifle, "pistol-grip", {0, -0.1, 0.253});
  AddEmpty(rifle, "MuzzleFlash", {0, 0, 0.845});
  const WeaponAnatomy parts = Find(rifle).value();
  EXPECT_EQ(parts.handguard.value().centre, (Vec3{0, -0.005, 0.5}));
  EXPECT_EQ(parts.grip.centre, (Vec3{0, -0.1, 0.253}));
  EXPECT_LT(DegreesBetween(parts.grip.axis, {0, 0.95, 0.31}), 3);
  EXPECT_EQ(parts.grip.by, Evidence::kName);
  EXPECT_EQ(parts.forward_by, Evidence::kName);
  EXPECT_EQ(parts.stock_by, Evidence::kShape);
  EXPECT_EQ(Find(rifle, {.handguard = Vec3{0, 0, 0.62}})->handguard.value().centre, (Vec3{0, 0, 0.62}));
}

TEST(Anatomy, ANamedMeshSettlesWhatTheShapeCannot) {
  for (const double end : {0.0, 1.0}) {
    Scene rod;
    AddBar(rod, {0.2 - 0.2 * end, 0}, {1 - 0.2 * end, 0}, 0.03, 0.03);
    AddBar(rod, {0.8 * end, 0}, {0.2 + 0.8 * end, 0}, 0.03, 0.03, "HILT_low");
    const WeaponAnatomy parts = Find(rod).value();
    EXPECT_NEAR(parts.forward.z, 1 - 2 * end, 1e-6);
    EXPECT_NEAR(parts.grip.centre.z, 0.1 + 0.8 * end, 0.05);
  }
}

TEST(Anatomy, MisleadingNamesAreIgnored) {
  const WeaponAnatomy plain = Find(MakeSampleRifle()).value();
  for (const auto& [name, at] : std::vector<std::pair<std::string, Vec3>>{{"ChargingHandle", {0, 0.01, 0.4}},
                                                                          {"Handle", {0, 0.03, 0.4}},
                                                                          {"gripe", {0, 0, 0.6}},
                                                                          {"Grip", {0, 3, 0}},
                                                                          {"Foregrip", {0, -0.04, 0.05}}}) {
    Scene rifle = MakeSampleRifle();
    rifle.nodes[0].name = "Pump_ShortStock";
    AddEmpty(rifle, name, at);
    const WeaponAnatomy parts = Find(rifle).value();
    EXPECT_EQ(parts.grip.centre, plain.grip.centre) << name;
    EXPECT_EQ(parts.handguard.value().centre, plain.handguard.value().centre) << name;
  }
}

TEST(Anatomy, EachHintAloneAgreesWithTheRest) {
  const Scene rifle = MakeSampleRifle();
  const WeaponAnatomy plain = Find(rifle).value();
  for (const WeaponHints& hints : std::vector<WeaponHints>{{.forward = 3 * kAhead},
                                                           {.up = kUp},
                                                           {.forward = kAhead, .up = Vec3{0, 1, 0.2}},
                                                           {.grip = plain.grip.centre},
                                                           {.handguard = plain.handguard.value().centre},
                                                           {.stock = plain.stock}}) {
    const WeaponAnatomy parts = Find(rifle, hints).value();
    EXPECT_LT(DegreesBetween(parts.forward, kAhead) + DegreesBetween(parts.up, kUp), 0.05);
    EXPECT_LT(Distance(parts.grip.centre, plain.grip.centre), 0.003);
    EXPECT_LT(Distance(parts.handguard.value().centre, plain.handguard.value().centre), 0.003);
    EXPECT_EQ(parts.forward_by == Evidence::kUser, hints.forward.has_value());
    EXPECT_EQ(parts.grip.by == Evidence::kUser, hints.grip.has_value());
    EXPECT_EQ(parts.stock_by == Evidence::kUser, hints.stock.has_value());
  }
}

TEST(Anatomy, HintsOverruleTheShape) {
  const WeaponAnatomy by_blade = Find(MakeSampleSword(), {.grip = Vec3{0, 0, 0.8}}).value();
  EXPECT_LT(DegreesBetween(by_blade.forward, -kAhead), 0.05);
  EXPECT_GT(Find(Axe(), {.forward = -kAhead, .grip = Vec3{0, 0, 0.4}})->muzzle.z, -0.01);
  const WeaponAnatomy by_magazine = Find(MakeSampleRifle(), {.grip = Vec3{0, -0.1, 0.4}}).value();
  EXPECT_EQ(by_magazine.grip.centre, (Vec3{0, -0.1, 0.4}));
  EXPECT_LT(DegreesBetween(by_magazine.forward, kAhead), 0.05);
  EXPECT_LT(DegreesBetween(Find(MakeSampleRifle(), {.forward = -kAhead})->forward, -kAhead), 1e-6);
  EXPECT_EQ(Find(MakeSampleRifle(), {.forward = -kAhead})->kind, WeaponKind::kGun);
}

TEST(Anatomy, BadHintsAreRefusedByName) {
  const Vec3 grip{0, -0.086, 0.258}, butt{0, -0.05, 0};
  for (const auto& [hints, message] : std::vector<std::pair<WeaponHints, std::string>>{
           {{.forward = Vec3{}}, "--muzzle is no direction"},
           {{.forward = Vec3{1, 0, 0}}, "--muzzle points across"},
           {{.up = kAhead}, "--weapon-up points along"},
           {{.forward = kAhead, .up = -kAhead}, "--weapon-up lies along --muzzle"},
           {{.up = -kUp, .grip = grip}, "--weapon-up"},
           {{.grip = Vec3{0.2, 0, 0.3}}, "--grip 0.2,0,0.3 is not on the weapon"},
           {{.handguard = Vec3{0, 1e300, 0}}, "--handguard 0,1e+300,0 is not on"},
           {{.stock = Vec3{0, 0, -1}}, "--stock 0,0,-1 is not on"},
           {{.handguard = Vec3{0, 0, 0.5}, .hands = 1}, "--hands is 1"},
           {{.hands = 3}, "--hands"},
           {{.grip = grip, .handguard = grip}, "--handguard"},
           {{.forward = kAhead, .grip = grip, .handguard = butt}, "--handguard"},
           {{.forward = -kAhead, .stock = butt}, "--stock"}}) {
    EXPECT_THAT(Refusal(MakeSampleRifle(), hints), HasSubstr(message));
  }
}

TEST(Anatomy, WhatIsNoWeaponIsRefused) {
  const auto block = [](double length, double width, double thickness) {
    Scene scene;
    AddBar(scene, {0, 0}, {length, 0}, width, thickness);
    return scene;
  };
  EXPECT_THAT(Refusal({}), HasSubstr("no surface"));
  EXPECT_THAT(Refusal(block(1, 0.3, 1e-6)), HasSubstr("flat sheet"));
  EXPECT_THAT(Refusal(block(1, 0.95, 0.9)), HasSubstr("as thick as it is long"));
  EXPECT_THAT(Refusal(block(1, 0.7, 0.1)), HasSubstr("--grip"));
  Scene hoop;
  const auto rim = [](int step) { return Vec2{Cos(kPi * step / 8), 0.7 * Sin(kPi * step / 8)}; };
  for (int step = 0; step < 16; ++step) AddBar(hoop, rim(step), rim(step + 1), 0.1, 0.1);
  EXPECT_THAT(Refusal(hoop), HasSubstr("--grip"));
  Scene strewn = MakeSamplePistol();
  AddBar(strewn, {5, 0}, {5.02, 0}, 0.01, 0.01);
  EXPECT_THAT(Refusal(strewn), HasSubstr("far apart"));
}

}  // namespace
}  // namespace vix::fit
