#include "kernel/garment/trial/sighting.h"

#include <algorithm>

#include <functional>
#include "kernel/base/concurrently.h"
#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/garment/trial/depth_pair.h"

namespace vix::garment::trial {
namespace {

constexpr double kPixel = 0.01;  // Metres on a man. An outfit then fills some 60,000 pixels in twelve views.
constexpr int kTurnsAtRest = 2;

std::array<Vec3, 6> AxesOf(int turn) {
  constexpr double kGolden = 1.618033988749895;
  std::array<Vec3, 6> axes = {
      {{0, 1, kGolden}, {0, -1, kGolden}, {1, kGolden, 0}, {-1, kGolden, 0}, {kGolden, 0, 1}, {kGolden, 0, -1}}};
  Random random(turn);
  std::array<double, 4> rotation{};
  for (double& each : rotation) each = 2 * random.Uniform() - 1;
  for (Vec3& axis : axes) axis = Normalized(Transform::FromParts({}, rotation, {1, 1, 1}).Direction(axis));
  return axes;
}

bool AddPokes(const Covering& covering, const MovingTree& posed, const Spot& spot, std::vector<Poke>& pokes) {
  const auto is_breached = [&](const Cover& cover) {
    return FindBreach(covering.ensemble(), posed, spot, cover).has_value();
  };
  // Most such pixels look in at an opening, and need no ray of their own.
  if (const Covers near = covering.OverNearby(spot); !near.empty() && std::ranges::none_of(near, is_breached))
    return false;
  const size_t before = pokes.size();
  for (const Cover& cover : covering.Over(spot)) {
    if (const std::optional<Breach> breach = FindBreach(covering.ensemble(), posed, spot, cover))
      pokes.push_back({spot, cover, *breach});
  }
  return pokes.size() > before;
}

Sighting SightAlong(const Covering& covering, const MovingTree& posed, std::span<const int> faces,
                    std::span<const Vec3> axes) {
  const Ensemble& ensemble = covering.ensemble();
  Sighting sighting{.seen = std::vector<uint8_t>(ensemble.mesh.faces.size())};
  DepthPair views;
  for (const Vec3& axis : axes) {
    views.Draw(ensemble.mesh, posed.positions(), faces, axis, kPixel * covering.scale());
    views.ForEachFace([&](int pixel, int face) {
      const bool pokes = covering.MayBeCovered(face) &&
                         AddPokes(covering, posed, views.SpotAt(ensemble.mesh, pixel, face), sighting.pokes);
      if (pokes) {
        ++sighting.poke_pixels;
      } else {
        sighting.seen[face] = 1;
      }
      if (pokes || face >= ensemble.body_faces) ++sighting.outfit_pixels;
    });
  }
  return sighting;
}

// In halves, so that no thread waits long for the last moment.
Sighting SightOnce(const Covering& covering, const MovingTree& posed, std::span<const int> faces, int turn) {
  const std::array<Vec3, 6> axes = AxesOf(turn);
  Sighting sum, rest;
  Concurrently([&] { sum = SightAlong(covering, posed, faces, std::span(axes).first(3)); },
               [&] { rest = SightAlong(covering, posed, faces, std::span(axes).last(3)); });
  sum.outfit_pixels += rest.outfit_pixels;
  sum.poke_pixels += rest.poke_pixels;
  sum.pokes.insert(sum.pokes.end(), rest.pokes.begin(), rest.pokes.end());
  std::ranges::transform(sum.seen, rest.seen, sum.seen.begin(), std::bit_or());
  return sum;
}

}  // namespace

std::vector<Sighting> Sight(const Covering& covering, std::span<const Moment> moments, std::span<const int> faces) {
  std::vector<Sighting> sightings(moments.size());
  const auto sight = [&](int i) {
    const MovingTree posed(covering.tree(), covering.ensemble().Posed(moments[i].moves));
    sightings[i] = SightOnce(covering, posed, faces, kTurnsAtRest + i);
  };
  ParallelFor(moments.size(), sight, 1);
  return sightings;
}

std::vector<uint8_t> SeenAtRest(const Covering& covering, std::span<const int> faces) {
  std::array<Sighting, kTurnsAtRest> sightings;
  ParallelFor(kTurnsAtRest, [&](int turn) { sightings[turn] = SightOnce(covering, covering.tree(), faces, turn); }, 1);
  std::vector<uint8_t> seen(covering.ensemble().mesh.faces.size());
  for (const Sighting& sighting : sightings) {
    for (size_t face = 0; face < seen.size(); ++face) seen[face] |= sighting.seen[face];
  }
  return seen;
}

}  // namespace vix::garment::trial
