#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

constexpr double kTurnCost = 2.5;  // In costs of the two edges that meet.

}  // namespace

Paths::Paths(const Patch& patch) : patch_(patch), edge_cost_(patch.CornerCount()), steps_(patch.VertexCount()) {
  const int count = patch.CornerCount();
  edges_at_ = Buckets::Sort(patch.VertexCount(), 2 * size_t{1} * count, [&](int i) {
    if (i < count) return patch.Tail(i);
    return patch.cut[i - count] ? patch.Head(i - count) : kNone;
  });
  for (int& edge : edges_at_.items) edge -= edge < count ? 0 : count;
  for (int edge = 0; edge < count; ++edge) {
    if (!patch.cut[edge]) edge_cost_[edge] = patch.price[edge] * patch.EdgeLength(edge);
  }
}

void Paths::Clear() {
  for (const int vertex : reached_) steps_[vertex] = {};
  reached_.clear();
  queue_ = {};
}

void Paths::Reach(int vertex, const Step& step) {
  if (steps_[vertex].origin == kNone) reached_.push_back(vertex);
  steps_[vertex] = step;
  queue_.emplace(step.cost, vertex);
}

void Paths::AddSource(int vertex) { Reach(vertex, {.cost = 0, .origin = vertex}); }

void Paths::AddSources(std::span<const int> loop) {
  for (const int edge : loop) AddSource(patch_.Tail(edge));
}

void Paths::KeepBelow(std::span<const double> heights, double ceiling) {
  heights_ = heights;
  ceiling_ = ceiling;
}

double Paths::TurnCost(int from, int to) const {
  if (patch_.faces.AllTriangles() || from == kNone || patch_.cut[from] || patch_.cut[to]) return 0;
  for (const int a : {from, patch_.partner[from]}) {
    const int face = patch_.face_of[a];
    if (face != patch_.face_of[to] && face != patch_.face_of[patch_.partner[to]]) continue;
    if (patch_.faces[face].size() == 4) return kTurnCost * (edge_cost_[from] + edge_cost_[to]);
  }
  return 0;
}

int Paths::Settle() {
  while (!queue_.empty()) {
    const auto [cost, vertex] = queue_.top();
    queue_.pop();
    const Step here = steps_[vertex];
    if (cost > here.cost) continue;
    for (const int edge : edges_at_[vertex]) {
      const int other = Across(edge, vertex);
      double total = cost + edge_cost_[edge];
      if (total >= Cost(other) || (!heights_.empty() && heights_[other] > ceiling_)) continue;
      total += TurnCost(here.edge, edge);
      if (total < Cost(other)) Reach(other, {total, edge, here.origin});
    }
    return vertex;
  }
  return kNone;
}

int Paths::SettleAll() {
  int last = kNone;
  for (int vertex = Settle(); vertex != kNone; vertex = Settle()) last = vertex;
  return last;
}

double Paths::CostThrough(int edge) const {
  const Step &tail = steps_[patch_.Tail(edge)], &head = steps_[patch_.Head(edge)];
  return tail.cost + head.cost + edge_cost_[edge] + TurnCost(tail.edge, edge) + TurnCost(head.edge, edge);
}

void Paths::CutTo(int vertex, EdgeFlags& cut) const {
  for (; Arrival(vertex) != kNone; vertex = Previous(vertex)) cut[Arrival(vertex)] = true;
}

void Paths::CutThrough(int edge, EdgeFlags& cut) const {
  cut[edge] = true;
  CutTo(patch_.Tail(edge), cut);
  CutTo(patch_.Head(edge), cut);
}

}  // namespace vix::charting
