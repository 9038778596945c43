#include "kernel/condition/settle.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

constexpr int kChunk = 2048;

// Taubin 1995: a step toward the neighbours and a slightly longer one away smooth without shrinking.
constexpr double kShrink = 0.6, kInflate = -0.63;
constexpr int kSmoothingRounds = 4, kRoundsOnFills = 12;
constexpr int kGrowthRounds = 10;  // The growth ripples with the lattice, over a few spacings.

// In spacings. The pull of the source is whole up to the first, and fades to nothing at the second.
constexpr double kFullPull = 0.35, kNoPull = 0.7;

constexpr int kStraighteningRounds = 6;

class Rings {
 public:
  explicit Rings(const TriangleMesh& mesh) : leaving_(HalfEdgesByTail(mesh)), neighbours_(leaving_) {
    for (int& h : neighbours_.items) h = HeadOf(mesh, h);
  }

  // From the vertex's own value to the mean of its neighbours'.
  template <typename Value>
  Value Laplacian(const std::vector<Value>& values, int vertex) const {
    Value sum{};
    for (const int neighbour : neighbours_[vertex]) sum += values[neighbour];
    return sum / static_cast<double>(neighbours_[vertex].size()) - values[vertex];
  }

  Vec3 Normal(const TriangleMesh& mesh, int vertex) const {
    Vec3 sum;
    for (const int h : leaving_[vertex]) sum += mesh.AreaVector(h / 3);
    return Normalized(sum);
  }

 private:
  Buckets leaving_, neighbours_;
};

// Moves each value toward the mean of its neighbours', by the share rate(vertex).
template <typename Value, typename Rate>
void Diffuse(const Rings& rings, std::vector<Value>& values, const Rate& rate) {
  std::vector<Value> moved = values;
  const auto move = [&](int vertex) {
    if (const double share = rate(vertex); share != 0) moved[vertex] += share * rings.Laplacian(values, vertex);
  };
  ParallelFor(values.size(), move, kChunk);
  values = std::move(moved);
}

template <typename Freedom>
void Smooth(const Rings& rings, std::vector<Vec3>& positions, int rounds, const Freedom& freedom) {
  for (int round = 0; round < rounds; ++round) {
    for (const double rate : {kShrink, kInflate}) Diffuse(rings, positions, [&](int v) { return rate * freedom(v); });
  }
}

struct Pulls {
  std::vector<Vec3> steps;
  std::vector<double> strengths;  // From 0 to 1.
};

// Only along the normal, so that vertices do not crowd onto the source's sharp edges.
Pulls PullsOfSource(const Wrapping& wrapping, const Rings& rings, const TriangleTree& source, double spacing) {
  const TriangleMesh& mesh = wrapping.mesh;
  Pulls pulls{std::vector<Vec3>(mesh.positions.size()), std::vector<double>(mesh.positions.size())};
  ParallelChunks(static_cast<int>(mesh.positions.size()), kChunk, [&](int begin, int end) {
    for (int vertex = begin, hint = kNone; vertex < end; ++vertex) {
      const Vec3 &position = mesh.positions[vertex], normal = rings.Normal(mesh, vertex);
      const double growth = wrapping.growth[vertex];
      const auto target = source.ClosestFacing(position, normal, growth + kNoPull * spacing, hint);
      if (!target) continue;
      hint = target->face;
      const double height = Dot(position - target->position, normal);
      const double miss = std::abs(std::copysign(target->distance, height) - growth) / spacing;
      pulls.strengths[vertex] = std::clamp((kNoPull - miss) / (kNoPull - kFullPull), 0.0, 1.0);
      pulls.steps[vertex] = pulls.strengths[vertex] * (growth - height) * normal;
    }
  });
  return pulls;
}

// A face with two neighbours of one other region joins them, so that no border runs along two of its edges.
void RemoveTeeth(TriangleMesh& mesh, const std::vector<int>& twins) {
  for (bool changed = true; changed;) {
    changed = false;
    for (int h = 0; h < twins.size(); ++h) {
      const int region = mesh.regions[twins[h] / 3];
      if (region == mesh.regions[h / 3] || region != mesh.regions[twins[NextInFace<3>(h)] / 3]) continue;
      mesh.regions[h / 3] = region;
      changed = true;
    }
  }
}

// The large patches grow breadth first over the islands.
void AbsorbIslands(TriangleMesh& mesh, const std::vector<int>& twins, double least_area) {
  DisjointSets patches(mesh.faces.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (mesh.regions[h / 3] == mesh.regions[twins[h] / 3]) patches.Join(h / 3, twins[h] / 3);
  }
  std::vector<double> areas(mesh.faces.size());
  for (int face = 0; face < areas.size(); ++face) areas[patches.Find(face)] += Length(mesh.AreaVector(face));
  least_area = std::min(least_area, std::ranges::max(areas));
  std::vector<bool> decided(areas.size());
  std::vector<int> queue;
  for (int face = 0; face < areas.size(); ++face) {
    decided[face] = areas[patches.Find(face)] >= least_area;
    if (decided[face]) queue.push_back(face);
  }
  for (int i = 0; i < queue.size(); ++i) {
    for (int h = 3 * queue[i]; h < 3 * queue[i] + 3; ++h) {
      const int face = twins[h] / 3;
      if (decided[face]) continue;
      decided[face] = true;
      mesh.regions[face] = mesh.regions[queue[i]];
      queue.push_back(face);
    }
  }
}

// Slides each vertex of a border toward the middle of its two neighbours on it, unless that would crush a face.
void StraightenBorders(TriangleMesh& mesh, const std::vector<int>& twins) {
  const Buckets leaving = HalfEdgesByTail(mesh);
  for (int round = 0; round < kStraighteningRounds; ++round) {
    for (int vertex = 0; vertex < leaving.size(); ++vertex) {
      Vec3& position = mesh.positions[vertex];
      Vec3 step, normal;
      int border_edges = 0;
      for (const int h : leaving[vertex]) {
        if (mesh.regions[h / 3] == mesh.regions[twins[h] / 3]) continue;
        step += 0.25 * (mesh.positions[HeadOf(mesh, h)] - position);
        ++border_edges;
      }
      if (border_edges != 2) continue;
      for (const int h : leaving[vertex]) normal += mesh.AreaVector(h / 3);
      const double least = SquaredLength(normal) / static_cast<double>(5 * leaving[vertex].size());
      const Vec3 before = std::exchange(position, position + step - Dot(step, Normalized(normal)) * Normalized(normal));
      const auto crushed = [&](int h) { return Dot(mesh.AreaVector(h / 3), normal) < least; };
      if (std::ranges::any_of(leaving[vertex], crushed)) position = before;
    }
  }
}

}  // namespace

TriangleMesh Settle(Wrapping wrapping, const TriangleTree& source, double spacing) {
  std::vector<Vec3>& positions = wrapping.mesh.positions;
  const Rings rings(wrapping.mesh);
  Smooth(rings, positions, kSmoothingRounds, [](int) { return 1; });
  for (int round = 0; round < kGrowthRounds; ++round) Diffuse(rings, wrapping.growth, [](int) { return 1; });

  Pulls pulls = PullsOfSource(wrapping, rings, source, spacing);
  Diffuse(rings, pulls.steps, [](int) { return kShrink; });
  for (int vertex = 0; vertex < positions.size(); ++vertex) positions[vertex] += pulls.steps[vertex];
  Smooth(rings, positions, kRoundsOnFills, [&](int vertex) { return 1 - pulls.strengths[vertex]; });
  return std::move(wrapping.mesh);
}

void TransferRegions(TriangleMesh& mesh, const TriangleTree& source, double least_area) {
  const std::vector<int>& regions = source.mesh().regions;
  if (regions.empty()) return;
  mesh.regions.assign(mesh.faces.size(), regions[0]);
  if (std::ranges::count(regions, regions[0]) == regions.size()) return;

  ParallelChunks(static_cast<int>(mesh.faces.size()), kChunk, [&](int begin, int end) {
    for (int face = begin, nearest = kNone; face < end; ++face) {
      nearest = source.Closest((mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3, nearest).face;
      mesh.regions[face] = regions[nearest];
    }
  });
  const std::vector<int> twins = Twins(mesh);
  RemoveTeeth(mesh, twins);
  AbsorbIslands(mesh, twins, least_area);
  RemoveTeeth(mesh, twins);
  StraightenBorders(mesh, twins);
}

}  // namespace vix
