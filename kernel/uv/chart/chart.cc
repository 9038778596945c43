#include "kernel/uv/chart/cuts.h"
#include "kernel/uv/chart/darts.h"
#include "kernel/uv/chart/rounds.h"
#include "kernel/uv/chart/seam_prices.h"
#include "kernel/uv/chart/surface.h"
#include "kernel/uv/unwrap.h"

namespace vix {
namespace charting {
namespace {

constexpr int kMostRounds = 60;  // Flatten splits what is still strained after these.

std::vector<Patch> CutOnce(const Patch& patch, int round, double size) {
  const Borders borders = FindBorders(patch);
  std::vector<Patch> pieces = OpenTowardDisc(patch, borders);
  if (!pieces.empty() || round >= kMostRounds) return pieces;
  const std::optional<EdgeFlags> cut = CutDarts(patch, borders, size);
  if (!cut || *cut == patch.cut) return {};
  return Open(patch, *cut);
}

}  // namespace
}  // namespace charting

absl::StatusOr<Seams> Chart(const PolygonMesh& mesh, const UnwrapOptions& options, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("chart", 0));
  VIX_ASSIGN_OR_RETURN(charting::Surface surface, charting::ReadSurface(mesh));
  surface.whole.price = charting::SeamPrices(surface, options.feature_angle);
  const auto step = [&](const charting::Patch& patch, int round) {
    return charting::CutOnce(patch, round, surface.size);
  };
  VIX_ASSIGN_OR_RETURN(const std::vector<charting::Patch> patches,
                       charting::RunRounds(Open(surface.whole, surface.whole.cut), step, "chart", progress));

  const size_t corners = mesh.faces.Corners().size();
  Seams seams{.cut = std::vector<uint8_t>(corners), .price = std::vector<float>(corners, 1)};
  for (const charting::Patch& patch : patches) {
    for (int edge = 0; edge < patch.CornerCount(); ++edge) {
      seams.cut[patch.source[edge]] = patch.cut[edge];
      seams.price[patch.source[edge]] = patch.price[edge];
    }
  }
  return seams;
}

}  // namespace vix
