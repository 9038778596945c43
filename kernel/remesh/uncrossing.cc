#include "kernel/remesh/uncrossing.h"

#include <map>

#include "kernel/spatial/crossings.h"

namespace vix {
namespace {

using Corners = std::array<int, 3>;
using Outline = absl::InlinedVector<Vec3, 6>;

// In quads.
constexpr double kClearance = 0.01, kDeepest = 0.4;
constexpr double kLeastOpposition = 0.2;  // A cosine. Faces that cross more steeply are no two sides of anything.
constexpr int kMostRounds = 12, kSweeps = 6;

// The part of an outline on the side of a plane that `inward` points to.
Outline Clip(const Outline& outline, const Vec3& on_plane, const Vec3& inward) {
  Outline kept;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec3 &a = outline[i], &b = outline[(i + 1) % outline.size()];
    const double from = Dot(a - on_plane, inward), to = Dot(b - on_plane, inward);
    if (from >= 0) kept.push_back(a);
    if (from * to < 0) kept.push_back(Lerp(a, b, from / (from - to)));
  }
  return kept;
}

class Uncrosser {
 public:
  Uncrosser(HalfEdgeMesh& quads, const FitSurface& surface) : mesh_(quads), surface_(surface) {
    for (int f = 0; f < quads.FaceSlots(); ++f) {
      if (!quads.HasFace(f)) continue;
      const auto [a, b, c, d] = quads.Corners<4>(quads.Side(f));
      triangles_.insert(triangles_.end(), {{a, b, c}, {a, c, d}});
    }
  }

  std::vector<Vec3> Positions() const {
    std::vector<Vec3> positions(mesh_.VertexSlots());
    for (int v = 0; v < positions.size(); ++v) positions[v] = mesh_.Position(v);
    return positions;
  }

  // Takes on the pairs that cross now, and returns how many they are.
  size_t Survey() {
    const auto crossings = FindCrossings(TriangleTree({.positions = Positions(), .faces = triangles_}));
    for (const auto& pair : crossings) {
      if (!sides_.contains(pair)) sides_[pair] = RightSide(triangles_[pair.first], triangles_[pair.second]);
    }
    return crossings.size();
  }

  // Returns whether anything moved.
  bool Sweep() {
    bool moved = false;
    for (const auto& [pair, side] : sides_) {
      moved = (side != 0 && Part(triangles_[pair.first], triangles_[pair.second], side)) || moved;
    }
    return moved;
  }

 private:
  const Vec3& At(const Corners& face, int corner) const { return mesh_.Position(face[corner % 3]); }
  Vec3 Normal(const Corners& face) const { return Normalized(AreaVector(At(face, 0), At(face, 1), At(face, 2))); }

  // What of `face` lies over or under `base`.
  Outline Overlap(const Corners& face, const Corners& base) const {
    Outline outline{At(face, 0), At(face, 1), At(face, 2)};
    const Vec3 normal = Normal(base);
    for (int i = 0; i < 3; ++i) outline = Clip(outline, At(base, i), Cross(normal, At(base, i + 1) - At(base, i)));
    return outline;
  }

  // 1 if the surface under `face` is in front of that under `base`, as across a slit; -1 if behind, as through a wall;
  // 0 if it cannot be told.
  int RightSide(const Corners& face, const Corners& base) const {
    if (Dot(Normal(face), Normal(base)) > -kLeastOpposition) return 0;
    const Vec3 normal = Normalized(Normal(base) - Normal(face));
    double ahead = 0;
    for (const Vec3& point : Overlap(face, base)) {
      const auto own = surface_.tree.ClosestFacing(point, -normal, surface_.quad_size);
      const auto other = surface_.tree.ClosestFacing(point, normal, surface_.quad_size);
      if (own && other) ahead += Dot(own->position - other->position, normal);
    }
    return int{ahead > 0} - int{ahead < 0};
  }

  // Each corner's share in a point over the face. One that may not move has none.
  Vec3 Shares(const Corners& face, const Vec3& point) const {
    const Vec3 area = AreaVector(At(face, 0), At(face, 1), At(face, 2));
    Vec3 shares;
    for (int i = 0; i < 3; ++i) {
      if (mesh_.Pinned(face[i]) && mesh_.OnBorder(face[i])) continue;
      shares[i] = Dot(AreaVector(point, At(face, i + 1), At(face, i + 2)), area) / SquaredLength(area);
    }
    return shares;
  }

  bool Part(const Corners& face, const Corners& base, int side) {
    const Outline overlap = Overlap(face, base);
    if (overlap.empty()) return false;
    const Vec3 away = side * Normal(base);
    const Vec3 deepest = std::ranges::min(overlap, {}, [&](const Vec3& point) { return Dot(point, away); });
    const double depth = Dot(At(base, 0) - deepest, away) / surface_.quad_size;
    if (depth < -kClearance / 2 || depth > kDeepest) return false;
    const Vec3 own = Shares(face, deepest), other = Shares(base, deepest);
    const double stiffness = SquaredLength(own) + SquaredLength(other);
    if (!(stiffness > 0.1)) return false;
    const Vec3 push = (depth + kClearance) * surface_.quad_size / stiffness * away;
    bool moved = false;
    for (int i = 0; i < 3; ++i) {
      moved = TryMove(face[i], own[i] * push) || moved;
      moved = TryMove(base[i], -other[i] * push) || moved;
    }
    return moved;
  }

  double WorstAround(int v) const {
    double worst = kSound;
    for (const int h : mesh_.Spokes(v)) {
      if (mesh_.Face(h) == kNone) continue;
      const auto [a, b, c, d] = mesh_.Corners<4>(h);
      worst = std::min(worst, Soundness({mesh_.Position(a), mesh_.Position(b), mesh_.Position(c), mesh_.Position(d)},
                                        mesh_.Facing(mesh_.Face(h))));
    }
    return worst;
  }

  bool TryMove(int v, const Vec3& move) {
    const Vec3 start = mesh_.Position(v);
    Vec3 position = start + move;
    if (const int axis = surface_.mirror_axis; axis != kNone) {
      position[axis] = start[axis] == 0 ? 0 : std::max(position[axis], start[axis] / 2);
    }
    const double before = WorstAround(v);
    mesh_.SetPosition(v, position);
    if (!(WorstAround(v) >= before)) mesh_.SetPosition(v, start);
    return mesh_.Position(v) != start;
  }

  HalfEdgeMesh& mesh_;
  const FitSurface& surface_;
  std::vector<Corners> triangles_;
  std::map<std::pair<int, int>, int> sides_;  // For each pair that has crossed, its RightSide.
};

}  // namespace

void Uncross(HalfEdgeMesh& quads, const FitSurface& surface) {
  Uncrosser uncrosser(quads, surface);
  size_t fewest = uncrosser.Survey();
  std::vector<Vec3> best = uncrosser.Positions();
  for (int round = 0, idle = 0; round < kMostRounds && fewest > 0 && idle < 3 && uncrosser.Sweep(); ++round, ++idle) {
    for (int sweep = 1; sweep < kSweeps; ++sweep) uncrosser.Sweep();
    const size_t crossing = uncrosser.Survey();
    if (crossing >= fewest) continue;
    fewest = crossing;
    best = uncrosser.Positions();
    idle = -1;
  }
  for (int v = 0; v < best.size(); ++v) quads.SetPosition(v, best[v]);
}

}  // namespace vix
