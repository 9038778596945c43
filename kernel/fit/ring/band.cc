#include "kernel/fit/ring/band.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/fit/item.h"
#include "kernel/fit/ring/hole.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/weld.h"

namespace vix::fit::ring {
namespace {

constexpr double kWidestHead = Radians(70);  // To each side. What goes further round has to bend.
constexpr double kSeam = 1e-5;               // Vertices nearer than this many radii are one.

// The bearings that a connected piece covers, from that of its first vertex.
struct Arc {
  int piece = kNone;
  double start = 0, low = 0, high = 0;

  Head AsHead() const { return {start + (low + high) / 2, (high - low) / 2}; }
};

std::vector<int> PieceOfEachVertex(const TriangleMesh& soup) {
  DisjointSets sets(soup.positions.size());
  std::vector<int> pieces = FirstCoincident(soup.positions, kSeam);
  for (int vertex = 0; vertex < pieces.size(); ++vertex) sets.Join(vertex, pieces[vertex]);
  for (const auto& [a, b, c] : soup.faces) {
    sets.Join(a, b);
    sets.Join(a, c);
  }
  for (int vertex = 0; vertex < pieces.size(); ++vertex) pieces[vertex] = sets.Find(vertex);
  return pieces;
}

// The pieces that can be moved whole, the widest first.
std::vector<Arc> LoosePieces(const TriangleMesh& soup, const std::vector<int>& pieces) {
  std::vector<Arc> arcs(pieces.size());
  for (int vertex = 0; vertex < pieces.size(); ++vertex) {
    Arc& arc = arcs[pieces[vertex]];
    const double bearing = Bearing(soup.positions[vertex]);
    if (arc.piece == kNone) arc = {pieces[vertex], bearing};
    arc.low = std::min(arc.low, Centred(bearing - arc.start));
    arc.high = std::max(arc.high, Centred(bearing - arc.start));
  }
  std::erase_if(arcs, [](const Arc& arc) { return arc.piece == kNone || arc.AsHead().half_angle > kWidestHead; });
  std::ranges::stable_sort(arcs, std::greater(), [](const Arc& arc) { return arc.high - arc.low; });
  return arcs;
}

// Runs of spokes where the band itself stands well above its plain part.
std::vector<Head> WeldedHeads(const Band& band) {
  const auto tall = [&](int spoke) { return band.height[Wrap(spoke)] > 1.3 * band.thickness + 0.04; };
  std::vector<Head> heads;
  for (int first = 0; first < kSpokes; ++first) {
    if (!tall(first) || tall(first - 1)) continue;
    int last = first;
    while (tall(last + 1)) ++last;
    const Head head{(first + last) * kSpokeAngle / 2, (last - first + 2) * kSpokeAngle / 2, true};
    if (head.half_angle <= kWidestHead) heads.push_back(head);
  }
  return heads;
}

void MeasureBand(const TriangleMesh& bending, Band& band) {
  Walls walls = WallsOf(bending);
  // A spoke that passes through an opening may meet only a curl far outside the hole.
  const double farthest = 1.5 * Quantile(walls.inner, 0.5);
  for (double& radius : walls.inner) radius = radius > farthest ? kInfinity : radius;
  Bridge(walls.inner);
  Bridge(walls.outer);
  band.wall = walls.inner;
  for (int spoke = 0; spoke < kSpokes; ++spoke)
    band.height[spoke] = std::max(1e-3, walls.outer[spoke] - band.wall[spoke]);
  band.thickness = Quantile(band.height, 0.4);
  const Box bounds = bending.Bounds();
  band.low = bounds.low.z;
  band.high = bounds.high.z;
}

}  // namespace

Band BandOf(Mesh ring) {
  const TriangleMesh soup = SoupOf(ring);
  const std::vector<int> pieces = PieceOfEachVertex(soup);
  std::vector<Arc> loose = LoosePieces(soup, pieces);
  std::vector<bool> is_loose(pieces.size());
  for (const Arc& arc : loose) is_loose[arc.piece] = true;
  TriangleMesh bending = soup;
  RemoveFacesIf(bending, [&](int face) -> bool { return is_loose[pieces[soup.faces[face][0]]]; });
  if (bending.faces.empty()) {  // A chain or a string of beads: its links are the band.
    bending = soup;
    loose.clear();
  }

  Band band{.mesh = std::move(ring)};
  MeasureBand(bending, band);
  band.heads = WeldedHeads(band);
  std::vector<int> head_of_piece(pieces.size(), kNone);
  for (const Arc& arc : loose) {
    const Head own = arc.AsHead();
    const auto holder = std::ranges::find_if(band.heads, [&](const Head& head) {
      return std::abs(Centred(own.bearing - head.bearing)) <= std::max(head.half_angle, kSpokeAngle / 2);
    });
    head_of_piece[arc.piece] = static_cast<int>(holder - band.heads.begin());
    if (holder == band.heads.end()) band.heads.push_back(own);
  }
  size_t next = 0;
  for (const VertexSet& set : band.mesh.vertex_sets) {
    for (int& head : band.head_of.emplace_back(set.positions.size())) head = head_of_piece[pieces[next++]];
  }
  return band;
}

}  // namespace vix::fit::ring
