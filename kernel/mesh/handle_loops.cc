#include "kernel/mesh/handle_loops.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

// A label for each half-edge, such that those of a loop cancel under XOR just when the loop, with the borders filled
// in, parts the surface. From a tree-cotree decomposition (Eppstein 2003): each edge in neither tree draws a random
// label, and the cotree's edges take what makes every face cancel.
std::vector<uint64_t> HomologyLabels(const TriangleMesh& mesh, const std::vector<int>& twins) {
  std::vector<bool> in_tree(twins.size()), reached(mesh.faces.size());
  std::vector<int> entries;  // The half-edge by which the cotree enters each face, parents first.
  std::vector<int> queue;
  for (int root = 0; root < mesh.faces.size(); ++root) {
    if (reached[root]) continue;
    reached[root] = true;
    queue = {root};
    for (int i = 0; i < queue.size(); ++i) {
      for (int h = 3 * queue[i]; h < 3 * queue[i] + 3; ++h) {
        if (twins[h] == kNone || reached[twins[h] / 3]) continue;
        reached[twins[h] / 3] = in_tree[h] = in_tree[twins[h]] = true;
        entries.push_back(twins[h]);
        queue.push_back(twins[h] / 3);
      }
    }
  }

  DisjointSets tree(mesh.positions.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] == kNone) tree.Join(TailOf(mesh, h), HeadOf(mesh, h));
  }
  Random random(1);
  std::vector<uint64_t> labels(twins.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] < h || in_tree[h] || tree.Join(TailOf(mesh, h), HeadOf(mesh, h))) continue;
    labels[h] = labels[twins[h]] = random.Next();
  }
  for (size_t i = entries.size(); i-- > 0;) {
    const int h = entries[i];
    labels[h] = labels[twins[h]] = labels[NextInFace<3>(h)] ^ labels[PreviousInFace<3>(h)];
  }
  return labels;
}

struct Loop {
  double length = 0;
  uint64_t label = 0;
  std::vector<int> half_edges;
};

// Grows shortest paths from a vertex until two with different labels meet round a tunnel. Keeps off borders.
class LoopSearch {
 public:
  LoopSearch(const TriangleMesh& mesh, const std::vector<int>& twins, std::span<const uint64_t> labels,
             const Buckets& leaving)
      : mesh_(mesh), twins_(twins), labels_(labels), leaving_(leaving), paths_(mesh.positions.size()) {}

  // Every handle's loop has a labelled edge, so it is enough to search from one end of each.
  bool IsSource(int vertex) const {
    return !OnBorder(vertex) &&
           std::ranges::any_of(leaving_[vertex], [&](int h) { return labels_[h] != 0 && h < twins_[h]; });
  }

  std::optional<Loop> From(int source, double length) {
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> queue;
    paths_[source] = {.source = source};
    for (queue.emplace(0, source); !queue.empty();) {
      const auto [so_far, vertex] = queue.top();
      queue.pop();
      if (so_far > paths_[vertex].length) continue;
      for (const int h : leaving_[vertex]) {
        const int head = HeadOf(mesh_, h);
        const Path path = {source, h, so_far + LengthOf(h), paths_[vertex].label ^ labels_[h]};
        const Path& old = paths_[head];
        const bool known = old.source == source;
        if (known && path.label != old.label && path.length + old.length <= length) {
          if (Loop loop = Close(h); IsRoundTunnel(loop)) return loop;
        }
        if (path.length > length / 2 || (known && old.length <= path.length) || OnBorder(head)) continue;
        paths_[head] = path;
        queue.emplace(path.length, head);
      }
    }
    return std::nullopt;
  }

 private:
  struct Path {
    int source = kNone;
    int last = kNone;  // The half-edge by which it arrives.
    double length = 0;
    uint64_t label = 0;
  };

  double LengthOf(int h) const {
    return Distance(mesh_.positions[TailOf(mesh_, h)], mesh_.positions[HeadOf(mesh_, h)]);
  }

  bool OnBorder(int vertex) const {
    return std::ranges::any_of(leaving_[vertex], [&](int h) { return twins_[h] == kNone; });
  }

  // The loop that `link` closes between the paths to its ends, less the stem that they share.
  Loop Close(int link) const {
    const auto trace = [&](int vertex) {
      std::vector<int> back;
      for (int h = paths_[vertex].last; h != kNone; h = paths_[TailOf(mesh_, h)].last) back.push_back(h);
      return back;
    };
    std::vector<int> out = trace(TailOf(mesh_, link)), home = trace(HeadOf(mesh_, link));
    while (!out.empty() && !home.empty() && out.back() == home.back()) {
      out.pop_back();
      home.pop_back();
    }
    Loop loop{.half_edges = {out.rbegin(), out.rend()}};
    loop.half_edges.push_back(link);
    for (const int h : home) loop.half_edges.push_back(twins_[h]);
    for (const int h : loop.half_edges) {
      loop.length += LengthOf(h);
      loop.label ^= labels_[h];
    }
    return loop;
  }

  // The wall of a tunnel faces the loop's centre, and that of a bar faces away.
  bool IsRoundTunnel(const Loop& loop) const {
    constexpr double kLeastInwardness = 0.3;  // A mean cosine. Near 0, the loop runs round a flattened bar.
    Vec3 sum;
    for (const int h : loop.half_edges) sum += mesh_.positions[TailOf(mesh_, h)];
    const auto count = static_cast<double>(loop.half_edges.size());
    double inwardness = 0;
    for (const int h : loop.half_edges) {
      const Vec3 middle = Lerp(mesh_.positions[TailOf(mesh_, h)], mesh_.positions[HeadOf(mesh_, h)], 0.5);
      const Vec3 normal = Normalized(mesh_.AreaVector(h / 3)) + Normalized(mesh_.AreaVector(twins_[h] / 3));
      inwardness += Dot(Normalized(normal), Normalized(sum / count - middle));
    }
    return inwardness > kLeastInwardness * count;
  }

  const TriangleMesh& mesh_;
  const std::vector<int>& twins_;
  std::span<const uint64_t> labels_;
  const Buckets& leaving_;
  std::vector<Path> paths_;
};

// Gaussian elimination over GF(2). Returns false if `label` is a sum of those in the basis.
bool AddIfIndependent(uint64_t label, std::vector<uint64_t>& basis) {
  for (const uint64_t known : basis) label = std::min(label, label ^ known);
  if (label != 0) basis.push_back(label);
  return label != 0;
}

}  // namespace

std::vector<std::vector<int>> FindTunnelLoops(const TriangleMesh& mesh, const std::vector<int>& twins, double length,
                                              int most) {
  constexpr int kSearches = 4, kBatch = 4096;  // Side by side, and the vertices that they share at a time.
  const std::vector<uint64_t> labels = HomologyLabels(mesh, twins);
  const Buckets leaving = HalfEdgesByTail(mesh);
  std::vector<LoopSearch> searches(kSearches, LoopSearch(mesh, twins, labels, leaving));
  std::vector<Loop> found;
  std::vector<uint64_t> basis;
  // A handle has two independent loops, so past twice the number asked for, more would add nothing.
  for (int first = 0; first < mesh.positions.size() && basis.size() < 2 * most; first += kBatch) {
    std::vector<std::optional<Loop>> batch(std::min<size_t>(kBatch, mesh.positions.size() - first));
    const auto search = [&](int k) {
      for (int i = k; i < batch.size(); i += kSearches) {
        if (searches[k].IsSource(first + i)) batch[i] = searches[k].From(first + i, length);
      }
    };
    ParallelFor(kSearches, search, 1);
    for (std::optional<Loop>& loop : batch) {
      if (!loop || basis.size() >= 2 * most) continue;
      AddIfIndependent(loop->label, basis);
      found.push_back(*std::move(loop));
    }
  }
  std::ranges::stable_sort(found, {}, &Loop::length);

  std::vector<std::vector<int>> loops;
  std::vector<bool> used(mesh.positions.size());
  basis.clear();
  for (Loop& loop : found) {
    if (loops.size() == most) break;
    if (std::ranges::any_of(loop.half_edges, [&](int h) { return used[TailOf(mesh, h)]; })) continue;
    if (!AddIfIndependent(loop.label, basis)) continue;
    for (const int h : loop.half_edges) used[TailOf(mesh, h)] = true;
    loops.push_back(std::move(loop.half_edges));
  }
  return loops;
}

}  // namespace vix
