#include "kernel/uv/chart/patch.h"

#include <algorithm>

#include "kernel/base/buckets.h"
#include "kernel/base/concurrently.h"
#include "kernel/base/disjoint_sets.h"

namespace vix::charting {
namespace {

constexpr int kCornersOfTask = 8192;

// Joins what `ends_of(edge, partner)` gives, across each edge that stays whole.
template <typename Ends>
DisjointSets JoinedAcrossEdges(const Patch& patch, const EdgeFlags& cut, int count, const Ends& ends_of) {
  DisjointSets sets(count);
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    const int other = patch.partner[edge];
    if (other == kNone || cut[edge] || cut[other]) continue;
    const auto [a, b] = ends_of(edge, other);
    sets.Join(a, b);
  }
  return sets;
}

class Opener {
 public:
  Opener(const Patch& patch, const EdgeFlags& cut)
      : patch_(patch), new_corner_(patch.CornerCount()), new_vertex_(patch.CornerCount(), kNone) {
    Concurrently([&] { FindWedges(cut); }, [&] { FindPieces(cut); });
  }

  std::vector<Patch> Pieces() {
    std::vector<Patch> pieces(faces_.size());
    const auto fill = [&](int piece) {
      Concurrently([&] { CopyVertices(piece, pieces[piece]); }, [&] { CopyEdges(piece, pieces[piece]); });
      pieces[piece].LinkCorners();
      MarkCuts(pieces[piece]);
    };
    ParallelFor(pieces.size(), fill, 1);
    return pieces;
  }

 private:
  void FindWedges(const EdgeFlags& cut) {
    DisjointSets wedges = JoinedAcrossEdges(patch_, cut, patch_.CornerCount(),
                                            [&](int edge, int other) { return std::pair(edge, patch_.next[other]); });
    wedge_of_.resize(patch_.CornerCount());
    for (int corner = 0; corner < wedge_of_.size(); ++corner) wedge_of_[corner] = wedges.Find(corner);
  }

  void FindPieces(const EdgeFlags& cut) {
    const int count = patch_.faces.Count();
    DisjointSets pieces = JoinedAcrossEdges(patch_, cut, count, [&](int edge, int other) {
      return std::pair(patch_.face_of[edge], patch_.face_of[other]);
    });
    piece_of_.resize(count);
    for (int face = 0; face < count; ++face) {
      const int first = pieces.Find(face);
      piece_of_[face] = first == face ? static_cast<int>(corner_counts_.size()) : piece_of_[first];
      if (first == face) corner_counts_.push_back(0);
      for (int corner = patch_.faces.Start(face); corner < patch_.faces.Start(face + 1); ++corner)
        new_corner_[corner] = corner_counts_[piece_of_[face]]++;
    }
    faces_ = Buckets::Sort(corner_counts_.size(), count, [&](int face) { return piece_of_[face]; });
  }

  void CopyVertices(int number, Patch& piece) {
    piece.faces.Reserve(corner_counts_[number]);
    std::vector<int> polygon;
    for (const int face : faces_[number]) {
      polygon.clear();
      for (int corner = patch_.faces.Start(face); corner < patch_.faces.Start(face + 1); ++corner) {
        int& vertex = new_vertex_[wedge_of_[corner]];
        if (vertex == kNone) {
          vertex = piece.VertexCount();
          piece.positions.push_back(patch_.positions[patch_.Tail(corner)]);
          if (!patch_.map.empty()) piece.map.push_back(patch_.map[patch_.Tail(corner)]);
        }
        polygon.push_back(vertex);
      }
      piece.faces.Add(polygon);
    }
  }

  void CopyEdges(int number, Patch& piece) const {
    piece.source.resize(corner_counts_[number]);
    piece.price.resize(corner_counts_[number]);
    piece.partner.resize(corner_counts_[number]);
    for (const int face : faces_[number]) {
      for (int corner = patch_.faces.Start(face); corner < patch_.faces.Start(face + 1); ++corner) {
        const int edge = new_corner_[corner], other = patch_.partner[corner];
        piece.source[edge] = patch_.source[corner];
        piece.price[edge] = patch_.price[corner];
        piece.partner[edge] = other != kNone && piece_of_[patch_.face_of[other]] == number ? new_corner_[other] : kNone;
      }
    }
  }

  static void MarkCuts(Patch& piece) {
    piece.cut.resize(piece.CornerCount());
    const auto mark = [&](int edge) {
      const int other = piece.partner[edge];
      piece.cut[edge] =
          other == kNone || piece.Tail(edge) != piece.Head(other) || piece.Head(edge) != piece.Tail(other);
    };
    ParallelFor(piece.cut.size(), mark, kCornersOfTask);
  }

  const Patch& patch_;
  std::vector<int> wedge_of_, new_corner_;  // For each corner. A wedge is named by its first.
  std::vector<int> new_vertex_;             // For each wedge.
  std::vector<int> piece_of_;               // For each face.
  std::vector<int> corner_counts_;          // For each piece.
  Buckets faces_;
};

}  // namespace

Vec3 Patch::AreaVector(int face) const {
  const std::span<const int> polygon = faces[face];
  Vec3 sum;
  for (int i = 2; i < polygon.size(); ++i) {
    sum += vix::AreaVector(positions[polygon[0]], positions[polygon[i - 1]], positions[polygon[i]]);
  }
  return sum;
}

double Patch::Area() const {
  double area = 0;
  for (int face = 0; face < faces.Count(); ++face) area += Length(AreaVector(face));
  return area;
}

void Patch::LinkCorners() {
  next.resize(faces.Corners().size());
  face_of.resize(next.size());
  for (int face = 0; face < faces.Count(); ++face) {
    const int start = faces.Start(face), end = faces.Start(face + 1);
    for (int corner = start; corner < end; ++corner) {
      next[corner] = corner + 1 < end ? corner + 1 : start;
      face_of[corner] = face;
    }
  }
}

std::vector<Patch> Open(const Patch& patch, const EdgeFlags& cut) { return Opener(patch, cut).Pieces(); }

Borders FindBorders(const Patch& patch) {
  std::vector<int> leaving(patch.VertexCount(), kNone);
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (patch.cut[edge]) leaving[patch.Tail(edge)] = edge;
  }
  Borders borders;
  double longest = 0;
  for (int first = 0; first < patch.VertexCount(); ++first) {
    if (leaving[first] == kNone) continue;
    std::vector<int>& loop = borders.emplace_back();
    double length = 0;
    for (int vertex = first; leaving[vertex] != kNone; vertex = patch.Head(loop.back())) {
      loop.push_back(leaving[vertex]);
      leaving[vertex] = kNone;
      length += patch.EdgeLength(loop.back());
    }
    if (length > longest) std::swap(borders.front(), loop);
    longest = std::max(longest, length);
  }
  return borders;
}

int CountHandles(const Patch& patch, const Borders& borders) {
  int half_edges = patch.CornerCount();
  for (const std::vector<int>& loop : borders) half_edges += static_cast<int>(loop.size());
  const int euler = patch.VertexCount() - half_edges / 2 + patch.faces.Count() + static_cast<int>(borders.size());
  return (2 - euler) / 2;
}

}  // namespace vix::charting
