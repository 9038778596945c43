#include "kernel/condition/piece.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/topology.h"

namespace vix {
namespace {

// A speck is small beside the largest piece, and smaller than the six quads that would make a box of it.
constexpr double kSpeckShare = 1e-3;
constexpr double kSpeckQuads = 6;
// A piece under half a quad is one even beside a small piece, as long as such pieces add up to little.
constexpr double kDustQuads = 0.5;
constexpr double kMostDustShare = 0.003;
// When specks are more of the area than this, they are the model: leaves, scales or loose triangles.
constexpr double kMostSpeckShare = 0.05;

std::vector<bool> FindSpecks(std::span<const double> areas, const Scale& scale) {
  double total = 0, largest = 0;
  for (const double area : areas) {
    total += area;
    largest = std::max(largest, area);
  }
  const auto limit_if_rare = [&](double limit, double most_share) {
    double below = 0;
    for (const double area : areas) below += area <= limit ? area : 0;
    return below <= most_share * total ? limit : 0;
  };
  const double limit =
      std::max(limit_if_rare(std::min(kSpeckShare * largest, kSpeckQuads * Square(scale.quad)), kMostSpeckShare),
               limit_if_rare(kDustQuads * Square(scale.quad), kMostDustShare));
  std::vector<bool> specks;
  for (const double area : areas) specks.push_back(area <= limit);
  return specks;
}

}  // namespace

Piece MakePiece(TriangleMesh mesh) {
  const Topology topology = FindTopology(mesh, Twins(mesh));
  const double area = mesh.Area();
  return {.mesh = std::move(mesh), .area = area, .handles = topology.handles, .borders = topology.borders};
}

double TotalArea(std::span<const Piece> pieces) {
  double area = 0;
  for (const Piece& piece : pieces) area += piece.area;
  return area;
}

TriangleMesh Combine(std::span<const Piece> pieces) {
  TriangleMesh mesh;
  for (const Piece& piece : pieces) Append(mesh, piece.mesh);
  return mesh;
}

std::vector<int> PieceOfFace(std::span<const Piece> pieces) {
  std::vector<int> piece_of_face;
  for (int i = 0; i < pieces.size(); ++i) piece_of_face.insert(piece_of_face.end(), pieces[i].mesh.faces.size(), i);
  return piece_of_face;
}

std::vector<int> PartsOf(const Piece& piece, std::span<const int> part_of_region) {
  if (part_of_region.empty()) return {0};
  std::set<int> parts;
  for (int face = 0; face < piece.mesh.faces.size(); ++face) parts.insert(part_of_region[piece.mesh.Region(face)]);
  return {parts.begin(), parts.end()};
}

int RemovePieces(std::vector<Piece>& pieces, std::vector<bool> unwanted, std::span<const int> part_of_region) {
  std::vector<int> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return std::pair<bool, double>(unwanted[i], -pieces[i].area); });
  std::set<int> present;
  for (const int i : order) {
    for (const int part : PartsOf(pieces[i], part_of_region)) {
      if (present.insert(part).second) unwanted[i] = false;
    }
  }
  std::vector<Piece> kept;
  for (int i = 0; i < pieces.size(); ++i) {
    if (!unwanted[i]) kept.push_back(std::move(pieces[i]));
  }
  pieces = std::move(kept);
  return static_cast<int>(unwanted.size() - pieces.size());
}

int RemoveSpecks(std::vector<Piece>& pieces, const Scale& scale, std::span<const int> part_of_region) {
  std::vector<double> areas;
  for (const Piece& piece : pieces) areas.push_back(piece.area);
  return RemovePieces(pieces, FindSpecks(areas, scale), part_of_region);
}

int RemoveSpecks(TriangleMesh& soup, const Scale& scale) {
  const Pieces pieces = FindPieces(soup);
  std::vector<double> areas(pieces.count);
  for (int face = 0; face < soup.faces.size(); ++face) areas[pieces.of_face[face]] += Length(soup.AreaVector(face));
  const std::vector<bool> specks = FindSpecks(areas, scale);
  RemoveFacesIf(soup, [&](int face) { return specks[pieces.of_face[face]]; });
  RemoveUnusedVertices(soup);
  return static_cast<int>(std::count(specks.begin(), specks.end(), true));
}

}  // namespace vix
