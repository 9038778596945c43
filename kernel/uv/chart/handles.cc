// A tree and a cotree leave two edges over for each handle (Eppstein 2003). Each of those gets a random bit pattern,
// and the cotree's edges get what makes the patterns round every face and hole cancel. The patterns along a loop then
// cancel just when it parts the surface, so a search from a vertex can stop at the first loop where they don't.
#include "kernel/uv/chart/handles.h"

#include <algorithm>
#include <set>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/random.h"
#include "kernel/uv/chart/loops.h"

namespace vix::charting {
namespace {

class Homology {
 public:
  Homology(const Patch& patch, const Borders& borders, LoopFinder& finder) : patch_(patch) {
    beyond_.resize(patch.CornerCount());
    for (int edge = 0; edge < patch.CornerCount(); ++edge) {
      if (!patch.cut[edge]) beyond_[edge] = patch.face_of[patch.partner[edge]];
    }
    cell_count_ = patch.faces.Count();
    for (const std::vector<int>& loop : borders) {
      for (const int edge : loop) beyond_[edge] = cell_count_;
      ++cell_count_;
    }
    SpreadPatterns(GrowCotree(), finder);
  }

  const std::vector<int>& leftovers() const { return leftovers_; }

 private:
  // The edges of the cotree. Those that close the longest loops go first, so the leftovers close short ones.
  std::vector<int> GrowCotree() {
    Paths paths(patch_);
    paths.AddSource(0);
    paths.SettleAll();
    std::vector<std::pair<double, int>> order;
    for (int edge = 0; edge < patch_.CornerCount(); ++edge) {
      const int twin = patch_.Twin(edge);
      const auto arrives = [&](int vertex) {
        return paths.Arrival(vertex) == edge || (twin != kNone && paths.Arrival(vertex) == twin);
      };
      if (twin > edge || arrives(patch_.Tail(edge)) || arrives(patch_.Head(edge))) continue;
      order.emplace_back(-paths.CostThrough(edge), edge);
    }
    std::ranges::sort(order);
    DisjointSets cells(cell_count_);
    std::vector<int> cotree;
    for (const auto& [cost, edge] : order) {
      (cells.Join(patch_.face_of[edge], beyond_[edge]) ? cotree : leftovers_).push_back(edge);
    }
    return cotree;
  }

  // Peels the cotree from its leaves. A leaf's only edge is the exclusive or of all that it has had.
  void SpreadPatterns(const std::vector<int>& cotree, LoopFinder& finder) {
    std::vector<uint64_t> sum(cell_count_);
    std::vector<int> degree(cell_count_), edges(cell_count_);
    const auto assign = [&](int edge, uint64_t pattern) {
      finder.SetPattern(edge, pattern);
      sum[patch_.face_of[edge]] ^= pattern;
      sum[beyond_[edge]] ^= pattern;
    };
    const auto count = [&](int edge, int change) {
      for (const int cell : {patch_.face_of[edge], beyond_[edge]}) {
        degree[cell] += change;
        edges[cell] ^= edge;
      }
    };
    Random random(1);
    for (const int edge : leftovers_) assign(edge, random.Next());
    for (const int edge : cotree) count(edge, 1);
    for (int first = 0; first < cell_count_; ++first) {
      for (int cell = first; degree[cell] == 1;) {
        const int edge = edges[cell];
        assign(edge, sum[cell]);
        count(edge, -1);
        cell = patch_.face_of[edge] + beyond_[edge] - cell;
      }
    }
  }

  const Patch& patch_;
  std::vector<int> beyond_;  // The cell across each half-edge. Cells are the faces, and then the holes.
  int cell_count_ = 0;
  std::vector<int> leftovers_;
};

}  // namespace

EdgeFlags CutHandles(const Patch& patch, const Borders& borders) {
  LoopFinder finder(patch);
  const Homology homology(patch, borders, finder);
  std::vector<Loop> loops;
  for (const int edge : homology.leftovers()) {
    if (finder.Exhausted()) break;
    const Loop first = finder.LoopNear(patch.Tail(edge));
    if (!first.edges.empty()) loops.push_back(finder.LoopNear(patch.Tail(first.edges.front())));
  }
  std::ranges::stable_sort(loops, {}, &Loop::cost);

  // Loops that touch, or that go the same way round one handle, would cut a piece off.
  EdgeFlags cut = patch.cut;
  std::vector<uint8_t> taken(patch.VertexCount());
  std::set<uint64_t> patterns;
  for (const Loop& loop : loops) {
    const auto touches = [&](int edge) { return taken[patch.Tail(edge)] || taken[patch.Head(edge)]; };
    if (std::ranges::any_of(loop.edges, touches) || !patterns.insert(loop.pattern).second) continue;
    for (const int edge : loop.edges) cut[edge] = taken[patch.Tail(edge)] = taken[patch.Head(edge)] = true;
  }
  return cut;
}

}  // namespace vix::charting
