#include "kernel/uv/chart/collars.h"

#include "absl/container/flat_hash_set.h"

namespace vix::charting {
namespace {

constexpr double kClimb = 0.2;     // How far up a loop may stray. Higher up it would always find a cheaper way round.
constexpr double kFlatEnough = 2;  // In radians. The foot of a tube that goes on encloses 2 pi.

}  // namespace

Collars::Collars(const Patch& patch, const std::vector<int>& outline, std::span<const double> curvature,
                 std::span<const double> heights)
    : patch_(patch), curvature_(curvature), heights_(heights), finder_(patch), way_out_(patch.faces.Count(), kNone) {
  std::vector<int> queue = outline;
  for (size_t i = 0; i < queue.size(); ++i) {
    const int entry = queue[i];
    if (way_out_[patch.face_of[entry]] != kNone) continue;
    way_out_[patch.face_of[entry]] = entry;
    for (int edge = patch.next[entry]; edge != entry; edge = patch.next[edge]) {
      if (!patch.cut[edge]) queue.push_back(patch.partner[edge]);
    }
  }
}

// A loop goes round a face just when it crosses a ray from there to the outline an odd number of times.
void Collars::ToggleRay(int face) {
  for (int edge = way_out_[face];; edge = way_out_[patch_.face_of[patch_.partner[edge]]]) {
    finder_.SetPattern(edge, finder_.Pattern(edge) ^ 1);
    if (patch_.cut[edge]) return;
  }
}

double Collars::EnclosedCurvature(const std::vector<int>& loop, int peak) const {
  absl::flat_hash_set<int> seen;
  double sum = 0;
  const auto visit = [&](int vertex) {
    const bool fresh = seen.insert(vertex).second;
    if (fresh) sum += curvature_[vertex];
    return fresh;
  };
  for (const int edge : loop) {
    visit(patch_.Tail(edge));
    visit(patch_.Head(edge));
  }
  if (!visit(peak)) return kInfinity;
  for (std::vector<int> waiting = {peak}; !waiting.empty();) {
    const int vertex = waiting.back();
    waiting.pop_back();
    for (const int edge : finder_.paths().EdgesAt(vertex)) {
      const int other = finder_.paths().Across(edge, vertex);
      if (visit(other)) waiting.push_back(other);
    }
  }
  return sum;
}

std::vector<int> Collars::Find(int peak, int foot, double limit) {
  if (finder_.Exhausted()) return {};
  const int face = patch_.face_of[finder_.paths().EdgesAt(peak).front()];
  finder_.paths().KeepBelow(heights_, std::lerp(heights_[foot], heights_[peak], kClimb));
  ToggleRay(face);
  Loop loop = finder_.LoopNear(foot, limit);
  ToggleRay(face);
  if (loop.edges.empty() || std::abs(EnclosedCurvature(loop.edges, peak)) > kFlatEnough) return {};
  return std::move(loop.edges);
}

}  // namespace vix::charting
