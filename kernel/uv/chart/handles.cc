// A tree and a cotree leave two edges over for each handle (Eppstein 2003). Each of those gets a random bit pattern,
// and the cotree's edges get what makes the patterns round every face and hole cancel. The patterns along a loop then
// cancel just when it parts the surface, so a search from a vertex can stop at the first loop where they don't.
#include "kernel/uv/chart/handles.h"

#include <algorithm>
#include <set>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/random.h"
#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

constexpr int kSearchBudget = 12;  // In visits of every vertex. What is left waits for the next call.

struct Loop {
  double cost = kInfinity;
  uint64_t pattern = 0;
  std::vector<int> edges;  // The first is the farthest from where the search began.
};

class LoopFinder {
 public:
  LoopFinder(const Patch& patch, const Borders& borders)
      : patch_(patch),
        paths_(patch),
        pattern_(patch.CornerCount()),
        path_pattern_(patch.VertexCount()),
        settled_in_(patch.VertexCount()) {
    beyond_.resize(patch.CornerCount());
    for (int edge = 0; edge < patch.CornerCount(); ++edge) {
      if (!patch.cut[edge]) beyond_[edge] = patch.face_of[patch.partner[edge]];
    }
    cell_count_ = patch.faces.Count();
    for (const std::vector<int>& loop : borders) {
      for (const int edge : loop) beyond_[edge] = cell_count_;
      ++cell_count_;
    }
    SpreadPatterns(GrowCotree());
  }

  const std::vector<int>& leftovers() const { return leftovers_; }
  bool Exhausted() const { return visits_ > int64_t{kSearchBudget} * patch_.VertexCount(); }

  // The cheapest loop that leaves the surface in one piece and lies near the vertex.
  Loop LoopNear(int start) {
    paths_.Clear();
    paths_.AddSource(start);
    ++search_;
    Loop loop;
    int closing = kNone;
    for (int vertex = paths_.Settle(); vertex != kNone && 2 * paths_.Cost(vertex) < loop.cost;
         vertex = paths_.Settle()) {
      ++visits_;
      settled_in_[vertex] = search_;
      path_pattern_[vertex] =
          vertex == start ? 0 : path_pattern_[paths_.Previous(vertex)] ^ pattern_[paths_.Arrival(vertex)];
      for (const int edge : paths_.EdgesAt(vertex)) {
        const int other = paths_.Across(edge, vertex);
        const uint64_t pattern = path_pattern_[vertex] ^ path_pattern_[other] ^ pattern_[edge];
        if (settled_in_[other] != search_ || pattern == 0 || paths_.CostThrough(edge) >= loop.cost) continue;
        loop = {paths_.CostThrough(edge), pattern};
        closing = edge;
      }
    }
    if (closing != kNone) Trace(closing, loop);
    return loop;
  }

 private:
  // The edges of the cotree. Those that close the longest loops go first, so the leftovers close short ones.
  std::vector<int> GrowCotree() {
    paths_.AddSource(0);
    paths_.SettleAll();
    std::vector<std::pair<double, int>> order;
    for (int edge = 0; edge < patch_.CornerCount(); ++edge) {
      const int twin = patch_.Twin(edge);
      const auto arrives = [&](int vertex) {
        return paths_.Arrival(vertex) == edge || (twin != kNone && paths_.Arrival(vertex) == twin);
      };
      if (twin > edge || arrives(patch_.Tail(edge)) || arrives(patch_.Head(edge))) continue;
      order.emplace_back(-paths_.CostThrough(edge), edge);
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
  void SpreadPatterns(const std::vector<int>& cotree) {
    std::vector<uint64_t> sum(cell_count_);
    std::vector<int> degree(cell_count_), edges(cell_count_);
    const auto assign = [&](int edge, uint64_t pattern) {
      pattern_[edge] = pattern;
      if (!patch_.cut[edge]) pattern_[patch_.partner[edge]] = pattern;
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

  // Leaves out the stem that the two paths share.
  void Trace(int closing, Loop& loop) const {
    std::array<std::vector<int>, 2> sides;
    for (const int side : {0, 1}) {
      int vertex = side == 0 ? patch_.Tail(closing) : patch_.Head(closing);
      for (; paths_.Arrival(vertex) != kNone; vertex = paths_.Previous(vertex)) {
        sides[side].push_back(paths_.Arrival(vertex));
      }
    }
    while (!sides[0].empty() && !sides[1].empty() && sides[0].back() == sides[1].back()) {
      for (std::vector<int>& side : sides) side.pop_back();
    }
    loop.edges = {closing};
    for (const std::vector<int>& side : sides) loop.edges.insert(loop.edges.end(), side.begin(), side.end());
    loop.cost = 0;
    for (const int edge : loop.edges) loop.cost += patch_.cut[edge] ? 0 : patch_.price[edge] * patch_.EdgeLength(edge);
  }

  const Patch& patch_;
  Paths paths_;
  std::vector<int> beyond_;  // The cell across each half-edge. Cells are the faces, and then the holes.
  int cell_count_ = 0;
  std::vector<int> leftovers_;
  std::vector<uint64_t> pattern_, path_pattern_;
  std::vector<int> settled_in_;
  int search_ = 0;
  int64_t visits_ = 0;
};

}  // namespace

EdgeFlags CutHandles(const Patch& patch, const Borders& borders) {
  LoopFinder finder(patch, borders);
  std::vector<Loop> loops;
  for (const int edge : finder.leftovers()) {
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
