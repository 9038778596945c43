#include "kernel/remesh/finishing.h"

#include "kernel/remesh/all_quads.h"
#include "kernel/remesh/rewiring.h"
#include "kernel/remesh/uncrossing.h"

namespace vix {
namespace {

constexpr int kFirstRounds = 2, kLastRounds = 4, kLastCoarseRounds = 10;  // Of fitting, before and after rewiring.
constexpr int kMostRepairs = 6;
// Fitting aims for kSound. A result is refused only below this.
constexpr double kAcceptable = 0.12;

std::vector<int> FacesBelow(const HalfEdgeMesh& quads, const QuadFitter& fitter, double soundness) {
  std::vector<int> faces;
  for (int f = 0; f < quads.FaceSlots(); ++f) {
    if (quads.HasFace(f) && !(fitter.SoundnessOf(f) >= soundness)) faces.push_back(f);
  }
  return faces;
}

void Release(HalfEdgeMesh& quads, std::span<const Curve> curves, int f) {
  for (const int h : quads.Sides(f)) {
    quads.SetPinned(quads.From(h), false);
    if (quads.OnCurve(h) && curves[quads.Curve(h)].crease()) quads.SetCurve(h, kNone);
  }
}

// An inner edge between two vertices on the mirror would be its own mirror image, and so have four faces.
void SplitEdgesOnMirror(HalfEdgeMesh& quads, int axis) {
  if (axis == kNone) return;
  for (int h = 0; h < quads.HalfEdgeSlots(); h += 2) {
    if (!quads.HasEdge(h) || quads.IsBorder(h)) continue;
    const int from = quads.From(h), to = quads.To(h);
    if (quads.Position(from)[axis] != 0 || quads.Position(to)[axis] != 0) continue;
    const double length = Length(quads.Vector(h));
    SplitRow(quads, h);
    Vec3 lifted = quads.Position(quads.To(h));
    lifted[axis] = 0.1 * length;
    quads.SetPosition(quads.To(h), lifted);
  }
}

}  // namespace

std::vector<int> FinishQuads(HalfEdgeMesh& quads, const FitSurface& surface, bool quickly) {
  SplitEdgesOnMirror(quads, surface.mirror_axis);
  QuadFitter fitter(quads, surface);
  fitter.Fit(quickly ? 1 : kFirstRounds);
  Rewire(quads, fitter, quickly ? RewireScope::kUnsound : RewireScope::kAll);
  // Few quads are quick to fit, and gain most by it.
  fitter.Fit(quickly ? 1 : surface.IsCoarse() ? kLastCoarseRounds : kLastRounds);
  for (int repair = 0; repair < kMostRepairs; ++repair) {
    const std::vector<int> unsound = FacesBelow(quads, fitter, repair < 2 ? kSound : kAcceptable);
    if (unsound.empty()) break;
    for (const int f : unsound) Release(quads, surface.curves, f);
    Rewire(quads, fitter, RewireScope::kUnsound);
    fitter.Fit(1);
  }
  fitter.ChooseDiagonals();
  if (!quickly) Uncross(quads, surface);
  return FacesBelow(quads, fitter, kAcceptable);
}

}  // namespace vix
