#include "kernel/sample/sample.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/sample/noise.h"

namespace vix {
namespace {

// A lattice grows with the cube of its side, so finer meshes are subdivided from one of at most this many triangles.
constexpr int kMostExtracted = 500'000;

// The solid with its bumps. A coarse lattice answers for the points that are far from its surface, which is most.
class RoughField {
 public:
  RoughField(const Solid& solid, const SampleOptions& options)
      : solid_(solid),
        diagonal_(solid.Bounds().Diagonal()),
        height_(options.roughness * diagonal_),
        seed_(options.seed),
        coarse_(Lattice::Around(solid.Bounds(), diagonal_ / 80, 3)),
        coarse_values_(coarse_.Count()) {
    ParallelFor(coarse_values_.size(),
                [&](int i) { coarse_values_[i] = static_cast<float>(solid.SignedDistance(coarse_.Position(i))); });
  }

  double Exact(const Vec3& point) const {
    const double distance = solid_.SignedDistance(point);
    if (height_ == 0) return distance;
    const Vec3 scaled = point / diagonal_;
    return distance + height_ * (0.55 * Noise(70 * scaled, seed_) + 0.45 * Noise(170 * scaled, seed_ + 1));
  }

  // Exact within `reach` of the surface, and of the right sign beyond.
  double Within(double reach, const Vec3& point) const {
    std::array<int, 3> nearest{};
    for (int axis = 0; axis < 3; ++axis) {
      const double steps = (point[axis] - coarse_.origin[axis]) / coarse_.spacing;
      nearest[axis] = std::clamp(static_cast<int>(std::lround(steps)), 0, coarse_.size[axis] - 1);
    }
    const double rough = coarse_values_[coarse_.Index(nearest[0], nearest[1], nearest[2])];
    return std::abs(rough) > coarse_.spacing + height_ + reach ? rough : Exact(point);
  }

  TriangleMesh Extract(double spacing) const {
    return ExtractIsosurface(solid_.Bounds(), spacing, [&](const Vec3& point) { return Within(spacing, point); });
  }

  // The count goes with the inverse square of the spacing, so one trial finds the spacing.
  TriangleMesh ExtractAbout(int triangles) const {
    const double trial = static_cast<double>(ExtractIsosurface(coarse_, coarse_values_).faces.size());
    return Extract(coarse_.spacing * std::sqrt(trial / triangles));
  }

  // One step of Newton's method toward the surface, no longer than `limit`.
  Vec3 Snapped(const Vec3& point, double limit) const {
    const double value = Exact(point), step = 1e-6 * diagonal_;
    const Vec3 slope = Vec3{Exact(point + Vec3{step, 0, 0}) - value, Exact(point + Vec3{0, step, 0}) - value,
                            Exact(point + Vec3{0, 0, step}) - value} /
                       step;
    return slope == Vec3() ? point : point - std::clamp(value / Length(slope), -limit, limit) * Normalized(slope);
  }

 private:
  const Solid& solid_;
  double diagonal_, height_;
  uint64_t seed_;
  Lattice coarse_;
  std::vector<float> coarse_values_;
};

// Cuts each triangle into four, with the new vertices on the surface.
TriangleMesh Subdivided(const TriangleMesh& mesh, const RoughField& field) {
  const int old_count = static_cast<int>(mesh.positions.size());
  std::vector<std::pair<int, int>> edges;
  absl::flat_hash_map<std::pair<int, int>, int> midpoints;
  const auto midpoint = [&](int a, int b) {
    const auto [entry, added] = midpoints.emplace(std::minmax(a, b), old_count + edges.size());
    if (added) edges.emplace_back(a, b);
    return entry->second;
  };

  TriangleMesh fine{.positions = mesh.positions};
  for (const auto& [a, b, c] : mesh.faces) {
    const int ab = midpoint(a, b), bc = midpoint(b, c), ca = midpoint(c, a);
    fine.faces.insert(fine.faces.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
  }
  fine.positions.resize(old_count + edges.size());
  ParallelFor(edges.size(), [&](int edge) {
    const Vec3 &a = mesh.positions[edges[edge].first], &b = mesh.positions[edges[edge].second];
    fine.positions[old_count + edge] = field.Snapped(Lerp(a, b, 0.5), Distance(a, b) / 4);
  });
  return fine;
}

// Octahedra, which is what marching cubes makes of one stray value.
void AddSpecks(int count, Random& random, TriangleMesh& mesh) {
  const double diagonal = mesh.Bounds().Diagonal();
  const int surface_faces = static_cast<int>(mesh.faces.size());
  for (int speck = 0; speck < count; ++speck) {
    const int face = random.Below(surface_faces), first = static_cast<int>(mesh.positions.size());
    const Vec3 centre =
        mesh.Corner(face, 0) + random.Uniform(0.01, 0.04) * diagonal * Normalized(mesh.AreaVector(face));
    for (int corner = 0; corner < 6; ++corner) {
      mesh.positions.emplace_back(centre)[corner % 3] +=
          (corner < 3 ? diagonal : -diagonal) * random.Uniform(0.001, 0.003);
    }
    for (int octant = 0; octant < 8; ++octant) {
      const int x = octant & 1, y = octant >> 1 & 1, z = octant >> 2;
      std::array triangle = {first + 3 * x, first + 1 + 3 * y, first + 2 + 3 * z};
      if ((x + y + z) % 2 == 1) std::swap(triangle[1], triangle[2]);
      mesh.faces.push_back(triangle);
    }
  }
}

}  // namespace

TriangleMesh MeshSample(const Solid& solid, const SampleOptions& options) {
  int extracted = options.triangles, subdivisions = 0;
  for (; extracted > kMostExtracted; extracted /= 4) ++subdivisions;
  const RoughField field(solid, options);
  TriangleMesh mesh = field.ExtractAbout(extracted);
  if (mesh.faces.empty()) return mesh;
  for (int i = 0; i < subdivisions; ++i) mesh = Subdivided(mesh, field);

  Random random(options.seed);
  for (int hole = 0; hole < options.holes && mesh.faces.size() > 1; ++hole) {
    mesh.faces[random.Below(static_cast<int>(mesh.faces.size()))] = mesh.faces.back();
    mesh.faces.pop_back();
  }
  AddSpecks(options.specks, random, mesh);
  return mesh;
}

}  // namespace vix
