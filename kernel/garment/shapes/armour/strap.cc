#include "kernel/garment/shapes/armour/strap.h"

#include <algorithm>

#include "kernel/garment/clear.h"

namespace vix::garment::armour {
namespace {

constexpr int kRays = 72;

// Leather is stiff across its width, so its edges rise together over whatever stands between them.
std::vector<Ring> SampleEdges(const Layers& under, Parts parts, const Section& section, double width, double height) {
  constexpr int kRows = 5;
  std::vector<Ring> rows;
  for (int row = 0; row < kRows; ++row) {
    Section moved = section;
    moved.centre += width * (row / (kRows - 1.0) - 0.5) * section.along;
    Ring& ring = rows.emplace_back(SampleRing(under, parts, moved, kRays, 0.5 * height));
    for (double& radius : ring.radii) radius = std::max(radius, 0.005 * height);
    BridgeHollows(ring);
  }
  std::vector<Ring> edges = {rows.front(), rows.back()};
  for (int ray = 0; ray < kRays; ++ray) {
    double &low = edges[0].radii[ray], &high = edges[1].radii[ray];
    low = std::max(low, high - width);
    high = std::max(high, low - width);
    double bulge = 0;
    for (int row = 1; row + 1 < kRows; ++row)
      bulge = std::max(bulge, rows[row].radii[ray] - std::lerp(low, high, row / (kRows - 1.0)));
    low += bulge;
    high += bulge;
  }
  for (Ring& edge : edges) BridgeHollows(edge);
  return edges;
}

Panel Ribbon(const Girth& girth, double from, double to, bool closed, const Look& look, double spacing) {
  constexpr double kFewestRound = 8;
  const double step = std::min(spacing, girth.length() / kFewestRound);
  const int steps = std::max(1, static_cast<int>(std::ceil((to - from) / step - 1e-6)));
  std::vector<std::vector<Vec3>> rows(2);
  for (int i = 0; i < steps + (closed ? 0 : 1); ++i) {
    for (const int edge : {0, 1})
      rows[edge].push_back(
          girth.At(std::lerp(from, to, 1.0 * i / steps), (0.5 - edge) * girth.width(), look.thickness));
  }
  Panel panel = LoftRows(rows, std::array{girth.centre(), girth.centre()}, closed, girth.part(), look);
  Clear(panel, girth.under(), girth.parts(), 0.6 * look.thickness);
  for (const Vec3& point : panel.mesh.positions)
    panel.weights.push_back(WeightsUnder(girth.under(), girth.parts(), point));
  return panel;
}

}  // namespace

Girth::Girth(const Form& form, const Layers& under, Part part, Parts parts, const Section& section, double width)
    : under_(under),
      part_(part),
      parts_(parts),
      centre_(section.centre),
      width_(width),
      edges_(SampleEdges(under, parts, section, width, form.height())),
      runs_{0} {
  const auto middle = [&](int ray) { return Lerp(edges_[0].Point(ray % kRays), edges_[1].Point(ray % kRays), 0.5); };
  for (int ray = 0; ray < kRays; ++ray) runs_.push_back(runs_.back() + Distance(middle(ray), middle(ray + 1)));
}

double Girth::RunAt(double radians) const {
  const double turns = std::floor(radians / (2 * kPi)), place = (radians / (2 * kPi) - turns) * kRays;
  const int ray = std::min(static_cast<int>(place), kRays - 1);
  return turns * length() + std::lerp(runs_[ray], runs_[ray + 1], place - ray);
}

double Girth::AngleAt(double run) const {
  run -= std::floor(run / length()) * length();
  const auto low = std::upper_bound(runs_.begin() + 1, runs_.end() - 1, run) - 1;
  return 2 * kPi * (static_cast<double>(low - runs_.begin()) + (run - low[0]) / (low[1] - low[0])) / kRays;
}

Vec3 Girth::At(double run, double across, double lift) const {
  constexpr double kAside = 0.15;  // Radians each way, over which the direction is taken.
  const double angle = AngleAt(run);
  const auto middle = [&](double at) { return Lerp(edges_[0].PointAt(at), edges_[1].PointAt(at), 0.5); };
  const Vec3 side = Normalized(edges_[1].PointAt(angle) - edges_[0].PointAt(angle));
  Vec3 out = Normalized(Cross(middle(angle + kAside) - middle(angle - kAside), side));
  if (Dot(out, edges_[0].section.Toward(angle)) < 0) out = -out;
  return middle(angle) + across * side + lift * out;
}

Panel Loop(const Girth& girth, const Look& look, double spacing) {
  return Ribbon(girth, 0, girth.length(), true, look, spacing);
}

Panel Strap(const Girth& girth, double from, double to, const Look& look, double spacing) {
  return Ribbon(girth, from, to, false, look, spacing);
}

void AddBuckledStrap(const Girth& girth, double from, double to, double buckle, const Look& look, Workbench& bench) {
  Panel strap = Strap(girth, girth.RunAt(from), girth.RunAt(to), look, bench.spacing());
  strap.turned = !bench.Coarse();
  bench.Add(std::move(strap));
  if (!bench.Coarse()) AddBuckle(girth, girth.RunAt(buckle), look.thickness, 1.1 * girth.width(), kBrass, bench);
}

void AddShoulderStraps(double station, const Look& look, Workbench& bench) {
  const Form& form = bench.form();
  for (const Side side : rig::kSides) {
    Section section{form.SectionAt(Limb::kTrunk, station).centre, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    section.centre.x = 0.54 * form.At(OnSide(Role::kLeftUpperArm, side)).x;
    const Girth girth(form, bench.under(), Part::kTrunk, {Part::kTrunk, Part::kNeck}, section, 0.028 * form.scale());
    AddBuckledStrap(girth, 0, kPi, Radians(11), look, bench);
  }
}

}  // namespace vix::garment::armour
