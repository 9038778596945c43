#include "worker/jobs/fit/fit_sheet.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/preview/photograph.h"
#include "kernel/scene/pose.h"
#include "worker/jobs/rig/dressing.h"

namespace vix::fit {
namespace {

constexpr int kColumns = 3, kPanelWidth = 440, kPanelHeight = 380, kGutter = 4;
constexpr Ink kPaper = {255, 255, 255}, kLettering = {30, 30, 30};

int RowsOf(const Worn& fit) { return (static_cast<int>(fit.views.size()) + kColumns - 1) / kColumns; }

Stage StageFor(Scene scene, std::span<const MipMap> maps, const Worn* posed, std::span<const Worn> fits) {
  if (posed != nullptr) Pose(scene, *posed->pose, Duration(*posed->pose));
  for (const Worn& fit : fits) {
    if (!fit.pose || &fit == posed) continue;
    for (const int node : fit.nodes) scene.nodes[node].mesh = kNone;
  }
  return StageOf(scene, maps);
}

}  // namespace

Picture DrawFitSheet(const Scene& scene, std::span<const Worn> fits) {
  const std::vector<MipMap> maps = rig::DecodedMaps(scene);
  int rows = 0;
  for (const Worn& fit : fits) rows += RowsOf(fit);
  Picture sheet =
      BlankPicture(kColumns * (kPanelWidth + kGutter) - kGutter, rows * (kPanelHeight + kGutter) - kGutter, kPaper);
  std::optional<Stage> still;
  int row = 0;
  for (const Worn& fit : fits) {
    std::optional<Stage> own;
    std::optional<Stage>& stage = fit.pose ? own : still;
    if (!stage) stage = StageFor(scene, maps, fit.pose ? &fit : nullptr, fits);
    const auto draw = [&](int i) {
      const View& view = fit.views[i];
      const Camera camera = CloseUp(view.target, view.back, view.up, view.span, kPanelWidth, kPanelHeight);
      Picture panel = Photograph(*stage, camera, {.in_front = view.in_front});
      Paste(panel, BlankPicture(static_cast<int>(TextWidth(view.title)) + 12, kTextHeight + 8, kPaper), 0, 0);
      DrawText(panel, {6, 4}, view.title, kLettering);
      Paste(sheet, panel, i % kColumns * (kPanelWidth + kGutter), (row + i / kColumns) * (kPanelHeight + kGutter));
    };
    ParallelFor(fit.views.size(), draw, 1);
    row += RowsOf(fit);
  }
  return sheet;
}

}  // namespace vix::fit
