#include "worker/jobs/atlas_report.h"

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "worker/formats/wording.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostListed = 4000;  // Keeps the report well inside one message.
constexpr int kFirstTile = 1001;      // As UDIM numbers them.

struct Totals {
  double area = 0, stretch = 0, coverage = 0;
  int tiles = 0, flipped = 0, bad_islands = 0;
};

Totals TotalsOf(const Atlas& atlas) {
  Totals totals;
  for (const IslandQuality& island : atlas.islands) {
    totals.area += island.surface_area;
    totals.stretch += island.surface_area * Square(island.stretch);
    totals.flipped += island.flipped;
    totals.bad_islands += island.flipped > 0 ? 1 : 0;
  }
  totals.stretch = totals.area > 0 ? std::sqrt(totals.stretch / totals.area) : 1;
  for (const AtlasSheet& sheet : atlas.sheets) {
    totals.tiles += sheet.tiles;
    totals.coverage += sheet.tiles * sheet.coverage;
  }
  totals.coverage /= totals.tiles;
  return totals;
}

// Projected charts fold over themselves, so their triangles' area is not what they cover.
Json CoveragePercent(double coverage, AtlasStage stage) {
  return stage == AtlasStage::kCharts ? Json() : Json(Rounded(100 * coverage));
}

Json Sheets(const Scene& scene, const Atlas& atlas, AtlasStage stage) {
  Json sheets;
  for (const AtlasSheet& sheet : atlas.sheets) {
    sheets.push_back({{"material", sheet.material == kNone ? Json() : Json(scene.materials[sheet.material].name)},
                      {"tiles", sheet.tiles},
                      {"density", Significant(sheet.density)},
                      {"coverage_percent", CoveragePercent(sheet.coverage, stage)}});
  }
  return sheets;
}

// The bad ones first, and then the largest.
Json Islands(const Atlas& atlas, double area, int resolution) {
  std::vector<int> order(atlas.islands.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) {
    return std::pair(atlas.islands[i].flipped > 0, atlas.islands[i].surface_area);
  });
  order.resize(std::min(order.size(), kMostListed));
  Json islands;
  for (const int i : order) {
    const IslandQuality& island = atlas.islands[i];
    const double density = island.surface_area > 0 ? resolution * std::sqrt(island.flat_area / island.surface_area) : 0;
    islands.push_back({{"mesh", atlas.surface.MemberOf(island.first_face).mesh},
                       {"sheet", atlas.sheet_of_island[i]},
                       {"tile", kFirstTile + atlas.tile_of_island[i]},
                       {"faces", island.faces},
                       {"area_percent", Rounded(area > 0 ? 100 * island.surface_area / area : 0)},
                       {"density", Significant(density)},
                       {"stretch", Rounded(island.stretch)},
                       {"flipped_triangles", island.flipped},
                       {"mirrored", island.mirrored},
                       {"bad", island.flipped > 0}});
  }
  return islands;
}

std::string Summary(const Atlas& atlas, const Totals& totals, int resolution, AtlasStage stage) {
  if (stage == AtlasStage::kCharts) {
    return Counted(std::ssize(atlas.islands), "chart", "charts") + ", projected and not flattened.";
  }
  const auto [least, most] = std::ranges::minmax(atlas.sheets, {}, &AtlasSheet::density);
  const std::string density = least.density == most.density
                                  ? absl::StrFormat("%.4g", most.density)
                                  : absl::StrFormat("%.4g to %.4g", least.density, most.density);
  return absl::StrFormat("%s on %.1f %% of %s of %d texels, at %s texels a unit. Stretch: %.3f.",
                         Counted(std::ssize(atlas.islands), "island", "islands"), 100 * totals.coverage,
                         totals.tiles == 1 ? "a square" : Grouped(totals.tiles) + " squares", resolution, density,
                         totals.stretch);
}

}  // namespace

void ReportAtlas(const Scene& scene, const Atlas& atlas, const AtlasOptions& options, JobResult& result) {
  const int resolution = options.packing.resolution;
  const Totals totals = TotalsOf(atlas);
  Json report = {{"resolution", resolution},
                 {"margin", options.packing.margin},
                 {"island_count", atlas.islands.size()},
                 {"coverage_percent", CoveragePercent(totals.coverage, options.until)},
                 {"stretch", Rounded(totals.stretch)},
                 {"flipped_triangles", totals.flipped},
                 {"bad_islands", totals.bad_islands},
                 {"sheets", Sheets(scene, atlas, options.until)},
                 {"islands", Islands(atlas, totals.area, resolution)}};
  if (options.until != AtlasStage::kPacked) report["until"] = options.until == AtlasStage::kCharts ? "charts" : "flat";
  AddSection(result, "atlas", report.dump(), Summary(atlas, totals, resolution, options.until));
  if (totals.flipped == 0) return;
  result.warnings.push_back(absl::StrFormat(
      "The layout has %s, flipped or with no area, in %s. --atlas-picture shows them in red.",
      Counted(totals.flipped, "triangle", "triangles"), Counted(totals.bad_islands, "island", "islands")));
}

}  // namespace vix
