#include "kernel/garment/tailor.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/workbench.h"

namespace vix::garment {
namespace {

// Of a man's height. Finer than this shows no better, and coarser leaves a limb one section long.
constexpr double kFinest = 0.026, kCoarsest = 0.3;

// The side of a square of two of the triangles on the trunk and limbs.
double SpacingOfSkin(const Form& form) {
  constexpr Parts kClothed = {Part::kTrunk, Part::kLeftArm, Part::kRightArm, Part::kLeftLeg, Part::kRightLeg};
  double area = 0, count = 0;
  for (int face = 0; face < form.skin().faces.size(); ++face) {
    if (!kClothed.Has(static_cast<Part>(form.skin().Region(face)))) continue;
    area += Length(form.skin().AreaVector(face));
    ++count;
  }
  return std::sqrt(2 * area / std::max(count, 1.0));
}

Outfit Grow(const Form& form, std::span<const Recipe> recipes, double spacing, bool flat) {
  Workbench bench(form, spacing);
  Outfit outfit{.finishing = {.flat = flat, .coarse = bench.Coarse()}, .spacing = spacing};
  for (const Recipe& recipe : recipes) {
    for (const Piece& piece : recipe.pieces) piece.shape->build(piece, bench);
    outfit.garments.push_back({recipe.name, bench.TakePanels()});
  }
  return outfit;
}

int TrianglesOf(const Outfit& outfit) {
  int count = 0;
  for (const Garment& garment : outfit.garments) count += TriangleCount(garment, outfit.finishing);
  return count;
}

}  // namespace

absl::StatusOr<Outfit> Tailor(const Form& form, std::span<const Recipe> recipes, const TailorOptions& options) {
  const int most = options.triangles.value_or(kUsualMostTriangles);
  const double finest = kFinest * form.scale(), coarsest = kCoarsest * form.scale();
  double spacing = options.triangles ? finest * std::sqrt(static_cast<double>(kUsualMostTriangles) / most)
                                     : std::max(finest, SpacingOfSkin(form));
  for (;;) {
    spacing = std::min(spacing, coarsest);
    Outfit outfit = Grow(form, recipes, spacing, options.flat);
    const int count = TrianglesOf(outfit);
    if (count <= most) return outfit;
    if (spacing == coarsest) {
      return absl::FailedPreconditionError(
          absl::StrFormat("These garments need at least %d triangles. Raise --triangles, or leave some out.", count));
    }
    // Hems and trim grow with the length alone, so the count falls more slowly than the square.
    spacing *= 1.04 * Pow(static_cast<double>(count) / most, 0.65);
  }
}

}  // namespace vix::garment
