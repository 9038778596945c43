#include "kernel/remesh/rewiring.h"

#include <numeric>

namespace vix {
namespace {

// In the fitter's energy, where an ordinary quad has about 0.1.
constexpr double kIrregularCost = 2.5;
constexpr double kUnsoundCost = 30, kLeastGain = 0.3;
constexpr double kPoor = 0.45;  // A quad below this Soundness is worth trying any edit on.

struct Edit {
  enum Kind { kRotate, kRotateBack, kCollapse, kSplit } kind;
  int h;
  int other = kNone;

  friend auto operator<=>(const Edit&, const Edit&) = default;
};

void AddOnce(IndexList& list, int index) {
  if (index != kNone && std::ranges::find(list, index) == list.end()) list.push_back(index);
}

IndexList FacesAround(const HalfEdgeMesh& mesh, const IndexList& vertices) {
  IndexList faces;
  for (const int v : vertices) {
    for (const int h : mesh.Spokes(v)) AddOnce(faces, mesh.Face(h));
  }
  return faces;
}

bool RemoveDoublet(HalfEdgeMesh& mesh, int v) {
  if (!mesh.HasVertex(v)) return false;
  const int h = mesh.Out(v), other = mesh.Turn(h);
  if (mesh.Turn(other) != h || mesh.IsBorder(h) || mesh.OnCurve(h) || mesh.OnCurve(other)) return false;
  if (mesh.To(mesh.Next(h)) == mesh.To(mesh.Next(other))) return false;
  if (mesh.Spokes(mesh.To(h)).size() < 3 || mesh.Spokes(mesh.To(other)).size() < 3) return false;
  mesh.SetPinned(v, false);
  mesh.Collapse(h);
  mesh.JoinFaces(other);
  return true;
}

// Makes the edit, unless it would cross a curve or break the manifold, in which case the mesh must be rolled back.
bool Apply(HalfEdgeMesh& mesh, const Edit& edit, IndexList& touched) {
  const int h = edit.h;
  if (edit.kind == Edit::kSplit) {
    const int v = mesh.From(h);
    if (mesh.Face(h) == kNone || mesh.Face(Twin(edit.other)) == kNone || mesh.Turn(h) == edit.other) return false;
    Vec3 move;
    int moved = 0;
    for (int spoke = h; spoke != edit.other; spoke = mesh.Turn(spoke), ++moved) {
      if (spoke != h && mesh.OnCurve(spoke)) return false;
      move += mesh.Centre(mesh.Face(spoke)) - mesh.Position(v);
    }
    touched.push_back(mesh.SplitVertex(h, edit.other, mesh.Position(v) + 0.8 * move / moved));
    return true;
  }
  if (edit.kind == Edit::kCollapse) {
    const int far = mesh.Next(mesh.Next(h)), gone = mesh.From(h), kept = mesh.From(far);
    if (mesh.Face(h) == kNone || mesh.Pinned(gone) || !mesh.CurveSpokes(gone).empty()) return false;
    if (mesh.Find(gone, kept) != kNone) return false;
    if (!mesh.Pinned(kept) && mesh.CurveSpokes(kept).empty()) {
      mesh.SetPosition(kept, Lerp(mesh.Position(gone), mesh.Position(kept), 0.5));
    }
    const int diagonal = mesh.SplitFace(h, far);
    if (!mesh.CanCollapse(diagonal)) return false;
    mesh.Collapse(diagonal);
    return true;
  }
  if (mesh.OnCurve(h) || mesh.Spokes(mesh.From(h)).size() < 3 || mesh.Spokes(mesh.To(h)).size() < 3) return false;
  for (int turn = 0; turn < (edit.kind == Edit::kRotate ? 1 : 2); ++turn) {
    const int a = mesh.To(mesh.Next(h)), b = mesh.To(mesh.Next(Twin(h)));
    if (a == b || mesh.Find(a, b) != kNone) return false;
    mesh.RotateEdge(h);
  }
  return true;
}

class Rewirer {
 public:
  Rewirer(HalfEdgeMesh& mesh, QuadFitter& fitter) : mesh_(mesh), fitter_(fitter) {}

  // Makes the best edit about one face, if any is a gain. Returns the faces that it changed.
  IndexList Improve(int f) {
    const double soundness = fitter_.SoundnessOf(f);
    const bool poor = soundness < kPoor;
    // A sound place is only touched to make it more regular.
    const double most_added = soundness < kSound ? 4 : poor ? 0 : -0.5;
    std::vector<std::pair<double, Edit>> candidates;
    for (const Edit& edit : EditsAbout(f, poor)) {
      const IndexList vertices = Vertices(edit);
      IndexList touched = vertices;
      const double before = Irregularity(vertices);
      mesh_.Checkpoint();
      if (Make(edit, touched) && Irregularity(touched) - before <= most_added) {
        candidates.emplace_back(Irregularity(touched) - before, edit);
      }
      mesh_.Rollback();
    }
    std::ranges::sort(candidates);
    double best_gain = kLeastGain;
    const Edit* best = nullptr;
    for (const auto& [added, edit] : candidates) {
      if (best != nullptr && best_gain > (soundness < kSound ? kUnsoundCost : 0)) break;
      const double gain = Try(edit, false);
      if (gain > best_gain) std::tie(best_gain, best) = std::pair(gain, &edit);
    }
    if (best == nullptr) return {};
    Try(*best, true);
    return changed_;
  }

  int trials() const { return trials_; }

 private:
  std::vector<Edit> EditsAbout(int f, bool poor) const {
    std::vector<Edit> edits;
    for (const int h : mesh_.Sides(f)) {
      edits.insert(edits.end(), {{Edit::kCollapse, h}, {Edit::kRotate, h & ~1}, {Edit::kRotateBack, h & ~1}});
      const IndexList spokes = mesh_.Spokes(mesh_.From(h));
      for (const int spoke : spokes) {
        if (spoke != h && (poor || spokes.size() > 4)) {
          edits.insert(edits.end(), {{Edit::kSplit, h, spoke}, {Edit::kSplit, spoke, h}});
        }
        if (!poor || spoke == h) continue;
        const int rim = mesh_.Turn(h);
        if (spoke != rim) edits.insert(edits.end(), {{Edit::kSplit, rim, spoke}, {Edit::kSplit, spoke, rim}});
      }
    }
    return edits;
  }

  // Those whose edges the edit changes.
  IndexList Vertices(const Edit& edit) const {
    if (edit.kind == Edit::kSplit) return {mesh_.From(edit.h), mesh_.To(edit.h), mesh_.To(edit.other)};
    IndexList vertices;
    for (const int h : {edit.h, edit.kind == Edit::kCollapse ? edit.h : Twin(edit.h)}) {
      for (const int v : mesh_.Corners<4>(h)) AddOnce(vertices, v);
    }
    return vertices;
  }

  bool Make(const Edit& edit, IndexList& touched) {
    if (!Apply(mesh_, edit, touched)) return false;
    for (const int v : touched) {
      const IndexList spokes = mesh_.HasVertex(v) ? mesh_.Spokes(v) : IndexList{};
      if (spokes.size() != 2 || mesh_.OnBorder(v)) continue;
      const auto known = [&](int h) { return std::ranges::find(touched, mesh_.To(h)) != touched.end(); };
      if (!std::ranges::all_of(spokes, known) || !RemoveDoublet(mesh_, v)) return false;
    }
    touched.erase(std::remove_if(touched.begin(), touched.end(), [&](int v) { return !mesh_.HasVertex(v); }),
                  touched.end());
    return std::ranges::all_of(
        touched, [&](int v) { return (mesh_.Spokes(v).size() > 2 || mesh_.OnBorder(v)) && !HasInnerEdgeOnMirror(v); });
  }

  bool HasInnerEdgeOnMirror(int v) const {
    const int axis = fitter_.surface().mirror_axis;
    return axis != kNone && mesh_.Position(v)[axis] == 0 && std::ranges::any_of(mesh_.Spokes(v), [&](int h) {
             return !mesh_.IsBorder(h) && mesh_.Position(mesh_.To(h))[axis] == 0;
           });
  }

  double Irregularity(const IndexList& vertices) const {
    double sum = 0;
    for (const int v : vertices) {
      const bool border = mesh_.OnBorder(v);
      const int off = std::abs(static_cast<int>(mesh_.Spokes(v).size()) - (border ? 3 : 4));
      if (off > 0 && !(border && mesh_.Pinned(v))) sum += 1 + 0.75 * (off - 1) * off;
    }
    return sum;
  }

  double Cost(const IndexList& faces) const {
    double cost = 0;
    for (const int f : faces) cost += fitter_.Energy(f) + (fitter_.SoundnessOf(f) < kSound ? kUnsoundCost : 0);
    return cost;
  }

  // Of the places that the quads have left.
  double Abandonment(const std::vector<Vec3>& places, const IndexList& faces) const {
    double cost = 0;
    for (const Vec3& place : places) {
      double least = kInfinity;
      for (const int f : faces) {
        const QuadCorners p = fitter_.Corners(f);
        least = std::min(least, SquaredLength(Blended(p, NearestBlend(p, place)) - place));
      }
      cost += 0.25 * ContactEnergy(std::max(0.0, std::sqrt(least) / fitter_.surface().quad_size - 0.1));
    }
    return cost;
  }

  // Returns the fall in cost.
  double Try(const Edit& edit, bool keep) {
    ++trials_;
    IndexList touched = Vertices(edit);
    const IndexList old_faces = FacesAround(mesh_, touched);
    std::vector<Vec3> places;
    for (const int v : touched) places.push_back(mesh_.Position(v));
    saved_.clear();
    for (const int f : old_faces) saved_.push_back(fitter_.quad(f));
    double gain = Cost(old_faces) + kIrregularCost * Irregularity(touched);

    const int old_slots = mesh_.FaceSlots();
    mesh_.Checkpoint();
    Make(edit, touched);
    changed_ = FacesAround(mesh_, touched);
    for (int round = 0; round < 2; ++round) {
      for (const int f : changed_) {
        if (f >= old_slots) fitter_.quad(f).landmark = kNone;
        fitter_.Aim(f);
      }
      for (int sweep = 0; sweep < 3; ++sweep) {
        for (const int v : touched) fitter_.Relax(v);
      }
    }
    gain -= Cost(changed_) + kIrregularCost * Irregularity(touched) + Abandonment(places, changed_);
    if (keep) {
      mesh_.Commit();
      return gain;
    }
    mesh_.Rollback();
    for (int i = 0; i < old_faces.size(); ++i) fitter_.quad(old_faces[i]) = saved_[i];
    return gain;
  }

  HalfEdgeMesh& mesh_;
  QuadFitter& fitter_;
  IndexList changed_;
  std::vector<QuadFitter::Quad> saved_;
  int trials_ = 0;
};

}  // namespace

void RemoveDoublets(HalfEdgeMesh& mesh) {
  for (bool removed = true; removed;) {
    removed = false;
    for (int v = 0; v < mesh.VertexSlots(); ++v) removed = RemoveDoublet(mesh, v) || removed;
  }
}

void Rewire(HalfEdgeMesh& mesh, QuadFitter& fitter, RewireScope scope) {
  const auto worth_a_look = [&](int f) {
    const auto irregular = [&](int v) { return mesh.Spokes(v).size() != 4; };
    if (!mesh.HasFace(f)) return false;
    if (scope == RewireScope::kUnsound) return fitter.SoundnessOf(f) < kSound;
    return fitter.SoundnessOf(f) < kPoor || std::ranges::any_of(mesh.Corners<4>(mesh.Side(f)), irregular);
  };
  std::vector<int> pending(mesh.FaceSlots());
  std::iota(pending.begin(), pending.end(), 0);
  std::vector<bool> waiting(pending.size(), true);
  Rewirer rewirer(mesh, fitter);
  const int most_trials = 2000 + 2 * mesh.FaceSlots();
  for (size_t i = 0; i < pending.size() && rewirer.trials() < most_trials; ++i) {
    waiting[pending[i]] = false;
    if (!worth_a_look(pending[i])) continue;
    const IndexList changed = rewirer.Improve(pending[i]);
    waiting.resize(mesh.FaceSlots());
    for (const int f : changed) {
      if (!waiting[f]) pending.push_back(f);
      waiting[f] = true;
    }
  }
}

}  // namespace vix
