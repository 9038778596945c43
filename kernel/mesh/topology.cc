#include "kernel/mesh/topology.h"

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>

#include "kernel/base/disjoint_sets.h"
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

}  // namespace

std::vector<std::vector<int>> BorderLoops(const std::vector<int>& twins) {
  std::vector<std::vector<int>> loops;
  std::vector<bool> taken(twins.size());
  for (int start = 0; start < twins.size(); ++start) {
    if (twins[start] != kNone || taken[start]) continue;
    std::vector<int>& loop = loops.emplace_back();
    for (int h = start; !taken[h];) {
      taken[h] = true;
      loop.push_back(h);
      h = NextInFace<3>(h);
      while (twins[h] != kNone) h = NextInFace<3>(twins[h]);
    }
  }
  return loops;
}

Topology FindTopology(const TriangleMesh& mesh, const std::vector<int>& twins) {
  const int pieces = FindPieces(mesh).count, borders = static_cast<int>(BorderLoops(twins).size());
  const auto edges = (std::ssize(twins) + std::ranges::count(twins, kNone)) / 2;
  const int euler = static_cast<int>(std::ssize(mesh.positions) - edges + std::ssize(mesh.faces));
  return {.pieces = pieces, .handles = (2 * pieces - borders - euler) / 2, .borders = borders};
}

// Such a loop has a labelled edge, so it is enough to grow shortest paths from those until two that differ meet.
bool HasShortHandleLoop(const TriangleMesh& mesh, const std::vector<int>& twins, double length) {
  const std::vector<uint64_t> labels = HomologyLabels(mesh, twins);
  const Buckets leaving = HalfEdgesByTail(mesh);
  struct Path {
    int source = kNone;
    double length = 0;
    uint64_t label = 0;
  };
  std::vector<Path> paths(mesh.positions.size());
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> queue;
  for (int source = 0; source < paths.size(); ++source) {
    if (std::ranges::none_of(leaving[source], [&](int h) { return labels[h] != 0 && h < twins[h]; })) continue;
    paths[source] = {.source = source};
    queue.emplace(0, source);
    while (!queue.empty()) {
      const auto [so_far, vertex] = queue.top();
      queue.pop();
      if (so_far > paths[vertex].length) continue;
      for (const int h : leaving[vertex]) {
        const int head = HeadOf(mesh, h);
        const Path path = {source, so_far + Distance(mesh.positions[vertex], mesh.positions[head]),
                           paths[vertex].label ^ labels[h]};
        const bool known = paths[head].source == source;
        if (known && path.label != paths[head].label && path.length + paths[head].length <= length) return true;
        if (path.length > length / 2 || (known && paths[head].length <= path.length)) continue;
        paths[head] = path;
        queue.emplace(path.length, head);
      }
    }
  }
  return false;
}

}  // namespace vix
