// The cheapest seams from a set of vertices (Dijkstra). An edge costs its length times its price, and a border nothing.
// A turn round a quad's corner costs extra, so paths follow edge loops and make no staircases.
#pragma once

#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/uv/chart/patch.h"

namespace vix::charting {

class Paths {
 public:
  explicit Paths(const Patch& patch);

  void Clear();  // Takes time only for the vertices that were reached.
  void AddSource(int vertex);
  void AddSources(std::span<const int> loop);  // The tails of these half-edges.
  // From now on, paths keep off the vertices whose height is above the ceiling.
  void KeepBelow(std::span<const double> heights, double ceiling);
  int Settle();     // The nearest vertex not yet given, or kNone.
  int SettleAll();  // Returns the farthest.

  double Cost(int vertex) const { return steps_[vertex].cost; }
  int Origin(int vertex) const { return steps_[vertex].origin; }
  int Arrival(int vertex) const { return steps_[vertex].edge; }  // The path's last edge; kNone at a source.
  int Previous(int vertex) const { return Across(Arrival(vertex), vertex); }

  // One half-edge for each edge at the vertex. That of a border may run toward it.
  std::span<const int> EdgesAt(int vertex) const { return edges_at_[vertex]; }
  int Across(int edge, int vertex) const { return patch_.Tail(edge) + patch_.Head(edge) - vertex; }

  // The cost of the paths to both ends of an edge, joined by it.
  double CostThrough(int edge) const;

  // Flags the path to a vertex, or those to both ends of an edge and the edge.
  void CutTo(int vertex, EdgeFlags& cut) const;
  void CutThrough(int edge, EdgeFlags& cut) const;

 private:
  struct Step {
    double cost = kInfinity;
    int edge = kNone, origin = kNone;
  };
  using Waiting = std::pair<double, int>;

  double TurnCost(int from, int to) const;
  void Reach(int vertex, const Step& step);

  const Patch& patch_;
  Buckets edges_at_;
  std::vector<double> edge_cost_;
  std::span<const double> heights_;
  double ceiling_ = kInfinity;
  std::vector<Step> steps_;
  std::vector<int> reached_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
};

}  // namespace vix::charting
