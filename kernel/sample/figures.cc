#include "kernel/sample/figures.h"

#include <array>

#include "kernel/base/random.h"

namespace vix {
namespace {

Limb Ball(const Vec3& centre, double radius) { return {centre, centre, radius, radius}; }

// A tapering tube along a cubic Bezier curve. Only its root is blended, or it would bulge at each joint.
void AddTube(const std::array<Vec3, 4>& controls, double root_radius, double tip_radius, double blend, Solid& solid) {
  constexpr int kSegments = 14;
  const auto point = [&](double t) {
    const Vec3 middle = Lerp(controls[1], controls[2], t);
    return Lerp(Lerp(Lerp(controls[0], controls[1], t), middle, t), Lerp(middle, Lerp(controls[2], controls[3], t), t),
                t);
  };
  const auto radius = [&](double t) { return tip_radius + (root_radius - tip_radius) * (1 - t) * (1 - t / 2); };
  for (int i = 0; i < kSegments; ++i) {
    const double from = 1.0 * i / kSegments, to = (i + 1.0) / kSegments;
    solid.Add(Limb{point(from), point(to), radius(from), radius(to)}, i == 0 ? blend : 0);
  }
}

void AddLeg(const Vec3& hip, const Vec3& foot, Solid& solid) {
  solid.Add(Limb{hip, foot + Vec3{0, 0.11, 0}, 0.135, 0.088}, 0.07);
  solid.Add(Ring{foot + Vec3{0, 0.04, 0}, {0, 1, 0}, 0.068, 0.04, true}, 0.07);
}

Vec3 RandomDirection(Random& random) {
  while (true) {
    const Vec3 point{random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)};
    if (const double length = Length(point); length > 0.1 && length <= 1) return point / length;
  }
}

}  // namespace

Solid Elephant() {
  Solid solid;
  solid.Add(Limb{{0, 0.56, -0.26}, {0, 0.59, 0.04}, 0.28, 0.27}, 0);
  solid.Add(Ball({0, 0.79, 0.37}, 0.21), 0.12);
  AddTube({{{0, 0.74, 0.52}, {0, 0.42, 0.80}, {0, 0.66, 1.12}, {0, 0.98, 0.98}}}, 0.115, 0.04, 0.08, solid);
  AddTube({{{0, 0.66, -0.52}, {0, 0.66, -0.64}, {0.02, 0.54, -0.66}, {0.05, 0.40, -0.67}}}, 0.034, 0.02, 0.05, solid);
  solid.Add(Limb{{0.05, 0.40, -0.67}, {0.065, 0.33, -0.675}, 0.034, 0.018}, 0.02);
  for (const double side : {-1, 1}) {
    AddLeg({0.15 * side, 0.46, 0.08}, {0.17 * side, 0, 0.13 + 0.06 * side}, solid);
    AddLeg({0.15 * side, 0.46, -0.31}, {0.18 * side, 0, -0.35 - 0.05 * side}, solid);
    const Vec3 ear_axis = Normalized({0.3 * side, -0.1, 1});
    solid.Add(Ring{{0.33 * side, 0.90, 0.29}, ear_axis, 0.17, 0.02, true}, 0.05);
    solid.Add(Ring{{0.33 * side, 0.74, 0.274}, ear_axis, 0.11, 0.02, true}, 0);
    AddTube(
        {{{0.11 * side, 0.67, 0.48}, {0.16 * side, 0.55, 0.56}, {0.21 * side, 0.52, 0.66}, {0.22 * side, 0.59, 0.76}}},
        0.04, 0.016, 0.02, solid);
    solid.Carve(Ball({0.135 * side, 0.86, 0.565}, 0.042), 0.04);
    solid.Add(Ball({0.112 * side, 0.85, 0.518}, 0.036), 0.01);
  }
  return solid;
}

Solid RandomSolid(uint64_t seed, const Growths& growths) {
  Random random(seed);
  const Vec3 spine = random.Uniform(0.1, 0.4) * RandomDirection(random);
  std::vector<Limb> limbs = {{-spine, spine, random.Uniform(0.3, 0.45), random.Uniform(0.3, 0.45)}};
  Solid solid;
  solid.Add(limbs.front(), 0);

  // A place on the axis of a limb, the limb's radius there, and a direction that leads away from the body.
  struct Root {
    Vec3 point, outward;
    double radius;
  };
  const auto pick_root = [&] {
    const Limb& limb = limbs[random.Below(static_cast<int>(limbs.size()))];
    const double t = random.Uniform(0.5, 1);
    const Vec3 point = Lerp(limb.from, limb.to, t);
    return Root{point, Normalized(RandomDirection(random) + 0.8 * Normalized(point)),
                limb.from_radius + t * (limb.to_radius - limb.from_radius)};
  };

  for (int i = 0; i < growths.limbs; ++i) {
    const auto [point, outward, radius] = pick_root();
    limbs.push_back({point, point + (radius + random.Uniform(0.3, 0.6)) * outward,
                     std::max(0.1, radius * random.Uniform(0.4, 0.8)), random.Uniform(0.08, 0.16)});
    solid.Add(limbs.back(), random.Uniform(0.02, 0.15));
  }
  for (int i = 0; i < growths.rings + growths.thin_parts; ++i) {
    const auto [point, outward, radius] = pick_root();
    const Vec3 skin = point + 0.9 * radius * outward, axis = Normalized(Cross(outward, RandomDirection(random)));
    const double size = random.Uniform(0.2, 0.35);
    if (i < growths.rings) {
      solid.Add(Ring{skin + size * outward, axis, size, random.Uniform(0.06, 0.1)}, 0.06);
    } else if (random.Below(2) == 0) {
      solid.Add(Ring{skin + 0.6 * size * outward, axis, size, 0.03, true}, 0.04);
    } else {
      solid.Add(Limb{skin, skin + 2 * size * outward, 0.05, 0.03}, 0.04);
    }
  }
  return solid;
}

}  // namespace vix
