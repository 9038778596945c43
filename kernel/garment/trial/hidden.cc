#include "kernel/garment/trial/hidden.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"

namespace vix::garment::trial {
namespace {

// In metres on a man.
constexpr double kMargin = 0.02;
constexpr double kDeepPoke = 0.03;  // A knee this far through a skirt would leave a stump if it were left out.
constexpr double kPinhole = 0.05;   // Across.
constexpr double kFarInside = 0.5, kFarFromOpening = 0.06;

// Only plate or what hangs free covers it, so it can be seen from the side or from below.
bool IsUnderLoose(const Covering& covering, int vertex) {
  const Covers& covers = covering.OverVertex(vertex);
  return !covers.empty() && std::ranges::all_of(covers, [&](const Cover& cover) {
    return covering.ensemble().loose[cover.spot.face] || covering.ensemble().PlyOf(cover.spot.face).rigid;
  });
}

// In a crease a normal may miss the cloth that is over it. `bare` loses such small islands, but not whole small pieces.
void ClosePinholes(const Ensemble& all, double across, std::vector<bool>& bare) {
  std::vector<bool> visited(bare.size());
  for (int start = 0; start < bare.size(); ++start) {
    if (!bare[start] || visited[start]) continue;
    std::vector<int> island = {start};
    visited[start] = true;
    Box box;
    bool has_shore = false;
    for (size_t i = 0; i < island.size(); ++i) {
      box.Add(all.mesh.positions[island[i]]);
      for (const int other : all.neighbours[island[i]]) {
        has_shore = has_shore || !bare[other];
        if (bare[other] && !visited[other]) island.push_back(other);
        visited[other] = true;
      }
    }
    if (!has_shore || box.Diagonal() > across) continue;
    for (const int vertex : island) bare[vertex] = false;
  }
}

// Cloth goes round thighs that touch, and below an inner layer's armpit, where no normal meets it. Such an island in
// close cloth shows in no view at rest.
std::vector<bool> Enclosed(const Covering& covering, const std::vector<bool>& bare, std::span<const uint8_t> seen) {
  constexpr Parts kLegs = {Part::kLeftLeg, Part::kRightLeg}, kUpper = {Part::kTrunk, Part::kLeftArm, Part::kRightArm};
  const Ensemble& all = covering.ensemble();
  const int count = static_cast<int>(bare.size());
  std::vector<bool> enclosed = bare;
  for (int vertex = 0; vertex < all.body_vertices; ++vertex)
    enclosed[vertex] = bare[vertex] || IsUnderLoose(covering, vertex);
  DisjointSets islands(count);
  for (int vertex = 0; vertex < count; ++vertex) {
    for (const int other : all.neighbours[vertex]) {
      if (enclosed[vertex] && enclosed[other]) islands.Join(vertex, other);
    }
  }
  std::vector<bool> open(count);
  for (int face = 0; face < all.mesh.faces.size(); ++face) {
    const bool creased = face < all.body_faces
                             ? all.skin[face] && (kLegs | kUpper).Has(all.parts[face])
                             : kUpper.Has(all.parts[face]) && !all.loose[face] && !all.PlyOf(face).rigid;
    if (creased && seen[face] == 0) continue;
    for (const int vertex : all.mesh.faces[face]) open[islands.Find(vertex)] = true;
  }
  for (int vertex = 0; vertex < count; ++vertex) enclosed[vertex] = enclosed[vertex] && !open[islands.Find(vertex)];
  return enclosed;
}

// Along the edges, from the nearest source, up to `limit`. `sources` are for the ensemble's first vertices.
std::vector<double> DistancesFrom(const Ensemble& all, const std::vector<bool>& sources, double limit) {
  using Entry = std::pair<double, int>;
  std::vector<double> distances(sources.size(), limit);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (int vertex = 0; vertex < sources.size(); ++vertex) {
    if (!sources[vertex]) continue;
    distances[vertex] = 0;
    if (!std::ranges::all_of(all.neighbours[vertex], [&](int other) { return sources[other]; }))
      queue.emplace(0, vertex);
  }
  while (!queue.empty()) {
    const auto [distance, vertex] = queue.top();
    queue.pop();
    if (distance > distances[vertex]) continue;
    for (const int other : all.neighbours[vertex]) {
      const double further = distance + Distance(all.mesh.positions[vertex], all.mesh.positions[other]);
      if (further >= distances[other]) continue;
      distances[other] = further;
      queue.emplace(further, other);
    }
  }
  return distances;
}

std::vector<bool> HiddenBy(const Covering& covering, std::span<const std::vector<Vec3>> poses, int garment) {
  const Ensemble& all = covering.ensemble();
  std::vector<bool> bare(all.body_vertices, true);
  std::vector<double> strays(bare.size());
  for (int vertex = 0; vertex < bare.size(); ++vertex) {
    const Covers& covers = covering.OverVertex(vertex);
    const auto* const cover =
        std::ranges::find(covers, garment, [&](const Cover& each) { return all.PlyOf(each.spot.face).garment; });
    if (cover == covers.end()) continue;
    bare[vertex] = false;
    for (const std::vector<Vec3>& posed : poses)
      strays[vertex] = std::max(strays[vertex], Distance(posed[vertex], all.At(posed, cover->spot)));
  }
  ClosePinholes(all, kPinhole * covering.scale(), bare);
  const std::vector<double> inside = DistancesFrom(all, bare, kFarInside * covering.scale());
  std::vector<bool> hidden(bare.size());
  for (size_t vertex = 0; vertex < hidden.size(); ++vertex)
    hidden[vertex] = inside[vertex] > kMargin * covering.scale() + 1.5 * strays[vertex];
  return hidden;
}

}  // namespace

std::vector<bool> HiddenFaces(const Covering& covering, std::span<const int> faces,
                              std::span<const Sighting> sightings) {
  const Ensemble& all = covering.ensemble();
  std::vector<bool> shown(all.mesh.positions.size());
  for (int vertex = 0; vertex < shown.size(); ++vertex) shown[vertex] = covering.OverVertex(vertex).empty();
  ClosePinholes(all, kPinhole * covering.scale(), shown);
  std::vector<uint8_t> seen = SeenAtRest(covering, faces);
  const std::vector<bool> enclosed = Enclosed(covering, shown, seen);
  for (size_t vertex = 0; vertex < shown.size(); ++vertex) shown[vertex] = shown[vertex] && !enclosed[vertex];
  const std::vector<bool> bare = shown;
  std::vector<bool> poking(all.mesh.faces.size());
  for (const int face : faces)
    poking[face] = std::ranges::any_of(all.mesh.faces[face], [&](int vertex) { return enclosed[vertex]; });
  std::vector<bool> deep(poking.size());
  for (const Sighting& sighting : sightings) {
    for (size_t face = 0; face < seen.size(); ++face) seen[face] |= sighting.seen[face];
    for (const Poke& poke : sighting.pokes) {
      poking[poke.inner.face] = true;
      if (all.loose[poke.breach.outer.face] && poke.breach.depth > kDeepPoke * covering.scale())
        deep[poke.inner.face] = true;
    }
  }
  // Far from any opening, whatever shows of a face that pokes is part of that poke.
  const double far = kFarFromOpening * covering.scale();
  const std::vector<double> from_bare = DistancesFrom(all, bare, far);
  const auto is_far = [&](int vertex) {
    return from_bare[vertex] >= far && (enclosed[vertex] || !IsUnderLoose(covering, vertex));
  };
  for (const int face : faces) {
    if (poking[face] && std::ranges::all_of(all.mesh.faces[face], is_far)) seen[face] = 0;
    if (deep[face]) seen[face] = 1;
    if (seen[face] == 0) continue;
    for (const int vertex : all.mesh.faces[face]) shown[vertex] = true;
  }
  const double margin = kMargin * covering.scale();
  const std::vector<double> distances = DistancesFrom(all, shown, margin);
  std::vector<bool> hidden(seen.size());
  for (const int face : faces) {
    // A face that only ever shows as a poke is no use as a margin.
    const bool needs_margin = !poking[face] || seen[face] != 0;
    hidden[face] = std::ranges::all_of(
        all.mesh.faces[face], [&](int vertex) { return needs_margin ? distances[vertex] >= margin : !bare[vertex]; });
  }
  return hidden;
}

std::vector<std::vector<bool>> HiddenByEach(const Covering& covering, std::span<const Moment> moments, int garments) {
  std::vector<std::vector<Vec3>> poses(moments.size());
  ParallelFor(poses.size(), [&](int i) { poses[i] = covering.ensemble().Posed(moments[i].moves); }, 1);
  std::vector<std::vector<bool>> hidden(garments);
  ParallelFor(garments, [&](int garment) { hidden[garment] = HiddenBy(covering, poses, garment); }, 1);
  return hidden;
}

}  // namespace vix::garment::trial
