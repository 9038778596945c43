#include "kernel/garment/trial/moving_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vix::garment::trial {
namespace {

constexpr int kLeafSize = 4;
constexpr float kPadding = 1e-5F;  // Metres, for the rounding of floats.

// Möller and Trumbore 1997, a little generous so that nothing slips between two faces.
std::optional<Crossing> CrossFace(const Vec3& from, const Vec3& way, const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double kGrace = 1e-9;
  const Vec3 ab = b - a, ac = c - a, p = Cross(way, ac), offset = from - a;
  const double determinant = Dot(ab, p);
  if (determinant == 0) return std::nullopt;
  const double inverse = 1 / determinant, u = Dot(offset, p) * inverse;
  if (u < -kGrace || u > 1 + kGrace) return std::nullopt;
  const Vec3 q = Cross(offset, ab);
  const double v = Dot(way, q) * inverse, along = Dot(ac, q) * inverse;
  if (!(v >= -kGrace && u + v <= 1 + kGrace && along >= 0 && along <= 1)) return std::nullopt;
  return Crossing{{.shares = {std::max(0.0, 1 - u - v), std::max(0.0, u), std::max(0.0, v)}}, along, determinant < 0};
}

}  // namespace

MovingTree::MovingTree(const Ensemble& ensemble) : ensemble_(&ensemble), positions_(ensemble.mesh.positions) {
  Hierarchy hierarchy{.faces = std::vector<int>(ensemble.mesh.faces.size() - ensemble.body_faces)};
  std::iota(hierarchy.faces.begin(), hierarchy.faces.end(), ensemble.body_faces);
  std::vector<Vec3> centres(ensemble.mesh.faces.size());
  for (const int face : hierarchy.faces) centres[face] = ensemble.At(positions_, {face, {1, 1, 1}});
  if (!hierarchy.faces.empty()) Split(0, static_cast<int>(hierarchy.faces.size()), centres, hierarchy);
  hierarchy_ = std::make_shared<const Hierarchy>(std::move(hierarchy));
  Fit();
}

MovingTree::MovingTree(const MovingTree& other, std::vector<Vec3> positions)
    : ensemble_(other.ensemble_), hierarchy_(other.hierarchy_), positions_(std::move(positions)) {
  Fit();
}

void MovingTree::Split(int begin, int end, std::span<const Vec3> centres, Hierarchy& hierarchy) const {
  const std::span<int> faces = std::span(hierarchy.faces).subspan(begin, end - begin);
  const auto [lowest, highest] = std::ranges::minmax(faces);
  const size_t index = hierarchy.branches.size();
  hierarchy.branches.push_back({begin, end, 0, ensemble_->mesh.regions[lowest], ensemble_->mesh.regions[highest]});
  if (const Branch branch = hierarchy.branches[index]; branch.lowest_ply < branch.highest_ply) {
    // By ply first, since most segments ask about one. The faces are still in their order.
    const int middle =
        ensemble_->plies[(branch.lowest_ply + branch.highest_ply + 1) / 2].first_face - ensemble_->body_faces;
    Split(begin, middle, centres, hierarchy);
    Split(middle, end, centres, hierarchy);
  } else if (faces.size() > kLeafSize) {
    Box box;
    for (const int face : faces) box.Add(centres[face]);
    const Vec3 size = box.high - box.low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2, half = (end - begin) / 2;
    std::ranges::nth_element(faces, faces.begin() + half, {}, [&](int face) { return centres[face][axis]; });
    Split(begin, begin + half, centres, hierarchy);
    Split(begin + half, end, centres, hierarchy);
  }
  hierarchy.branches[index].after = static_cast<int>(hierarchy.branches.size());
}

void MovingTree::Fit() {
  const std::vector<Branch>& branches = hierarchy_->branches;
  const auto join = [](const Bounds& a, const Bounds& b) {
    return Bounds{a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  };
  const auto around = [&](int vertex) {
    const Vec3& p = positions_[vertex];
    const Lanes at = {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z), 0};
    return Bounds{at - kPadding, at + kPadding};
  };
  bounds_.resize(branches.size());
  for (int i = static_cast<int>(branches.size()) - 1; i >= 0; --i) {
    if (branches[i].after > i + 1) {
      bounds_[i] = join(bounds_[i + 1], bounds_[branches[i + 1].after]);
      continue;
    }
    Bounds bounds = around(ensemble_->mesh.faces[hierarchy_->faces[branches[i].begin]][0]);
    for (int place = branches[i].begin; place < branches[i].end; ++place) {
      for (const int vertex : ensemble_->mesh.faces[hierarchy_->faces[place]]) bounds = join(bounds, around(vertex));
    }
    bounds_[i] = bounds;
  }
}

Crossings MovingTree::Cross(const Vec3& from, const Vec3& to, int first_ply, int end_ply) const {
  const Vec3 way = to - from;
  Lanes start{}, pace{};
  for (const int axis : {0, 1, 2}) {
    start[axis] = static_cast<float>(from[axis]);
    pace[axis] = static_cast<float>(1 / (std::abs(way[axis]) < 1e-12 ? 1e-12 : way[axis]));
  }
  const auto meets = [&](const Bounds& bounds) {
    const Lanes a = (bounds.low - start) * pace, b = (bounds.high - start) * pace;
    const Lanes in = a < b ? a : b, out = a > b ? a : b;
    return std::max(std::max(in[0], in[1]), std::max(in[2], 0.0F)) <=
           std::min(std::min(out[0], out[1]), std::min(out[2], 1.0F));
  };
  Crossings crossings;
  const TriangleMesh& mesh = ensemble_->mesh;
  for (int i = 0; i < bounds_.size();) {
    const Branch& branch = hierarchy_->branches[i];
    if (branch.highest_ply < first_ply || branch.lowest_ply >= end_ply || !meets(bounds_[i])) {
      i = branch.after;
      continue;
    }
    if (branch.after > ++i) continue;
    for (const int face : std::span(hierarchy_->faces).subspan(branch.begin, branch.end - branch.begin)) {
      const auto [a, b, c] = mesh.faces[face];
      if (const std::optional<Crossing> crossing = CrossFace(from, way, positions_[a], positions_[b], positions_[c]))
        crossings.emplace_back(*crossing).spot.face = face;
    }
  }
  std::ranges::sort(crossings, {}, [](const Crossing& each) { return std::pair(each.along, each.spot.face); });
  return crossings;
}

}  // namespace vix::garment::trial
