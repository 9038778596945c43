// Paints the look of a detailed scene into the atlas of a simple one.
#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kernel/bake/maps.h"
#include "kernel/bake/sheets.h"
#include "kernel/bake/source_look.h"
#include "kernel/base/progress.h"

namespace vix::bake {

struct Options {
  MapOptions maps;
  double feature_angle = 35;  // In degrees.
  std::string embree;         // For tests, such as "isa=sse2". It changes no result.
};

struct Fit {
  int hard_edges = 0;     // Among the normals that were made.
  double median_gap = 0;  // From the low mesh to the source, as a share of its diagonal.
};

// Gives `low` normals where it has none, and tangents if a normal map is asked for. Then hands each sheet's maps to
// `take`, one sheet at a time, which may change all of `low` but its meshes.
//
// `sheets` come from PlanSheets(low). `materials` are those of `high`, and a last one for faces with none.
absl::StatusOr<Fit> Bake(Scene& low, std::span<const Sheet> sheets, const Scene& high,
                         std::span<const SourceMaterial> materials, const Options& options, Progress& progress,
                         absl::FunctionRef<absl::Status(const Sheet&, Maps)> take);

}  // namespace vix::bake
