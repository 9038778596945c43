#include "kernel/garment/shapes/hanging/trim.h"

#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/hanging/outline.h"
#include "kernel/garment/shapes/hanging/sway.h"

namespace vix::garment::hanging {

Panel SheetThrough(const Rows& rows, const Vec3& inside, bool closed, Part part, const Look& look) {
  return LoftRows(rows, std::vector<Vec3>(rows.size(), inside), closed, part, look);
}

Rows RowsOf(const Panel& panel, int width) {
  Rows rows;
  for (auto first = panel.mesh.positions.begin(); first != panel.mesh.positions.end(); first += width)
    rows.emplace_back(first, first + width);
  return rows;
}

Rows BandOf(Rows rows, double width, bool at_end) {
  if (at_end) std::ranges::reverse(rows);
  Rows band = {rows.front()};
  for (size_t row = 1; row < rows.size() && width > 0; ++row) {
    double step = 1e-9;
    for (size_t i = 0; i < rows[row].size(); ++i)
      step += Distance(rows[row][i], rows[row - 1][i]) / static_cast<double>(rows[row].size());
    std::vector<Vec3>& points = band.emplace_back(rows[row]);
    for (size_t i = 0; i < points.size(); ++i)
      points[i] = Lerp(rows[row - 1][i], points[i], std::min(1.0, width / step));
    width -= 1.25 * step;  // No row for a sliver.
  }
  if (at_end) std::ranges::reverse(band);
  return band;
}

Panel Raised(Panel patch, double height) {
  const std::vector<Vec3> normals = VertexNormals(patch.mesh);
  for (size_t i = 0; i < normals.size(); ++i) patch.mesh.positions[i] += height * normals[i];
  patch.look.thickness = height;
  return patch;
}

void SewOn(Panel patch, Parts parts, Workbench& bench) {
  patch.weights.clear();
  for (const Vec3& point : patch.mesh.positions) patch.weights.push_back(WeightsUnder(bench, parts, point));
  bench.Add(std::move(patch));
}

void AddStud(const Vec3& outside, const Vec3& inward, double radius, Workbench& bench) {
  constexpr int kSides = 10;
  const double range = 0.5 * bench.form().height();
  const std::optional<double> reach = bench.under().Reach({Part::kTrunk}, outside + range * inward, -inward, range);
  if (!reach) return;
  const Vec3 base = outside + (range - *reach) * inward;
  const Vec3 up = Normalized(bench.under().Closest({Part::kTrunk}, base)->Normal() - 0.1 * inward),
             across = Perpendicular(up), down = Cross(up, across);
  Rows rows;
  for (const Vec2 profile : {Vec2{1, 0.05}, Vec2{0.7, 0.3}}) {
    std::vector<Vec3>& row = rows.emplace_back();
    for (int i = 0; i < kSides; ++i) {
      const double angle = 2 * kPi * i / kSides;
      row.push_back(base + radius * (profile.x * (Cos(angle) * across + Sin(angle) * down) + profile.y * up));
    }
  }
  Panel stud = SheetThrough(rows, base - radius * up, true, Part::kTrunk, Look::Of(Stuff::kMetal, {0.62, 0.42, 0.12}));
  stud.mesh.positions.push_back(base + 0.4 * radius * up);
  for (int i = 0; i < kSides; ++i) {
    stud.AddTriangle({kSides + i, kSides + (i + 1) % kSides, 2 * kSides}, {{{0, 0}, {radius, 0}, {0, radius}}},
                     Part::kTrunk);
  }
  stud.turned = false;
  stud.weights.assign(stud.mesh.positions.size(), WeightsUnder(bench, kTrunkAndLegs, base));
  bench.Add(std::move(stud));
}

Look Doubled(Look look) {
  look.colour = 0.8 * look.colour;
  return look;
}

}  // namespace vix::garment::hanging
