// The recipes that are built in: the files of proto/catalogue, which the build embeds.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace vix {

struct BuiltIn {
  std::string_view setting;  // That which takes its name: "garment" or "outfit".
  std::string_view name;
  std::string_view json;
};

// By setting, and then by name.
std::span<const BuiltIn> Catalogue();

inline std::optional<BuiltIn> FindBuiltIn(std::string_view setting, std::string_view name) {
  for (const BuiltIn& entry : Catalogue()) {
    if (entry.setting == setting && entry.name == name) return entry;
  }
  return std::nullopt;
}

}  // namespace vix
