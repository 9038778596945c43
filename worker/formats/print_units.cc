#include "worker/formats/print_units.h"

#include "worker/formats/faults.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {

absl::StatusOr<Similarity> FromPrintUnits(std::string_view unit) {
  constexpr auto kMetres = std::to_array<std::pair<std::string_view, double>>({{"", 0.001},
                                                                               {"micron", 1e-6},
                                                                               {"millimeter", 0.001},
                                                                               {"centimeter", 0.01},
                                                                               {"meter", 1},
                                                                               {"inch", 0.0254},
                                                                               {"foot", 0.3048},
                                                                               {"feet", 0.3048}});
  for (const auto& [name, metres] : kMetres) {
    if (IsKeyword(unit.substr(0, unit.size() - unit.ends_with('s')), name)) {
      return Similarity{.turn = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, .scale = metres};
    }
  }
  return FaultAt("its first element", Quoted(unit) + " is no unit");
}

}  // namespace vix
