#include "kernel/condition/survey.h"

#include <algorithm>
#include <array>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/surface_samples.h"
#include "kernel/spatial/closest_point.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {
namespace {

// A lone piece needs only a rough share. Among several, one is removed if no sample shows, so each sample should
// stand for a small share of the whole.
constexpr int kSamplesOfOne = 400, kSamplesOfSeveral = 5000, kLeastSamplesEach = 16;
constexpr int kRays = 32;
constexpr double kRayOffset = 1e-6;  // Of the diagonal: clears the face that the ray starts on.

// A Fibonacci spiral.
std::array<Vec3, kRays> EvenDirections() {
  std::array<Vec3, kRays> directions;
  for (int i = 0; i < kRays; ++i) {
    const double z = 1 - (2.0 * i + 1) / kRays, radius = std::sqrt(1 - z * z), turn = 2 * kPi * std::numbers::phi * i;
    directions[i] = {radius * Cos(turn), radius * Sin(turn), z};
  }
  return directions;
}

// Faces are numbered as in the combined mesh.
std::vector<SurfaceSample> SampleEach(std::span<const Piece> pieces) {
  const double per_area = (pieces.size() == 1 ? kSamplesOfOne : kSamplesOfSeveral) / TotalArea(pieces);
  const int least = std::clamp(4 * kSamplesOfSeveral / static_cast<int>(pieces.size()), 2, kLeastSamplesEach);
  std::vector<SurfaceSample> samples;
  int first_face = 0;
  for (const Piece& piece : pieces) {
    for (const auto& [position, face] :
         SampleSurface(piece.mesh, std::max(least, static_cast<int>(per_area * piece.area)))) {
      samples.push_back({position, first_face + face});
    }
    first_face += static_cast<int>(piece.mesh.faces.size());
  }
  return samples;
}

}  // namespace

std::vector<Probe> ProbePieces(std::span<const Piece> pieces, const Scale& scale, double gap) {
  const TriangleTree tree(Combine(pieces));
  const TriangleMesh& mesh = tree.mesh();
  const std::vector<int> piece_of = PieceOfFace(pieces);
  const std::vector<SurfaceSample> samples = SampleEach(pieces);
  const std::array<Vec3, kRays> directions = EvenDirections();

  std::vector<int> counts(pieces.size());
  for (const SurfaceSample& sample : samples) ++counts[piece_of[sample.face]];

  std::vector<Probe> probes(samples.size());
  const auto examine = [&](int i) {
    const Vec3 &p = samples[i].position, normal = Normalized(mesh.AreaVector(samples[i].face));
    const auto escapes = [&](const Vec3& way) { return !tree.AnyHit(p + kRayOffset * scale.diagonal * way, way); };
    const int piece = piece_of[samples[i].face];
    probes[i] = {.piece = piece,
                 .area = pieces[piece].area / counts[piece],
                 .buried = !escapes(normal) && !escapes(-normal) && std::ranges::none_of(directions, escapes)};
    if (pieces.size() == 1) return;
    std::vector<int>& neighbours = probes[i].neighbours;
    tree.ForEachNear({p - Vec3{gap, gap, gap}, p + Vec3{gap, gap, gap}}, [&](int face) {
      if (piece_of[face] == piece || std::ranges::count(neighbours, piece_of[face]) > 0) return;
      const Vec3 closest = ClosestOnTriangle(p, mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2));
      if (Distance(p, closest) <= gap) neighbours.push_back(piece_of[face]);
    });
  };
  ParallelFor(samples.size(), examine, 64);
  return probes;
}

}  // namespace vix
