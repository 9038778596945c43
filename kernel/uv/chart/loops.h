#pragma once

#include <cstdint>
#include <vector>

#include "kernel/uv/chart/paths.h"

namespace vix::charting {

struct Loop {
  double cost = kInfinity;
  uint64_t pattern = 0;
  std::vector<int> edges;  // The first is the farthest from where the search began. Empty if there is no loop.
};

// Finds loops of a wanted kind. Each edge has a bit pattern, such that the patterns cancel along all other loops.
class LoopFinder {
 public:
  explicit LoopFinder(const Patch& patch);

  const Paths& paths() const { return paths_; }
  Paths& paths() { return paths_; }
  uint64_t Pattern(int edge) const { return pattern_[edge]; }
  void SetPattern(int edge, uint64_t pattern);

  // The cheapest such loop by way of the vertex, less its stem, if with the stem it costs less than `limit`.
  Loop LoopNear(int start, double limit = kInfinity);

  // Whether the searches so far have visited each vertex about a dozen times. Callers stop there, to stay linear.
  bool Exhausted() const { return visits_ > int64_t{12} * patch_.VertexCount(); }

 private:
  void Trace(int closing, Loop& loop) const;

  const Patch& patch_;
  Paths paths_;
  std::vector<uint64_t> pattern_, path_pattern_;
  std::vector<int> settled_in_;
  int search_ = 0;
  int64_t visits_ = 0;
};

}  // namespace vix::charting
