#include "kernel/remesh/field_wishes.h"

#include "absl/container/flat_hash_set.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {
namespace {

constexpr double kGuideWidth = 1.6;   // In quads, to either side.
constexpr double kGuideWeight = 10;   // Of one sample at strength 1, on the face under it.
constexpr double kOwnPiece = 0.25;    // In quads. A sample farther away lies on another piece.
constexpr int kDensitySmoothing = 8;  // Rounds. Quads cannot change size in one step.

// Spreads over the surface, not through space, so that a guide on one finger leaves the next alone.
void Steer(const HalfEdgeMesh& mesh, const GuideSample& sample, int first_face, double width,
           std::vector<Steering>& steering) {
  std::vector<int> faces{first_face};
  absl::flat_hash_set<int> seen{first_face};
  for (size_t i = 0; i < faces.size(); ++i) {
    const int f = faces[i];
    const double nearness = i == 0 ? 1 : 1 - Distance(mesh.Centre(f), sample.position) / width;
    if (nearness <= 0) continue;
    const double tangential = SquaredLength(Cross(sample.direction, mesh.Facing(f)));
    steering.push_back({f, sample.direction, kGuideWeight * Square(sample.strength) * nearness * tangential});
    for (const int h : mesh.Sides(f)) {
      if (!mesh.OnCurve(h) && seen.insert(mesh.Face(Twin(h))).second) faces.push_back(mesh.Face(Twin(h)));
    }
  }
}

std::vector<double> LogSizes(const HalfEdgeMesh& mesh, const RemeshOptions& options) {
  std::vector<double> log_size(mesh.VertexSlots()), smoother(log_size.size());
  ParallelFor(log_size.size(), [&](int v) { log_size[v] = -Log(options.density(mesh.Position(v))) / 2; });
  for (int round = 0; round < kDensitySmoothing; ++round) {
    ParallelFor(log_size.size(), [&](int v) {
      const IndexList spokes = mesh.Spokes(v);
      double sum = log_size[v];
      for (const int h : spokes) sum += log_size[mesh.To(h)];
      smoother[v] = sum / static_cast<double>(spokes.size() + 1);
    });
    log_size.swap(smoother);
  }
  return log_size;
}

}  // namespace

FieldWishes GatherWishes(const HalfEdgeMesh& mesh, const RemeshOptions& options, double quad_size) {
  FieldWishes wishes;
  if (options.density) wishes.log_size = LogSizes(mesh, options);
  if (options.guides.empty()) return wishes;
  const TriangleTree tree(mesh.ToFaces<3>());
  for (const GuideSample& sample : options.guides) {
    if (const std::optional<SurfacePoint> foot = tree.ClosestWithin(sample.position, kOwnPiece * quad_size)) {
      Steer(mesh, sample, foot->face, kGuideWidth * quad_size, wishes.steering);
    }
  }
  return wishes;
}

std::vector<double> FaceDensity(const HalfEdgeMesh& mesh, const FieldWishes& wishes) {
  std::vector<double> density(wishes.log_size.empty() ? 0 : mesh.FaceSlots());
  for (int f = 0; f < density.size(); ++f) {
    const auto [a, b, c] = mesh.Corners<3>(mesh.Side(f));
    density[f] = Exp(-2 * (wishes.log_size[a] + wishes.log_size[b] + wishes.log_size[c]) / 3);
  }
  return density;
}

}  // namespace vix
