#include "kernel/lod/collapser.h"

#include <algorithm>
#include <utility>

#include "kernel/base/parallel.h"

namespace vix::lod {
namespace {

// How much leaving the line of an edge counts, for each of its sides, against leaving the surface.
constexpr double kBorderWeight = 1, kSeamWeight = 0.1;

// Costs as shares of an edge's squared length.
constexpr double kTieBreak = 1e-8;    // Where nothing else tells, as on a plane, short edges go first.
constexpr double kCarryCost = 0.002;  // The corner of an island moves.

}  // namespace

Collapser::Collapser(Surface& surface)
    : surface_(surface),
      points_(surface.points),
      shape_(surface.motion, surface.points.size()),
      slide_(surface.slide, surface.slide.width > 0 ? surface.wedges.size() : 0),
      tone_(surface.tone, surface.tone.width > 0 ? surface.wedges.size() : 0) {
  Box box;
  for (const Vec3& point : points_) box.Add(point);
  for (Vec3& point : points_) point -= box.Centre();
  corners_.reserve(surface.triangles.size());
  for (const Triangle& triangle : surface.triangles) {
    const int a = surface.wedges[triangle[0]].point, b = surface.wedges[triangle[1]].point,
              c = surface.wedges[triangle[2]].point;
    corners_.push_back({a == b || b == c || c == a ? kNone : a, b, c});
  }
  facing_.resize(corners_.size());
  Compact();
  SumQuadrics();
  ParallelFor(points_.size(), [&](int point) { AddFences(point); }, 4096);
}

void Collapser::Compact() {
  size_t kept = 0;
  for (size_t i = 0; i < corners_.size(); ++i) {
    if (corners_[i][0] == kNone) continue;
    corners_[kept] = corners_[i];
    facing_[kept] = facing_[i];
    surface_.triangles[kept++] = surface_.triangles[i];
  }
  corners_.resize(kept);
  facing_.resize(kept);
  surface_.triangles.resize(kept);
  triangle_count_ = static_cast<int>(kept);
  at_point_ = {};
  at_point_ = Buckets::Sort(points_.size(), 3 * kept, [&](unsigned i) { return corners_[i / 3][i % 3]; });
}

void Collapser::SumQuadrics() {
  for (int i = 0; i < corners_.size(); ++i) {
    const std::array<Vec3, 3> at = {points_[corners_[i][0]], points_[corners_[i][1]], points_[corners_[i][2]]};
    const Vec3 area = AreaVector(at[0], at[1], at[2]), normal = Normalized(area);
    if (Plumpness(at[0], at[1], at[2]) > kNoArea) {
      for (int axis = 0; axis < 3; ++axis) facing_[i][axis] = static_cast<float>(normal[axis]);
    }
    const Quadric plane = Quadric::OfPlane(at[0], normal, Length(area) / 3);
    for (const int point : corners_[i]) shape_.Add(point, plane);
    shape_.AddTriangle(corners_[i], at);
    if (surface_.slide.width > 0) slide_.AddTriangle(surface_.triangles[i], at);
    if (surface_.tone.width > 0) tone_.AddTriangle(surface_.triangles[i], at);
  }
}

// Planes that stand on the point's borders and seams, and so keep their course.
void Collapser::AddFences(int point) {
  if (IsHub(point)) return;
  const Fan fan = FanOf(point);
  if (fan.kind() == EdgeKind::kSmooth) return;
  for (const Blade& blade : fan.blades()) {
    const auto& [x, y, z] = facing_[blade.triangle];
    for (const int end : blade.rim_points) {
      const Spoke& spoke = *fan.SpokeTo(end);
      if (spoke.kind == EdgeKind::kSmooth || spoke.sides > 2) continue;
      const double weight = shape_.Area(point) * (spoke.kind >= EdgeKind::kFold ? kBorderWeight : kSeamWeight);
      const Vec3 across = Normalized(Cross(points_[end] - points_[point], {x, y, z}));
      shape_.Add(point, Quadric::OfPlane(points_[point], across, weight));
    }
  }
}

bool Collapser::IsHeld(int point) const {
  if (surface_.holds[point] != Hold::kIfOnBorder) return surface_.holds[point] == Hold::kAlways;
  return IsHub(point) || FanOf(point).kind() == EdgeKind::kBorder;
}

bool Collapser::MayMove(int point, const Fan& fan, const Spoke& along) const {
  if (surface_.holds[point] == Hold::kIfOnBorder && fan.kind() == EdgeKind::kBorder) return false;
  return along.kind == fan.kind() && !IsHub(along.point);
}

// The triangles on the edge show which paint at one end runs on into which at the other. Fails at the tip of a seam,
// where one runs into two and some triangle would have to span both.
bool Collapser::FindMoves(const Fan& fan, const Spoke& along, Moves& moves) const {
  const auto paint = [&](int wedge) { return surface_.wedges[wedge].paint; };
  const int into = along.point;
  moves.clear();
  if (fan.HasOneWedge() && (along.kind == EdgeKind::kSmooth || along.sides == 1)) {
    moves.push_back({along.near_wedge, along.far_wedge});
    return true;
  }
  for (const Blade& blade : fan.blades()) {
    if (!blade.Has(into)) continue;
    const Move move = {blade.wedge, blade.WedgeAt(into)};
    for (const Move& known : moves) {
      if (known.to != move.to && paint(known.from) == paint(move.from) && paint(known.to) != paint(move.to))
        return false;
    }
    if (std::ranges::find(moves, move.from, &Move::from) == moves.end()) moves.push_back(move);
  }
  const size_t on_edge = moves.size();
  for (const Blade& blade : fan.blades()) {
    if (std::ranges::find(moves, blade.wedge, &Move::from) != moves.end()) continue;
    const auto guides = std::span(moves).first(on_edge);
    const auto guide =
        std::ranges::find(guides, paint(blade.wedge), [&](const Move& move) { return paint(move.from); });
    moves.push_back(
        {blade.wedge, guide == guides.end() ? blade.wedge : BestWedgeOfPaint(blade.wedge, into, paint(guide->to))});
  }
  return true;
}

// The wedge at `into` whose normal best stands for that of `wedge`.
int Collapser::BestWedgeOfPaint(int wedge, int into, int paint) const {
  std::pair best = {kInfinity, kNone};
  for (const int item : at_point_[into]) {
    const int candidate = surface_.triangles[item / 3][item % 3];
    if (surface_.wedges[candidate].paint != paint) continue;
    const double error = surface_.tone.width > 0 ? tone_.At(wedge, points_[into], candidate) : 0;
    if (best.second == kNone || error < best.first) best = {error, candidate};
  }
  return best.second;
}

// Lengths count by their mean square. Tones have no length of their own, and count by the area that they cover.
double Collapser::QuadricCost(int point, int into, const Moves& moves) const {
  const Vec3& p = points_[into];
  double lengths = shape_.At(point, p, into), tones = 0, share = kTieBreak;
  for (const auto& [from, to] : moves) {
    if (surface_.slide.width > 0) lengths += slide_.At(from, p, to);
    if (surface_.tone.width > 0) tones += tone_.At(from, p, to);
    if (from == to) share = kCarryCost;
  }
  const double area = shape_.Area(point);
  return (area > 0 ? lengths / area : 0) + tones + share * SquaredLength(p - points_[point]);
}

Collapse Collapser::Cheapest(int point, bool checked) const {
  if (surface_.holds[point] == Hold::kAlways || IsHub(point)) return {};
  const Fan fan = FanOf(point);
  absl::InlinedVector<std::pair<double, int>, 16> options;
  Moves moves;
  for (const Spoke& spoke : fan.spokes()) {
    if (!MayMove(point, fan, spoke) || !FindMoves(fan, spoke, moves)) continue;
    if (const double cost = QuadricCost(point, spoke.point, moves); cost < kInfinity)
      options.emplace_back(cost, spoke.point);
  }
  if (options.empty()) return {};
  if (!checked) {
    const auto [cost, into] = std::ranges::min(options);
    return {into, cost};
  }
  std::ranges::sort(options);
  Collapse best;
  for (const auto& [least, into] : options) {
    if (least >= best.cost) break;
    FindMoves(fan, *fan.SpokeTo(into), moves);
    if (const double cost = CheckedCost(point, fan, into, FanOf(into), moves, least); cost < best.cost)
      best = {into, cost};
  }
  return best;
}

bool Collapser::Try(int point, int into, double limit, std::vector<uint8_t>& changed) {
  if (IsHub(point)) return false;
  const Fan fan = FanOf(point);
  const Spoke* spoke = fan.SpokeTo(into);
  Moves moves;
  if (spoke == nullptr || !MayMove(point, fan, *spoke) || !FindMoves(fan, *spoke, moves)) return false;
  const Fan other = FanOf(into);
  const double cost = CheckedCost(point, fan, into, other, moves, QuadricCost(point, into, moves));
  if (cost == kInfinity || cost > limit) return false;
  Apply(point, fan, into, other, moves);
  changed[point] = true;
  for (const Spoke& neighbour : fan.spokes()) changed[neighbour.point] = true;
  return true;
}

void Collapser::Apply(int point, const Fan& fan, int into, const Fan& other, const Moves& moves) {
  const auto remove = [&](const Blade& blade) {
    corners_[blade.triangle][0] = kNone;
    --triangle_count_;
  };
  for (const Blade& blade : fan.blades()) {
    const Blade* opposite = other.Opposite(blade);
    if (blade.Has(into)) {
      remove(blade);
    } else if (opposite != nullptr && corners_[opposite->triangle][0] != kNone) {
      remove(blade);
      remove(*opposite);
    } else {
      corners_[blade.triangle][blade.corner] = into;
      surface_.triangles[blade.triangle][blade.corner] = std::ranges::find(moves, blade.wedge, &Move::from)->to;
    }
  }
  shape_.Merge(point, into);
  for (const auto& [from, to] : moves) {
    if (from == to) {
      surface_.wedges[from].point = into;
      continue;
    }
    if (surface_.slide.width > 0) slide_.Merge(from, to);
    if (surface_.tone.width > 0) tone_.Merge(from, to);
  }
}

void Collapser::RemovePiece(std::span<const int> points) {
  size_t corner_count = 0;
  for (const int point : points) corner_count += at_point_[point].size();
  if (corner_count / 3 >= triangle_count_) return;
  triangle_count_ -= static_cast<int>(corner_count / 3);
  for (const int point : points) {
    for (const int item : at_point_[point]) corners_[item / 3][0] = kNone;
  }
}

}  // namespace vix::lod
