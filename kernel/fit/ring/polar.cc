#include "kernel/fit/ring/polar.h"

#include <algorithm>
#include <vector>

namespace vix::fit::ring {

double Quantile(const Polar& polar, double share) {
  std::vector<double> values;
  std::ranges::copy_if(polar, std::back_inserter(values), [](double value) { return std::isfinite(value); });
  if (values.empty()) return kInfinity;
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

void Bridge(Polar& polar) {
  const Polar known = polar;
  if (!std::isfinite(Quantile(known, 0))) return;
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    if (std::isfinite(known[spoke])) continue;
    int back = 1, on = 1;
    while (!std::isfinite(known[Wrap(spoke - back)])) ++back;
    while (!std::isfinite(known[Wrap(spoke + on)])) ++on;
    polar[spoke] = std::lerp(known[Wrap(spoke - back)], known[Wrap(spoke + on)], 1.0 * back / (back + on));
  }
}

double Meet(int spoke, Vec2 a, Vec2 b) {
  const Vec2 direction = Spoke(spoke);
  const double from = Cross(direction, a), to = Cross(direction, b);
  if ((from < 0) == (to < 0)) return kInfinity;
  const double distance = Dot(direction, a + (from / (from - to)) * (b - a));
  return distance > 0 ? distance : kInfinity;
}

}  // namespace vix::fit::ring
