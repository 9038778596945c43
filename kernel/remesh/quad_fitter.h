// Moves the vertices of a quad mesh to square its corners and to lay its faces, not its vertices, on a surface.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/curves.h"
#include "kernel/remesh/quad_energy.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

// A point of the surface that the quads should come near.
struct Landmark {
  Vec3 position;
  Vec3 normal;  // Zero if quads facing any way will do.
};

struct FitSurface {
  const TriangleTree& tree;
  std::span<const Curve> curves;
  std::span<const Landmark> landmarks;
  double quad_size = 1;
  double far = kInfinity;  // A distance from the surface that a user would notice. Larger ones weigh more.
  // The nearest point of the source, where the surface is only a stand-in for it; otherwise absent.
  std::function<Vec3(const Vec3&)> nearest_source;
  // Border vertices whose coordinate on this axis is 0 keep it, and all others stay above 0.
  int mirror_axis = kNone;

  // Whether quads are so large that they may well leave the surface noticeably.
  bool IsCoarse() const { return quad_size > 4 * far; }
};

// Below this Soundness a quad needs mending, and no move takes one there from above.
inline constexpr double kSound = 0.25;

class QuadFitter {
 public:
  QuadFitter(HalfEdgeMesh& mesh, const FitSurface& surface) : mesh_(mesh), surface_(surface) {}

  // Aims every quad, and relaxes every vertex a few times, for `rounds` rounds on all cores.
  void Fit(int rounds);
  // Starts each quad at the corner whose diagonal lies nearer the surface, as readers cut it along that one.
  void ChooseDiagonals();

  // The steps of Fit, for mending one place. A quad must be aimed after any edit of it.
  void Aim(int f);
  void Relax(int v);
  double Energy(int f) const { return QuadEnergy(Corners(f), quads_[f].target); }
  double SoundnessOf(int f) const { return Soundness(Corners(f), mesh_.Facing(f)); }
  QuadCorners Corners(int f) const { return Positions(mesh_.Corners<4>(mesh_.Side(f))); }
  const FitSurface& surface() const { return surface_; }

  struct Quad {
    QuadTarget target;
    std::array<int, 4> corners{};
    std::array<int, 4> nearest_faces{kNone, kNone, kNone, kNone};  // To each contact, when it was last aimed.
    int landmark = kNone;                                          // The farthest of those nearest to this quad.
  };
  Quad& quad(int f);

 private:
  QuadCorners Positions(const std::array<int, 4>& vertices) const;
  bool IsSoundAt(int v, const Vec3& position) const;
  std::vector<std::vector<int>> IndependentSets() const;
  void AssignLandmarks();
  double Urgency(double distance) const;
  void AimAtSource(const QuadCorners& p, double weight, QuadTarget& target) const;
  Vec2 CornerTurn(int h) const;
  int NearerDiagonal(const QuadCorners& p, int hint_face) const;
  double SideLength(int h) const;
  void AimAtCurve(int side, int h, const QuadCorners& p, QuadTarget& target) const;

  HalfEdgeMesh& mesh_;
  FitSurface surface_;
  std::vector<Quad> quads_;
};

// The blend of a quad's corners that lies nearest to a point.
QuadBlend NearestBlend(const QuadCorners& p, const Vec3& point);

}  // namespace vix
