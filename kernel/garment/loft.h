// Sampling a limb in cross-sections, and joining the sections into a surface.
#pragma once

#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/garment/layers.h"

namespace vix::garment {

// One cross-section: a radius for each of some evenly spaced rays round the whole turn, the first to the front.
struct Ring {
  Section section;
  std::vector<double> radii;

  double AngleOf(int ray) const { return 2 * kPi * ray / static_cast<double>(radii.size()); }
  Vec3 Point(int ray) const { return section.centre + radii[ray] * section.Toward(AngleOf(ray)); }
  // At any angle, on the straight line between two rays' points.
  double RadiusAt(double radians) const;
  Vec3 PointAt(double radians) const { return section.centre + RadiusAt(radians) * section.Toward(radians); }
};

// The outermost surface of those parts. A ray that meets nothing takes its neighbours' radius, and a ring that meets
// nothing is all zeros.
Ring SampleRing(const Layers& under, Parts parts, const Section& section, int rays, double limit);

// The rings at the stations. One that meets nothing takes the radii of the nearest that does.
std::vector<Ring> SampleRings(const Form& form, const Layers& under, Limb limb, Parts parts,
                              std::span<const double> stations, int rays);

// Pushes the ring out to its convex hull, as cloth spans a hollow.
void BridgeHollows(Ring& ring);

// Evens out the radii round and along the rings, and lets none shrink.
void SmoothOutward(std::span<Ring> rings, int rounds);

// Stations from one to the other, about `spacing` apart along the axis.
std::vector<double> StationsBetween(const Form& form, Limb limb, double from, double to, double spacing);

// A multiple of four, for rays about `spacing` apart round what lies at the station.
int RaysFor(const Form& form, const Layers& under, Limb limb, double station, double spacing);

// Rows of points, all of one length. A closed one joins each row's last point to its first. The panel faces away from
// the rows' `centres`, judged by all of its area. Its vertices are the points, row by row.
Panel LoftRows(std::span<const std::vector<Vec3>> rows, std::span<const Vec3> centres, bool closed, Part part,
               const Look& look);

// A tube through the rings.
Panel Loft(std::span<const Ring> rings, Part part, const Look& look);

}  // namespace vix::garment
