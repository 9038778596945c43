#include "kernel/mesh/half_edge_mesh.h"

#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

// New indices for the slots that are kept, with kNone for the others.
template <typename Kept>
std::vector<int> Renumber(int slots, Kept kept) {
  std::vector<int> index(slots, kNone);
  for (int i = 0, count = 0; i < slots; ++i) {
    if (kept(i)) index[i] = count++;
  }
  return index;
}

}  // namespace

template <int N>
HalfEdgeMesh::HalfEdgeMesh(const FaceMesh<N>& mesh) {
  const std::vector<int> twins = Twins(mesh);
  for (const Vec3& position : mesh.positions) vertices_.Add({.position = position});
  std::vector<int> half_edge(twins.size(), kNone);
  for (int f = 0; f < mesh.faces.size(); ++f) {
    for (int i = 0; i < N; ++i) {
      const int corner = N * f + i, twin = twins[corner];
      half_edge[corner] = twin != kNone && twin < corner ? Twin(half_edge[twin])
                                                         : AddEdge(mesh.faces[f][i], mesh.faces[f][(i + 1) % N]);
      vertices_.Edit(mesh.faces[f][i]).out = half_edge[corner];
    }
    for (int i = 0; i < N; ++i) Link(half_edge[N * f + i], half_edge[N * f + (i + 1) % N]);
    ClaimLoop(half_edge[N * f], faces_.Add({.facing = Normalized(mesh.AreaVector(f)), .region = mesh.Region(f)}));
  }
  for (int h = 0; h < HalfEdgeSlots(); ++h) {
    if (Face(h) == kNone) vertices_.Edit(From(h)).out = h;
  }
  for (int h = 0; h < HalfEdgeSlots(); ++h) {
    if (Face(h) == kNone) Link(h, Out(To(h)));
  }
}

int HalfEdgeMesh::CountFaces() const {
  int count = 0;
  for (int f = 0; f < FaceSlots(); ++f) count += HasFace(f) ? 1 : 0;
  return count;
}

bool HalfEdgeMesh::OnBorder(int v) const {
  return std::ranges::any_of(Spokes(v), [&](int h) { return Face(h) == kNone; });
}

int HalfEdgeMesh::Find(int from, int to) const {
  int h = Out(from);
  do {
    if (To(h) == to) return h;
    h = Turn(h);
  } while (h != Out(from));
  return kNone;
}

IndexList HalfEdgeMesh::CurveSpokes(int v) const {
  IndexList spokes;
  for (const int h : Spokes(v)) {
    if (OnCurve(h)) spokes.push_back(h);
  }
  return spokes;
}

Vec3 HalfEdgeMesh::AreaVector(int f) const {
  const int first = Side(f);
  Vec3 sum;
  for (int h = Next(first); Next(h) != first; h = Next(h)) {
    sum += vix::AreaVector(Position(From(first)), Position(From(h)), Position(To(h)));
  }
  return sum;
}

Vec3 HalfEdgeMesh::Centre(int f) const {
  const IndexList sides = Sides(f);
  Vec3 sum;
  for (const int h : sides) sum += Position(From(h));
  return sum / static_cast<double>(sides.size());
}

double HalfEdgeMesh::CornerAngle(int h) const { return Angle(Vector(h), Vector(Turn(h))); }

int HalfEdgeMesh::AddEdge(int from, int to) {
  half_edges_.Add({.from = from});
  return Twin(half_edges_.Add({.from = to}));
}

void HalfEdgeMesh::Link(int h, int next) {
  half_edges_.Edit(h).next = next;
  half_edges_.Edit(next).previous = h;
}

void HalfEdgeMesh::ClaimLoop(int h, int face) {
  faces_.Edit(face).side = h;
  int side = h;
  do {
    half_edges_.Edit(side).face = face;
    side = Next(side);
  } while (side != h);
}

// Closes the loops on both sides of an edge into one, without the edge.
void HalfEdgeMesh::Unlink(int h) {
  for (const int side : {h, Twin(h)}) {
    vertices_.Edit(From(side)).out = Next(Twin(side));
    Link(Previous(side), Next(Twin(side)));
  }
}

void HalfEdgeMesh::RemoveEdge(int h) { half_edges_.Edit(h) = half_edges_.Edit(Twin(h)) = {}; }

int HalfEdgeMesh::SplitEdge(int h, const Vec3& position) {
  const int twin = Twin(h), end = To(h), middle = vertices_.Add({.position = position, .out = twin});
  const int rest = AddEdge(middle, end);
  SetCurve(rest, Curve(h));
  half_edges_.Edit(rest).face = Face(h);
  half_edges_.Edit(Twin(rest)).face = Face(twin);
  half_edges_.Edit(twin).from = middle;
  vertices_.Edit(end).out = Twin(rest);
  Link(rest, Next(h));
  Link(h, rest);
  Link(Previous(twin), Twin(rest));
  Link(Twin(rest), twin);
  return rest;
}

int HalfEdgeMesh::SplitFace(int a, int b) {
  const int face = Face(a), h = AddEdge(From(a), From(b)), before_a = Previous(a), before_b = Previous(b);
  Link(before_a, h);
  Link(h, b);
  Link(before_b, Twin(h));
  Link(Twin(h), a);
  ClaimLoop(h, face);
  ClaimLoop(a, faces_.Add(Polygon(faces_[face])));
  return h;
}

void HalfEdgeMesh::JoinFaces(int h) {
  const int kept = Face(Twin(h));
  faces_.Edit(Face(h)).side = kNone;
  for (int side = Next(h); side != h; side = Next(side)) half_edges_.Edit(side).face = kept;
  if (kept != kNone) faces_.Edit(kept).side = Next(h);
  Unlink(h);
  RemoveEdge(h);
}

void HalfEdgeMesh::RotateEdge(int h) {
  const int twin = Twin(h), left = Face(h), right = Face(twin), a = Next(h), b = Next(twin);
  const int after_a = Next(a), after_b = Next(b);
  Unlink(h);
  half_edges_.Edit(h).from = To(b);
  half_edges_.Edit(twin).from = To(a);
  Link(b, h);
  Link(h, after_a);
  Link(a, twin);
  Link(twin, after_b);
  ClaimLoop(h, left);
  ClaimLoop(twin, right);
}

bool HalfEdgeMesh::CanCollapse(int h) const {
  if (!IsBorder(h) && OnBorder(From(h)) && OnBorder(To(h))) return false;
  IndexList apexes;
  for (const int side : {h, Twin(h)}) {
    if (Next(Next(Next(side))) != side) continue;
    // A border of three edges would close, and a triangle with two border sides would leave a loose edge.
    if (Face(side) == kNone || (IsBorder(Next(side)) && IsBorder(Previous(side)))) return false;
    const int apex = To(Next(side));
    if (Spokes(apex).size() <= 3 && Spokes(From(h)).size() <= 3 && !OnBorder(apex)) return false;
    apexes.push_back(apex);
  }
  if (apexes.size() == 2 && apexes[0] == apexes[1]) return false;
  const IndexList far_spokes = Spokes(To(h));
  for (const int spoke : Spokes(From(h))) {
    if (std::ranges::find(apexes, To(spoke)) != apexes.end()) continue;
    if (std::ranges::any_of(far_spokes, [&](int other) { return To(other) == To(spoke); })) return false;
  }
  return true;
}

void HalfEdgeMesh::Collapse(int h) {
  const int gone = From(h), kept = To(h), twin = Twin(h), left = Previous(h), right = Next(twin);
  for (const int spoke : Spokes(gone)) half_edges_.Edit(spoke).from = kept;
  if (Pinned(gone)) SetPinned(kept, true);
  vertices_.Edit(gone).out = kNone;
  vertices_.Edit(kept).out = Next(h);
  for (const int side : {h, twin}) {
    if (Face(side) != kNone) faces_.Edit(Face(side)).side = Next(side);
    Link(Previous(side), Next(side));
  }
  RemoveEdge(h);
  for (const int side : {left, right}) {
    if (Next(Next(side)) != side) continue;
    if (!OnCurve(Next(side))) SetCurve(Next(side), Curve(side));
    JoinFaces(side);
  }
}

int HalfEdgeMesh::SplitVertex(int a, int b, const Vec3& position) {
  IndexList moved;
  for (int spoke = Turn(a); spoke != b; spoke = Turn(spoke)) moved.push_back(spoke);
  // Doubling each of the two spokes leaves a two-sided face beside it. Parting the vertex makes those one quad.
  const int inner_a = SplitFace(a, Next(a));
  const int inner_b = Twin(SplitFace(Twin(b), Next(Twin(b))));
  const int added = vertices_.Add({.position = position, .out = inner_a});
  moved.insert(moved.end(), {inner_a, inner_b});
  for (const int spoke : moved) half_edges_.Edit(spoke).from = added;
  vertices_.Edit(From(a)).out = a;
  faces_.Edit(Face(inner_b)).side = kNone;
  Link(Twin(inner_a), inner_b);
  Link(Twin(b), a);
  ClaimLoop(a, Face(a));
  return added;
}

int HalfEdgeMesh::SplitFaceAround(const IndexList& sides, const Vec3& position) {
  int spoke = SplitEdge(SplitFace(sides[0], sides[1]), position);
  for (int i = 2; i < sides.size(); ++i) spoke = SplitFace(spoke, sides[i]);
  return From(spoke);
}

void HalfEdgeMesh::Checkpoint() {
  half_edges_.Checkpoint();
  vertices_.Checkpoint();
  faces_.Checkpoint();
}

void HalfEdgeMesh::Commit() {
  half_edges_.Commit();
  vertices_.Commit();
  faces_.Commit();
}

void HalfEdgeMesh::Rollback() {
  half_edges_.Rollback();
  vertices_.Rollback();
  faces_.Rollback();
}

HalfEdgeMesh HalfEdgeMesh::Compacted() const {
  const std::vector<int> vertex = Renumber(VertexSlots(), [&](int v) { return HasVertex(v); });
  const std::vector<int> half_edge = Renumber(HalfEdgeSlots(), [&](int h) { return HasEdge(h); });
  const std::vector<int> face = Renumber(FaceSlots(), [&](int f) { return HasFace(f); });
  HalfEdgeMesh compact;
  for (int v = 0; v < VertexSlots(); ++v) {
    if (HasVertex(v)) compact.vertices_.Add({Position(v), half_edge[Out(v)], Pinned(v)});
  }
  for (int h = 0; h < HalfEdgeSlots(); ++h) {
    if (!HasEdge(h)) continue;
    compact.half_edges_.Add({vertex[From(h)], half_edge[Next(h)], half_edge[Previous(h)],
                             Face(h) == kNone ? kNone : face[Face(h)], Curve(h)});
  }
  for (int f = 0; f < FaceSlots(); ++f) {
    if (HasFace(f)) compact.faces_.Add({Facing(f), half_edge[Side(f)], Region(f)});
  }
  return compact;
}

template <int N>
FaceMesh<N> HalfEdgeMesh::ToFaces() const {
  const std::vector<int> vertex = Renumber(VertexSlots(), [&](int v) { return HasVertex(v); });
  FaceMesh<N> mesh;
  for (int v = 0; v < VertexSlots(); ++v) {
    if (HasVertex(v)) mesh.positions.push_back(Position(v));
  }
  for (int f = 0; f < FaceSlots(); ++f) {
    if (!HasFace(f)) continue;
    for (int& corner : mesh.faces.emplace_back(Corners<N>(Side(f)))) corner = vertex[corner];
    mesh.regions.push_back(Region(f));
  }
  return mesh;
}

template HalfEdgeMesh::HalfEdgeMesh(const TriangleMesh&);
template HalfEdgeMesh::HalfEdgeMesh(const QuadMesh&);
template TriangleMesh HalfEdgeMesh::ToFaces<3>() const;
template QuadMesh HalfEdgeMesh::ToFaces<4>() const;

}  // namespace vix
