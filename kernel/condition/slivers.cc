#include "kernel/condition/slivers.h"

#include <algorithm>
#include <vector>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

constexpr int kMostRounds = 32;  // A round peels one layer off a stack of flat faces.

// The face's longest half-edge if the face is flat, else kNone.
int BaseIfFlat(const TriangleMesh& mesh, int face, double tolerance) {
  int base = kNone;
  double longest2 = -1;
  for (int corner = 0; corner < 3; ++corner) {
    const double length2 = SquaredLength(mesh.Corner(face, (corner + 1) % 3) - mesh.Corner(face, corner));
    if (length2 <= longest2) continue;
    longest2 = length2;
    base = 3 * face + corner;
  }
  return 4 * SquaredLength(mesh.AreaVector(face)) <= Square(tolerance) * longest2 ? base : kNone;
}

// Removes flat faces that do not touch each other, and returns how many.
int RemoveSome(TriangleMesh& mesh, double tolerance) {
  std::vector<int> bases;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    if (const int base = BaseIfFlat(mesh, face, tolerance); base != kNone) bases.push_back(base);
  }
  if (bases.empty()) return 0;
  const std::vector<int> twins = Twins(mesh);
  const Buckets leaving = HalfEdgesByTail(mesh);
  std::vector<bool> on_border(mesh.positions.size()), changed(mesh.positions.size()), dropped(mesh.faces.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] == kNone) on_border[TailOf(mesh, h)] = true;
  }
  const auto in_one_face = [&](int a, int b) {
    return std::ranges::any_of(leaving[a], [&](int h) { return std::ranges::count(mesh.faces[h / 3], b) > 0; });
  };
  const auto has_height = [&](int a, int b, int c) {
    const Vec3 &p = mesh.positions[a], &q = mesh.positions[b], &r = mesh.positions[c];
    return 2 * Length(AreaVector(p, q, r)) > tolerance * std::max({Distance(p, q), Distance(q, r), Distance(r, p)});
  };

  int removed = 0;
  for (const int base : bases) {
    const int a = TailOf(mesh, base), b = HeadOf(mesh, base), middle = TailOf(mesh, PreviousInFace<3>(base));
    if (changed[a] || changed[b] || changed[middle]) continue;
    if (const int twin = twins[base]; twin != kNone) {
      const int apex = TailOf(mesh, PreviousInFace<3>(twin));
      if (changed[apex] || in_one_face(middle, apex)) continue;
      if (!has_height(a, apex, middle) || !has_height(apex, b, middle)) continue;
      mesh.faces[base / 3] = {a, apex, middle};
      mesh.faces[twin / 3] = {apex, b, middle};
      if (!mesh.regions.empty()) mesh.regions[base / 3] = mesh.regions[twin / 3];
      changed[apex] = true;
    } else {
      if (on_border[middle]) continue;
      dropped[base / 3] = true;
    }
    changed[a] = changed[b] = changed[middle] = true;
    ++removed;
  }
  RemoveFacesIf(mesh, [&](int face) { return dropped[face]; });
  return removed;
}

}  // namespace

int RemoveFlatFaces(TriangleMesh& mesh, double tolerance) {
  int total = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const int removed = RemoveSome(mesh, tolerance);
    if (removed == 0) break;
    total += removed;
  }
  return total;
}

}  // namespace vix
