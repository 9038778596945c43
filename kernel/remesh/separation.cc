#include "kernel/remesh/separation.h"

#include <map>
#include <queue>

#include "kernel/base/collect.h"

namespace vix {
namespace {

constexpr double kNear = 3;  // Sites farther apart than this, in quads, are not brought together by rounding.
constexpr int kLeastGirth = 4;

// A site is a vertex with an integer coordinate. Each vertex belongs to the nearest, so that every edge between two
// cells, or round a tube within one, closes a short path between sites.
class SiteCells {
 public:
  SiteCells(const HalfEdgeMesh& mesh, const SeamlessLayout& layout, std::span<const double> values)
      : mesh_(mesh), layout_(layout), values_(values), cells_(mesh.VertexSlots()) {
    std::priority_queue<std::tuple<double, int, int>> queue;
    std::vector<double> nearest(mesh.VertexSlots(), -kInfinity);  // Negated, as in the queue.
    for (int v = 0; v < mesh.VertexSlots(); ++v) {
      if (layout.integer[2 * v] || layout.integer[2 * v + 1]) queue.emplace(0, v, kNone);
    }
    while (!queue.empty()) {
      const auto [negative_distance, v, by] = queue.top();
      queue.pop();
      if (cells_[v].site != kNone) continue;
      cells_[v] = by == kNone ? Cell{.site = v} : Step(cells_[mesh.From(by)], by);
      for (const int h : mesh.Spokes(v)) {
        if (mesh.Face(h) == kNone || cells_[mesh.To(h)].site != kNone) continue;
        // Physical length, as the map may be folded. The least step keeps a site in its own cell.
        const double onward = negative_distance - Length(mesh.Vector(h)) - 1e-300;
        if (onward >= nearest[mesh.To(h)]) queue.emplace(nearest[mesh.To(h)] = onward, mesh.To(h), h);
      }
    }
  }

  void AddBound(int h, std::vector<LowerBound>& bounds) const {
    const Cell near = Step(cells_[mesh_.From(h)], h), &far = cells_[mesh_.To(h)];
    const int a = near.site, b = far.site, turn = near.turn - far.turn;
    const Vec2 offset = near.offset - Turned(far.offset, turn);
    if (a == b && turn % 4 != 0) return;

    // A site on a curve stands for the stretch of curve about it.
    const Vec2 extent_a = Extent(a), extent_b = Turned(Extent(b), turn);
    Vec2 gap;
    for (int axis = 0; axis < 2; ++axis) {
      gap[axis] = std::abs(offset[axis]) - (a == b ? 0 : extent_a[axis] + std::abs(extent_b[axis]));
    }
    const int axis = gap.x >= gap.y ? 0 : 1, least = a == b ? kLeastGirth : 1;
    if (gap[axis] > kNear + least || gap[axis] < 1e-6) return;
    if (a != b && (!layout_.integer[2 * a + axis] || !layout_.integer[2 * b + ((axis + turn) & 1)] || Cancel(a, b))) {
      return;
    }
    const Form path = Sum(Sum(PathForm(mesh_.From(h), axis), EdgeForm(h, cells_[mesh_.From(h)].turn, axis)),
                          PathForm(mesh_.To(h), axis, turn), -1);
    Form form;
    for (const Term& term : path) {
      form = Sum(form, layout_.in_unknowns[term.variable], offset[axis] > 0 ? term.coefficient : -term.coefficient);
    }
    if (!form.empty()) bounds.push_back({std::move(form), least});
  }

 private:
  struct Cell {
    int site = kNone;
    int arrival = kNone;
    int turn = 0;  // From the vertex's coordinates to the site's.
    Vec2 offset;   // From the site, in its coordinates.
  };

  Vec2 EdgeVector(int h) const {
    const FormPair &from = layout_.corner[h], &to = layout_.corner[mesh_.Next(h)];
    return {Evaluate(to[0], values_) - Evaluate(from[0], values_),
            Evaluate(to[1], values_) - Evaluate(from[1], values_)};
  }

  Cell Step(const Cell& from, int h) const {
    const int chart_turn = from.turn - layout_.corner_turn[h];
    return {from.site, h, chart_turn + layout_.corner_turn[mesh_.Next(h)],
            from.offset + Turned(EdgeVector(h), chart_turn)};
  }

  Form EdgeForm(int h, int turn, int axis) const {
    turn -= layout_.corner_turn[h];
    return Sum(Turned(layout_.corner[mesh_.Next(h)], turn)[axis], Turned(layout_.corner[h], turn)[axis], -1);
  }

  // One coordinate of a vertex's offset from its site, turned further by `turn`.
  Form PathForm(int v, int axis, int turn = 0) const {
    Form form;
    for (int h = cells_[v].arrival; h != kNone; h = cells_[mesh_.From(h)].arrival) {
      form = Sum(form, EdgeForm(h, cells_[mesh_.From(h)].turn + turn, axis));
    }
    return form;
  }

  Vec2 Extent(int site) const {
    double reach = 0;
    for (const int h : mesh_.CurveSpokes(site)) {
      reach = std::max(reach, Length(EdgeVector(mesh_.Face(h) == kNone ? Twin(h) : h)));
    }
    return {layout_.integer[2 * site] ? 0 : reach, layout_.integer[2 * site + 1] ? 0 : reach};
  }

  bool Cancel(int a, int b) const {
    return mesh_.CurveSpokes(a).empty() && mesh_.CurveSpokes(b).empty() &&
           (layout_.valence[a] - 4) * (layout_.valence[b] - 4) <= 0;
  }

  const HalfEdgeMesh& mesh_;
  const SeamlessLayout& layout_;
  std::span<const double> values_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<LowerBound> KeepApart(const HalfEdgeMesh& mesh, const SeamlessLayout& layout,
                                  std::span<const double> values) {
  const SiteCells cells(mesh, layout, values);
  std::map<Form, int> least;
  const auto add_bound = [&](int edge, std::vector<LowerBound>& bounds) {
    cells.AddBound(mesh.Face(2 * edge) == kNone ? Twin(2 * edge) : 2 * edge, bounds);
  };
  for (const auto& [form, value] : ParallelCollect<LowerBound>(mesh.HalfEdgeSlots() / 2, add_bound)) {
    least[form] = std::max(least[form], value);
  }
  std::vector<LowerBound> bounds;
  bounds.reserve(least.size());
  for (const auto& [form, value] : least) bounds.push_back({form, value});
  return bounds;
}

}  // namespace vix
