// A bore, a mouth or a horn is better cut off round its foot than reached by a long dart across what surrounds it.
#pragma once

#include <span>
#include <vector>

#include "kernel/uv/chart/loops.h"

namespace vix::charting {

class Collars {
 public:
  // Each vertex has a curvature, and a height that rises toward the peaks.
  Collars(const Patch& patch, const std::vector<int>& outline, std::span<const double> curvature,
          std::span<const double> heights);

  // The edges of a loop round the peak and near the foot that costs less than `limit`, and leaves a hole that lies
  // about flat. Empty if there is none.
  std::vector<int> Find(int peak, int foot, double limit);

 private:
  void ToggleRay(int face);
  double EnclosedCurvature(const std::vector<int>& loop, int peak) const;

  const Patch& patch_;
  std::span<const double> curvature_, heights_;
  LoopFinder finder_;
  std::vector<int> way_out_;  // For each face, its edge toward the outline.
};

}  // namespace vix::charting
