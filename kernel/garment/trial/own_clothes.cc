#include "kernel/garment/trial/own_clothes.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"

namespace vix::garment::trial {
namespace {

using rig::SurfaceClass;

constexpr double kWorn = 0.06;  // Metres on a man. What is further from the skin is carried, or hangs.
constexpr double kMostlyUnder = 0.3;

// What a face says of its piece.
enum class Vote : uint8_t { kAbstains, kStays, kGoes };

Vote VoteOf(const Form& form, const Covering& covering, const TriangleTree& skin, int face, SurfaceClass kind) {
  const Ensemble& all = covering.ensemble();
  const SurfacePoint nearest = skin.Closest(all.At(all.mesh.positions, {face, Vec3{1, 1, 1} / 3}));
  const int under = form.SourceFace(nearest.face);
  const bool worn = nearest.distance < kWorn * form.scale(), on_head = all.parts[under] == Part::kHead;
  const bool dressed =
      std::ranges::none_of(all.mesh.faces[under], [&](int vertex) { return covering.OverVertex(vertex).empty(); });
  // Long hair lies on a coat, and goes only with its roots.
  if (kind == SurfaceClass::kHair && !on_head) return Vote::kAbstains;
  return dressed && (worn || on_head || kind == SurfaceClass::kCloth) ? Vote::kGoes : Vote::kStays;
}

}  // namespace

std::vector<bool> ReplacedFaces(const Form& form, const Covering& covering, const TriangleTree& skin) {
  const Ensemble& all = covering.ensemble();
  const TriangleMesh& own = form.character().mesh;
  const auto kind_of = [&](int face) { return form.sidecar().labels[own.Region(face)].kind; };
  TriangleMesh worn{.positions = all.mesh.positions};
  std::vector<int> faces;
  for (int face = 0; face < all.body_faces; ++face) {
    const SurfaceClass kind = kind_of(face);
    if (all.skin[face] || form.sidecar().labels[own.Region(face)].stray || kind == SurfaceClass::kBody ||
        kind == SurfaceClass::kFace || kind == SurfaceClass::kEye)
      continue;
    faces.push_back(face);
    worn.faces.push_back(all.mesh.faces[face]);
  }
  std::vector<Vote> votes(faces.size());
  ParallelFor(faces.size(), [&](int i) { votes[i] = VoteOf(form, covering, skin, faces[i], kind_of(faces[i])); });

  const Pieces pieces = FindPieces(worn);
  std::vector<double> voting(pieces.count), going(pieces.count);
  for (int i = 0; i < faces.size(); ++i) {
    if (votes[i] != Vote::kAbstains) voting[pieces.of_face[i]] += Length(worn.AreaVector(i));
    if (votes[i] == Vote::kGoes) going[pieces.of_face[i]] += Length(worn.AreaVector(i));
  }
  std::vector<bool> replaced(all.body_faces);
  for (size_t i = 0; i < faces.size(); ++i) {
    const int piece = pieces.of_face[i];
    // An outline is one hull round the whole body.
    replaced[faces[i]] = kind_of(faces[i]) == SurfaceClass::kOutline ? votes[i] == Vote::kGoes
                                                                     : going[piece] > kMostlyUnder * voting[piece];
  }
  return replaced;
}

}  // namespace vix::garment::trial
