#include "kernel/remesh/seamless_layout.h"

#include <map>

#include "kernel/base/collect.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/remesh/singularities.h"

namespace vix {
namespace {

// For each edge, whether charts may shift across it: a graph that opens the surface into discs and reaches every
// singularity.
std::vector<bool> CutOpen(const HalfEdgeMesh& mesh, std::span<const char> singular) {
  std::vector<bool> cut(mesh.HalfEdgeSlots() / 2, true), reached(mesh.FaceSlots());
  for (int seed = 0; seed < mesh.FaceSlots(); ++seed) {
    if (reached[seed]) continue;
    reached[seed] = true;
    std::vector<int> queue{seed};
    for (size_t i = 0; i < queue.size(); ++i) {
      for (const int h : mesh.Loop<3>(mesh.Side(queue[i]))) {
        const int next = mesh.Face(Twin(h));
        if (next == kNone || reached[next]) continue;
        reached[next] = true;
        cut[EdgeOf(h)] = false;
        queue.push_back(next);
      }
    }
  }
  // Loose ends are trimmed. Where one cut is left at a vertex, the exclusive or of its cut spokes names it.
  std::vector<int> cuts(mesh.VertexSlots()), spokes(mesh.VertexSlots());
  const auto count = [&](int h, int change) {
    cuts[mesh.From(h)] += change;
    spokes[mesh.From(h)] ^= h;
  };
  for (int h = 0; h < mesh.HalfEdgeSlots(); ++h) {
    if (cut[EdgeOf(h)]) count(h, 1);
  }
  for (int start = 0; start < mesh.VertexSlots(); ++start) {
    for (int v = start; singular[v] == 0 && cuts[v] == 1;) {
      const int h = spokes[v];
      cut[EdgeOf(h)] = false;
      count(h, -1);
      count(Twin(h), -1);
      v = mesh.To(h);
    }
  }
  return cut;
}

FormPair VariablePair(int first) { return {Form{{first, 1}}, Form{{first + 1, 1}}}; }
FormPair Sum(const FormPair& a, const FormPair& b, int times) {
  return {Sum(a[0], b[0], times), Sum(a[1], b[1], times)};
}

// Walks round each vertex to place its corners. Returns the equations under which the walks close.
std::vector<Form> PlaceCorners(const HalfEdgeMesh& mesh, const CrossField& field, const std::vector<int>& shift,
                               SeamlessLayout& layout) {
  return ParallelCollect<Form>(mesh.VertexSlots(), [&](int v, std::vector<Form>& equations) {
    int start = mesh.Out(v);
    for (const int h : mesh.Spokes(v)) {
      if (mesh.Face(Twin(h)) == kNone) start = h;
    }
    FormPair point = VariablePair(2 * v);
    for (int h = start, turn = 0;;) {
      layout.corner[h] = point;
      layout.corner_turn[h] = turn & 3;
      const int crossed = mesh.Previous(h), first = shift[EdgeOf(crossed)];
      h = Twin(crossed);
      if (mesh.Face(h) == kNone) break;
      // An edge's shift is stated in the chart of its odd half-edge.
      if (first != kNone && crossed % 2 == 1) point = Sum(point, VariablePair(first), -1);
      if (field.matching[crossed] % 4 != 0) point = Turned(point, -field.matching[crossed]);
      if (first != kNone && crossed % 2 == 0) point = Sum(point, VariablePair(first), 1);
      turn -= field.matching[crossed];
      if (h != start) continue;
      for (Form& gap : Sum(point, layout.corner[start], -1)) {
        if (!gap.empty()) equations.push_back(std::move(gap));
      }
      break;
    }
  });
}

void AlignCurves(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field, SeamlessLayout& layout,
                 std::vector<Form>& equations) {
  for (int h = 0; h < mesh.HalfEdgeSlots(); ++h) {
    if (!mesh.OnCurve(h) || mesh.Face(h) == kNone || (h % 2 == 1 && !mesh.IsBorder(h))) continue;
    const auto arm = std::lround((frames.edge_angle[h] - field.angle[mesh.Face(h)]) / (kPi / 2));
    const int across = arm % 2 == 0 ? 1 : 0;
    for (const int end : {h, mesh.Next(h)}) {
      layout.integer[2 * mesh.From(end) + (across + layout.corner_turn[end]) % 2] = true;
    }
    equations.push_back(Sum(layout.corner[h][across], layout.corner[mesh.Next(h)][across], -1));
  }
}

// Shifting a whole piece changes nothing, so its most constrained vertex may as well be the origin.
void FixOrigins(const HalfEdgeMesh& mesh, SeamlessLayout& layout, std::vector<Form>& equations) {
  DisjointSets pieces(mesh.VertexSlots());
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) pieces.Join(mesh.From(h), mesh.To(h));
  const auto rank = [&](int v) { return int{layout.integer[2 * v]} + int{layout.integer[2 * v + 1]}; };
  std::vector<int> origin(mesh.VertexSlots(), kNone);
  for (int v = 0; v < mesh.VertexSlots(); ++v) {
    int& best = origin[pieces.Find(v)];
    if (best == kNone || rank(v) > rank(best)) best = v;
  }
  for (const int v : origin) {
    if (v == kNone) continue;
    layout.integer[2 * v] = layout.integer[2 * v + 1] = true;
    for (Form& coordinate : VariablePair(2 * v)) equations.push_back(std::move(coordinate));
  }
}

void Eliminate(const std::vector<Form>& equations, SeamlessLayout& layout) {
  IntegerEliminator eliminator(layout.variables());
  for (const Form& equation : equations) eliminator.Require(equation);
  layout.in_unknowns.resize(layout.variables());
  std::vector<int> unknown(eliminator.variables(), kNone);
  for (int i = 0; i < layout.variables(); ++i) {
    if (layout.integer[i]) layout.in_unknowns[i] = eliminator.Reduce({{i, 1}});
    for (const Term& term : layout.in_unknowns[i]) unknown[term.variable] = 0;
  }
  for (int& index : unknown) {
    if (index != kNone) index = layout.unknowns++;
  }
  for (Form& form : layout.in_unknowns) {
    for (Term& term : form) term.variable = unknown[term.variable];
  }
}

// All the shifts along one cut, and all the vertices along one curve, are the same but for sign. Naming each value by
// one variable makes the system's integer part many times smaller.
void MergeEqualVariables(SeamlessLayout& layout) {
  std::map<Form, int> representative;
  std::vector<Form> merged(layout.variables());
  for (int i = 0; i < layout.variables(); ++i) {
    Form& form = layout.in_unknowns[i];
    if (!layout.integer[i]) merged[i] = {{i, 1}};
    if (form.empty()) continue;
    const int sign = form[0].coefficient > 0 ? 1 : -1;
    form = Sum({}, form, sign);
    merged[i] = {{representative.emplace(form, i).first->second, sign}};
    if (merged[i][0].variable != i) form.clear();
  }
  ParallelFor(layout.corner.size(), [&](int h) {
    for (Form& coordinate : layout.corner[h]) {
      if (coordinate.size() == 1 && !layout.integer[coordinate[0].variable]) continue;
      Form sum;
      for (const Term& term : coordinate) sum = Sum(sum, merged[term.variable], term.coefficient);
      coordinate = std::move(sum);
    }
  });
}

}  // namespace

FormPair Turned(const FormPair& point, int quarters) {
  const int odd = quarters & 1, sign = (quarters & 2) != 0 ? -1 : 1;
  return {Sum({}, point[odd], odd != 0 ? -sign : sign), Sum({}, point[1 - odd], sign)};
}

SeamlessLayout LayOutCharts(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field) {
  SeamlessLayout layout{.corner = std::vector<FormPair>(mesh.HalfEdgeSlots()),
                        .corner_turn = std::vector<int>(mesh.HalfEdgeSlots()),
                        .valence = std::vector<int>(mesh.VertexSlots())};
  for (const Sector& sector : FindSectors(mesh, frames, field)) {
    layout.valence[mesh.From(sector.corners[0])] += sector.quads;
  }
  std::vector<char> singular(mesh.VertexSlots());
  ParallelFor(singular.size(), [&](int v) {
    int turn = 0;
    for (const int h : mesh.Spokes(v)) turn += field.matching[h];
    singular[v] = mesh.OnBorder(v) ? layout.valence[v] != 2 : layout.valence[v] != 4 || turn % 4 != 0;
  });
  for (int v = 0; v < mesh.VertexSlots(); ++v) {
    layout.integer.insert(layout.integer.end(), 2, singular[v] != 0 || mesh.Pinned(v));
  }
  const std::vector<bool> cut = CutOpen(mesh, singular);
  std::vector<int> shift(cut.size(), kNone);
  for (int e = 0; e < cut.size(); ++e) {
    if (!cut[e] || mesh.IsBorder(2 * e)) continue;
    shift[e] = layout.variables();
    layout.integer.insert(layout.integer.end(), 2, true);
  }
  std::vector<Form> equations = PlaceCorners(mesh, field, shift, layout);
  AlignCurves(mesh, frames, field, layout, equations);
  FixOrigins(mesh, layout, equations);
  Eliminate(equations, layout);
  MergeEqualVariables(layout);
  return layout;
}

}  // namespace vix
