#include "kernel/uv/flatten/chords.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

constexpr int kArcs = 32;  // Only the cheapest chord between two arcs of the outline is weighed.
constexpr int kMostWeighedCrossings = 64;
constexpr double kEndShare = 0.05;  // Of what is nearest to a chord's ends, which may lie on either side.
constexpr double kCoveredYield = 0.3;

// In shares of the surface's area.
constexpr double kIslandPrice = 0.004;
constexpr double kChordPrice = 0.08;       // For a chord as long as the surface's size.
constexpr double kLeastWorthyArea = 2e-3;  // A smaller island is a chip.
constexpr double kLeastRingHole = 0.1;     // Smaller holes are left for the packer to fill.

constexpr double kGoodCoverage = 0.75;
constexpr double kCornerShare = 0.45;  // Of the room between an island's hull and its rectangle, what goes to waste.
constexpr double kBulkPrice = 0.25;    // Large islands leave large gaps.
constexpr double kDominant = 0.4, kDominancePrice = 0.3;  // With IslandSize::kModest, for the area past the first.
constexpr double kLongestSide = 0.9;  // Beyond this share of the size, one island begins to set the atlas's scale.

struct Chord {
  int edge;      // Where its two paths meet.
  int from, to;  // Places on the outline, rising.
  double cost;

  bool Encloses(int place) const { return from <= place && place < to; }
};

// The cheapest paths from the outline meet along its medial axis, and each meeting is a chord.
class Chords {
 public:
  Chords(const Patch& patch, const std::vector<int>& outline)
      : patch_(patch), paths_(patch), places_(outline.size()), place_(patch.VertexCount(), kNone) {
    for (int i = 0; i < outline.size(); ++i) place_[patch.Tail(outline[i])] = i;
    paths_.AddSources(outline);
    for (int vertex = paths_.Settle(); vertex != kNone; vertex = paths_.Settle()) order_.push_back(vertex);
    for (int edge = 0; edge < patch.CornerCount(); ++edge) {
      if (patch.Twin(edge) > edge || (patch.cut[edge] && Place(edge) != kNone)) continue;
      const int a = place_[paths_.Origin(patch.Tail(edge))], b = place_[paths_.Origin(patch.Head(edge))];
      if (a != b) all_.push_back({edge, std::min(a, b), std::max(a, b), paths_.CostThrough(edge)});
    }
  }

  const std::vector<Chord>& all() const { return all_; }
  int Place(int edge) const { return place_[patch_.Tail(edge)]; }

  // For each chord, about how much of what is spread over the vertices lies on its lesser side.
  std::vector<double> LesserSides(std::span<const double> amounts) const {
    std::vector<double> before(places_ + 1), sides;
    for (int vertex = 0; vertex < amounts.size(); ++vertex)
      before[place_[paths_.Origin(vertex)] + 1] += amounts[vertex];
    std::partial_sum(before.begin(), before.end(), before.begin());
    for (const Chord& chord : all_) {
      const double inside = before[chord.to] - before[chord.from + 1];
      const double outside = before.back() - before[chord.to + 1] + before[chord.from];
      sides.push_back(std::min(inside, outside) + kEndShare * (before.back() - inside - outside));
    }
    return sides;
  }

  // For each vertex, whether its path runs under another part of the island.
  std::vector<uint8_t> Covered(const BorderTree& tree) const {
    std::vector<uint8_t> covered(order_.size());
    for (const int vertex : order_) {
      const int edge = paths_.Arrival(vertex);
      covered[vertex] = edge != kNone && (covered[paths_.Previous(vertex)] || tree.Meets(edge));
    }
    return covered;
  }

  std::optional<EdgeFlags> Cut(const Chord* chord) const {
    if (chord == nullptr) return std::nullopt;
    EdgeFlags cut = patch_.cut;
    paths_.CutThrough(chord->edge, cut);
    return cut;
  }

 private:
  const Patch& patch_;
  Paths paths_;
  size_t places_;
  std::vector<int> place_, order_;
  std::vector<Chord> all_;
};

// Andrew's monotone chain, of points that are sorted.
std::vector<Vec2> Hull(const std::vector<Vec2>& points) {
  std::vector<Vec2> hull;
  for (const bool upper : {false, true}) {
    const size_t base = hull.size();
    for (size_t i = 0; i < points.size(); ++i) {
      const Vec2 point = points[upper ? points.size() - 1 - i : i];
      while (hull.size() >= base + 2 && Cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
  }
  return hull;
}

// The sides of the least rectangle that lies along one of some dozen of the hull's edges.
Vec2 Rectangle(const std::vector<Vec2>& hull) {
  Vec2 best{kInfinity, kInfinity};
  for (size_t i = 0; i < hull.size(); i += 1 + hull.size() / 24) {
    const Vec2 edge = hull[(i + 1) % hull.size()] - hull[i], axis = edge / Length(edge);
    Box box;
    for (const Vec2 point : hull) box.Add({Dot(axis, point), Cross(axis, point), 0});
    const Vec3 sides = box.high - box.low;
    if (sides.x * sides.y < best.x * best.y) best = {sides.x, sides.y};
  }
  return best;
}

// An estimate of the room that an island takes from an atlas, in units of the surface's size.
double Room(const std::vector<Vec2>& hull, IslandSize wanted) {
  if (hull.size() < 3) return 0;
  double area = 0;
  for (size_t i = 2; i < hull.size(); ++i) area += Cross(hull[i - 1] - hull[0], hull[i] - hull[0]) / 2;
  const Vec2 sides = Rectangle(hull);
  const double excess = std::max(0.0, std::max(sides.x, sides.y) - kLongestSide);
  const double dominance = wanted == IslandSize::kModest ? std::max(0.0, area - kDominant) : 0;
  return std::lerp(area, sides.x * sides.y, kCornerShare) + kBulkPrice * Square(area) + kDominancePrice * dominance +
         Square(excess);
}

// Whether the island is most of the surface, and would cover most of a square by itself.
bool FillsAtlas(const std::vector<Vec2>& hull, double area) {
  if (area < kGoodCoverage || hull.size() < 3) return false;
  const Vec2 sides = Rectangle(hull);
  return area > kGoodCoverage * Square(std::max(sides.x, sides.y));
}

class SortedOutline {
 public:
  SortedOutline(const Patch& patch, const std::vector<int>& outline, double size) {
    for (int place = 0; place < outline.size(); ++place) {
      const Vec2 point = patch.map[patch.Tail(outline[place])] / size;
      points_.emplace_back(point.x, point.y, place);
    }
    std::ranges::sort(points_);
  }

  template <typename Keep>
  std::vector<Vec2> HullOf(const Keep& keep) const {
    std::vector<Vec2> kept;
    kept.reserve(points_.size());
    for (const auto& [x, y, place] : points_) {
      if (keep(place)) kept.push_back({x, y});
    }
    return Hull(kept);
  }

 private:
  std::vector<std::tuple<double, double, int>> points_;
};

std::vector<double> VertexAreas(const Patch& patch) {
  std::vector<double> areas(patch.VertexCount());
  for (int face = 0; face < patch.faces.Count(); ++face) {
    const double share = Length(patch.AreaVector(face)) / static_cast<double>(patch.faces[face].size());
    for (const int vertex : patch.faces[face]) areas[vertex] += share;
  }
  return areas;
}

}  // namespace

std::optional<EdgeFlags> CutForPacking(const Patch& patch, const Borders& borders, double size, IslandSize wanted) {
  const std::vector<int>& outline = borders.front();
  // The halves of a ring take no less room than it does, but their halves do.
  const double area = patch.Area();
  if (EnclosedArea(patch, outline) - area > std::max(area, kLeastRingHole * Square(size)) && borders.size() > 1) {
    return CutThroughStrain(patch, borders, VertexAreas(patch));
  }
  const SortedOutline sorted(patch, outline, size);
  const std::vector<Vec2> hull = sorted.HullOf([](int) { return true; });
  if (FillsAtlas(hull, area / Square(size))) return std::nullopt;
  const double room = Room(hull, wanted);
  if (room - EnclosedArea(patch, outline) / Square(size) < kIslandPrice) return std::nullopt;

  const Chords chords(patch, outline);
  std::vector<const Chord*> cheapest(size_t{kArcs} * kArcs);
  for (const Chord& chord : chords.all()) {
    const auto arc = [&](size_t place) { return place * kArcs / outline.size(); };
    const Chord*& known = cheapest[arc(chord.from) * kArcs + arc(chord.to)];
    if (known == nullptr || chord.cost < known->cost) known = &chord;
  }
  const Chord* best = nullptr;
  double best_gain = kIslandPrice;
  for (const Chord* chord : cheapest) {
    if (chord == nullptr) continue;
    const double inside =
        Room(sorted.HullOf([&](int place) { return chord->from <= place && place <= chord->to; }), wanted);
    const double outside =
        Room(sorted.HullOf([&](int place) { return place <= chord->from || chord->to <= place; }), wanted);
    const double gain = room - inside - outside - kChordPrice * chord->cost / size;
    if (gain > best_gain) std::tie(best, best_gain) = std::pair(chord, gain);
  }
  return chords.Cut(best);
}

std::optional<EdgeFlags> CutBetweenCrossings(const Patch& patch, const Borders& borders,
                                             std::span<const Crossing> crossings, double size) {
  const Chords chords(patch, borders.front());
  const double area = patch.Area();
  const BorderTree tree(patch, borders, 0);
  const std::vector<uint8_t> covered = chords.Covered(tree);
  std::vector<std::array<int, 2>> places;
  for (size_t i = 0; i < crossings.size(); i += 1 + crossings.size() / kMostWeighedCrossings) {
    const int a = chords.Place(crossings[i][0]), b = chords.Place(crossings[i][1]);
    if (a != kNone && b != kNone) places.push_back({a, b});
  }
  const Chord* best = nullptr;
  double best_yield = 0;
  const std::vector<double> sides = chords.LesserSides(VertexAreas(patch));
  for (int i = 0; i < sides.size(); ++i) {
    const Chord& chord = chords.all()[i];
    double parted = 0;
    for (const auto [a, b] : places) parted += chord.Encloses(a) != chord.Encloses(b);
    double yield = parted / (kIslandPrice + kChordPrice * chord.cost / size);
    yield *= std::min(1.0, std::sqrt(sides[i] / kLeastWorthyArea) / size);
    if (yield <= best_yield) continue;
    // A chord within the overlap only moves the crossings. If all are so, an even split ends that soonest.
    if (covered[patch.Tail(chord.edge)] || covered[patch.Head(chord.edge)] || tree.Meets(chord.edge)) {
      yield *= kCoveredYield * sides[i] / area;
    }
    if (yield > best_yield) std::tie(best, best_yield) = std::pair(&chord, yield);
  }
  return chords.Cut(best);
}

std::optional<EdgeFlags> CutThroughStrain(const Patch& patch, const Borders& borders, std::span<const double> strain) {
  const Chords chords(patch, borders.front());
  const std::vector<double> sides = chords.LesserSides(strain);
  const Chord* best = nullptr;
  double best_yield = 0;
  for (int i = 0; i < sides.size(); ++i) {
    const Chord& chord = chords.all()[i];
    const double yield = sides[i] * std::sqrt(sides[i]) / chord.cost;
    if (yield > best_yield) std::tie(best, best_yield) = std::pair(&chord, yield);
  }
  return chords.Cut(best);
}

}  // namespace vix::charting
