#include "worker/jobs/garment/garment_sheet.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/parallel.h"
#include "kernel/preview/photograph.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/scene/pose.h"
#include "worker/jobs/rig/dressing.h"

namespace vix::garment {
namespace {

constexpr int kWidth = 2400, kUpperHeight = 900, kLowerHeight = 600;
constexpr int kCloseWidth = 500, kNearWidth = 450, kPoseWidth = 450, kFarWidth = 300, kFarthestHeight = 200;
constexpr int kGap = 2, kLabelRoom = 30;
constexpr Ink kGapInk = {24, 25, 28};
constexpr Vec3 kDayBackground{0.40, 0.43, 0.47};

// What a pixel covers one metre from a camera that sees 60 degrees over 1080 rows: 2 tan(30) / 1080.
constexpr double kGamePixel = 1.1547005383792515 / 1080;

// The stages, in this order. The poses follow.
enum Subject : uint8_t { kBare, kDressed, kFirstPose };

struct View {
  std::string label;
  int left = 0, top = 0, width = 0, height = 0;
  int subject = kDressed;
  Vec3 from;          // In body space.
  double metres = 0;  // From a game's camera, or 0 to fill the frame.
  Lighting lighting = Lighting::kDaylight;
};

std::vector<View> Views() {
  constexpr Vec3 kFront{0, 0.05, 1}, kBack{0, 0.05, -1}, kOblique{0.75, 0.12, 1};
  constexpr std::array<Vec3, 4> kPosesFrom = {{{1, 0.1, 0.55}, {-1, 0.2, -0.6}, {0.8, 0.1, 1}, {-0.8, 0.05, 1}}};
  std::vector<View> views = {{"body", 0, 0, kCloseWidth, kUpperHeight, kBare, kFront},
                             {"front", kCloseWidth, 0, kCloseWidth, kUpperHeight, kDressed, kFront},
                             {"back", 2 * kCloseWidth, 0, kCloseWidth, kUpperHeight, kDressed, kBack}};
  for (int i = 0; i < rig::kStockMotions.size(); ++i) {
    views.push_back({absl::StrReplaceAll(std::string(NameOf(rig::kStockMotions[i])), {{"_", " "}}), i * kPoseWidth,
                     kUpperHeight, kPoseWidth, kLowerHeight, kFirstPose + i, kPosesFrom[i]});
  }
  for (const int lamp : {0, 1}) {
    const auto add = [&](int metres, int left, int top, int width, int height) {
      views.push_back({absl::StrCat(metres, lamp == 1 ? " m, lamp" : " m, daylight"), left + lamp * width, top, width,
                       height, kDressed, kOblique, static_cast<double>(metres),
                       lamp == 1 ? Lighting::kLamp : Lighting::kDaylight});
    };
    add(2, 3 * kCloseWidth, 0, kNearWidth, kUpperHeight);
    add(5, 4 * kPoseWidth, kUpperHeight, kFarWidth, kLowerHeight - kFarthestHeight);
    add(12, 4 * kPoseWidth, kUpperHeight + kLowerHeight - kFarthestHeight, kFarWidth, kFarthestHeight);
  }
  return views;
}

// A body that is plain white or grey would be taken for linen or steel.
void TintBlankSkin(const Scene& scene, size_t body_materials, Stage& stage) {
  for (StageSurface& surface : stage.surfaces) {
    const int material = scene.meshes[scene.nodes[surface.node].mesh].primitives[surface.primitive].material;
    const auto [least, most] = std::minmax({surface.colour[0], surface.colour[1], surface.colour[2]});
    const bool blank = surface.colour_map.empty() && least > 0.45F && most - least < 0.06F;
    if (blank && material < static_cast<int>(body_materials)) {
      surface.colour = {0.50F, 0.33F, 0.24F, surface.colour[3]};
      surface.metallic = 0;
      surface.roughness = 0.65F;
    }
  }
}

// Fills the frame's height with the figure, or else keeps its head in sight. Outstretched arms may be cut off, since
// they would leave the clothes too small to judge.
Camera CameraFor(const View& view, const Stage& stage, const Form& form) {
  constexpr double kMargin = 14, kMostCropped = 1.25;
  const Transform& world = form.to_world();
  Camera camera = CloseUp(world.origin, world.Direction(view.from), world.y, 0, view.width - kGap, view.height - kGap);
  Box box;
  for (const Vec3& position : stage.mesh.positions) {
    const Vec3 offset = position - world.origin;
    box.Add({Dot(offset, camera.right), Dot(offset, camera.up), 0});
  }
  const Vec3 size = box.high - box.low;
  const double rows = camera.height - kLabelRoom - kMargin;
  camera.pixel_size = view.metres > 0 ? view.metres * kGamePixel * Length(world.y)
                                      : std::max(size.y / rows, size.x / (kMostCropped * camera.width));
  const double middle = std::max(box.Centre().y, box.high.y - 0.5 * rows * camera.pixel_size);
  camera.target +=
      box.Centre().x * camera.right + (middle + 0.5 * (kLabelRoom - kMargin) * camera.pixel_size) * camera.up;
  return camera;
}

Picture Draw(const View& view, const Camera& camera, const Stage& stage) {
  const bool lamp = view.lighting == Lighting::kLamp;
  Picture picture = Photograph(
      stage, camera, {.lighting = view.lighting, .background = lamp ? std::nullopt : std::optional(kDayBackground)});
  DrawText(picture, {10, 8}, view.label, lamp ? Ink{214, 200, 180} : kGapInk, 1.5);
  return picture;
}

}  // namespace

Picture DrawGarmentSheet(const Scene& body, const Scene& dressed, const Form& form, std::span<const Clip> motions) {
  // Dressing only appends images, so the body's have the same numbers in both.
  const std::vector<MipMap> maps = rig::DecodedMaps(dressed);
  std::vector<Stage> stages(kFirstPose + rig::kStockMotions.size());
  const auto set_stage = [&](int subject) {
    Scene scene = subject == kBare ? body : dressed;
    if (subject >= kFirstPose) {
      const int motion = subject - kFirstPose;
      Pose(scene, motions[motion], PeakTime(rig::kStockMotions[motion]));
    }
    stages[subject] = StageOf(scene, std::span(maps).first(scene.images.size()));
    TintBlankSkin(scene, body.materials.size(), stages[subject]);
  };
  ParallelFor(stages.size(), set_stage, 1);

  const std::vector<View> views = Views();
  Picture sheet = BlankPicture(kWidth - kGap, kUpperHeight + kLowerHeight - kGap, kGapInk);
  const auto draw = [&](int i) {
    const View& view = views[i];
    // The bare body is framed as the dressed one is, so that the two can be compared.
    const Camera camera = CameraFor(view, stages[std::max<int>(view.subject, kDressed)], form);
    Paste(sheet, Draw(view, camera, stages[view.subject]), view.left, view.top);
  };
  ParallelFor(views.size(), draw, 1);
  return sheet;
}

}  // namespace vix::garment
