#include "kernel/sample/weapons.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/scene/ear_clipping.h"

namespace vix {
namespace {

enum Finish : uint8_t { kBlued, kPolymer, kWalnut, kSteel, kBrass, kLeather };

Material MaterialOf(Finish finish) {
  const std::array<Material, 6> materials = {{
      {.name = "Blued steel", .base_colour = {0.09, 0.1, 0.12, 1}, .metallic = 0.6, .roughness = 0.45},
      {.name = "Polymer", .base_colour = {0.03, 0.03, 0.035, 1}, .roughness = 0.7},
      {.name = "Walnut", .base_colour = {0.3, 0.12, 0.04, 1}, .roughness = 0.55},
      {.name = "Steel", .base_colour = {0.7, 0.72, 0.76, 1}, .metallic = 0.8, .roughness = 0.3},
      {.name = "Brass", .base_colour = {0.8, 0.55, 0.18, 1}, .metallic = 0.8, .roughness = 0.35},
      {.name = "Leather", .base_colour = {0.12, 0.045, 0.025, 1}, .roughness = 0.8},
  }};
  return materials[finish];
}

// Builds from drawings of the side, in millimetres forward and up.
class Workbench {
 public:
  // A plate with chamfered edges.
  void Slab(Finish finish, double thickness, double chamfer, std::vector<Vec2> outline) {
    const size_t count = outline.size();
    double area = 0;
    for (size_t i = 0; i < count; ++i) area += Cross(outline[i], outline[(i + 1) % count]);
    if (area < 0) std::ranges::reverse(outline);
    const std::vector<Vec2> inner = Inset(outline, chamfer);
    const double half = thickness / 2;
    const std::vector<Loop> loops = {Lay(inner, -half), Lay(outline, chamfer - half), Lay(outline, half - chamfer),
                                     Lay(inner, half)};
    Skin(finish, loops);
    std::vector<std::array<int, 3>> triangles;
    ClipEars(inner, 0, triangles);
    for (const auto& [a, b, c] : triangles) {
      Add(finish, {loops.back()[a], loops.back()[b], loops.back()[c]});
      Add(finish, {loops.front()[c], loops.front()[b], loops.front()[a]});
    }
  }

  void Block(Finish finish, double thickness, double chamfer, Vec2 low, Vec2 high) {
    Slab(finish, thickness, chamfer, {low, {high.x, low.y}, high, {low.x, high.y}});
  }

  // Turned about a level line. The profile gives the radius at each place, from the rear to the front.
  void Turn(Finish finish, double height, std::vector<Vec2> profile, int sides = 16, double flattening = 1) {
    profile.insert(profile.begin(), {profile.front().x, 0});
    profile.push_back({profile.back().x, 0});
    std::vector<Loop> loops;
    for (const Vec2 station : profile) {
      Loop& loop = loops.emplace_back();
      for (int side = 0; side < sides; ++side) {
        const double angle = 2 * kPi * side / sides;
        loop.push_back({station.x, height + station.y * Cos(angle), flattening * station.y * Sin(angle)});
      }
    }
    Skin(finish, loops);
  }

  Scene Finished() && {
    Scene scene;
    Mesh mesh{.name = "Sample"};
    for (int finish = 0; finish < sets_.size(); ++finish) {
      if (sets_[finish].positions.empty()) continue;
      std::vector<int> corners(sets_[finish].positions.size());
      for (int corner = 0; corner < corners.size(); ++corner) corners[corner] = corner;
      const int index = static_cast<int>(mesh.primitives.size());
      mesh.primitives.push_back({.vertex_set = index, .material = index, .faces = Polygons(std::move(corners))});
      mesh.vertex_sets.push_back(std::move(sets_[finish]));
      scene.materials.push_back(MaterialOf(static_cast<Finish>(finish)));
    }
    scene.AddRoot(std::move(mesh));
    return scene;
  }

 private:
  using Loop = std::vector<Vec3>;

  static Loop Lay(const std::vector<Vec2>& outline, double depth) {
    Loop loop;
    for (const Vec2 point : outline) loop.push_back({point.x, point.y, depth});
    return loop;
  }

  static std::vector<Vec2> Inset(const std::vector<Vec2>& outline, double by) {
    const auto inward = [](Vec2 edge) { return Vec2{-edge.y, edge.x} / Length(edge); };
    const size_t count = outline.size();
    std::vector<Vec2> inner;
    for (size_t i = 0; i < count; ++i) {
      const Vec2 before = inward(outline[i] - outline[(i + count - 1) % count]);
      const Vec2 after = inward(outline[(i + 1) % count] - outline[i]);
      inner.push_back(outline[i] + by / (1 + Dot(before, after)) * (before + after));
    }
    return inner;
  }

  void Skin(Finish finish, const std::vector<Loop>& loops) {
    for (size_t ring = 1; ring < loops.size(); ++ring) {
      const Loop &from = loops[ring - 1], &to = loops[ring];
      for (size_t i = 0; i < from.size(); ++i) {
        const size_t next = (i + 1) % from.size();
        Add(finish, {from[i], from[next], to[next]});
        Add(finish, {from[i], to[next], to[i]});
      }
    }
  }

  void Add(Finish finish, std::array<Vec3, 3> corners) {
    for (Vec3& corner : corners) corner = Vec3{-corner.z, corner.y, corner.x} / 1000;
    const Vec3 area = AreaVector(corners[0], corners[1], corners[2]);
    if (Length(area) < 1e-12) return;
    VertexSet& set = sets_[finish];
    if (set.attributes.empty()) set.attributes.push_back({.name = std::string(kNormals), .width = 3});
    for (const Vec3& corner : corners) {
      set.positions.push_back(corner);
      for (int axis = 0; axis < 3; ++axis)
        set.attributes[0].values.push_back(static_cast<float>(Normalized(area)[axis]));
    }
  }

  std::array<VertexSet, 6> sets_;
};

// The guard and the trigger, hung from `at`, which is where the grip's front meets the frame.
void AddTrigger(Workbench& bench, Vec2 at) {
  const auto moved = [at](std::vector<Vec2> outline) {
    for (Vec2& point : outline) point += at;
    return outline;
  };
  bench.Slab(kBlued, 11, 1,
             moved({{-14, -27}, {42, -27}, {50, -19}, {50, 2}, {54, 2}, {54, -21}, {44, -31}, {-14, -31}}));
  bench.Slab(kSteel, 6, 1, moved({{12, 2}, {13, -11}, {22, -22}, {24, -20}, {19, -10}, {20, 2}}));
}

}  // namespace

// The bore is the Z axis in both guns.
// clang-format off
Scene MakeSampleRifle() {
  Workbench bench;
  bench.Slab(kPolymer, 40, 4, {{0, 14}, {14, 14}, {14, -112}, {0, -112}});
  bench.Slab(kWalnut, 36, 7, {{12, 12}, {150, 12}, {175, 6}, {232, 10}, {232, -32}, {170, -40}, {40, -104}, {12, -110}});
  bench.Slab(kBlued, 38, 4, {{226, 12}, {244, 24}, {452, 24}, {452, -34}, {432, -48}, {356, -48}, {350, -36}, {226, -36}});
  bench.Slab(kWalnut, 30, 7, {{252, -32}, {296, -32}, {262, -140}, {220, -134}, {246, -56}});
  AddTrigger(bench, {294, -36});
  bench.Slab(kPolymer, 24, 3, {{362, -44}, {426, -44}, {430, -90}, {442, -132}, {460, -168}, {404, -196}, {381, -150},
                               {367, -98}});
  bench.Slab(kWalnut, 44, 11, {{450, 20}, {650, 20}, {650, -24}, {476, -24}, {450, -32}});
  bench.Block(kBlued, 40, 6, {648, -22}, {662, 22});
  bench.Turn(kBlued, 0, {{660, 10}, {790, 9}, {790, 12}, {834, 12}, {840, 10}});
  bench.Slab(kBlued, 10, 2, {{738, 4}, {768, 4}, {762, 48}, {752, 48}});
  bench.Block(kPolymer, 20, 2, {250, 22}, {446, 30});
  for (int tooth = 0; tooth < 9; ++tooth) bench.Block(kPolymer, 22, 1, {288.0 + 18 * tooth, 28}, {298.0 + 18 * tooth, 34});
  bench.Slab(kBlued, 16, 2, {{252, 28}, {280, 28}, {268, 48}, {256, 48}});
  bench.Block(kSteel, 40, 1, {350, 0}, {410, 13});
  return std::move(bench).Finished();
}

Scene MakeSamplePistol() {
  Workbench bench;
  bench.Slab(kSteel, 26, 4, {{10, -12}, {14, 14}, {196, 14}, {196, -12}});
  bench.Turn(kBlued, 0, {{190, 7}, {200, 7}});
  bench.Slab(kBlued, 24, 2, {{0, -18}, {10, -10}, {186, -10}, {186, -20}, {176, -26}, {22, -26}});
  bench.Slab(kWalnut, 30, 7, {{24, -22}, {74, -22}, {50, -116}, {0, -116}, {21, -42}});
  bench.Block(kBlued, 30, 2, {0, -122}, {54, -114});
  AddTrigger(bench, {74, -26});
  bench.Block(kBlued, 14, 1, {20, 12}, {29, 20});
  bench.Slab(kBlued, 4, 1, {{180, 12}, {192, 12}, {190, 20}, {184, 20}});
  for (int rib = 0; rib < 5; ++rib) bench.Block(kBlued, 27, 0.5, {24.0 + 6 * rib, -7}, {26.0 + 6 * rib, 9});
  return std::move(bench).Finished();
}

Scene MakeSampleSword() {
  Workbench bench;
  bench.Turn(kBrass, 0, {{0, 7}, {7, 19}, {20, 25}, {33, 19}, {42, 11}}, 16, 0.7);
  std::vector<Vec2> wrapping;
  for (int turn = 0; turn <= 14; ++turn) wrapping.push_back({40.0 + 8 * turn, 14 + 2 * Sin(kPi * turn / 14) - 0.8 * (turn % 2)});
  bench.Turn(kLeather, 0, wrapping, 16, 0.85);
  bench.Slab(kBrass, 24, 4, {{150, -24}, {154, -64}, {166, -98}, {180, -94}, {170, -60}, {170, -22}, {180, 0},
                             {170, 22}, {170, 60}, {180, 94}, {166, 98}, {154, 64}, {150, 24}});
  bench.Turn(kSteel, 0, {{168, 26}, {840, 19}, {910, 12}, {950, 0}}, 4, 0.17);
  return std::move(bench).Finished();
}
// clang-format on

}  // namespace vix
