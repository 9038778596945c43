#include "proto/settings/plane.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace vix {

std::optional<std::array<double, 4>> ParsePlane(const std::string& text) {
  std::array<double, 4> plane{};
  if (text == "x" || text == "y" || text == "z") {
    plane[text[0] - 'x'] = 1;
    return plane;
  }
  const std::vector<std::string> words = absl::StrSplit(text, ',');
  if (words.size() != plane.size()) return std::nullopt;
  for (size_t i = 0; i < plane.size(); ++i) {
    if (!absl::SimpleAtod(words[i], &plane[i])) return std::nullopt;
  }
  const double largest = std::max({std::abs(plane[0]), std::abs(plane[1]), std::abs(plane[2])});
  for (double& number : plane) number /= largest;
  // No model has a coordinate past a float's range. A zero normal has become NaN, and fails this too.
  const auto in_range = [](double number) { return std::abs(number) <= std::numeric_limits<float>::max(); };
  return std::ranges::all_of(plane, in_range) ? std::optional(plane) : std::nullopt;
}

}  // namespace vix
