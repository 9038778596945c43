// Values that are each within their range, and together describe nothing that can be made.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernel/garment/recipe.h"

namespace vix::garment {

struct Contradiction {
  std::string_view parameter, other;  // `other` may be empty.
  std::string fault;
};

std::optional<Contradiction> ContradictionIn(const Piece& piece);

}  // namespace vix::garment
