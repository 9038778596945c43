#include "kernel/rig/grow/fabric.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/mesh/weld.h"

namespace vix::rig::grow {
namespace {

// Of the character's size. It covers the rounding of two skins' matrices, and no gap that an artist would leave.
constexpr double kSeamWidth = 2e-6;

}  // namespace

Fabric::Fabric(const TriangleMesh& mesh)
    : mesh_(mesh), points_(FirstCoincident(mesh.positions, kSeamWidth * mesh.Bounds().Diagonal())) {}

std::vector<bool> Fabric::Touched(std::span<const int> faces) const {
  std::vector<bool> touched(points_.size());
  for (const int face : faces) {
    for (const int point : PointsOf(face)) touched[point] = true;
  }
  return touched;
}

std::vector<std::vector<int>> Fabric::Pieces(std::span<const int> faces, const std::vector<bool>& points) const {
  DisjointSets sets(points_.size());
  std::vector<int> held_by(faces.size(), kNone);
  for (int i = 0; i < faces.size(); ++i) {
    for (const int point : PointsOf(faces[i])) {
      if (!points[point]) continue;
      if (held_by[i] != kNone) sets.Join(held_by[i], point);
      held_by[i] = point;
    }
  }
  std::vector<std::vector<int>> pieces;
  std::vector<int> numbers(points_.size(), kNone);
  for (int i = 0; i < faces.size(); ++i) {
    if (held_by[i] == kNone) continue;
    int& number = numbers[sets.Find(held_by[i])];
    if (number == kNone) {
      number = static_cast<int>(pieces.size());
      pieces.emplace_back();
    }
    pieces[number].push_back(faces[i]);
  }
  return pieces;
}

std::vector<int> Fabric::PointsIn(std::span<const int> faces) const {
  std::vector<int> points;
  for (const int face : faces) {
    for (const int point : PointsOf(face)) points.push_back(point);
  }
  std::ranges::sort(points);
  points.erase(std::ranges::unique(points).begin(), points.end());
  return points;
}

Paths::Paths(const Fabric& fabric, std::span<const int> faces, std::span<const std::array<int, 2>> links)
    : fabric_(fabric) {
  std::vector<std::array<int, 2>> edges(links.begin(), links.end());
  for (const int face : faces) {
    const auto [a, b, c] = fabric.PointsOf(face);
    edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  }
  neighbours_ = Buckets::Sort(fabric.PointCount(), 2 * edges.size(), [&](int end) { return edges[end / 2][end % 2]; });
  for (int& end : neighbours_.items) end = edges[end / 2][1 - end % 2];
}

void Paths::Spread(std::vector<double>& values, double slope) const {
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
  for (int point = 0; point < values.size(); ++point) {
    if (values[point] < kInfinity && !neighbours_[point].empty()) waiting.emplace(values[point], point);
  }
  while (!waiting.empty()) {
    const auto [value, point] = waiting.top();
    waiting.pop();
    if (value > values[point]) continue;
    for (const int next : neighbours_[point]) {
      const double reached = value + slope * Distance(fabric_.At(point), fabric_.At(next));
      if (reached < values[next]) waiting.emplace(values[next] = reached, next);
    }
  }
}

void Paths::Climb(std::vector<bool>& marked, const Vec3& direction, double most_height) const {
  constexpr double kLevel = -0.2;  // The sine of a slope that still counts as level.
  std::vector<int> waiting;
  for (int point = 0; point < marked.size(); ++point) {
    if (marked[point]) waiting.push_back(point);
  }
  while (!waiting.empty()) {
    const int point = waiting.back();
    waiting.pop_back();
    for (const int next : neighbours_[point]) {
      if (marked[next] || Dot(fabric_.At(next), direction) > most_height) continue;
      if (Dot(Normalized(fabric_.At(next) - fabric_.At(point)), direction) < kLevel) continue;
      marked[next] = true;
      waiting.push_back(next);
    }
  }
}

}  // namespace vix::rig::grow
