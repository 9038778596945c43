#include "kernel/garment/hemming.h"

#include <algorithm>
#include <optional>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/coordinates.h"
#include "kernel/mesh/adjacency.h"

namespace vix::garment {
namespace {

constexpr double kStitchedWidth = 0.014;
constexpr double kBevel = 0.25;       // Of the thickness.
constexpr double kMostInset = 0.45;   // Of the way across a face, which leaves some of a strip that is one face wide.
constexpr double kLeastDepth = 2e-4;  // So that an edge has area where it lies flush on another panel.
constexpr double kSharpCorner = 0.7;  // The cosine of the border's turn.

std::vector<int> TurnedEdges(const Panel& panel) {
  if (!panel.turned) return {};
  std::vector<int> edges = LoneHalfEdges(HalfEdgesByEdge(panel.mesh));
  std::erase_if(edges, [&](int h) {
    return !panel.raw.empty() && panel.raw[TailOf(panel.mesh, h)] && panel.raw[HeadOf(panel.mesh, h)];
  });
  return edges;
}

// Strips of quads along a turned edge. Leather is known by its highlight, and its edge adds nothing to that.
int StripCount(Stuff stuff, bool coarse) {
  if (coarse) return stuff == Stuff::kFabric ? 0 : 1;
  return stuff == Stuff::kLeather ? 1 : 2;
}

// For each half-edge's first corner: the mean, by angle, of the faces round its vertex that no crease parts it from.
std::vector<Vec3> CornerNormals(const TriangleMesh& mesh, double crease_degrees) {
  const std::vector<int> twins = Twins(mesh);
  std::vector<Vec3> faces(mesh.faces.size()), normals(twins.size());
  for (int face = 0; face < faces.size(); ++face) faces[face] = Normalized(mesh.AreaVector(face));
  const double least = Cos(Radians(crease_degrees));
  DisjointSets fans(twins.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] != kNone && Dot(faces[h / 3], faces[twins[h] / 3]) >= least) fans.Join(h, NextInFace<3>(twins[h]));
  }
  const auto at = [&](int h) { return mesh.positions[TailOf(mesh, h)]; };
  for (int h = 0; h < twins.size(); ++h)
    normals[fans.Find(h)] += Angle(at(NextInFace<3>(h)) - at(h), at(PreviousInFace<3>(h)) - at(h)) * faces[h / 3];
  for (int h = 0; h < twins.size(); ++h)
    normals[h] = fans.Find(h) == h ? Normalized(normals[h]) : normals[fans.Find(h)];
  return normals;
}

class Hemmer {
 public:
  Hemmer(const Panel& panel, bool coarse)
      : panel_(panel),
        mesh_(panel.mesh),
        fabric_(panel.look.stuff == Stuff::kFabric),
        strips_(StripCount(panel.look.stuff, coarse)),
        edges_(strips_ > 0 ? TurnedEdges(panel) : std::vector<int>()),
        uvs_(MapCoordinates(panel)),
        normals_(CornerNormals(mesh_, panel.crease_degrees)),
        rims_(mesh_.positions.size()) {}

  HemmedPanel Run() && {
    for (int vertex = 0; vertex < rims_.size(); ++vertex)
      hemmed_.points.push_back({mesh_.positions[vertex], {vertex, vertex, vertex}});
    for (const int h : edges_) {
      rims_[TailOf(mesh_, h)].leaving = h;
      rims_[HeadOf(mesh_, h)].arriving = h;
    }
    const Buckets fans = HalfEdgesByTail(mesh_);
    for (int vertex = 0; vertex < rims_.size(); ++vertex) {
      if (rims_[vertex].leaving != kNone || rims_[vertex].arriving != kNone) AddRim(vertex, fans[vertex]);
    }
    for (int face = 0; face < mesh_.faces.size(); ++face)
      hemmed_.triangles.push_back({{CornerAt(3 * face), CornerAt(3 * face + 1), CornerAt(3 * face + 2)}, face});
    AddStrips();
    return std::move(hemmed_);
  }

 private:
  using Corner = HemmedPanel::Corner;

  // A vertex on a turned edge. Where there are two strips its own point is drawn back, and `lip` takes its place.
  struct Rim {
    int leaving = kNone, arriving = kNone;  // Half-edges.
    int lip = kNone, foot = kNone;          // Points.
    Vec2 uv_shift;
  };

  const Vec3& At(int h) const { return mesh_.positions[TailOf(mesh_, h)]; }
  Vec2 UvAt(int h) const { return uvs_[h / 3][h % 3]; }
  Corner CornerAt(int h) const { return {TailOf(mesh_, h), normals_[h], UvAt(h) + rims_[TailOf(mesh_, h)].uv_shift}; }
  Vec3 Outward(int h) const {
    return h == kNone ? Vec3() : Normalized(Cross(At(NextInFace<3>(h)) - At(h), mesh_.AreaVector(h / 3)));
  }

  int AddPoint(int vertex, const Vec3& position) {
    hemmed_.points.push_back({position, {vertex, vertex, vertex}});
    return static_cast<int>(hemmed_.points.size()) - 1;
  }

  void AddRim(int vertex, std::span<const int> fan) {
    Vec3 normal;
    for (const int h : fan) normal += normals_[h];
    normal = Normalized(normal);
    const double thickness = panel_.look.thickness;
    const double depth = vertex < panel_.hem_depths.size() ? panel_.hem_depths[vertex] : 0.5 * thickness;
    const Vec3& position = mesh_.positions[vertex];
    Rim& rim = rims_[vertex];
    rim.foot = AddPoint(vertex, position - depth * normal);
    rim.lip = vertex;
    if (strips_ < 2) return;
    const double bevel = fabric_ ? 0 : std::min(kBevel * thickness, 0.6 * depth);
    rim.lip = AddPoint(vertex, position - bevel * normal);
    DrawBack(vertex, fan, fabric_ ? kStitchedWidth : kBevel * thickness);
  }

  // The face of the fan, and the share of the way along its far side, that lie most nearly in that direction.
  std::pair<int, double> Across(std::span<const int> fan, const Vec3& inward) const {
    std::pair<int, double> best{fan.front(), 0.5};
    double most = -kInfinity;
    for (const int h : fan) {
      const Vec3 first = At(NextInFace<3>(h)) - At(h), second = At(PreviousInFace<3>(h)) - At(h);
      const Vec3 sideways = Cross(mesh_.AreaVector(h / 3), inward);
      const double span = Dot(first - second, sideways);
      const double share = span != 0 ? std::clamp(Dot(first, sideways) / span, 0.0, 1.0) : 0.5;
      const double cosine = Dot(Normalized(first + share * (second - first)), inward);
      if (cosine <= most) continue;
      most = cosine;
      best = {h, share};
    }
    return best;
  }

  // Where a hem ends at a raw edge, its vertex must keep to that edge, or a notch would open.
  std::optional<std::pair<int, double>> AlongRawEdge(const Rim& rim, std::span<const int> fan) const {
    if (rim.leaving != kNone && rim.arriving != kNone) return std::nullopt;
    const auto ahead = [&](int h) { return HeadOf(mesh_, h); };
    const auto behind = [&](int h) { return TailOf(mesh_, PreviousInFace<3>(h)); };
    for (const int h : fan) {
      if (rim.leaving == kNone && std::ranges::count(fan, ahead(h), behind) == 0) return std::pair(h, 0.0);
      if (rim.arriving == kNone && std::ranges::count(fan, behind(h), ahead) == 0) return std::pair(h, 1.0);
    }
    return std::nullopt;
  }

  bool Folds(std::span<const int> fan, const Vec3& position) const {
    const auto now = [&](int h) { return hemmed_.points[TailOf(mesh_, h)].position; };
    return std::ranges::any_of(fan, [&](int h) {
      const Vec3 was = mesh_.AreaVector(h / 3);
      return Dot(AreaVector(position, now(NextInFace<3>(h)), now(PreviousInFace<3>(h))), was) < 0.03 * Dot(was, was);
    });
  }

  // Slides the vertex over one of its own faces, so that it stays on the surface that was cleared.
  void DrawBack(int vertex, std::span<const int> fan, double width) {
    Rim& rim = rims_[vertex];
    const Vec3 inward = -Normalized(Outward(rim.leaving) + Outward(rim.arriving));
    const double mitre = 1 / std::max(0.6, -Dot(inward, Outward(std::max(rim.leaving, rim.arriving))));
    const auto [h, share] = AlongRawEdge(rim, fan).value_or(Across(fan, inward));
    const int next = NextInFace<3>(h), last = PreviousInFace<3>(h);
    const Vec3 way = (1 - share) * At(next) + share * At(last) - At(h);
    double step = mitre * width / std::max(Length(way), mitre * width / kMostInset);
    for (int round = 0; round < 4 && Folds(fan, At(h) + step * way); ++round) step /= 2;
    hemmed_.points[vertex] = {At(h) + step * way,
                              {vertex, TailOf(mesh_, next), TailOf(mesh_, last)},
                              {1 - step, step * (1 - share), step * share}};
    rim.uv_shift = step * ((1 - share) * UvAt(next) + share * UvAt(last) - UvAt(h));
  }

  // Across the hem at one end of an edge: on the face, at the lip and at the foot.
  std::array<Corner, 3> Profile(int edge, int corner, double along) const {
    const Corner top = CornerAt(corner);
    const Rim& rim = rims_[top.point];
    const Vec3 own = Outward(edge), other = Outward(corner == edge ? rim.arriving : rim.leaving);
    const Vec3 out = Dot(own, other) > kSharpCorner ? Normalized(own + other) : own;
    const Vec3 lip = Normalized(out + (fabric_ ? 3 : 0.6) * top.normal);
    if (fabric_) {
      return {{{top.point, top.normal, {along, kHemSeam}},
               {rim.lip, lip, {along, kHemEdge}},
               {rim.foot, out, {along, 0.5 * kHemEdge}}}};
    }
    // The edge goes on over the map the way that leads out of its face.
    const Vec2 side = UvAt(NextInFace<3>(edge)) - UvAt(edge);
    const double sense = Cross(side, UvAt(PreviousInFace<3>(edge)) - UvAt(edge)) > 0 ? 1 : -1;
    const double depth = Distance(hemmed_.points[rim.lip].position, hemmed_.points[rim.foot].position);
    const Vec2 beyond = Length(side) > 0 ? sense * depth / (kMapRepeat * Length(side)) * Vec2{side.y, -side.x} : Vec2();
    return {{top, {rim.lip, lip, UvAt(corner)}, {rim.foot, out, UvAt(corner) + beyond}}};
  }

  // Each hem in one run, so that its stitches are evenly spaced.
  void AddStrips() {
    std::vector<bool> done(3 * mesh_.faces.size());
    for (const int first : edges_) {
      double along = 0;
      for (int h = first; h != kNone && !done[h]; h = rims_[HeadOf(mesh_, h)].leaving) {
        done[h] = true;
        const std::array<Corner, 3> from = Profile(h, h, along);
        along += Distance(At(h), At(NextInFace<3>(h))) / kMapRepeat;
        const std::array<Corner, 3> to = Profile(h, NextInFace<3>(h), along);
        for (int row = 2 - strips_; row < 2; ++row) {
          hemmed_.triangles.push_back({{to[row], from[row], from[row + 1]}, h / 3});
          hemmed_.triangles.push_back({{to[row], from[row + 1], to[row + 1]}, h / 3});
        }
      }
    }
  }

  const Panel& panel_;
  const TriangleMesh& mesh_;
  bool fabric_;
  int strips_;
  std::vector<int> edges_;
  std::vector<std::array<Vec2, 3>> uvs_;
  std::vector<Vec3> normals_;
  std::vector<Rim> rims_;  // For each vertex.
  HemmedPanel hemmed_;
};

}  // namespace

std::vector<double> HemDepths(const Panel& panel, const Layers& under) {
  constexpr double kShareOfRoom = 0.8;
  constexpr double kProbeStep = 0.012;  // What is underneath may bulge between an edge's ends.
  Parts all;
  for (int part = 0; part < kPartCount; ++part) all = all | Parts{static_cast<Part>(part)};
  const TriangleMesh& mesh = panel.mesh;
  std::vector<double> depths(mesh.positions.size(), panel.look.thickness);
  for (const int h : TurnedEdges(panel)) {
    const int a = TailOf(mesh, h), b = HeadOf(mesh, h);
    const Vec3 way = mesh.positions[b] - mesh.positions[a];
    const int steps = static_cast<int>(std::clamp(std::ceil(Length(way) / kProbeStep), 1.0, 16.0));
    double depth = panel.look.thickness;
    for (int step = 0; step <= steps; ++step) {
      const Vec3 point = mesh.positions[a] + step * way / steps;
      if (const std::optional<Contact> near = under.Closest(all, point, depth / kShareOfRoom))
        depth = std::min(depth, kShareOfRoom * Distance(near->point.position, point));
    }
    for (const int end : {a, b}) depths[end] = std::max(kLeastDepth, std::min(depths[end], depth));
  }
  return depths;
}

HemmedPanel Hemmed(const Panel& panel, bool coarse) { return Hemmer(panel, coarse).Run(); }

int HemTriangleCount(const Panel& panel, bool coarse) {
  return 2 * StripCount(panel.look.stuff, coarse) * static_cast<int>(TurnedEdges(panel).size());
}

}  // namespace vix::garment
