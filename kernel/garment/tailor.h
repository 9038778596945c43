// Grows garments one over another, within a budget of triangles.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/garment/finish.h"
#include "kernel/garment/recipe.h"

namespace vix::garment {

inline constexpr int kUsualMostTriangles = 20000;

struct TailorOptions {
  std::optional<int> triangles;  // The most. If unset, the garments are as fine as the body, up to the usual most.
  bool flat = false;
};

struct Outfit {
  std::vector<Garment> garments;  // The innermost first.
  Finishing finishing;
  double spacing = 0;
};

// `recipes` are the innermost first. Fails if they need more triangles than are allowed.
absl::StatusOr<Outfit> Tailor(const Form& form, std::span<const Recipe> recipes, const TailorOptions& options);

// Whether the skin's own normals show its facets. `scene` is the one that the form was measured on.
bool IsShadedFlat(const Scene& scene, const Form& form);

}  // namespace vix::garment
