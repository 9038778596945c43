#include "kernel/garment/shapes/contradictions.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"

namespace vix::garment {
namespace {

constexpr double kShortest = 0.05;  // In stations: about a finger's width.
constexpr double kMiddleJoint = 1, kLimbEnd = 2;

std::optional<Contradiction> UnlessBelow(const Piece& piece, const char* low, const char* high) {
  constexpr double kRounding = 1e-9;
  if (piece.Number(low) + kShortest <= piece.Number(high) + kRounding) return std::nullopt;
  return Contradiction{low, high,
                       absl::StrFormat("%s (%g) should be at least %g less than %s (%g)", low, piece.Number(low),
                                       kShortest, high, piece.Number(high))};
}

std::optional<Contradiction> InCounts(const Piece& piece) {
  for (const char* const name : {"buttons", "lames", "rows", "straps", "wraps"}) {
    const auto entry = piece.values.find(name);
    const double* const count = entry == piece.values.end() ? nullptr : std::get_if<double>(&entry->second);
    if (count != nullptr && *count != std::floor(*count))
      return Contradiction{name, {}, absl::StrFormat("it should be a whole number, not %g", *count)};
  }
  return std::nullopt;
}

std::optional<Contradiction> InSkirt(const Piece& piece) {
  if (std::optional<Contradiction> hem = UnlessBelow(piece, "to", "from")) return hem;
  if (piece.Word("slits") == "none") return std::nullopt;
  if (std::optional<Contradiction> slits = UnlessBelow(piece, "to", "slit_from")) return slits;
  return UnlessBelow(piece, "slit_from", "from");
}

// Of what lies between two stations of the trunk or the limbs.
std::optional<Contradiction> InSpan(const Piece& piece) {
  const double from = piece.Number("from"), to = piece.Number("to");
  const auto [nearer, further] = from <= to ? std::pair("from", "to") : std::pair("to", "from");
  if (piece.Word("on") != "trunk" && piece.Number(further) > kLimbEnd) {
    return Contradiction{
        further, "on",
        absl::StrFormat("%s (%g) is past the limb's end, which is at 2", further, piece.Number(further))};
  }
  if (piece.shape->name != "limb-plate") return UnlessBelow(piece, nearer, further);
  if (from >= kMiddleJoint || to <= kMiddleJoint) return UnlessBelow(piece, "from", "to");
  return Contradiction{
      "to", "from",
      absl::StrFormat("from (%g) and to (%g) should lie on one side of the joint at 1, as plate can't bend", from, to)};
}

}  // namespace

std::optional<Contradiction> ContradictionIn(const Piece& piece) {
  if (std::optional<Contradiction> count = InCounts(piece)) return count;
  if (piece.shape->name == "skirt") return InSkirt(piece);
  return piece.values.contains("from") && piece.values.contains("on") ? InSpan(piece) : std::nullopt;
}

}  // namespace vix::garment
