#include "kernel/bake/low_frames.h"

#include <algorithm>
#include <tuple>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix::bake {
namespace {

// The share of an edge's angle that the source turns through before it reaches the edge. On a round limb it is 0.8.
constexpr double kMostRounding = 0.4, kCrispRounding = 0.1;

// The edge from corner k of a face to the next.
struct Side {
  std::pair<int, int> ends;  // Places, the lesser first.
  int face = 0, k = 0;

  int From() const { return 3 * face + k; }
  int To() const { return 3 * face + (k + 1) % 3; }
  friend auto operator<=>(const Side&, const Side&) = default;
};

// The edges that have just two faces, which agree on which side is out.
std::vector<std::pair<Side, Side>> SharedEdges(const PlacedSurface& surface) {
  std::vector<Side> sides;
  for (int face = 0; face < surface.FaceCount(); ++face) {
    for (int k = 0; k < 3; ++k) {
      sides.push_back({std::minmax({surface.Place(face, k), surface.Place(face, (k + 1) % 3)}), face, k});
    }
  }
  std::ranges::sort(sides);
  std::vector<std::pair<Side, Side>> edges;
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].ends == sides[first].ends) ++end;
    const Side &a = sides[first], &b = sides[end - 1];
    if (end == first + 2 && surface.Place(a.face, a.k) != surface.Place(b.face, b.k)) edges.emplace_back(a, b);
  }
  return edges;
}

class CreaseJudge {
 public:
  CreaseJudge(const PlacedSurface& surface, const Projector& projector, const SourceLook& source,
              const CreaseOptions& options)
      : surface_(surface), projector_(projector), source_(source), options_(options) {}

  bool IsHard(const Side& a, const Side& b) const {
    const double angle = Angle(surface_.mesh.AreaVector(a.face), surface_.mesh.AreaVector(b.face));
    if (angle <= Radians(options_.feature_angle) || IsDiagonal(a, b)) return false;
    const FaceHit by_a = SourceBeside(a), by_b = SourceBeside(b);
    const double rounding = (Lean(a, by_a) + Lean(b, by_b)) / angle;
    if (rounding > kMostRounding) return false;
    // Inside an island, texels straddle a hard edge and show it as a hairline, unless the source has a line there too.
    return rounding < kCrispRounding || !options_.for_normal_map || IsSeam(a, b) ||
           Angle(source_.NormalAt(by_a), source_.NormalAt(by_b)) > (1 - kMostRounding) * angle;
  }

 private:
  int CornerOf(int number) const { return surface_.PatchOf(number / 3).Corner(number / 3, number % 3); }

  bool IsDiagonal(const Side& a, const Side& b) const {
    return surface_.mesh.regions[a.face] == surface_.mesh.regions[b.face] && CornerOf(a.From()) == CornerOf(b.To());
  }

  bool IsSeam(const Side& a, const Side& b) const {
    const auto uv = [&](int number) {
      const Patch& patch = surface_.PatchOf(number / 3);
      const float* const row = patch.Find(kTextureCoordinates, 2).Row(*patch.primitive, CornerOf(number));
      return Vec2{row[0], row[1]};
    };
    return uv(a.From()) != uv(b.To()) || uv(a.To()) != uv(b.From());
  }

  // So near the edge that a round source has turned most of the way to the other face.
  FaceHit SourceBeside(const Side& side) const {
    Weights weights{0.45, 0.45, 0.45};
    weights[(side.k + 2) % 3] = 0.1;
    std::vector<FaceHit> scratch;
    const Line line{Blend(surface_.Corners(side.face), weights), Normalized(surface_.mesh.AreaVector(side.face))};
    return projector_.Project(line, scratch).top;
  }

  double Lean(const Side& side, const FaceHit& hit) const {
    return Angle(surface_.mesh.AreaVector(side.face),
                 (hit.back ? -1 : 1) * source_.Surface().mesh.AreaVector(hit.face));
  }

  const PlacedSurface& surface_;
  const Projector& projector_;
  const SourceLook& source_;
  const CreaseOptions& options_;
};

// value_at(face, k) gives the numbers for a corner of the surface.
template <int kWidth, typename ValueAt>
void SetCorners(Scene& low, const Patch& patch, std::string_view name, const ValueAt& value_at) {
  Primitive& primitive = low.meshes[patch.mesh].primitives[patch.index];
  Attribute attribute{std::string(name), kWidth, std::vector<float>(kWidth * primitive.faces.Corners().size())};
  for (int face = patch.first_face; face < patch.first_face + primitive.faces.TriangleCount(); ++face) {
    for (int k = 0; k < 3; ++k) {
      std::ranges::copy(value_at(face, k), &attribute.values[static_cast<size_t>(kWidth) * patch.Corner(face, k)]);
    }
  }
  std::erase_if(primitive.corner_attributes, [&](const Attribute& each) { return each.name == name; });
  primitive.corner_attributes.push_back(std::move(attribute));
}

// The inverse of TurnedNormal.
std::array<float, 3> InMeshSpace(const Transform& frame, const Vec3& normal) {
  Vec3 own = UnitOrZero({Dot(frame.x, normal), Dot(frame.y, normal), Dot(frame.z, normal)});
  if (own == Vec3()) own = {0, 1, 0};
  return {static_cast<float>(own.x), static_cast<float>(own.y), static_cast<float>(own.z)};
}

}  // namespace

int AddNormals(Scene& low, const PlacedSurface& surface, const Projector& projector, const SourceLook& source,
               const CreaseOptions& options) {
  const auto lacks_normals = [](const Patch& patch) { return !patch.Find(kNormals, 3); };
  if (std::ranges::none_of(surface.patches, lacks_normals)) return 0;

  const std::vector<std::pair<Side, Side>> edges = SharedEdges(surface);
  const CreaseJudge judge(surface, projector, source, options);
  std::vector<uint8_t> hard(edges.size());
  ParallelFor(edges.size(), [&](int i) { hard[i] = judge.IsHard(edges[i].first, edges[i].second) ? 1 : 0; });
  DisjointSets fans(3 * surface.mesh.faces.size());
  int hard_edges = 0;
  for (size_t i = 0; i < edges.size(); ++i) {
    const auto& [a, b] = edges[i];
    if (hard[i] != 0) {
      hard_edges += lacks_normals(surface.PatchOf(a.face)) ? 1 : 0;
      continue;
    }
    fans.Join(a.From(), b.To());
    fans.Join(a.To(), b.From());
  }

  std::vector<Vec3> sums(3 * surface.mesh.faces.size());
  for (int face = 0; face < surface.FaceCount(); ++face) {
    const std::array<Vec3, 3> shares = surface.NormalShares(face);
    for (int k = 0; k < 3; ++k) sums[fans.Find(3 * face + k)] += shares[k];
  }
  for (const Patch& patch : surface.patches) {
    if (!lacks_normals(patch)) continue;
    SetCorners<3>(low, patch, kNormals, [&](int face, int k) {
      const Vec3& sum = sums[fans.Find(3 * face + k)];
      return InMeshSpace(patch.FrameAt(patch.Corner(face, k)), sum == Vec3() ? surface.mesh.AreaVector(face) : sum);
    });
  }
  return hard_edges;
}

void AddTangents(Scene& low, const PlacedSurface& surface) {
  const std::vector<Tangent> tangents = MikkTangents(surface, [&](int face, int k) {
    const Patch& patch = surface.PatchOf(face);
    const int corner = patch.Corner(face, k);
    const float* const uv = patch.Find(kTextureCoordinates, 2).Row(*patch.primitive, corner);
    return TangentInput{patch.set->positions[patch.primitive->faces.Corners()[corner]],
                        VectorAt(patch.Find(kNormals, 3).Row(*patch.primitive, corner)),
                        {uv[0], uv[1]}};
  });
  for (const Patch& patch : surface.patches) {
    SetCorners<4>(low, patch, kTangents, [&](int face, int k) {
      Tangent tangent = tangents[3 * face + k];
      if (patch.mirrored) tangent[3] = -tangent[3];  // The surface has its corners in reverse.
      return tangent;
    });
  }
}

}  // namespace vix::bake
