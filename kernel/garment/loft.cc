#include "kernel/garment/loft.h"

#include <algorithm>
#include <numeric>

#include "kernel/base/parallel.h"

namespace vix::garment {
namespace {

Vec2 Flat(const Ring& ring, int ray) { return ring.radii[ray] * Vec2{Cos(ring.AngleOf(ray)), Sin(ring.AngleOf(ray))}; }

// Where the ray at that angle meets the line from a to b.
double RadiusOnLine(Vec2 a, Vec2 b, double radians) {
  const double across = Cross(UnitVector(radians), b - a);
  return std::abs(across) > 1e-12 ? Cross(a, b) / across : Length(a);
}

bool IsEmpty(const Ring& ring) { return ring.radii.front() == 0; }

// No limb is thicker than this, of the body's height.
double LimitFor(const Form& form, Limb limb) { return (limb == Limb::kTrunk ? 0.5 : 0.2) * form.height(); }

}  // namespace

double Ring::RadiusAt(double radians) const {
  const int count = static_cast<int>(radii.size());
  const int ray = (static_cast<int>(std::floor(radians / (2 * kPi) * count)) % count + count) % count;
  return RadiusOnLine(Flat(*this, ray), Flat(*this, (ray + 1) % count), radians);
}

Ring SampleRing(const Layers& under, Parts parts, const Section& section, int rays, double limit) {
  Ring ring{section, std::vector<double>(rays)};
  for (int ray = 0; ray < rays; ++ray)
    ring.radii[ray] = under.Reach(parts, section.centre, section.Toward(ring.AngleOf(ray)), limit).value_or(0);
  const std::vector<double> met = ring.radii;
  if (std::ranges::max(met) == 0) return ring;
  for (int ray = 0; ray < rays; ++ray) {
    if (met[ray] > 0) continue;
    int back = 1, on = 1;
    while (met[(ray - back + rays) % rays] == 0) ++back;
    while (met[(ray + on) % rays] == 0) ++on;
    ring.radii[ray] = (on * met[(ray - back + rays) % rays] + back * met[(ray + on) % rays]) / (back + on);
  }
  return ring;
}

std::vector<Ring> SampleRings(const Form& form, const Layers& under, Limb limb, Parts parts,
                              std::span<const double> stations, int rays) {
  const int count = static_cast<int>(stations.size());
  std::vector<Ring> met(count);
  ParallelFor(
      count,
      [&](int i) { met[i] = SampleRing(under, parts, form.SectionAt(limb, stations[i]), rays, LimitFor(form, limb)); },
      4);
  std::vector<Ring> rings = met;
  for (int i = 0; i < count; ++i) {
    for (int away = 1; away < count && IsEmpty(rings[i]); ++away) {
      for (const int other : {i - away, i + away}) {
        if (other >= 0 && other < count && !IsEmpty(met[other])) rings[i].radii = met[other].radii;
      }
    }
    // A bare bone still has some girth.
    if (IsEmpty(rings[i])) std::ranges::fill(rings[i].radii, 0.02 * form.height());
  }
  return rings;
}

void BridgeHollows(Ring& ring) {
  const int count = static_cast<int>(ring.radii.size());
  const int start = static_cast<int>(std::ranges::max_element(ring.radii) - ring.radii.begin());
  std::vector<int> hull;  // Graham's scan, from a point that is sure to be on it.
  const auto at = [&](int step) { return Flat(ring, step % count); };
  for (int step = start; step <= start + count; ++step) {
    while (hull.size() >= 2 && step - hull[hull.size() - 2] < count / 2 &&
           Cross(at(hull.back()) - at(hull[hull.size() - 2]), at(step) - at(hull.back())) < 0) {
      hull.pop_back();
    }
    hull.push_back(step);
  }
  for (size_t i = 0; i + 1 < hull.size(); ++i) {
    for (int step = hull[i] + 1; step < hull[i + 1]; ++step) {
      ring.radii[step % count] = RadiusOnLine(at(hull[i]), at(hull[i + 1]), ring.AngleOf(step));
    }
  }
}

void SmoothOutward(std::span<Ring> rings, int rounds) {
  const int rows = static_cast<int>(rings.size()), rays = static_cast<int>(rings.front().radii.size());
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Ring> before(rings.begin(), rings.end());
    for (int row = 0; row < rows; ++row) {
      for (int ray = 0; ray < rays; ++ray) {
        const double round_it =
            0.5 * (before[row].radii[(ray + 1) % rays] + before[row].radii[(ray + rays - 1) % rays]);
        const double along_it =
            0.5 * (before[std::max(row - 1, 0)].radii[ray] + before[std::min(row + 1, rows - 1)].radii[ray]);
        rings[row].radii[ray] = std::max(before[row].radii[ray], 0.5 * (round_it + along_it));
      }
    }
  }
}

std::vector<double> StationsBetween(const Form& form, Limb limb, double from, double to, double spacing) {
  const double length = form.Length(limb, from, to);
  const int steps = std::max(1, static_cast<int>(std::lround(length / spacing)));
  std::vector<double> stations = {from};
  for (int step = 1; step < steps; ++step) {
    double near = from, far = to;
    for (int round = 0; round < 30; ++round) {
      const double middle = 0.5 * (near + far);
      (form.Length(limb, from, middle) < length * step / steps ? near : far) = middle;
    }
    stations.push_back(near);
  }
  stations.push_back(to);
  return stations;
}

int RaysFor(const Form& form, const Layers& under, Limb limb, double station, double spacing) {
  constexpr int kFewest = 8, kMost = 128;
  const Parts parts = limb == Limb::kTrunk
                          ? Parts{Part::kTrunk, Part::kNeck, Part::kHead, Part::kLeftLeg, Part::kRightLeg}
                          : Parts{PartOf(limb)};
  const std::vector<double> radii = SampleRings(form, under, limb, parts, std::array{station}, 16).front().radii;
  const double girth = 2 * kPi * std::accumulate(radii.begin(), radii.end(), 0.0) / 16;
  return std::clamp(4 * static_cast<int>(std::lround(girth / spacing / 4)), kFewest, kMost);
}

Panel LoftRows(std::span<const std::vector<Vec3>> rows, std::span<const Vec3> centres, bool closed, Part part,
               const Look& look) {
  Panel panel{.look = look};
  const int count = static_cast<int>(rows.size()), width = static_cast<int>(rows.front().size()),
            columns = closed ? width : width - 1;
  for (const std::vector<Vec3>& row : rows)
    panel.mesh.positions.insert(panel.mesh.positions.end(), row.begin(), row.end());
  // The stuff is laid out by the mean lengths of the steps round and along.
  std::vector<double> u(columns + 1), v(count);
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < columns; ++column) {
      u[column + 1] += Distance(rows[row][column], rows[row][(column + 1) % width]) / count;
      if (row > 0) v[row] += Distance(rows[row][column], rows[row - 1][column]) / columns;
    }
  }
  std::partial_sum(u.begin(), u.end(), u.begin());
  std::partial_sum(v.begin(), v.end(), v.begin());
  double outward = 0;
  for (int row = 0; row + 1 < count; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int top = row * width, next = (column + 1) % width;
      panel.AddQuad(
          {top + column, top + next, top + width + next, top + width + column},
          {{{u[column], v[row]}, {u[column + 1], v[row]}, {u[column + 1], v[row + 1]}, {u[column], v[row + 1]}}}, part);
      const int face = static_cast<int>(panel.mesh.faces.size()) - 1;
      outward += Dot(panel.mesh.AreaVector(face) + panel.mesh.AreaVector(face - 1),
                     Normalized(rows[row][column] - centres[row]));
    }
  }
  if (outward < 0) panel.TurnOver();
  return panel;
}

Panel Loft(std::span<const Ring> rings, Part part, const Look& look) {
  std::vector<std::vector<Vec3>> rows;
  std::vector<Vec3> centres;
  for (const Ring& ring : rings) {
    centres.push_back(ring.section.centre);
    std::vector<Vec3>& row = rows.emplace_back();
    for (int ray = 0; ray < ring.radii.size(); ++ray) row.push_back(ring.Point(ray));
  }
  return LoftRows(rows, centres, true, part, look);
}

}  // namespace vix::garment
