#include "kernel/fit/necklace/separate.h"

#include <map>
#include <numbers>
#include <set>

#include "kernel/base/disjoint_sets.h"
#include "kernel/fit/necklace/scatter.h"
#include "kernel/mesh/weld.h"

namespace vix::fit::necklace {
namespace {

// As shares of the item's span.
constexpr double kKnotSpacing = 1.0 / 30, kKnotReach = 1.0 / 18;

// One of a set of places, evenly spaced, that cover the item. Counting them measures a cord's length.
struct Knot {
  Vec3 place;
  double mass = 0;   // How many points are within reach.
  double width = 0;  // Their deviation across their longest axis.
  bool thin = false, bulky = false;
};

struct Knots {
  Scatter scatter;
  double span = 0;
  std::vector<Knot> all;
  std::vector<int> of_point;
};

Vec3 FarthestFrom(std::span<const Vec3> points, const Vec3& from) {
  return std::ranges::max(points, {}, [&](const Vec3& point) { return SquaredLength(point - from); });
}

Knots TieKnots(const TriangleMesh& soup) {
  constexpr double kThin = 0.27;  // Of the radius looked at. A plate gives 0.5, and its edge 0.26 or more.
  Knots knots{.scatter = ScatterOver(soup, 5000)};
  const std::vector<Vec3>& points = knots.scatter.points;
  const Vec3 end = FarthestFrom(points, points[0]);
  knots.span = Distance(end, FarthestFrom(points, end));
  for (const Vec3& point : points) {
    const auto near = std::ranges::find_if(knots.all, [&](const Knot& knot) {
      return SquaredLength(knot.place - point) <= Square(kKnotSpacing * knots.span);
    });
    knots.of_point.push_back(static_cast<int>(near - knots.all.begin()));
    if (near == knots.all.end()) knots.all.push_back({.place = point});
  }
  const double reach = kKnotReach * knots.span;
  for (Knot& knot : knots.all) {
    const std::vector<Vec3> wider = Within(points, knot.place, 2 * reach), near = Within(wider, knot.place, reach);
    knot.mass = static_cast<double>(near.size());
    knot.width = SpreadOf(near).deviations[1];
    knot.thin = SpreadOf(wider).deviations[1] < kThin * 1.6 * reach;
  }
  return knots;
}

double MedianOfThin(const Knots& knots, double Knot::* figure) {
  std::vector<double> values;
  for (const Knot& knot : knots.all) {
    if (knot.thin) values.push_back(knot.*figure);
  }
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// A cord runs there and back, or round, and leaves its middle open, as a cross does not. A key has less thin length,
// filigree has more, and a blade is all on one line.
bool HasCord(const Knots& knots) {
  std::vector<Vec3> thin;
  for (const Knot& knot : knots.all) {
    if (knot.thin) thin.push_back(knot.place);
  }
  const double length = kKnotSpacing * static_cast<double>(thin.size());
  const Spread spread = SpreadOf(thin);
  return length > 0.9 && length < 5 && spread.deviations[1] > 0.065 * knots.span &&
         Within(thin, spread.centre, kKnotSpacing * knots.span).empty();
}

// Marks the heaviest knot and the heavy ones that adjoin it. False if none stands out from the cord.
bool MarkBulk(Knots& knots) {
  constexpr double kHeavy = 1.6;
  const double heavy = kHeavy * MedianOfThin(knots, &Knot::mass) + 4;
  std::vector<Knot*> front{&*std::ranges::max_element(knots.all, {}, &Knot::mass)};
  if (front[0]->mass < heavy) return false;
  front[0]->bulky = true;
  while (!front.empty()) {
    const Vec3 place = front.back()->place;
    front.pop_back();
    for (Knot& knot : knots.all) {
      if (knot.bulky || knot.mass < heavy || Distance(knot.place, place) > 2.5 * kKnotSpacing * knots.span) continue;
      knot.bulky = true;
      front.push_back(&knot);
    }
  }
  return true;
}

// Connected faces of one material.
struct Part {
  std::vector<int> faces;
  double area = 0;
  Vec3 centre;
  int bulky_points = 0;
  std::set<int> light_knots;
};

std::vector<Part> PartsOf(const TriangleMesh& soup, std::span<const int> welded, const Knots& knots) {
  DisjointSets sets(soup.faces.size());
  std::vector<int> last_face(soup.positions.size(), kNone), part_of(soup.faces.size());
  for (int face = 0; face < soup.faces.size(); ++face) {
    for (const int vertex : soup.faces[face]) {
      int& last = last_face[welded[vertex]];
      if (last != kNone && soup.Region(last) == soup.Region(face)) sets.Join(last, face);
      last = face;
    }
  }
  std::vector<Part> parts;
  for (int face = 0; face < soup.faces.size(); ++face) {
    const int first = sets.Find(face);
    part_of[face] = first == face ? static_cast<int>(parts.size()) : part_of[first];
    Part& part = first == face ? parts.emplace_back() : parts[part_of[face]];
    part.faces.push_back(face);
    part.area += Length(soup.AreaVector(face));
    const Vec3 middle = (soup.Corner(face, 0) + soup.Corner(face, 1) + soup.Corner(face, 2)) / 3;
    part.centre = Lerp(part.centre, middle, 1.0 / static_cast<double>(part.faces.size()));
  }
  for (size_t point = 0; point < knots.of_point.size(); ++point) {
    Part& part = parts[part_of[knots.scatter.faces[point]]];
    if (knots.all[knots.of_point[point]].bulky) {
      ++part.bulky_points;
    } else {
      part.light_knots.insert(knots.of_point[point]);
    }
  }
  return parts;
}

bool IsNearBulk(const Knots& knots, const Vec3& point, double spacings) {
  return std::ranges::any_of(knots.all, [&](const Knot& knot) {
    return knot.bulky && SquaredLength(knot.place - point) < Square(spacings * kKnotSpacing * knots.span);
  });
}

bool IsStrand(const Part& part) { return kKnotSpacing * static_cast<double>(part.light_knots.size()) > 0.4; }

// The parts at the bulk, but for strands, and for links and beads: those that have their like far from it.
std::vector<bool> PendantParts(const Knots& knots, std::span<const Part> parts) {
  constexpr double kAlike = 0.03, kNear = 2.5;
  std::set<std::pair<size_t, double>> links;
  for (const Part& part : parts) {
    if (!IsNearBulk(knots, part.centre, 2 * kNear)) links.emplace(part.faces.size(), part.area);
  }
  std::vector<bool> chosen;
  for (const Part& part : parts) {
    const auto like = links.lower_bound({part.faces.size(), (1 - kAlike) * part.area});
    const bool link = like != links.end() && *like <= std::pair(part.faces.size(), (1 + kAlike) * part.area);
    chosen.push_back(!link && !IsStrand(part) && (part.bulky_points > 0 || IsNearBulk(knots, part.centre, kNear)));
  }
  return chosen;
}

// For a pendant that is one surface with its cord: takes the faces at the bulk, and gives back those that the cord
// reaches without growing wider.
void CutFromStrand(const TriangleMesh& soup, std::span<const int> welded, const Knots& knots, const Part& part,
                   std::vector<bool>& pendant) {
  const double radius = std::numbers::sqrt2 * MedianOfThin(knots, &Knot::width);
  std::multimap<int, int> faces_at;
  std::vector<int> front;
  for (const int face : part.faces) {
    pendant[face] =
        std::ranges::all_of(soup.faces[face], [&](int at) { return IsNearBulk(knots, soup.positions[at], 3); });
    if (!pendant[face]) front.push_back(face);
    for (const int vertex : soup.faces[face]) faces_at.emplace(welded[vertex], face);
  }
  std::vector<bool> seen(soup.positions.size());
  while (!front.empty()) {
    const int face = front.back();
    front.pop_back();
    for (const int vertex : soup.faces[face]) {
      if (seen[welded[vertex]]) continue;
      seen[welded[vertex]] = true;
      const auto [first, last] = faces_at.equal_range(welded[vertex]);
      if (std::none_of(first, last, [&](const auto& entry) { return pendant[entry.second]; })) continue;
      if (SpreadOf(Within(knots.scatter.points, soup.positions[vertex], 4 * radius)).deviations[1] > radius) continue;
      for (auto entry = first; entry != last; ++entry) {
        if (pendant[entry->second]) front.push_back(entry->second);
        pendant[entry->second] = false;
      }
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<bool>> FindPendantFaces(const TriangleMesh& soup) {
  absl::Status bare = absl::InvalidArgumentError(
      "It is a cord or a band with no pendant on it. Give a pendant, with or without its cord.");
  Knots knots = TieKnots(soup);
  if (!HasCord(knots)) return std::vector<bool>(soup.faces.size(), true);
  if (!MarkBulk(knots)) return bare;
  const std::vector<int> welded = FirstCoincident(soup.positions, 1e-5 * knots.span);
  const std::vector<Part> parts = PartsOf(soup, welded, knots);
  const std::vector<bool> chosen = PendantParts(knots, parts);

  std::vector<bool> pendant(soup.faces.size());
  int taken = 0;
  for (size_t part = 0; part < parts.size(); ++part) {
    if (!chosen[part]) continue;
    taken += parts[part].bulky_points;
    for (const int face : parts[part].faces) pendant[face] = true;
  }
  // A strand that holds more of the bulk than a cord passing through would is partly pendant.
  const Part& most = *std::ranges::max_element(parts, {}, &Part::bulky_points);
  if (IsStrand(most) && most.bulky_points > std::max<double>(taken, 2.5 * MedianOfThin(knots, &Knot::mass))) {
    CutFromStrand(soup, welded, knots, most, pendant);
  }
  if (std::ranges::find(pendant, true) == pendant.end()) return bare;
  return pendant;
}

}  // namespace vix::fit::necklace
