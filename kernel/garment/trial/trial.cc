#include "kernel/garment/trial/trial.h"

#include <algorithm>
#include <map>
#include <utility>

#include "kernel/base/concurrently.h"
#include "kernel/garment/trial/hidden.h"
#include "kernel/garment/trial/mend.h"
#include "kernel/garment/trial/own_clothes.h"
#include "kernel/rig/motion/stock_motions.h"

namespace vix::garment {
namespace {

using trial::Covering;
using trial::Ensemble;
using trial::Moment;
using trial::Sighting;

std::vector<int> FacesInPlay(const Form& form, const Ensemble& all, const std::vector<bool>& replaced) {
  std::vector<int> faces;
  for (int face = 0; face < all.mesh.faces.size(); ++face) {
    if (face < all.body_faces) {
      const rig::SurfaceLabel& label = form.sidecar().labels[form.character().mesh.Region(face)];
      if (replaced[face] || label.stray || label.kind == rig::SurfaceClass::kOutline) continue;
    }
    faces.push_back(face);
  }
  return faces;
}

// An expression may show what no pose does.
void KeepFeatures(const Form& form, std::vector<bool>& hidden) {
  const TriangleMesh& own = form.character().mesh;
  for (int face = 0; face < own.faces.size(); ++face) {
    const rig::SurfaceClass kind = form.sidecar().labels[own.Region(face)].kind;
    if (kind == rig::SurfaceClass::kFace || kind == rig::SurfaceClass::kEye) hidden[face] = false;
  }
}

void KeepHair(const Form& form, std::vector<bool>& replaced) {
  for (int face = 0; face < replaced.size(); ++face) {
    if (form.sidecar().labels[form.character().mesh.Region(face)].kind == rig::SurfaceClass::kHair)
      replaced[face] = false;
  }
}

void Blame(const Ensemble& all, const Sighting& sighting, PoseTrial& pose) {
  std::map<std::pair<int, int>, int> counts;
  for (const trial::Poke& poke : sighting.pokes)
    ++counts[{all.PlyOf(poke.inner.face).garment, all.PlyOf(poke.breach.outer.face).garment}];
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  if (most != counts.end()) std::tie(pose.inner, pose.outer) = most->first;
}

std::vector<PoseTrial> PosesOf(const Ensemble& all, std::span<const Moment> moments, std::span<const Sighting> before,
                               std::span<const Sighting> mended, std::span<const Sighting> written) {
  std::vector<PoseTrial> poses;
  for (size_t i = 0; i < moments.size(); ++i) {
    if (poses.empty() || poses.back().name != moments[i].pose || poses.back().clip != moments[i].clip)
      poses.push_back({.name = moments[i].pose, .clip = moments[i].clip});
    PoseTrial& pose = poses.back();
    if (pose.seconds.empty() || pose.seconds.back() != moments[i].seconds) pose.seconds.push_back(moments[i].seconds);
    if (mended[i].Share() > pose.mended) Blame(all, mended[i], pose);
    pose.before = std::max(pose.before, before[i].Share());
    pose.mended = std::max(pose.mended, mended[i].Share());
    pose.written = std::max(pose.written, written[i].Share());
  }
  return poses;
}

std::vector<int> WholeRegions(const Ensemble& all, const BodyRegions& regions, const std::vector<bool>& vertices) {
  std::vector<bool> shows(regions.names.size());
  for (int face = 0; face < all.body_faces; ++face) {
    if (regions.of_face[face] != kNone &&
        !std::ranges::all_of(all.mesh.faces[face], [&](int vertex) { return vertices[vertex]; }))
      shows[regions.of_face[face]] = true;
  }
  std::vector<int> whole;
  for (int region = 0; region < shows.size(); ++region) {
    if (!shows[region]) whole.push_back(region);
  }
  return whole;
}

void DealCovered(const Ensemble& all, std::span<const Garment> garments, const std::vector<bool>& hidden,
                 OutfitTrial& result) {
  result.covered.assign(hidden.begin(), hidden.begin() + all.body_faces);
  result.covered_panels.resize(garments.size());
  for (const trial::Ply& ply : std::span(all.plies).subspan(1)) {
    const auto first = hidden.begin() + ply.first_face;
    result.covered_panels[ply.garment].emplace_back(
        first, first + std::ssize(garments[ply.garment].panels[ply.panel].mesh.faces));
  }
}

}  // namespace

OutfitTrial TryOutfit(const Scene& body, const Form& form, std::span<Garment> garments, const TrialOptions& options) {
  OutfitTrial result;
  std::vector<Moment> moments;
  Ensemble all;
  std::optional<TriangleTree> skin;
  Concurrently([&] { all = trial::EnsembleOf(form, garments); },
               [&] {
                 result.motions = rig::StockClips(body, form.character(), form.sidecar().roles);
                 moments = trial::ChooseMoments(body, form, result.motions);
               },
               [&] { skin.emplace(form.skin()); }, [&] { result.regions = RegionsOf(form); });
  const Covering covering(all, form.scale());
  result.replaced = ReplacedFaces(form, covering, *skin);
  if (options.keep_covered) KeepHair(form, result.replaced);
  std::vector<int> faces = FacesInPlay(form, all, result.replaced);

  const std::vector<Sighting> before = Sight(covering, moments, faces);
  const std::vector<Sighting> mended = Mend(all, covering, moments, faces, before);
  CopyBack(all, garments);

  std::vector<bool> hidden(all.mesh.faces.size());
  if (!options.keep_covered) hidden = HiddenFaces(covering, faces, mended);
  KeepFeatures(form, hidden);
  DealCovered(all, garments, hidden, result);
  const bool whole = std::erase_if(faces, [&](int face) { return hidden[face]; }) == 0;
  result.poses = PosesOf(all, moments, before, mended, whole ? mended : Sight(covering, moments, faces));
  for (const std::vector<bool>& vertices : HiddenByEach(covering, moments, static_cast<int>(garments.size())))
    result.hides.push_back(WholeRegions(all, result.regions, vertices));
  return result;
}

}  // namespace vix::garment
