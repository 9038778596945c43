#include "kernel/bake/brush.h"

#include <algorithm>
#include <tuple>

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
  constexpr std::array<SampleLattice, 6> kLattices{
      {{5, 3}, {13, 8}, {21, 13}, {55, 34}, {89, 55}, {kMostSamplesOfTexel, 144}}};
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

Look Over(Look top, Look under) {
  for (Look* look : {&top, &under}) look->normal = Normalized(look->normal);
  const float share = std::max(top.colour[3], 0.0F);
  top.colour[3] = 1;
  Mixture mixture;
  mixture.Add(top, share);
  mixture.Add(under, 1 - share);
  return mixture.Mean();
}

}  // namespace

int SampleCount(double samples) { return LatticeFor(samples).count; }

Brush::Brush(const Canvas& canvas, const Projector& projector, const SourceLook& source)
    : canvas_(canvas),
      projector_(projector),
      source_(source),
      vertex_density_(0.5 * source.Surface().FaceCount() / source.Surface().area),
      sieve_(projector) {}

inline const SourceFace& Brush::Loaded(int face) {
  SourceFace& slot = loaded_[face % loaded_.size()];
  if (slot.face != face) source_.Load(face, slot);
  return slot;
}

// The texel's owner, unless a neighbour's holds the point.
inline int Brush::TriangleAt(Texel texel, Vec2 point) const {
  const auto [x, y] = texel;
  const int across = point.x < x + 0.5 ? x - 1 : x + 1, down = point.y < y + 0.5 ? y - 1 : y + 1;
  for (const auto& [column, row] : {std::pair(x, y), {across, y}, {x, down}, {across, down}}) {
    const int triangle = canvas_.Owner(column, row);
    if (triangle != kNone && Least(WeightsAt(canvas_.outlines[triangle], point)) >= 0) return triangle;
  }
  return canvas_.Owner(x, y);
}

// The normal stays in world space.
inline void Brush::Shade(const CanvasTriangle& low, const FaceHit& hit, Dab& dab) {
  const SourceFace& face = Loaded(hit.face);
  face.At(hit, dab.look);
  dab.height = static_cast<float>(hit.along);
  dab.details = low.texel_area * std::max(face.texel_density, vertex_density_);
  dab.plain_face = hit.face;
  if (!at_centres_) return;
  const std::pair shown(low.material, face.material_index);
  if (shown != last_shown_) shown_materials_.insert(last_shown_ = shown);
}

void Brush::Shade(const CanvasTriangle& low, const Landing& landing, Dab& dab) {
  Shade(low, landing.top, dab);
  if (landing.under || landing.missed) dab.plain_face = kNone;
  if (!landing.under || dab.look.colour[3] >= 1) return;
  Look under;
  Loaded(landing.under->face).At(*landing.under, under);
  dab.look = Over(dab.look, under);
}

void Brush::Land(const CanvasTriangle& low, const Line& line, Dab& dab) {
  const Landing landing = projector_.Project(line, scratch_);
  if (at_centres_ && landing.missed) ++misses_;
  Shade(low, landing, dab);
}

// Filtering at an island's edge is right only if the texels past it show what lies past it on the surface. But a
// crease or a new material there must stay sharp, and then they repeat the edge.
void Brush::SampleGutter(int triangle, Vec2 point, const Weights& beyond, Dab& dab) {
  constexpr double kFarthestBeyond = -0.5, kLeastCosine = 0.85;
  const CanvasTriangle& low = canvas_.triangles[triangle];
  Weights weights = canvas_.WeightsWithin(triangle, point);
  Landing landing = projector_.Project(low.LineAt(weights), scratch_);
  if (Least(beyond) >= kFarthestBeyond && !landing.missed) {
    const Landing past = projector_.Project(low.LineAt(beyond), scratch_);
    const int a = landing.top.face, b = past.top.face;
    const bool runs_on =
        !past.missed && (a == b || (source_.MaterialOf(a) == source_.MaterialOf(b) &&
                                    Dot(projector_.FaceNormal(a), projector_.FaceNormal(b)) > kLeastCosine));
    if (runs_on) std::tie(weights, landing) = std::pair(beyond, past);
  }
  Shade(low, landing, dab);
  low.ToTangentSpace({&weights, 1}, {&dab.look.normal, 1});
}

void Brush::Begin(size_t samples, bool at_centres) {
  at_centres_ = at_centres;
  if (dabs_.size() < samples) dabs_.resize(samples);
  batch_.places.clear();
  batch_.weights.clear();
  batch_.faces.clear();
}

inline void Brush::Sample(int owner, int triangle, Vec2 point, int likely_face, int place) {
  const Weights weights = WeightsAt(canvas_.outlines[triangle], point);
  if (Least(weights) < 0) {
    SampleGutter(triangle, point, weights, dabs_[place]);
  } else if (triangle == owner) {
    batch_.places.push_back(place);
    batch_.weights.push_back({weights[0], weights[1], weights[2]});
    batch_.faces.push_back(likely_face);
  } else {
    SampleNeighbour(canvas_.triangles[triangle], weights, likely_face, dabs_[place]);
  }
}

void Brush::SampleNeighbour(const CanvasTriangle& low, const Weights& weights, int likely_face, Dab& dab) {
  const Line line = low.LineAt(weights);
  if (const auto hit = likely_face == kNone ? std::nullopt : Crossing(source_.Surface().mesh, line, likely_face)) {
    Shade(low, *hit, dab);
  } else {
    Land(low, line, dab);
  }
  low.ToTangentSpace({&weights, 1}, {&dab.look.normal, 1});
}

void Brush::FinishBatch(int owner, bool likely) {
  const CanvasTriangle& low = canvas_.triangles[owner];
  auto& [places, weights, lines, faces, hits, normals] = batch_;
  const size_t count = places.size();
  if (lines.size() < count) {
    lines.resize(count);
    hits.resize(count);
    normals.resize(count);
  }
  low.LinesAt(weights, {lines.data(), count});
  if (!likely) sieve_.Sift({lines.data(), count}, low.face_normal, faces);
  for (size_t i = 0; i < count; ++i) {
    hits[i].reset();
    if (faces[i] != kNone) hits[i] = Crossing(source_.Surface().mesh, lines[i], faces[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    Dab& dab = dabs_[places[i]];
    if (hits[i] && (likely || projector_.IsNearFront(*hits[i]))) {
      Shade(low, *hits[i], dab);
    } else {
      Land(low, lines[i], dab);
    }
  }
  for (size_t i = 0; i < count; ++i) normals[i] = dabs_[places[i]].look.normal;
  low.ToTangentSpace(weights, {normals.data(), count});
  for (size_t i = 0; i < count; ++i) dabs_[places[i]].look.normal = normals[i];
}

std::span<const Dab> Brush::AtCentres(std::span<const Texel> texels) {
  const int owner = canvas_.Owner(texels[0].x, texels[0].y);
  Begin(texels.size(), /*at_centres=*/true);
  for (int i = 0; i < texels.size(); ++i) Sample(owner, owner, {texels[i].x + 0.5, texels[i].y + 0.5}, kNone, i);
  FinishBatch(owner, /*likely=*/false);
  return {dabs_.data(), texels.size()};
}

std::span<const Dab> Brush::Means(std::span<const Texel> texels, double samples, std::span<const int> likely_faces) {
  const SampleLattice lattice = LatticeFor(samples);
  const int owner = canvas_.Owner(texels[0].x, texels[0].y);
  Begin(texels.size() * lattice.count, /*at_centres=*/false);
  for (int k = 0; k < lattice.count; ++k) offsets_[k] = lattice.Offset(k);
  for (int i = 0; i < texels.size(); ++i) {
    for (int k = 0; k < lattice.count; ++k) {
      const Vec2 point = Vec2{texels[i].x + 0.5, texels[i].y + 0.5} + offsets_[k];
      Sample(owner, TriangleAt(texels[i], point), point, likely_faces.empty() ? kNone : likely_faces[i],
             i * lattice.count + k);
    }
  }
  FinishBatch(owner, !likely_faces.empty());

  const float weight = 1 / static_cast<float>(lattice.count);
  means_.clear();
  for (size_t i = 0; i < texels.size(); ++i) {
    Mixture mixture;
    float height = 0;
    for (const Dab& dab : std::span(dabs_).subspan(i * lattice.count, lattice.count)) {
      mixture.Add(dab.look, weight);
      height += weight * dab.height;
    }
    means_.push_back({.look = mixture.Mean(), .height = height});
  }
  return means_;
}

}  // namespace vix::bake
