#include "kernel/fit/ring/bend.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/vertex_frames.h"

namespace vix::fit::ring {
namespace {

constexpr int kMostHalvings = 5;       // They bring the side of a square band down to less than a spoke.
constexpr double kFade = Radians(15);  // Beside a welded head, the band passes from rigid to bent over this angle.

// At right angles: outward, round the ring, and along it.
Transform RoundFrame(double bearing) {
  const double cosine = Cos(bearing), sine = Sin(bearing);
  return {{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}, {}};
}

// The map from the ring's own space to the finger's.
class Warp {
 public:
  Warp(const Band& band, const Seat& seat, double head_scale) : band_(band), seat_(seat) {
    for (const Head& head : band.heads) {
      const Transform own = RoundFrame(head.bearing);
      const double foot = ValueAt(band.wall, head.bearing) + band.thickness, scale = seat.scale * head_scale;
      Transform placed = SeatFrame(head.bearing, std::max(head.half_angle, kSpokeAngle));
      const Vec3 anchor = foot * own.x + Vec3{0, 0, Middle()};
      placed.origin = Bent(anchor);
      placings_.push_back(placed * Transform::FromParts({}, {0, 0, 0, 1}, {scale, scale, scale}) *
                          InverseOrIdentity({own.x, own.y, own.z, anchor}));
    }
    LiftHeads();
  }

  Vec3 Point(const Vec3& p, int head) const {
    if (head != kNone) return placings_[head].Point(p);
    const auto [welded, share] = Hold(p);
    return share > 0 ? Lerp(Bent(p), placings_[welded].Point(p), share) : Bent(p);
  }

  // For normals and tangents. It only turns them, so a faceted band stays faceted and a smooth one smooth.
  Transform Turn(const Vec3& p, int head) const {
    if (head != kNone) return placings_[head];
    if (const auto [welded, share] = Hold(p); share > 0.5) return placings_[welded];
    return SeatFrame(Bearing(p), kSpokeAngle) * InverseOrIdentity(RoundFrame(Bearing(p)));
  }

  // How far the image of an edge of the band is from its chord.
  double Stray(const Vec3& a, const Vec3& b) const {
    const Vec3 from = Point(a, kNone), along = Point(b, kNone) - from;
    double stray = 0;
    for (const double share : {0.25, 0.5, 0.75}) {
      stray = std::max(stray, Length(Cross(Point(Lerp(a, b, share), kNone) - from, Normalized(along))));
    }
    return stray;
  }

 private:
  double Middle() const { return (band_.low + band_.high) / 2; }

  Vec3 OnSeat(double bearing, double z, double height) const {
    const double radius = ValueAt(seat_.radius, bearing) + z * ValueAt(seat_.taper, bearing) + height;
    return seat_.centre + Vec3{radius * Cos(bearing), radius * Sin(bearing), z};
  }

  // Like RoundFrame(), on the seat's chord over `half_angle` to each side.
  Transform SeatFrame(double bearing, double half_angle) const {
    const Vec3 round = Normalized(OnSeat(bearing + half_angle, 0, 0) - OnSeat(bearing - half_angle, 0, 0));
    const Vec3 out = Normalized(Cross(round, OnSeat(bearing, 1, 0) - OnSeat(bearing, 0, 0)));
    return {out, round, Cross(out, round), {}};
  }

  double HeightOf(const Vec3& p, double bearing) const {
    return std::max(0.0, Length(Flat(p)) - ValueAt(band_.wall, bearing));
  }

  Vec3 Bent(const Vec3& p) const {
    const double bearing = Bearing(p);
    return OnSeat(bearing, (p.z - Middle()) * seat_.scale * seat_.narrowing,
                  HeightOf(p, bearing) * seat_.scale * ValueAt(seat_.thinning, bearing));
  }

  // The welded head that has most hold on a point of the band, and its share. The wall under a head still bends.
  std::pair<int, double> Hold(const Vec3& p) const {
    std::pair<int, double> most{kNone, 0};
    for (int index = 0; index < band_.heads.size() && band_.heads[index].welded; ++index) {
      const Head& head = band_.heads[index];
      const double bearing = Bearing(p), beyond = std::abs(Centred(bearing - head.bearing)) - head.half_angle;
      const double share =
          std::clamp(1 - beyond / kFade, 0.0, 1.0) * std::clamp(HeightOf(p, bearing) / band_.thickness, 0.0, 1.0);
      if (share > most.second) most = {index, share};
    }
    return most;
  }

  // A head was made for a round band. On a flatter one its ends would dip into the gap, so it rises by that much.
  void LiftHeads() {
    constexpr double kMostDip = 0.2;  // In millimetres.
    std::vector<double> lifts(placings_.size());
    for (size_t set = 0; set < band_.head_of.size(); ++set) {
      for (size_t vertex = 0; vertex < band_.head_of[set].size(); ++vertex) {
        const Vec3& p = band_.mesh.vertex_sets[set].positions[vertex];
        const int own = band_.head_of[set][vertex];
        const auto [head, share] = own != kNone ? std::pair(own, 1.0) : Hold(p);
        if (share < 0.5) continue;
        const Vec3 at = Point(p, own) - seat_.centre;
        const double dip = Length(Flat(OnSeat(Bearing(at), at.z, 0) - seat_.centre)) - Length(Flat(at));
        lifts[head] = std::max(lifts[head], (dip - kMostDip) / share);
      }
    }
    for (size_t head = 0; head < lifts.size(); ++head)
      placings_[head].origin += lifts[head] * RoundFrame(band_.heads[head].bearing).x;
  }

  const Band& band_;
  const Seat& seat_;
  std::vector<Transform> placings_;  // For each head.
};

int AddMidpoint(VertexSet& set, int a, int b) {
  set.positions.push_back(0.5 * (set.positions[a] + set.positions[b]));
  for (Attribute& attribute : set.attributes) {
    for (int i = 0; i < attribute.width; ++i) {
      attribute.values.push_back(
          (attribute.values[a * attribute.width + i] + attribute.values[b * attribute.width + i]) / 2);
    }
    if (attribute.name == kNormals || attribute.name == kTangents) {
      const size_t row = set.positions.size() - 1;
      const Vec3 mean = VectorAt(attribute, row);
      SetVectorAt(attribute, row, SquaredLength(mean) > 0 ? Normalized(mean) : VectorAt(attribute, a));
      if (attribute.width == 4) attribute.values.back() = attribute.values[a * 4 + 3];
    }
  }
  return static_cast<int>(set.positions.size()) - 1;
}

// Halves each edge that strays. An edge's fate depends on its ends alone, so the two sides of a seam agree.
bool HalveEdges(const Warp& warp, VertexSet& set, std::vector<int>& head_of, Polygons& faces) {
  constexpr double kMostStray = 0.06;  // In millimetres.
  constexpr double kShortest = 0.04;   // In radii: about half the way from one spoke to the next.
  const int old_count = static_cast<int>(set.positions.size());
  absl::flat_hash_map<std::pair<int, int>, int> midpoints;
  const auto midpoint = [&](int a, int b) {
    if (std::max(a, b) >= old_count || head_of[a] != kNone) return kNone;
    const auto [entry, added] = midpoints.try_emplace(std::pair(std::min(a, b), std::max(a, b)), kNone);
    if (added && Length(Flat(set.positions[a] - set.positions[b])) > kShortest &&
        warp.Stray(set.positions[a], set.positions[b]) > kMostStray) {
      entry->second = AddMidpoint(set, a, b);
      head_of.push_back(kNone);
    }
    return entry->second;
  };
  std::vector<std::array<int, 3>> waiting;
  for (int face = faces.Count() - 1; face >= 0; --face)
    waiting.push_back({faces[face][0], faces[face][1], faces[face][2]});
  std::vector<int> corners;
  while (!waiting.empty()) {
    const std::array<int, 3> face = waiting.back();
    waiting.pop_back();
    int split = kNone;
    double longest = 0;
    for (int i = 0; i < 3; ++i) {
      const int a = face[i], b = face[(i + 1) % 3];
      const double length = Distance(set.positions[a], set.positions[b]);
      if (midpoint(a, b) == kNone || length <= longest * (1 + 1e-6)) continue;
      split = i;
      longest = length;
    }
    if (split == kNone) {
      corners.insert(corners.end(), face.begin(), face.end());
      continue;
    }
    const int a = face[split], b = face[(split + 1) % 3], c = face[(split + 2) % 3], middle = midpoint(a, b);
    waiting.push_back({middle, b, c});
    waiting.push_back({a, middle, c});
  }
  faces = Polygons(std::move(corners));
  return set.positions.size() > old_count;
}

}  // namespace

Bent Bend(const Band& band, const Seat& seat, double head_scale) {
  const Warp warp(band, seat, head_scale);
  Bent bent{.mesh = band.mesh};
  for (Primitive& primitive : bent.mesh.primitives) {
    VertexSet& set = bent.mesh.vertex_sets[primitive.vertex_set];
    std::vector<int> head_of = band.head_of[primitive.vertex_set];
    for (int pass = 0; pass < kMostHalvings; ++pass) {
      if (!HalveEdges(warp, set, head_of, primitive.faces)) break;
    }
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
      TurnFrame(set, vertex, warp.Turn(set.positions[vertex], head_of[vertex]));
      set.positions[vertex] = warp.Point(set.positions[vertex], head_of[vertex]);
    }
    for (int face = 0; face < primitive.faces.Count(); ++face)
      bent.stone.push_back(head_of[primitive.faces[face][0]] != kNone);
  }
  return bent;
}

}  // namespace vix::fit::ring
