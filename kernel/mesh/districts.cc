#include "kernel/mesh/districts.h"

#include <bit>

#include "kernel/base/parallel.h"

namespace vix {
namespace {

constexpr int8_t kBetween = kNone, kGone = -2;

// More districts keep more cores busy, but their borders are left to one.
int CountDistricts(size_t vertices) {
  constexpr double kLeastVertices = 800;
  constexpr unsigned kMost = 64;
  const auto root = static_cast<unsigned>(std::sqrt(static_cast<double>(vertices) / kLeastVertices));
  return root == 0 ? 1 : static_cast<int>(std::clamp(std::bit_floor(root), 2U, kMost));
}

// Moves the half that lies lower along the longest axis to the front.
void Halve(const HalfEdgeMesh& mesh, std::span<std::pair<double, int>> vertices) {
  Box box;
  for (const auto& [height, v] : vertices) box.Add(mesh.Position(v));
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return box.high[i] - box.low[i]; });
  for (auto& [height, v] : vertices) height = mesh.Position(v)[axis];
  std::ranges::nth_element(vertices, vertices.begin() + std::ssize(vertices) / 2);
}

}  // namespace

// A border's half-edges are linked from one district into the next, so they belong to none.
bool District::OwnsAround(int v) const {
  const int first = mesh_->Out(v);
  for (int h = first; mesh_->Face(h) != kNone && of_vertex_[mesh_->To(h)] == id_;) {
    h = mesh_->Turn(h);
    if (h == first) return true;
  }
  return false;
}

bool District::ClaimSides(int h) {
  const auto owns = [&](int side) {
    return mesh_->Face(side) != kNone && of_vertex_[mesh_->From(mesh_->Previous(side))] == id_;
  };
  if (id_ == kNone || (owns(h) && owns(Twin(h)))) return true;
  left_edges_.push_back(h);
  return false;
}

bool District::ClaimEnds(int h) {
  if (id_ == kNone || (OwnsAround(mesh_->From(h)) && OwnsAround(mesh_->To(h)))) return true;
  left_edges_.push_back(h);
  return false;
}

bool District::ClaimVertex(int v) {
  if (id_ == kNone || OwnsAround(v)) return true;
  left_vertices_.push_back(v);
  return false;
}

Districts::Districts(const HalfEdgeMesh& mesh) : mesh_(mesh), of_vertex_(mesh.VertexSlots(), kGone) {
  std::vector<std::pair<double, int>> vertices;
  for (int v = 0; v < mesh.VertexSlots(); ++v) {
    if (mesh.HasVertex(v)) vertices.emplace_back(0, v);
  }
  std::vector<std::span<std::pair<double, int>>> parts = {vertices};
  for (; count_ < CountDistricts(vertices.size()); count_ *= 2) {
    ParallelFor(count_, [&](int i) { Halve(mesh, parts[i]); }, 1);
    for (int i = 0; i < count_; ++i) {
      parts.push_back(parts[i].subspan(parts[i].size() / 2));
      parts[i] = parts[i].first(parts[i].size() / 2);
    }
  }
  for (int i = 0; i < count_; ++i) {
    for (const auto& [height, v] : parts[i]) of_vertex_[v] = static_cast<int8_t>(i);
  }
}

void Districts::EditVertices(Edit edit) const { Run(of_vertex_, false, edit); }

void Districts::EditEdges(Edit edit) const {
  std::vector<int8_t> of_edge(mesh_.HalfEdgeSlots() / 2, kGone);
  const auto place = [&](int edge) {
    const int h = 2 * edge;
    if (!mesh_.HasEdge(h)) return;
    const int8_t from = of_vertex_[mesh_.From(h)];
    of_edge[edge] = from == of_vertex_[mesh_.To(h)] ? from : kBetween;
  };
  ParallelFor(of_edge.size(), place, 4096);
  Run(of_edge, true, edit);
}

void Districts::Run(std::span<const int8_t> of_item, bool edges, Edit edit) const {
  const auto district_with_work = [&](int id) {
    District district(mesh_, of_vertex_, count_ > 1 ? id : kNone);
    for (int i = 0; i < of_item.size(); ++i) {
      if (of_item[i] == id) (edges ? district.edges : district.vertices).push_back(edges ? 2 * i : i);
    }
    return district;
  };
  District whole = district_with_work(kBetween);
  std::vector<District> districts(count_, District(mesh_, of_vertex_, kNone));
  ParallelFor(count_, [&](int id) { edit(districts[id] = district_with_work(id)); }, 1);
  for (const District& district : districts) {
    whole.vertices.insert(whole.vertices.end(), district.left_vertices_.begin(), district.left_vertices_.end());
    whole.edges.insert(whole.edges.end(), district.left_edges_.begin(), district.left_edges_.end());
  }
  edit(whole);
}

}  // namespace vix
