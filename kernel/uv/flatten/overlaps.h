// A map that flips nothing is one-to-one if its borders don't meet, and only one runs counter-clockwise (Lipman 2014).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

using Crossing = std::array<int, 2>;  // Half-edges of the border.

// Finds where edges meet the border in a patch's map: where they cross it or come within `gap`, and share no vertex.
class BorderTree {
 public:
  BorderTree(const Patch& patch, const Borders& borders, double gap);

  bool Meets(int edge) const;
  std::vector<Crossing> Crossings() const;  // Of the border with itself, each both ways. Stops after some thousands.

 private:
  Box BoxOf(int edge) const;
  bool EdgesMeet(int first, int second) const;
  void Search(size_t node, int edge, const Box& box, std::vector<Crossing>& found) const;

  const Patch& patch_;
  double gap_;
  std::vector<int> edges_;
  std::vector<Box> boxes_;  // A binary heap over the edges, whose order along the border keeps neighbours together.
};

// Positive for an outline, and negative for a hole.
double EnclosedArea(const Patch& patch, std::span<const int> loop);

}  // namespace vix::charting
