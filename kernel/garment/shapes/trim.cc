#include "kernel/garment/shapes/trim.h"

#include <algorithm>

#include "kernel/garment/clear.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/outline.h"
#include "kernel/rig/wear.h"

namespace vix::garment {

Panel SheetThrough(const Rows& rows, const Vec3& inside, bool closed, Part part, const Look& look) {
  return LoftRows(rows, std::vector<Vec3>(rows.size(), inside), closed, part, look);
}

Panel Tube(const Rows& rows, Part part, const Look& look) {
  std::vector<Vec3> centres(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Vec3& point : rows[row]) centres[row] += point / static_cast<double>(rows[row].size());
  }
  return LoftRows(rows, centres, true, part, look);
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

Weights WeightsUnder(const Workbench& bench, Parts parts, const Vec3& point) {
  Weights weights;
  if (const std::optional<Contact> contact = bench.under().Closest(parts, point)) {
    const TriangleMesh& mesh = contact->patch->tree.mesh();
    const Vec3 shares = Barycentric(mesh, contact->point.face, contact->point.position);
    for (const int corner : {0, 1, 2}) {
      for (const rig::BoneWeight& each : contact->patch->weights[mesh.faces[contact->point.face][corner]]) {
        const auto weight = static_cast<float>(shares[corner] * each.weight);
        if (weight > 0 && parts.Has(bench.form().PartOfNode(each.node))) weights.push_back({each.node, weight});
      }
    }
  }
  if (weights.empty()) weights = {{bench.form().NodeOf(Role::kHips), 1}};
  rig::Condense(weights, 2 * rig::kWornWeights);
  return weights;
}

void SewOn(Panel patch, Parts parts, Workbench& bench) {
  patch.weights.clear();
  for (const Vec3& point : patch.mesh.positions) patch.weights.push_back(WeightsUnder(bench, parts, point));
  bench.Add(std::move(patch));
}

void AddStrap(std::span<const Vec3> path, double width, Parts parts, const Look& look, Workbench& bench) {
  std::vector<Vec3> points = {path.front()};
  for (size_t i = 1; i < path.size(); ++i) {
    const int steps = StepsIn(Distance(path[i - 1], path[i]), 0.8 * bench.spacing());
    for (int step = 1; step <= steps; ++step) points.push_back(Lerp(path[i - 1], path[i], 1.0 * step / steps));
  }
  const int last = static_cast<int>(points.size()) - 1, rounds = bench.Coarse() ? 1 : 4;
  std::vector<Vec3> normals(points.size());
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i <= last; ++i) {
      const std::optional<Contact> contact = bench.under().Closest(parts, points[i] + 3 * look.thickness * normals[i]);
      if (!contact) return;
      normals[i] = contact->Normal();
      points[i] = contact->point.position + look.thickness * normals[i];
    }
    if (bench.Coarse()) break;
    for (std::vector<Vec3>* values : {&points, &normals}) {
      const std::vector<Vec3> before = *values;
      for (int i = 1; i < last; ++i) (*values)[i] = 0.25 * (before[i - 1] + 2 * before[i] + before[i + 1]);
    }
  }
  Rows rows;
  std::vector<Vec3> insides;
  for (int i = 0; i <= last; ++i) {
    const Vec3 aside =
        0.5 * width * Normalized(Cross(points[std::min(i + 1, last)] - points[std::max(i - 1, 0)], normals[i]));
    rows.push_back({points[i] - aside, points[i] + aside});
    insides.push_back(points[i] - normals[i]);
  }
  Panel strap = LoftRows(rows, insides, false, Part::kTrunk, look);
  Clear(strap, bench.under(), parts, 0.75 * look.thickness);
  SewOn(std::move(strap), parts, bench);
}

void ClearLevel(Panel& panel, const Layers& under, Parts parts, double gap, int level_vertices) {
  const std::vector<Vec3> before = panel.mesh.positions, normals = VertexNormals(panel.mesh);
  Clear(panel, under, parts, gap);
  for (int i = 0; i < level_vertices; ++i) {
    // As far from the cloth's own plane, but straight out.
    const Vec3 out = Normalized({normals[i].x, 0, normals[i].z});
    Vec3& point = panel.mesh.positions[i];
    point = before[i] + Distance(point, before[i]) / std::max(0.6, Dot(out, normals[i])) * out;
  }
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

}  // namespace vix::garment
