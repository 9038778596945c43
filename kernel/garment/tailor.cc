#include "kernel/garment/tailor.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/workbench.h"
#include "kernel/preview/stage.h"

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

Outfit Grow(const Form& form, std::span<const Recipe> recipes, double spacing, bool flat, bool plain) {
  Workbench bench(form, spacing, plain);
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

// The spacing at which the outfit would have `wanted` triangles. A panel of E border edges has E triangles more than
// twice its inner vertices, so those and the hems' grow with the length alone, and the rest with the area.
double SpacingFor(const Outfit& outfit, double wanted) {
  double by_area = 0;
  for (const Garment& garment : outfit.garments) {
    for (const Panel& panel : garment.panels)
      by_area += 2.0 * static_cast<double>(std::ranges::count(BorderVertices(panel.mesh), false));
  }
  const double by_length = std::max(0.0, TrianglesOf(outfit) - by_area);
  return outfit.spacing * (by_length + std::sqrt(Square(by_length) + 4 * by_area * wanted)) / (2 * wanted);
}

double FirstSpacing(const Form& form, size_t garments, const TailorOptions& options) {
  constexpr double kUsualGarment = 2800;  // Triangles, at the finest.
  if (!options.triangles) return SpacingOfSkin(form);
  return kFinest * form.scale() * Pow(kUsualGarment * static_cast<double>(garments) / *options.triangles, 0.55);
}

}  // namespace

absl::StatusOr<Outfit> Tailor(const Form& form, std::span<const Recipe> recipes, const TailorOptions& options) {
  constexpr double kAim = 0.94, kCloseEnough = 0.82;  // Of the budget.
  // The power of the spacing by which plate's count falls. With no budget to fill, one safe step beats two near ones.
  constexpr double kSlowestFall = 1.15;
  constexpr int kMostRefinements = 2;
  const int most = options.triangles.value_or(kUsualMostTriangles);
  const double finest = kFinest * form.scale(), coarsest = kCoarsest * form.scale();
  double spacing = std::clamp(FirstSpacing(form, recipes.size(), options), finest, coarsest);
  double too_fine = 0;
  bool plain = false;
  std::optional<Outfit> best;
  for (int misses = 0, refinements = 0;;) {
    Outfit outfit = Grow(form, recipes, spacing, options.flat, plain);
    // Details double the count or more, so once they are gone, what is left of the budget goes to finer sections.
    if (options.triangles && outfit.finishing.coarse && !plain) {
      plain = true;
      too_fine = 0;
    }
    const int count = TrianglesOf(outfit);
    double next = SpacingFor(outfit, kAim * most);
    if (count <= most) {
      if (!options.triangles || count >= kCloseEnough * most || spacing == finest) return outfit;
      best = std::move(outfit);
    } else if (spacing == coarsest) {
      return absl::FailedPreconditionError(
          absl::StrFormat("These garments need at least %d triangles. Raise --triangles, or leave some out.", count));
    } else {
      // Some details never get fewer, so each miss takes a longer stride.
      too_fine = spacing;
      if (!options.triangles) next = spacing * Pow(count / (kAim * most), 1 / kSlowestFall);
      next *= 1 + 0.04 * Square(misses++);
    }
    if (best && refinements++ == kMostRefinements) return *std::move(best);
    // Counts rise in steps, so the estimate may fall outside what is known.
    if (best && (next <= too_fine || next >= best->spacing)) next = std::sqrt(too_fine * best->spacing);
    spacing = std::clamp(next, finest, coarsest);
  }
}

bool IsShadedFlat(const Scene& scene, const Form& form) {
  constexpr double kAlike = 0.9998;  // The cosine of about a degree.
  const Stage stage = StageOf(scene);
  size_t facets = 0;
  for (int face = 0; face < form.skin().faces.size(); ++face) {
    const auto normal = [&](int corner) {
      const auto [x, y, z] = stage.corners[form.SourceFace(face)][corner].normal;
      return Vec3{x, y, z};
    };
    if (Dot(normal(0), normal(1)) > kAlike && Dot(normal(0), normal(2)) > kAlike) ++facets;
  }
  return 4 * facets > 3 * form.skin().faces.size();
}

}  // namespace vix::garment
