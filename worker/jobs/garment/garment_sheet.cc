#include "worker/jobs/garment/garment_sheet.h"

#include "kernel/base/parallel.h"
#include "kernel/preview/photograph.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/scene/pose.h"
#include "worker/jobs/rig/dressing.h"

namespace vix::garment {

Picture DrawGarmentSheet(const Scene& /*body*/, const Scene& dressed, const Form& form) {
  constexpr int kWidth = 440, kHeight = 640;
  const std::vector<MipMap> maps = rig::DecodedMaps(dressed);
  Picture sheet = BlankPicture(4 * kWidth, 2 * kHeight, {255, 255, 255});
  const auto draw = [&](int i) {
    Scene scene = dressed;
    if (i >= 4) {
      const rig::StockMotion motion = rig::kStockMotions[i - 4];
      Pose(scene, rig::StockClip(scene, form.character(), form.sidecar().roles, motion), PeakTime(motion));
    }
    const std::array<Vec3, 8> sides = {{{0, 0, 1},
                                        {0.7, 0.1, 0.7},
                                        {1, 0, 0},
                                        {-0.3, 0, -1},
                                        {1, 0, 0.5},
                                        {-1, 0.1, -0.7},
                                        {0.6, 0, 1},
                                        {-0.7, 0, 1}}};
    const Transform& world = form.to_world();
    const Camera camera = CloseUp(world.Point({0, 0.53 * form.height(), 0}), Normalized(world.Direction(sides[i])),
                                  Normalized(world.y), 0.78 * form.height() * Length(world.y), kWidth, kHeight);
    Paste(sheet, Photograph(StageOf(scene, maps), camera), i % 4 * kWidth, i / 4 * kHeight);
  };
  ParallelFor(8, draw, 1);
  return sheet;
}

}  // namespace vix::garment
