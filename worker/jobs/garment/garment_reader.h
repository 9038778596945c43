// Reads one garment's recipe. Faults are thrown as JsonFault.
#pragma once

#include <set>
#include <span>
#include <string>

#include "kernel/garment/recipe.h"
#include "worker/formats/json_field.h"

namespace vix::garment {

// The race to dress, and all that the recipes so far have overrides for.
struct Races {
  std::string chosen;
  std::set<std::string> named;
};

// Each of `overrides`, in its turn and after the garment's own for the race, may have "colours" and "pieces".
Recipe ReadGarment(const JsonField& garment, std::span<const JsonField> overrides, Races& races);

}  // namespace vix::garment
