#include "kernel/bake/bake.h"

#include <algorithm>
#include <memory>

#include "kernel/bake/low_frames.h"
#include "kernel/bake/painter.h"
#include "kernel/base/buckets.h"
#include "kernel/base/concurrently.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/flatten.h"

namespace vix::bake {
namespace {

// Shares of the job. Baking is the end of a longer one.
constexpr double kStart = 0.8, kPainting = 0.83, kEnd = 0.95;

Buckets FacesOfSheets(const Scene& low, const PlacedSurface& surface, std::span<const Sheet> sheets) {
  std::vector<int> sheet_of(low.materials.size(), kNone);
  for (int sheet = 0; sheet < sheets.size(); ++sheet) {
    for (const int material : sheets[sheet].materials) sheet_of[material] = sheet;
  }
  return Buckets::Sort(sheets.size(), surface.FaceCount(),
                       [&](int face) { return sheet_of[surface.PatchOf(face).primitive->material]; });
}

}  // namespace

absl::StatusOr<Fit> Bake(Scene& low, std::span<const Sheet> sheets, const Scene& high,
                         std::span<const SourceMaterial> materials, const Options& options, Progress& progress,
                         absl::FunctionRef<absl::Status(const Sheet&, Maps)> take) {
  VIX_RETURN_IF_ERROR(progress.Begin("prepare bake", kStart));
  const PlacedSurface target(low, FirstInstances(low)), source(high, Instances(high));
  if (!std::isnormal(target.area)) return absl::InvalidArgumentError("Its faces have no area to bake onto.");
  if (!std::isnormal(source.area)) return absl::InvalidArgumentError("The model to bake from has no area.");
  absl::StatusOr<Projector> between;
  std::unique_ptr<SourceLook> made_look;
  Concurrently([&] { between = Projector::Between(target, Flatten(low).soup, source, options.embree); },
               [&] { made_look = std::make_unique<SourceLook>(source, materials); });
  VIX_RETURN_IF_ERROR(between.status());
  const Projector& projector = *between;
  const SourceLook& look = *made_look;

  const Fit fit{.hard_edges = AddNormals(low, target, projector, look, {options.feature_angle, options.maps.normal}),
                .median_gap = projector.MedianGap() / target.diagonal};
  if (sheets.empty()) return fit;
  if (options.maps.normal) AddTangents(low, target);

  const std::vector<Vec3> outwards = target.SmoothNormals();
  const Buckets faces = FacesOfSheets(low, target, sheets);
  for (int i = 0; i < faces.size(); ++i) {
    VIX_RETURN_IF_ERROR(progress.Begin("bake", kPainting + (kEnd - kPainting) * i / faces.size()));
    Maps maps = Paint(Canvas(target, outwards, faces[i], sheets[i].corner, options.maps.resolution), projector, look,
                      options.maps);
    VIX_RETURN_IF_ERROR(progress.Begin("encode maps", kPainting + (kEnd - kPainting) * (i + 0.8) / faces.size()));
    VIX_RETURN_IF_ERROR(take(sheets[i], std::move(maps)));
  }
  return fit;
}

}  // namespace vix::bake
