#include "kernel/bake/brush.h"

#include <algorithm>

namespace vix::bake {
namespace {

// Sample i is at (i, i * step) / count, round the texel: a Fibonacci lattice. Odd counts are centred.
struct SampleLattice {
  int count, step;

  Vec2 Offset(int i) const {
    const auto centred = [&](int n) { return static_cast<double>(2 * n > count ? n - count : n) / count; };
    return {centred(i), centred(i * step % count)};
  }
};

SampleLattice LatticeFor(double samples) {
  constexpr std::array<SampleLattice, 6> kLattices{{{5, 3}, {13, 8}, {21, 13}, {55, 34}, {89, 55}, {233, 144}}};
  return *std::ranges::min_element(kLattices, {},
                                   [&](const SampleLattice& each) { return std::abs(each.count - samples); });
}

// A weighted mean of looks. What is clear adds next to nothing to the colour.
class Mixture {
 public:
  void Add(const Look& look, float weight) {
    constexpr float kClear = 1e-4F;
    const float cover = weight * std::max(look.colour[3], kClear);
    for (int i = 0; i < 3; ++i) {
      sum_.colour[i] += cover * look.colour[i];
      sum_.emission[i] += weight * look.emission[i];
    }
    sum_.colour[3] += weight * look.colour[3];
    sum_.metallic += weight * look.metallic;
    sum_.roughness += weight * look.roughness;
    sum_.occlusion += weight * look.occlusion;
    sum_.normal += weight * look.normal;
    cover_ += cover;
  }

  // The weights must have added up to 1.
  Look Mean() const {
    Look mean = sum_;
    for (int i = 0; i < 3; ++i) mean.colour[i] /= cover_;
    mean.normal = Normalized(mean.normal);
    return mean;
  }

 private:
  Look sum_{.colour = {}, .roughness = 0, .occlusion = 0};
  float cover_ = 0;
};

Look Over(Look top, const Look& under) {
  const float share = std::max(top.colour[3], 0.0F);
  top.colour[3] = 1;
  Mixture mixture;
  mixture.Add(top, share);
  mixture.Add(under, 1 - share);
  return mixture.Mean();
}

}  // namespace

Brush::Brush(const Canvas& canvas, const Projector& projector, const SourceLook& source)
    : canvas_(canvas),
      projector_(projector),
      source_(source),
      vertex_density_(0.5 * source.Surface().FaceCount() / source.Surface().area) {}

const SourceFace& Brush::Loaded(int face) {
  SourceFace& slot = loaded_[face % loaded_.size()];
  if (slot.face != face) source_.Load(face, slot);
  return slot;
}

// The texel's owner, unless a neighbour's holds the point.
int Brush::TriangleAt(int x, int y, Vec2 point) const {
  const int across = point.x < x + 0.5 ? x - 1 : x + 1, down = point.y < y + 0.5 ? y - 1 : y + 1;
  for (const auto& [column, row] : {std::pair(x, y), {across, y}, {x, down}, {across, down}}) {
    const int triangle = canvas_.Owner(column, row);
    if (triangle != kNone && Least(WeightsAt(canvas_.outlines[triangle], point)) >= 0) return triangle;
  }
  return canvas_.Owner(x, y);
}

Brush::Stroke Brush::Aim(int triangle, Vec2 point, int likely_face) {
  const Weights weights = WeightsAt(canvas_.outlines[triangle], point);
  if (Least(weights) < 0) return AimInGutter(triangle, point, weights);
  const Line line = canvas_.triangles[triangle].LineAt(weights);
  if (likely_face != kNone) {
    if (const std::optional<FaceHit> hit = projector_.Finder().Crossing(line, likely_face))
      return {triangle, weights, {*hit}};
  }
  return {triangle, weights, projector_.Project(line, scratch_)};
}

// Filtering at an island's edge is right only if the texels past it show what lies past it on the surface. But a
// crease or a new material there must stay sharp, and then they repeat the edge.
Brush::Stroke Brush::AimInGutter(int triangle, Vec2 point, const Weights& beyond) {
  constexpr double kFarthestBeyond = -0.5, kLeastCosine = 0.85;
  const CanvasTriangle& low = canvas_.triangles[triangle];
  const Weights within = canvas_.WeightsWithin(triangle, point);
  const Landing edge = projector_.Project(low.LineAt(within), scratch_);
  if (Least(beyond) < kFarthestBeyond || edge.missed) return {triangle, within, edge};
  const Landing past = projector_.Project(low.LineAt(beyond), scratch_);
  const int a = edge.top.face, b = past.top.face;
  const bool runs_on =
      !past.missed && (a == b || (source_.MaterialOf(a) == source_.MaterialOf(b) &&
                                  Dot(projector_.FaceNormal(a), projector_.FaceNormal(b)) > kLeastCosine));
  return runs_on ? Stroke{triangle, beyond, past} : Stroke{triangle, within, edge};
}

Dab Brush::Shade(const Stroke& stroke) {
  const CanvasTriangle& low = canvas_.triangles[stroke.triangle];
  const auto& [top, under, missed] = stroke.landing;
  const SourceFace& face = Loaded(top.face);
  Dab dab{.look = face.At(top),
          .height = static_cast<float>(top.along),
          .details = low.texel_area * std::max(face.texel_density, vertex_density_),
          .plain_face = under || missed ? kNone : top.face};
  if (under && dab.look.colour[3] < 1) dab.look = Over(dab.look, Loaded(under->face).At(*under));
  dab.look.normal = low.ToTangentSpace(dab.look.normal, stroke.weights);
  return dab;
}

Dab Brush::AtCentre(int x, int y) {
  const int triangle = canvas_.Owner(x, y);
  const Vec2 centre{x + 0.5, y + 0.5};
  const Stroke stroke = Aim(triangle, centre, kNone);
  if (stroke.landing.missed && Least(WeightsAt(canvas_.outlines[triangle], centre)) >= 0) ++misses_;
  const std::pair shown(canvas_.triangles[triangle].material, source_.MaterialOf(stroke.landing.top.face));
  if (std::exchange(last_shown_, shown) != shown) shown_materials_.insert(shown);
  return Shade(stroke);
}

Dab Brush::Mean(int x, int y, double samples, int likely_face) {
  const SampleLattice lattice = LatticeFor(samples);
  const float weight = 1 / static_cast<float>(lattice.count);
  Mixture mixture;
  float height = 0;
  for (int i = 0; i < lattice.count; ++i) {
    const Vec2 point = Vec2{x + 0.5, y + 0.5} + lattice.Offset(i);
    const Dab dab = Shade(Aim(TriangleAt(x, y, point), point, likely_face));
    mixture.Add(dab.look, weight);
    height += weight * dab.height;
  }
  return {.look = mixture.Mean(), .height = height};
}

}  // namespace vix::bake
