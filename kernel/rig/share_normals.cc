#include "kernel/rig/share_normals.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/rig/open_borders.h"
#include "kernel/spatial/closest_point.h"

namespace vix::rig {
namespace {

using borders::BorderEdge;
using borders::BorderPoint;
using borders::Borders;
using borders::NormalSlot;

constexpr double kGap = 1e-3;         // Of the body's size.
constexpr double kHardDegrees = 45;   // Between normals.
constexpr double kFoldDegrees = 100;  // Between faces.

// A border point, and the place on another part's border that it touches: one point, or between two.
struct Contact {
  int point = 0, from = 0, to = 0;
  double share = 0;
};

// Finds the border edges that pass near a point.
class EdgeGrid {
 public:
  EdgeGrid(const Borders& borders, double gap) {
    const auto end = [&](const BorderEdge& edge, int i) { return borders.points[edge.ends[i]].position; };
    for (const BorderEdge& edge : borders.edges) cell_ += Distance(end(edge, 0), end(edge, 1));
    cell_ = std::max(2 * gap, cell_ / static_cast<double>(borders.edges.size()));
    origin_ = borders.points.front().position;
    for (int index = 0; index < borders.edges.size(); ++index) {
      const Vec3 a = end(borders.edges[index], 0), b = end(borders.edges[index], 1);
      const int steps = 1 + static_cast<int>(Distance(a, b) / cell_);
      for (int step = 0; step <= steps; ++step) {
        std::vector<int>& edges = cells_[CellOf(Lerp(a, b, static_cast<double>(step) / steps))];
        if (edges.size() < kMostInCell && (edges.empty() || edges.back() != index)) edges.push_back(index);
      }
    }
  }

  std::vector<int> Near(const Vec3& point) const {
    const std::array<int64_t, 3> middle = CellOf(point);
    std::vector<int> edges;
    for (int i = 0; i < 27; ++i) {
      const auto cell = cells_.find({middle[0] + i % 3 - 1, middle[1] + i / 3 % 3 - 1, middle[2] + i / 9 - 1});
      if (cell != cells_.end()) edges.insert(edges.end(), cell->second.begin(), cell->second.end());
    }
    return edges;
  }

 private:
  static constexpr size_t kMostInCell = 512;  // More are a heap and no seam, and would take quadratic time.

  std::array<int64_t, 3> CellOf(const Vec3& point) const {
    const Vec3 at = (point - origin_) / cell_;
    return {std::llround(at.x), std::llround(at.y), std::llround(at.z)};
  }

  double cell_ = 0;
  Vec3 origin_;
  std::map<std::array<int64_t, 3>, std::vector<int>> cells_;
};

// The other side of a seam runs the opposite way, alongside this edge, and carries the surface on.
std::optional<Contact> ContactAt(const Borders& borders, const EdgeGrid& grid, const BorderEdge& edge, int end,
                                 double gap) {
  const BorderPoint& point = borders.points[edge.ends[end]];
  const Vec3 &here = point.position, inward = borders.points[edge.ends[1 - end]].position - here;
  std::optional<Contact> best;
  double least = kInfinity;
  for (const int index : grid.Near(here)) {
    const BorderEdge& other = borders.edges[index];
    const int from = other.ends[1 - end], to = other.ends[end];
    const Vec3 &a = borders.points[from].position, &b = borders.points[to].position;
    const double length = Distance(a, b), reach = std::min(gap, 0.3 * std::min(length, Length(inward)));
    const Vec3 nearest = ClosestOnSegment(here, a, b);
    const double distance = Distance(here, nearest);
    if (other.part == edge.part || distance > reach || distance >= least || Distance(nearest, b) <= reach / 2 ||
        Angle(b - a, inward) > Radians(40) || Angle(edge.facing, other.facing) > Radians(kFoldDegrees)) {
      continue;
    }
    const double share = Distance(a, nearest) <= reach / 2 ? 0 : Distance(a, nearest) / length;
    const Vec3 normal = Lerp(borders.points[from].Normal(), borders.points[to].Normal(), share);
    if (!(Dot(point.Normal(), Normalized(normal)) >= Cos(Radians(kHardDegrees)))) continue;
    least = distance;
    best = {edge.ends[end], from, share > 0 ? to : from, share};
  }
  return best;
}

std::vector<Vec3> NormalsOf(const Borders& borders) {
  std::vector<Vec3> normals;
  for (const BorderPoint& point : borders.points) normals.push_back(point.Normal());
  return normals;
}

Vec3 Across(const Contact& contact, std::span<const Vec3> normals) {
  return Normalized(Lerp(normals[contact.from], normals[contact.to], contact.share));
}

double WorstDegrees(std::span<const Contact> contacts, std::span<const Vec3> normals) {
  double worst = 0;
  for (const Contact& contact : contacts)
    worst = std::max(worst, Angle(normals[contact.point], Across(contact, normals)));
  return Degrees(worst);
}

// Points that meet take their mean. One on an edge takes what that edge shades there, unless the edge's own ends lie on
// edges too: then neither side can lead, and they meet halfway.
std::vector<Vec3> Agree(std::span<const Contact> contacts, std::span<const Vec3> normals) {
  DisjointSets groups(normals.size());
  for (const Contact& contact : contacts) {
    if (contact.share == 0) groups.Join(contact.point, contact.from);
  }
  std::vector<Vec3> sums(normals.size()), means(normals.size());
  for (int point = 0; point < normals.size(); ++point) sums[groups.Find(point)] += normals[point];
  for (int point = 0; point < normals.size(); ++point) means[point] = Normalized(sums[groups.Find(point)]);
  std::vector<bool> on_edge(normals.size());
  for (const Contact& contact : contacts) {
    if (contact.share > 0) on_edge[groups.Find(contact.point)] = true;
  }
  std::vector<Vec3> agreed = means;
  for (const Contact& contact : contacts) {
    if (contact.share == 0) continue;
    const bool led = !on_edge[groups.Find(contact.from)] && !on_edge[groups.Find(contact.to)];
    agreed[groups.Find(contact.point)] = Normalized(Across(contact, means) + (led ? Vec3() : means[contact.point]));
  }
  for (int point = 0; point < normals.size(); ++point) agreed[point] = agreed[groups.Find(point)];
  return agreed;
}

void Store(const Vec3& v, float* values) {
  for (const int axis : {0, 1, 2}) values[axis] = static_cast<float>(v[axis]);
}

bool SetNormal(const NormalSlot& slot, const Vec3& world) {
  const Transform& m = slot.to_world;
  const Vec3 normal = Normalized({Dot(m.x, world), Dot(m.y, world), Dot(m.z, world)});
  if (normal == Vec3()) return false;
  const bool changes = Angle(slot.World(), world) > 1e-6;
  if (changes) Store(normal, slot.normal);
  if (slot.tangent != nullptr) {
    const Vec3 tangent{slot.tangent[0], slot.tangent[1], slot.tangent[2]};
    const Vec3 square = Rejected(tangent, normal);
    if (std::abs(Dot(tangent, normal)) > 1e-6) {
      Store(Length(square) > 1e-6 ? Normalized(square) : Perpendicular(normal), slot.tangent);
    }
  }
  return changes;
}

}  // namespace

SharedNormals ShareNormals(Scene& scene, const Character& character, std::span<const SurfaceLabel> labels) {
  const auto is_skin = [&](int surface) {
    const SurfaceLabel& label = labels[surface];
    return !label.stray && (label.kind == SurfaceClass::kBody || label.kind == SurfaceClass::kFace);
  };
  Box extent;
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    if (!is_skin(character.mesh.Region(face))) continue;
    for (const int corner : {0, 1, 2}) extent.Add(character.mesh.Corner(face, corner));
  }
  const double size = extent.Diagonal();
  Borders borders;
  for (int surface = 0; surface < character.surfaces.size(); ++surface) {
    if (is_skin(surface)) borders::AddBorders(scene, character, surface, size, borders);
  }
  if (borders.edges.empty()) return {};

  const EdgeGrid grid(borders, kGap * size);
  std::vector<Contact> contacts;
  std::set<int> touched;
  for (const BorderEdge& edge : borders.edges) {
    for (const int end : {0, 1}) {
      if (const std::optional<Contact> contact = ContactAt(borders, grid, edge, end, kGap * size)) {
        contacts.push_back(*contact);
        touched.insert({contact->point, contact->from, contact->to});
      }
    }
  }
  const std::vector<Vec3> before = NormalsOf(borders), agreed = Agree(contacts, before);
  std::set<int> seam, changed;
  for (const int point : touched) {
    for (const NormalSlot& slot : borders.points[point].slots) {
      seam.insert(slot.vertex);
      if (SetNormal(slot, agreed[point])) changed.insert(slot.vertex);
    }
  }
  return {.seam_vertices = static_cast<int>(seam.size()),
          .vertices_changed = static_cast<int>(changed.size()),
          .worst_degrees_before = WorstDegrees(contacts, before),
          .worst_degrees_after = WorstDegrees(contacts, NormalsOf(borders))};
}

}  // namespace vix::rig
