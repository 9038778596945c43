#include "worker/jobs/density_mask.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/srgb.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

constexpr int kAlpha = 3;
constexpr std::string_view kChannels = "rgbaxyzw";

using Sets = std::vector<const VertexSet*>;
using Widths = std::map<std::string, int>;  // By attribute: the most numbers that it has for a vertex.

struct Selection {
  std::string attribute;
  int channel = kNone;  // With none, a colour gives its luminance.
};

bool IsColour(const std::string& attribute) { return attribute.starts_with("COLOR_"); }

Widths WidthsOf(const Sets& sets) {
  Widths widths;
  for (const VertexSet* set : sets) {
    for (const Attribute& attribute : set->attributes) {
      widths[attribute.name] = std::max(widths[attribute.name], attribute.width);
    }
  }
  return widths;
}

// Exporters add an underscore to a user's name, and some change its case.
std::optional<std::string> AttributeCalled(const std::string& name, const Widths& widths) {
  std::vector<std::string> spellings = {name, "_" + name};
  if (absl::EqualsIgnoreCase(name, "colour") || absl::EqualsIgnoreCase(name, "color")) spellings.emplace_back(kColours);
  for (const std::string& spelling : spellings) {
    if (widths.contains(spelling)) return spelling;
  }
  for (const std::string& spelling : spellings) {
    for (const auto& [attribute, width] : widths) {
      if (absl::EqualsIgnoreCase(attribute, spelling)) return attribute;
    }
  }
  return std::nullopt;
}

absl::Status Absent(const std::string& name, const Widths& widths) {
  const auto add_name = [](std::string* out, const auto& entry) {
    *out += entry.first == kColours ? "colour (COLOR_0)" : entry.first;
  };
  return absl::InvalidArgumentError(absl::StrFormat(
      "--density-mask names '%s', and the model has no such vertex attribute. It has %s.", name,
      widths.empty() ? "none: export it with its vertex colours" : absl::StrJoin(widths, ", ", add_name)));
}

absl::StatusOr<Selection> Select(const std::string& name, const Widths& widths) {
  std::optional<std::string> attribute = AttributeCalled(name, widths);
  int channel = kNone;
  if (!attribute && name.size() > 2 && name[name.size() - 2] == '.') {
    if (const size_t letter = kChannels.find(absl::ascii_tolower(name.back())); letter != std::string_view::npos) {
      attribute = AttributeCalled(name.substr(0, name.size() - 2), widths);
      channel = static_cast<int>(letter % 4);
    }
  }
  if (!attribute) return Absent(name, widths);

  const int width = widths.at(*attribute);
  if (channel < width && (channel != kNone || width == 1 || IsColour(*attribute)))
    return Selection{*attribute, channel};
  const std::string_view letters = kChannels.substr(IsColour(*attribute) ? 0 : 4, std::min(width, 4));
  const auto add_choice = [&](std::string* out, char letter) { *out += *attribute + "." + letter; };
  return absl::InvalidArgumentError(absl::StrFormat("--density-mask names '%s', and %s has %s. Choose from %s.", name,
                                                    *attribute, Counted(width, "channel", "channels"),
                                                    absl::StrJoin(letters, ", ", add_choice)));
}

// A colour counts as it looks, so that a painter's mid grey is halfway to white.
double ColourLevel(const float* linear, int channel) {
  const double value =
      channel == kNone ? 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] : linear[channel];
  const double level = std::clamp(value, 0.0, 1.0);
  return channel == kAlpha ? level : SrgbFromLinear(level);
}

// NaN for a vertex that has none.
std::vector<double> ValuesOf(const Sets& sets, const Selection& selection) {
  const bool colour = IsColour(selection.attribute);
  std::vector<double> values;
  for (const VertexSet* set : sets) {
    const size_t first = values.size();
    values.resize(first + set->positions.size(), NAN);
    const Attribute* attribute = FindAttribute(set->attributes, selection.attribute);
    if (attribute == nullptr || selection.channel >= attribute->width) continue;
    ParallelFor(set->positions.size(), [&](size_t vertex) {
      const float* numbers = &attribute->values[vertex * attribute->width];
      values[first + vertex] =
          colour ? ColourLevel(numbers, selection.channel) : numbers[std::max(selection.channel, 0)];
    });
  }
  return values;
}

MaskReading ReadingOf(const std::string& attribute, const std::vector<double>& values) {
  double least = kInfinity, most = -kInfinity;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const bool has_own_scale = least < most && (least < 0 || most > 1);
  return has_own_scale ? MaskReading{attribute, least, most} : MaskReading{attribute};
}

}  // namespace

absl::StatusOr<DensityMask> ReadDensityMask(const Scene& scene, const std::string& name, double ratio) {
  const Sets sets = FlattenedSets(scene);
  VIX_ASSIGN_OR_RETURN(const Selection selection, Select(name, WidthsOf(sets)));
  std::vector<double> values = ValuesOf(sets, selection);
  DensityMask mask{.reading = ReadingOf(selection.attribute, values)};

  if (const int64_t unknown = std::ranges::count_if(values, [](double value) { return std::isnan(value); })) {
    mask.warnings.push_back(absl::StrFormat("The density mask '%s' has no value at %s of %s, where it counts as black.",
                                            name, Grouped(unknown), Counted(std::ssize(values), "vertex", "vertices")));
  }
  // Geometric, so that each step of grey changes the quads' size by the same factor.
  const double black = mask.reading.black, span = mask.reading.white - black;
  ParallelFor(values.size(), [&](int i) {
    values[i] = Pow(ratio, std::isnan(values[i]) ? 0 : std::clamp((values[i] - black) / span, 0.0, 1.0));
  });

  if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
    mask.density = std::move(values);
  } else {
    mask.warnings.push_back(absl::StrFormat("The density mask '%s' had no effect: %s.", name,
                                            ratio == 1 ? "--density-ratio is 1" : "it is the same everywhere"));
  }
  return mask;
}

}  // namespace vix
