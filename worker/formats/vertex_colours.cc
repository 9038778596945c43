#include "worker/formats/vertex_colours.h"

#include <algorithm>
#include <array>

#include "kernel/base/parallel.h"
#include "kernel/scene/srgb.h"

namespace vix {
namespace {

bool DropFullAlpha(std::vector<float>& values) {
  const size_t count = values.size() / 4;
  for (size_t i = 0; i < count; ++i) {
    if (values[4 * i + 3] != 1) return false;
  }
  for (size_t i = 0; i < 3 * count; ++i) values[i] = values[i + i / 3];
  values.resize(3 * count);
  return true;
}

}  // namespace

Attribute ColoursFromSrgb(std::vector<float> values, int width, std::optional<double> full_scale) {
  constexpr float kOvershoot = 2;  // Generators that mean 0 to 1 write values a little above it.
  const bool bytes = std::ranges::any_of(values, [](float value) { return value > kOvershoot; });
  const double white = full_scale.value_or(bytes ? 255 : 1);

  // Most colours are bytes, and a table spares them the power function.
  std::array<double, 256> table{};
  for (int i = 0; i < table.size(); ++i) table[i] = LinearFromSrgb(i / white);

  ParallelFor(
      values.size() / width,
      [&](size_t vertex) {
        for (int channel = 0; channel < width; ++channel) {
          float& value = values[vertex * width + channel];
          const double level = std::clamp<double>(value, 0, white);
          const auto whole = static_cast<size_t>(level);
          const bool in_table = whole < table.size() && static_cast<double>(whole) == level;
          value = static_cast<float>(channel == 3 ? level / white
                                     : in_table   ? table[whole]
                                                  : LinearFromSrgb(level / white));
        }
      },
      1 << 14);
  if (width == 4 && DropFullAlpha(values)) width = 3;
  return {.name = std::string(kColours), .width = width, .values = std::move(values)};
}

}  // namespace vix
