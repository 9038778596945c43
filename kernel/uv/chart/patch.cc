#include "kernel/uv/chart/patch.h"

#include <algorithm>

#include "kernel/base/buckets.h"
#include "kernel/base/disjoint_sets.h"

namespace vix::charting {
namespace {

class Opener {
 public:
  Opener(const Patch& patch, const EdgeFlags& cut)
      : patch_(patch),
        wedges_(patch.CornerCount()),
        pieces_(patch.faces.Count()),
        new_corner_(patch.CornerCount()),
        new_vertex_(patch.CornerCount(), kNone) {
    for (int edge = 0; edge < patch.CornerCount(); ++edge) {
      const int other = patch.partner[edge];
      if (other == kNone || cut[edge] || cut[other]) continue;
      wedges_.Join(edge, patch.next[other]);
      pieces_.Join(patch.face_of[edge], patch.face_of[other]);
    }
  }

  std::vector<Patch> Pieces() {
    const int count = patch_.faces.Count();
    const Buckets faces = Buckets::Sort(count, count, [&](int face) { return pieces_.Find(face); });
    std::vector<Patch> pieces;
    for (int first = 0; first < count; ++first) {
      if (faces[first].empty()) continue;
      Patch& piece = pieces.emplace_back();
      for (const int face : faces[first]) CopyFace(face, piece);
      piece.LinkCorners();
      LinkPartners(first, piece);
    }
    return pieces;
  }

 private:
  void CopyFace(int face, Patch& piece) {
    polygon_.clear();
    for (int corner = patch_.faces.Start(face); corner < patch_.faces.Start(face + 1); ++corner) {
      int& vertex = new_vertex_[wedges_.Find(corner)];
      if (vertex == kNone) {
        vertex = piece.VertexCount();
        piece.positions.push_back(patch_.positions[patch_.Tail(corner)]);
        if (!patch_.map.empty()) piece.map.push_back(patch_.map[patch_.Tail(corner)]);
      }
      polygon_.push_back(vertex);
      new_corner_[corner] = static_cast<int>(piece.source.size());
      piece.source.push_back(patch_.source[corner]);
      piece.price.push_back(patch_.price[corner]);
      piece.partner.push_back(patch_.partner[corner]);
    }
    piece.faces.Add(polygon_);
  }

  void LinkPartners(int first_face, Patch& piece) {
    piece.cut.resize(piece.CornerCount());
    for (int edge = 0; edge < piece.CornerCount(); ++edge) {
      int& other = piece.partner[edge];
      if (other != kNone) other = pieces_.Find(patch_.face_of[other]) == first_face ? new_corner_[other] : kNone;
      piece.cut[edge] =
          other == kNone || piece.Tail(edge) != piece.Head(other) || piece.Head(edge) != piece.Tail(other);
    }
  }

  const Patch& patch_;
  DisjointSets wedges_, pieces_;
  std::vector<int> new_corner_, new_vertex_, polygon_;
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
