#include "kernel/garment/shapes/ends/head.h"

#include <algorithm>

#include "kernel/base/portable_math.h"

namespace vix::garment::ends {
namespace {

constexpr Parts kHeadAndNeck = {Part::kHead, Part::kNeck};

std::vector<Vec3> PointsClassed(const Form& form, rig::SurfaceClass kind) {
  const TriangleMesh& mesh = form.character().mesh;
  std::vector<Vec3> points;
  std::vector<bool> taken(mesh.positions.size());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const rig::SurfaceLabel& label = form.sidecar().labels[mesh.Region(face)];
    if (label.stray || label.kind != kind) continue;
    for (const int vertex : mesh.faces[face]) {
      if (!taken[vertex]) points.push_back(form.to_body().Point(mesh.positions[vertex]));
      taken[vertex] = true;
    }
  }
  return points;
}

// How far the head's skin reaches from a point, by a ray that is cast inward.
std::optional<double> SkinReach(const Layers& under, const Vec3& from, const Vec3& way, double limit) {
  std::optional<double> reach;
  under.ForEach(kHeadAndNeck, [&](const Patch& patch) {
    const auto hit = patch.skin ? patch.tree.FirstHit(from + limit * way, -way, limit) : std::nullopt;
    if (hit) reach = std::max(reach.value_or(0), limit - hit->distance);
  });
  return reach;
}

// The chin is where the profile, followed down from its foremost point, falls back toward the throat.
double ChinOf(const Layers& under, const Box& bounds, double x) {
  constexpr int kSteps = 64;
  const double tall = bounds.high.y - bounds.low.y, depth = bounds.high.z - bounds.low.z;
  std::array<double, kSteps> profile{};
  for (int i = 0; i < kSteps; ++i) {
    profile[i] =
        SkinReach(under, {x, bounds.low.y + tall * i / kSteps, bounds.low.z}, {0, 0, 1}, 2 * depth).value_or(0);
  }
  int step = 0;
  while (step < kSteps / 3 && profile[step] < 0.76 * depth) ++step;
  return bounds.low.y + tall * std::max(step - 1, 0) / kSteps;
}

// Ears and horns are a small share of the skull's side, so the median passes them over.
double HalfWidthOf(const Layers& under, const Head& head) {
  std::vector<double> reaches;
  for (int up = 0; up < 4; ++up) {
    for (int on = -3; on <= 3; ++on) {
      const Vec3 from = head.centre + head.tall() * Vec3{0, 0.05 * up, 0.06 * on};
      if (const auto reach = SkinReach(under, from, {1, 0, 0}, 2 * head.tall())) reaches.push_back(*reach);
    }
  }
  if (reaches.empty()) return 0.33 * head.tall();
  std::ranges::sort(reaches);
  return 1.05 * reaches[reaches.size() / 2];
}

}  // namespace

Section Head::Frame(double radians) const {
  return {centre, {0, Cos(radians), -Sin(radians)}, {0, Sin(radians), Cos(radians)}, {1, 0, 0}};
}

Head MeasureHead(const Workbench& bench) {
  const Form& form = bench.form();
  const Layers& under = bench.under();
  const Vec3 joint = form.At(Role::kHead);
  Box bounds;
  under.ForEach({Part::kHead}, [&](const Patch& patch) {
    if (patch.skin) bounds = patch.bounds;
  });
  if (bounds.Empty() || bounds.high.y - bounds.low.y < 0.03 * form.height())
    bounds = {joint - form.scale() * Vec3{0.08, 0.06, 0.09}, joint + form.scale() * Vec3{0.08, 0.17, 0.11}};
  Head head{.bone = form.NodeOf(Role::kHead), .chin = ChinOf(under, bounds, joint.x)};
  // Ears and horns may stand higher than the crown, but not in the middle.
  const double span = bounds.high.y - head.chin;
  double top = 0.5 * span;
  for (int i = 1; i < 12; ++i) {
    const Vec3 from{joint.x, head.chin, std::lerp(bounds.low.z, bounds.high.z, i / 12.0)};
    top = std::max(top, SkinReach(under, from, {0, 1, 0}, 2 * span).value_or(0));
  }
  head.crown = head.chin + top;

  Box eyes;
  for (const Vec3& point : PointsClassed(form, rig::SurfaceClass::kEye)) eyes.Add(point);
  if (eyes.Empty() && form.sidecar().roles.Has(Role::kLeftEye)) eyes.Add(form.At(Role::kLeftEye));
  head.eyes = head.chin + top * (eyes.Empty() ? 0.52 : std::clamp((eyes.Centre().y - head.chin) / top, 0.3, 0.72));
  head.brow = std::clamp(eyes.high.y + 0.03 * top, head.eyes + 0.11 * top, head.eyes + 0.16 * top);

  const Vec3 middle{joint.x, head.brow, bounds.Centre().z};
  const double depth = bounds.high.z - bounds.low.z;
  head.forehead = middle.z + SkinReach(under, middle, {0, 0, 1}, depth).value_or(0.4 * depth);
  const double back = middle.z - SkinReach(under, middle, {0, 0, -1}, depth).value_or(0.4 * depth);
  head.centre = {joint.x, head.brow, 0.5 * (head.forehead + back)};
  head.half_width = HalfWidthOf(under, head);
  return head;
}

std::vector<Vec3> HeadPoints(const Head& head, const Workbench& bench, double room) {
  const double step = head.grain();
  std::vector<Vec3> points;
  bench.under().ForEach(kHeadAndNeck, [&](const Patch& patch) {
    std::vector<Vec3> own;
    Scatter(patch.tree.mesh(), step, own);
    const auto far = [&](const Vec3& point) { return std::abs(point.x - head.centre.x) - head.half_width; };
    // An ear that can't be taken in whole is better left out whole.
    const bool fits = std::ranges::none_of(own, [&](const Vec3& point) { return far(point) > room; });
    for (const Vec3& point : own) {
      if (!patch.skin || fits || patch.part != Part::kHead ||
          (far(point) < 0.015 * head.tall() && point.y < head.crown + step))
        points.push_back(point);
    }
  });
  for (const Vec3& point : PointsClassed(bench.form(), rig::SurfaceClass::kHair)) {
    const auto near = bench.under().Closest({Part::kHead}, point, 0.13 * head.tall());
    if (near && near->patch->skin && point.y > head.chin) points.push_back(point);
  }
  return points;
}

void CutRoundEars(Panel& panel, const Head& head, const Layers& under, double room) {
  const TriangleTree tree(panel.mesh);
  for (const double sign : {1.0, -1.0}) {
    const auto out = [&](const Vec3& point) { return sign * (point.x - head.centre.x); };
    Box root;
    under.ForEach({Part::kHead}, [&](const Patch& patch) {
      const TriangleMesh& skin = patch.tree.mesh();
      if (!patch.skin || std::max(out(patch.bounds.low), out(patch.bounds.high)) <= head.half_width + room) return;
      for (int edge = 0; edge < 3 * skin.faces.size(); ++edge) {
        const Vec3 &a = skin.Corner(edge / 3, edge % 3), &b = skin.Corner(edge / 3, (edge + 1) % 3);
        if (std::max(out(a), out(b)) < 0.6 * head.half_width) continue;
        if (const auto hit = tree.FirstHit(a, Normalized(b - a), Distance(a, b))) root.Add(hit->position);
      }
    });
    if (root.Empty()) continue;
    const Vec3 middle = root.Centre(), half = 0.65 * (root.high - root.low) + 0.035 * head.tall() * Vec3{1, 1, 1};
    const auto beside = [&](const Vec3& point) {
      return out(point) <= 0 ? 1 : Square((point.y - middle.y) / half.y) + Square((point.z - middle.z) / half.z) - 1;
    };
    Trim(panel, beside);
  }
}

Row Meridian(const Block& block, double radians, double high, double low, absl::FunctionRef<bool(const Vec3&)> past) {
  constexpr int kSteps = 80;
  Row points = {block.PointAt(high, radians)};
  for (int step = 1; step <= kSteps; ++step) {
    const Vec3 next = block.PointAt(std::lerp(high, low, 1.0 * step / kSteps), radians);
    if (step > 1 && past(next)) {
      double kept = 0;
      for (int half = 2; half <= 256; half *= 2)
        kept += past(Lerp(points.back(), next, kept + 1.0 / half)) ? 0 : 1.0 / half;
      points.push_back(Lerp(points.back(), next, kept));
      break;
    }
    points.push_back(next);
  }
  return points;
}

std::vector<Row> RowsAcross(std::span<const Row> meridians, int count) {
  std::vector<Row> rows(count + 1);
  for (const Row& meridian : meridians) {
    std::vector<double> runs = {0};
    for (size_t i = 1; i < meridian.size(); ++i) runs.push_back(runs.back() + Distance(meridian[i - 1], meridian[i]));
    size_t next = 1;
    for (int row = 0; row <= count; ++row) {
      const double run = runs.back() * row / count;
      while (next + 1 < runs.size() && runs[next] < run) ++next;
      const double share = (run - runs[next - 1]) / std::max(runs[next] - runs[next - 1], 1e-12);
      rows[row].push_back(Lerp(meridian[next - 1], meridian[next], share));
    }
  }
  return rows;
}

}  // namespace vix::garment::ends
