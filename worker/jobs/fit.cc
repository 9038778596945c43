#include "worker/jobs/fit.h"

#include <algorithm>
#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/scene/pose.h"
#include "worker/formats/wording.h"
#include "worker/jobs/fit/fit_sheet.h"
#include "worker/jobs/model_io.h"
#include "worker/jobs/rig/dressing.h"
#include "worker/jobs/rig/survey.h"
#include "worker/jobs/section.h"

namespace vix {
namespace {

using Step = absl::FunctionRef<absl::StatusOr<fit::Fitted>(const fit::Inputs&)>;

// A clip, and a time in it.
struct Moment {
  int clip = kNone;
  double seconds = 0;

  // Nothing if there is no clip, which spares a copy.
  std::optional<Scene> Posed(const Scene& scene) const {
    if (clip == kNone) return std::nullopt;
    Scene posed = scene;
    Pose(posed, scene.clips[clip], seconds);
    return posed;
  }
};

// From CLIP:TIME.
absl::StatusOr<Moment> MomentOf(const Scene& scene, const std::string& text) {
  constexpr double kSlack = 1e-3;  // A duration is typed to a few digits.
  if (text.empty()) return Moment();
  const size_t colon = text.rfind(':');
  Moment moment;
  VIX_ASSIGN_OR_RETURN(moment.clip, ClipNamed(scene, text.substr(0, colon)));
  const double duration = Duration(scene.clips[moment.clip]);
  if (!absl::SimpleAtod(text.substr(colon + 1), &moment.seconds) || moment.seconds > duration + kSlack) {
    return absl::InvalidArgumentError(absl::StrFormat("Its clip %s lasts %.3f s, so --pose can't take it at %s s.",
                                                      Quoted(text.substr(0, colon)), duration, text.substr(colon + 1)));
  }
  return moment;
}

// Fits one item after another, and gathers them on one body.
class Outfitter {
 public:
  Outfitter(const Scene& body, const fit::Wearer& wearer, const JobInput& input, Progress& progress, JobResult& result)
      : body_(body), wearer_(wearer), input_(input), progress_(progress), result_(result), worn_(body) {}

  // An item that was not asked for is null in the report.
  absl::Status Fit(const std::string& key, const v1::File& file, Step step) {
    if (file.name().empty()) {
      AddSection(result_, key);
      return absl::OkStatus();
    }
    VIX_RETURN_IF_ERROR(progress_.Begin("read", 0.1 + 0.15 * static_cast<double>(fits_.size())));
    const InputFile item_file = input_.SettingFile(file.name());
    VIX_ASSIGN_OR_RETURN(Scene item, ReadSettingModel(input_, item_file.name, result_));
    if (Instances(item).empty()) return item_file.Blame(absl::InvalidArgumentError("It has no faces."));
    VIX_RETURN_IF_ERROR(progress_.Begin(key, 0));
    VIX_ASSIGN_OR_RETURN(fit::Fitted fitted, step({wearer_, input_.source, item, item_file}));

    VIX_RETURN_IF_ERROR(progress_.Begin("write", 0));
    item.materials.insert(item.materials.end(), fitted.more_materials.begin(), fitted.more_materials.end());
    fit::Worn& worn = fits_.emplace_back(fit::Worn{.pose = fitted.pose, .views = std::move(fitted.views)});
    const std::span<const Transform> world = wearer_.character.skeleton.world;
    for (const Mesh& piece : fitted.pieces) {
      folder_.models.push_back({piece.name + ".glb", rig::WornAlone(body_, world, piece, item)});
      worn.nodes.push_back(rig::Dress(worn_, world, piece, item));
    }
    if (fitted.pose) rig::AddClip(worn_, *std::move(fitted.pose));
    return absl::OkStatus();
  }

  absl::Status Finish(const Moment& moment) && {
    VIX_RETURN_IF_ERROR(progress_.Begin("sheet", 0.6));
    const std::optional<Scene> posed = moment.Posed(worn_);
    folder_.sheet = fit::DrawFitSheet(posed ? *posed : worn_, fits_);

    VIX_RETURN_IF_ERROR(progress_.Begin("write", 0.9));
    if (worn_.clips.empty()) AddStockMotions();
    folder_.models.push_back({"worn.glb", std::move(worn_)});
    return rig::WriteFolder(folder_, result_);
  }

 private:
  // So that a viewer has something to try the fit in.
  void AddStockMotions() {
    const rig::RoleMap& roles = wearer_.sidecar.roles;
    if (std::ranges::any_of(rig::kAllRoles, [&](rig::Role role) { return IsRequired(role) && !roles.Has(role); }))
      return;
    for (Clip& clip : rig::StockClips(body_, wearer_.character, roles)) rig::AddClip(worn_, std::move(clip));
  }

  const Scene& body_;
  const fit::Wearer& wearer_;
  const JobInput& input_;
  Progress& progress_;
  JobResult& result_;
  Scene worn_;
  rig::Folder folder_;
  std::vector<fit::Worn> fits_;
};

}  // namespace

absl::StatusOr<JobResult> RunFit(const v1::FitSettings& settings, const JobInput& input, Progress& progress) {
  JobResult result;
  VIX_RETURN_IF_ERROR(progress.Begin("read", 0));
  VIX_ASSIGN_OR_RETURN(const Asset asset, ReadSource(input, {}, result));
  const absl::StatusOr<Moment> moment = MomentOf(asset.scene, settings.pose());
  VIX_RETURN_IF_ERROR(input.source.Blame(moment.status()));

  VIX_RETURN_IF_ERROR(progress.Begin("measure", 0.05));
  VIX_ASSIGN_OR_RETURN(rig::Survey survey, rig::SurveyOf(asset.scene, input, settings.rig(), result.warnings));
  const std::optional<double> height = survey.sidecar.proportions.height;
  if (!height) return input.source.Blame(absl::InvalidArgumentError("It shows no body to fit anything to."));
  const std::optional<Scene> posed = moment->Posed(asset.scene);
  const fit::Wearer wearer{.scene = posed ? *posed : asset.scene,
                           .character = survey.character,
                           .sidecar = survey.sidecar,
                           .axes = rig::MeasureAxes(survey.character.skeleton, survey.sidecar.roles),
                           .metre = 1 / rig::MetresPerUnit(*height),
                           .height = *height,
                           .rest_world = survey.character.skeleton.world};
  if (posed) rig::Resurvey(*posed, survey);

  Outfitter outfitter(asset.scene, wearer, input, progress, result);

  VIX_RETURN_IF_ERROR(outfitter.Fit("ring", settings.ring(), [&](const fit::Inputs& inputs) {
    return fit::RingStep(inputs, settings.finger(), result);
  }));

  VIX_RETURN_IF_ERROR(outfitter.Fit("necklace", settings.necklace(), [&](const fit::Inputs& inputs) {
    const auto size = settings.has_pendant_size() ? std::optional(settings.pendant_size()) : std::nullopt;
    return fit::NecklaceStep(inputs, size, progress, result);
  }));

  VIX_RETURN_IF_ERROR(outfitter.Fit("weapon", settings.weapon(), [&](const fit::Inputs& inputs) {
    return fit::WeaponStep(inputs, settings.hold(), result);
  }));

  VIX_RETURN_IF_ERROR(std::move(outfitter).Finish(*moment));
  return result;
}

}  // namespace vix
