#include "worker/jobs/model_io.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "kernel/preview/render.h"
#include "vix/v1/settings.pb.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/read_model.h"
#include "worker/formats/wording.h"
#include "worker/jobs/move_model.h"

namespace vix {
namespace {

constexpr int kThumbnailSize = 1024;

// From "z" or "-z".
Vec3 AxisNamed(const std::string& name) {
  Vec3 axis;
  axis[absl::ascii_tolower(name.back()) - 'x'] = name.front() == '-' ? -1 : 1;
  return axis;
}

Stance StanceOf(const v1::PlacementSettings& settings) {
  Stance stance;
  if (settings.has_up()) stance.up = AxisNamed(settings.up());
  if (settings.has_forward()) stance.forward = AxisNamed(settings.forward());
  if (settings.has_height()) stance.height = settings.height();
  if (settings.has_origin()) stance.origin = settings.origin() == v1::ORIGIN_BOTTOM ? Anchor::kBottom : Anchor::kCentre;
  return stance;
}

}  // namespace

absl::StatusOr<Asset> ReadSource(const JobInput& input, const v1::PlacementSettings& placement, JobResult& result) {
  VIX_ASSIGN_OR_RETURN(LoadedModel model, ReadModel({.name = input.source.name,
                                                     .extension = input.source_extension,
                                                     .bytes = input.source.bytes,
                                                     .referenced = input.dependencies}));
  std::ranges::move(model.warnings, std::back_inserter(result.warnings));
  Scene& scene = model.scene;

  const Stance stance = StanceOf(placement);
  const absl::StatusOr<Similarity> change =
      ChangeFor(stance, stance.height || stance.origin ? ShownBounds(scene) : Box());
  if (!change.ok()) return input.source.Blame(change.status());
  const bool had_field = scene.distance_field.has_value();
  MoveModel(scene, *change);
  if (had_field && !scene.distance_field) {
    result.warnings.emplace_back("The source's distance field is left out, as the model was moved.");
  }
  return Asset{.scene = std::move(scene), .placement = *change};
}

absl::StatusOr<Scene> ReadSettingModel(const JobInput& input, const std::string& name, JobResult& result) {
  const SettingModel& files = input.setting_models.at(name);
  VIX_ASSIGN_OR_RETURN(LoadedModel model, ReadModel({.name = name,
                                                     .extension = files.extension,
                                                     .bytes = input.setting_files.at(name),
                                                     .referenced = files.dependencies}));
  for (const std::string& warning : model.warnings) result.warnings.push_back(name + ": " + warning);
  return std::move(model.scene);
}

absl::StatusOr<int> ClipNamed(const Scene& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.clips, name, &Clip::name);
  if (found != scene.clips.end()) return static_cast<int>(found - scene.clips.begin());
  if (int number = 0; absl::SimpleAtoi(name, &number) && number >= 0 && number < scene.clips.size()) return number;
  const auto add = [](std::string* out, const Clip& clip) { *out += Quoted(clip.name); };
  return absl::InvalidArgumentError("It has no clip " + Quoted(name) + ". It has " +
                                    (scene.clips.empty() ? "none" : absl::StrJoin(scene.clips, ", ", add)) + ".");
}

bool ArePaired(const std::vector<std::string>& formats) {
  return formats.size() > 1 && std::ranges::count(formats, "obj") > 0;
}

absl::Status AddModels(const Scene& scene, const std::vector<std::string>& formats, WriteOptions options,
                       JobResult& result) {
  options.stem = kResultStem;
  options.paired |= ArePaired(formats);
  int models = 0;  // They are listed first.
  for (const std::string& format : formats) {
    VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, format, options));
    result.artefacts.insert(result.artefacts.begin() + models++,
                            {options.stem + "." + format, std::move(written.bytes), std::move(written.refers_to)});
    for (WrittenFile& file : written.beside) {
      // Two formats may share an image.
      if (std::ranges::count(result.artefacts, file.name, &Artefact::name) > 0) continue;
      result.artefacts.push_back({std::move(file.name), std::move(file.bytes), std::move(file.refers_to)});
    }
    for (std::string& note : written.notes) {
      if (std::ranges::count(result.warnings, note) == 0) result.warnings.push_back(std::move(note));
    }
  }
  return absl::OkStatus();
}

template <int N>
absl::Status AddThumbnail(const FaceMesh<N>& mesh, JobResult& result) {
  const Picture picture = Render(mesh, Frame(mesh.positions, Viewpoint(), kThumbnailSize, kThumbnailSize));
  VIX_ASSIGN_OR_RETURN(std::string png, EncodePng(picture));
  result.artefacts.push_back({.name = "thumbnail.png", .bytes = std::move(png)});
  return absl::OkStatus();
}

template absl::Status AddThumbnail(const TriangleMesh&, JobResult&);
template absl::Status AddThumbnail(const QuadMesh&, JobResult&);

}  // namespace vix
