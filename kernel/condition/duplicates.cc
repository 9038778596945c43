#include "kernel/condition/duplicates.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernel/base/disjoint_sets.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

enum class Kind : uint8_t { kSingle, kTwoSided, kCopy };

// Of the faces on the same three vertices, the first stands for all.
std::vector<Kind> Classify(const TriangleMesh& mesh, const Buckets& edges) {
  std::vector<Kind> kinds(mesh.faces.size(), Kind::kSingle);
  std::vector<std::pair<int, int>> by_apex;
  for (int edge = 0; edge < edges.size(); ++edge) {
    by_apex.clear();
    for (const int h : edges[edge]) by_apex.emplace_back(TailOf(mesh, PreviousInFace<3>(h)), h);
    if (by_apex.size() > 2) std::ranges::sort(by_apex);
    for (int first = 0, i = 1; i < by_apex.size(); ++i) {
      if (by_apex[i].first != by_apex[first].first) {
        first = i;
        continue;
      }
      const int original = by_apex[first].second, copy = by_apex[i].second;
      kinds[copy / 3] = Kind::kCopy;
      if (TailOf(mesh, copy) != TailOf(mesh, original)) kinds[original / 3] = Kind::kTwoSided;
    }
  }
  return kinds;
}

// A patch of two-sided faces is an ordinary part of the surface if it is closed, or if it mostly takes up where
// single faces leave off.
void KeepPatchesThatBelong(const Buckets& edges, std::vector<Kind>& kinds) {
  DisjointSets patches(kinds.size());
  std::vector<std::pair<int, int>> rim_votes;
  for (int edge = 0; edge < edges.size(); ++edge) {
    int singles = 0, two_sided = 0, face = kNone;
    for (const int h : edges[edge]) {
      singles += kinds[h / 3] == Kind::kSingle;
      if (kinds[h / 3] != Kind::kTwoSided) continue;
      if (two_sided++ > 0) patches.Join(face, h / 3);
      face = h / 3;
    }
    if (two_sided > 0 && (two_sided != 2 || singles > 0)) rim_votes.emplace_back(face, singles % 2 == 1 ? 1 : -1);
  }
  std::vector<int> votes(kinds.size());
  for (const auto& [face, vote] : rim_votes) votes[patches.Find(face)] += vote;
  for (int face = 0; face < kinds.size(); ++face) {
    if (kinds[face] == Kind::kTwoSided && votes[patches.Find(face)] >= 0) kinds[face] = Kind::kSingle;
  }
}

}  // namespace

Duplicates RemoveDuplicates(TriangleMesh& mesh, const Buckets& edges) {
  std::vector<Kind> kinds = Classify(mesh, edges);
  Duplicates duplicates{.count = static_cast<int>(std::ranges::count(kinds, Kind::kCopy))};
  if (duplicates.count == 0) return duplicates;
  KeepPatchesThatBelong(edges, kinds);
  duplicates.two_sided = mesh;
  RemoveFacesIf(duplicates.two_sided, [&](int face) { return kinds[face] != Kind::kTwoSided; });
  RemoveUnusedVertices(duplicates.two_sided);
  RemoveFacesIf(mesh, [&](int face) { return kinds[face] != Kind::kSingle; });
  return duplicates;
}

}  // namespace vix
