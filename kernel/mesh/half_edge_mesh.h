// An oriented manifold of polygons that can be edited, and whose edits can be taken back.
#pragma once

#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "kernel/mesh/mesh.h"

namespace vix {

using IndexList = absl::InlinedVector<int, 12>;

constexpr int Twin(int half_edge) { return half_edge ^ 1; }
constexpr int EdgeOf(int half_edge) { return half_edge >> 1; }

// Edge e has the half-edges 2e and 2e + 1. A border is a loop of half-edges with no face. Edits leave removed
// elements in place, so indices hold until Compacted. Edges may be marked as lying on a numbered curve, and vertices
// as pinned; edits carry those marks along.
class HalfEdgeMesh {
 public:
  HalfEdgeMesh() = default;
  // `mesh` must be an oriented manifold with no unused vertex. Vertices and faces keep their indices.
  template <int N>
  explicit HalfEdgeMesh(const FaceMesh<N>& mesh);

  int VertexSlots() const { return static_cast<int>(vertices_.size()); }
  int HalfEdgeSlots() const { return static_cast<int>(half_edges_.size()); }
  int FaceSlots() const { return static_cast<int>(faces_.size()); }
  bool HasVertex(int v) const { return vertices_[v].out != kNone; }
  bool HasEdge(int h) const { return half_edges_[h].from != kNone; }
  bool HasFace(int f) const { return faces_[f].side != kNone; }
  int CountFaces() const;

  int From(int h) const { return half_edges_[h].from; }
  int To(int h) const { return From(Twin(h)); }
  int Next(int h) const { return half_edges_[h].next; }
  int Previous(int h) const { return half_edges_[h].previous; }
  int Face(int h) const { return half_edges_[h].face; }
  int Out(int v) const { return vertices_[v].out; }
  int Side(int f) const { return faces_[f].side; }
  int Turn(int h) const { return Twin(Previous(h)); }  // The next half-edge out of From(h), counter-clockwise.
  bool IsBorder(int h) const { return Face(h) == kNone || Face(Twin(h)) == kNone; }
  bool OnBorder(int v) const;
  int Find(int from, int to) const;  // The half-edge between two vertices, or kNone.

  // The half-edges out of a vertex, counter-clockwise.
  IndexList Spokes(int v) const {
    IndexList spokes;
    for (int h = Out(v); spokes.empty() || h != spokes[0]; h = Turn(h)) spokes.push_back(h);
    return spokes;
  }
  IndexList Sides(int f) const {
    IndexList sides;
    for (int h = Side(f); sides.empty() || h != sides[0]; h = Next(h)) sides.push_back(h);
    return sides;
  }
  // The first N half-edges or vertices of the loop that starts at `h`.
  template <int N>
  std::array<int, N> Loop(int h) const {
    std::array<int, N> loop{};
    for (int i = 0; i < N; ++i, h = Next(h)) loop[i] = h;
    return loop;
  }
  template <int N>
  std::array<int, N> Corners(int h) const {
    std::array<int, N> corners = Loop<N>(h);
    for (int& corner : corners) corner = From(corner);
    return corners;
  }

  const Vec3& Position(int v) const { return vertices_[v].position; }
  Vec3 Vector(int h) const { return Position(To(h)) - Position(From(h)); }
  Vec3 AreaVector(int f) const;
  Vec3 Centre(int f) const;
  double CornerAngle(int h) const;  // At From(h), inside Face(h).

  int Curve(int h) const { return half_edges_[h].curve; }
  bool OnCurve(int h) const { return Curve(h) != kNone; }
  IndexList CurveSpokes(int v) const;
  bool Pinned(int v) const { return vertices_[v].pinned; }
  int Region(int f) const { return faces_[f].region; }
  // The way that the surface faces here, which a folded polygon's own normal does not tell.
  const Vec3& Facing(int f) const { return faces_[f].facing; }

  void SetPosition(int v, const Vec3& position) { vertices_.Edit(v).position = position; }
  void SetPinned(int v, bool pinned) { vertices_.Edit(v).pinned = pinned; }
  void SetCurve(int h, int curve) { half_edges_.Edit(h).curve = half_edges_.Edit(Twin(h)).curve = curve; }
  void SetFacing(int f, const Vec3& facing) { faces_.Edit(f).facing = facing; }
  void SetRegion(int f, int region) { faces_.Edit(f).region = region; }
  void SetFirstSide(int h) { faces_.Edit(Face(h)).side = h; }

  // Puts a vertex on an edge. `h` then ends there; returns the half-edge that goes on from it.
  int SplitEdge(int h, const Vec3& position);
  // Joins From(a) to From(b) across their face. Returns that half-edge, which keeps the face and is followed by `b`.
  int SplitFace(int a, int b);
  // Removes an edge. Face(h) becomes part of the face, or the border, on the other side.
  void JoinFaces(int h);
  // Moves both ends of an inner edge one corner counter-clockwise. Between triangles, this is a flip.
  void RotateEdge(int h);
  // Merges From(h) into To(h). A triangle beside the edge goes, and its side at To(h) stays.
  void Collapse(int h);
  // Whether Collapse keeps a manifold of the same topology (the link condition of Dey et al. 1999).
  bool CanCollapse(int h) const;
  // Gives the spokes after `a` and before `b`, counter-clockwise, to a new vertex, and opens a quad between the two
  // vertices. Face(a) and Face(Twin(b)) must exist. Returns the new vertex.
  int SplitVertex(int a, int b, const Vec3& position);
  // Puts a vertex in a face, joined to the start of each of `sides`: two or more, in order. Returns the vertex.
  int SplitFaceAround(const IndexList& sides, const Vec3& position);

  // Edits after Checkpoint last only if Commit, not Rollback, follows.
  void Checkpoint();
  void Commit();
  void Rollback();

  HalfEdgeMesh Compacted() const;
  // Every face must have N sides.
  template <int N>
  FaceMesh<N> ToFaces() const;

 private:
  struct HalfEdge {
    int from = kNone, next = kNone, previous = kNone, face = kNone, curve = kNone;
  };
  struct Vertex {
    Vec3 position;
    int out = kNone;
    bool pinned = false;
  };
  struct Polygon {
    Vec3 facing;
    int side = kNone, region = 0;
  };

  template <typename T>
  class Journalled {
   public:
    size_t size() const { return items_.size(); }
    const T& operator[](int i) const { return items_[i]; }
    T& Edit(int i) {
      if (i < checkpoint_size_) journal_.emplace_back(i, items_[i]);
      return items_[i];
    }
    int Add(const T& item) {
      items_.push_back(item);
      return static_cast<int>(size()) - 1;
    }
    void Checkpoint() { checkpoint_size_ = static_cast<int>(size()); }
    void Commit() {
      journal_.clear();
      checkpoint_size_ = 0;
    }
    void Rollback() {
      for (size_t i = journal_.size(); i-- > 0;) items_[journal_[i].first] = journal_[i].second;
      items_.resize(checkpoint_size_);
      Commit();
    }

   private:
    std::vector<T> items_;
    std::vector<std::pair<int, T>> journal_;
    int checkpoint_size_ = 0;
  };

  int AddEdge(int from, int to);
  void Link(int h, int next);
  void ClaimLoop(int h, int face);
  void Unlink(int h);
  void RemoveEdge(int h);

  Journalled<HalfEdge> half_edges_;
  Journalled<Vertex> vertices_;
  Journalled<Polygon> faces_;
};

}  // namespace vix
