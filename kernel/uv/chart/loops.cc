#include "kernel/uv/chart/loops.h"

#include <array>

namespace vix::charting {

LoopFinder::LoopFinder(const Patch& patch)
    : patch_(patch),
      paths_(patch),
      pattern_(patch.CornerCount()),
      path_pattern_(patch.VertexCount()),
      settled_in_(patch.VertexCount()) {}

void LoopFinder::SetPattern(int edge, uint64_t pattern) {
  pattern_[edge] = pattern;
  if (!patch_.cut[edge]) pattern_[patch_.partner[edge]] = pattern;
}

Loop LoopFinder::LoopNear(int start, double limit) {
  paths_.Clear();
  paths_.AddSource(start);
  ++search_;
  Loop loop{.cost = limit};
  int closing = kNone;
  for (int vertex = paths_.Settle(); vertex != kNone && 2 * paths_.Cost(vertex) < loop.cost; vertex = paths_.Settle()) {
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

// Leaves out the stem that the two paths share.
void LoopFinder::Trace(int closing, Loop& loop) const {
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

}  // namespace vix::charting
