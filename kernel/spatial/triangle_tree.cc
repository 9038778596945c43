#include "kernel/spatial/triangle_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/base/radix_sort.h"
#include "kernel/spatial/closest_point.h"
#include "kernel/spatial/morton.h"
#include "kernel/spatial/ray_hit.h"

namespace vix {
namespace {

// Boxes and search radii grow by several times a float's rounding error, so that no candidate is missed.
constexpr float kBoxPadding = 1e-6F;
constexpr double kReachPadding = 1 + 1e-5;

// A box for each face is fastest, but past this many faces the memory matters more.
constexpr int kMostFacesBoxedSingly = 1 << 19;
constexpr int kLargeLeaf = 6;

// Each level uses up a bit of the codes or halves a run of equal ones, and leaves three siblings waiting.
constexpr int kStackSize = 3 * (kMortonBits + 32) + 1;

constexpr float kFar = std::numeric_limits<float>::infinity();

struct Range {
  int begin = 0, end = 0;
  int size() const { return end - begin; }
};

// Where the highest bit that differs within the range changes.
int SplitPoint(const std::vector<uint64_t>& codes, Range range) {
  const uint64_t bit = std::bit_floor(codes[range.begin] ^ codes[range.end - 1]);
  if (bit == 0) return range.begin + range.size() / 2;
  const auto split = std::partition_point(codes.begin() + range.begin, codes.begin() + range.end,
                                          [bit](uint64_t code) { return (code & bit) == 0; });
  return static_cast<int>(split - codes.begin());
}

// Splits the largest part until there are four. Unused parts are empty, and come last.
std::array<Range, 4> SplitInFour(const std::vector<uint64_t>& codes, Range range, int leaf_size) {
  std::array<Range, 4> parts{range};
  for (int i = 1; i < 4; ++i) {
    Range& largest = *std::ranges::max_element(parts, {}, &Range::size);
    if (largest.size() <= leaf_size) break;
    const int split = SplitPoint(codes, largest);
    parts[i] = {split, std::exchange(largest.end, split)};
  }
  return parts;
}

std::array<float, 3> ToFloats(const Vec3& p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

}  // namespace

TriangleTree::TriangleTree(TriangleMesh mesh) : mesh_(std::move(mesh)) {
  if (mesh_.faces.empty()) return;
  const Box bounds = mesh_.Bounds();
  const Vec3 extent = bounds.high - bounds.low;
  origin_ = bounds.low;
  if (extent != Vec3{}) scale_ = 1 / std::max({extent.x, extent.y, extent.z});

  const std::vector<int> levels = SplitIntoLevels(SortFaces());
  for (size_t level = levels.size() - 1; level-- > 0;) {
    ParallelFor(levels[level + 1] - levels[level], [&](int i) { FitBoxes(nodes_[levels[level] + i]); }, 2048);
  }
}

// Fills `order_`, and returns the faces' codes in that order.
std::vector<uint64_t> TriangleTree::SortFaces() {
  std::vector<uint64_t> codes(mesh_.faces.size());
  const auto encode = [&](int face) {
    Box box;
    for (const int vertex : mesh_.faces[face]) box.Add(mesh_.positions[vertex]);
    codes[face] = MortonCode(ToLocal(box.Centre()));
  };
  ParallelFor(codes.size(), encode, 8192);
  order_ = RadixSort(codes, kMortonBits);
  return codes;
}

// Makes the nodes breadth first, without their boxes. Returns where each level starts, and where the last ends.
std::vector<int> TriangleTree::SplitIntoLevels(const std::vector<uint64_t>& codes) {
  const int leaf_size = codes.size() > kMostFacesBoxedSingly ? kLargeLeaf : 1;
  nodes_.reserve(codes.size() / leaf_size * 2 / 3);
  std::vector<int> levels = {0};
  std::vector<Range> ranges = {{0, static_cast<int>(codes.size())}};
  while (!ranges.empty()) {
    std::vector<std::array<Range, 4>> parts(ranges.size());
    ParallelFor(ranges.size(), [&](int i) { parts[i] = SplitInFour(codes, ranges[i], leaf_size); }, 2048);
    levels.push_back(static_cast<int>(nodes_.size() + ranges.size()));
    ranges.clear();
    for (const auto& children : parts) {
      Node& node = nodes_.emplace_back();
      for (const Range child : children) {
        if (child.size() == 0) break;
        const bool leaf = child.size() <= leaf_size;
        node.first[node.children] = leaf ? child.begin : levels.back() + static_cast<int>(ranges.size());
        node.count[node.children++] = leaf ? child.size() : 0;
        if (!leaf) ranges.push_back(child);
      }
    }
  }
  return levels;
}

void TriangleTree::FitBoxes(Node& node) const {
  for (int i = 0; i < 4; ++i) {
    std::array<float, 3> low = {kFar, kFar, kFar}, high = {-kFar, -kFar, -kFar};
    if (node.count[i] > 0) {
      Box box;
      for (int slot = node.first[i]; slot < node.first[i] + node.count[i]; ++slot) {
        for (const int vertex : mesh_.faces[order_[slot]]) box.Add(mesh_.positions[vertex]);
      }
      constexpr Vec3 kPadding = {kBoxPadding, kBoxPadding, kBoxPadding};
      low = ToFloats(ToLocal(box.low) - kPadding);
      high = ToFloats(ToLocal(box.high) + kPadding);
    } else if (i < node.children) {
      const Node& child = nodes_[node.first[i]];
      for (int axis = 0; axis < 3; ++axis) {
        for (int j = 0; j < 4; ++j) {
          low[axis] = std::min(low[axis], child.low[axis][j]);
          high[axis] = std::max(high[axis], child.high[axis][j]);
        }
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][i] = low[axis];
      node.high[axis][i] = high[axis];
    }
  }
}

// Visits, nearest first, the faces in every box whose gap is within `reach`, which `visit` may lower.
// gaps(node) gives the gap to each of the node's boxes.
template <typename Gaps, typename Visit>
void TriangleTree::Search(const Gaps& gaps, const float& reach, const Visit& visit) const {
  if (nodes_.empty()) return;
  struct Entry {
    float gap;
    int first, count;
  };
  Entry stack[kStackSize];
  int size = 0;
  stack[size++] = {0, 0, 0};
  while (size > 0) {
    const Entry entry = stack[--size];
    if (entry.gap > reach) continue;
    if (entry.count > 0) {
      for (int slot = entry.first; slot < entry.first + entry.count; ++slot) visit(order_[slot]);
      continue;
    }
    const Node& node = nodes_[entry.first];
    const Lanes gap = gaps(node);
    const auto near = (gap <= reach) & decltype(gap <= reach){1, 2, 4, 8};
    const int bottom = size;
    for (unsigned rest = (near[0] | near[1] | near[2] | near[3]) & ((1 << node.children) - 1); rest; rest &= rest - 1) {
      const int i = std::countr_zero(rest);
      int at = size++;
      for (; at > bottom && stack[at - 1].gap < gap[i]; --at) stack[at] = stack[at - 1];
      stack[at] = {gap[i], node.first[i], node.count[i]};
    }
  }
}

template <typename Accept>
[[gnu::flatten]] std::optional<SurfacePoint> TriangleTree::ClosestAccepted(const Vec3& p, double max_distance,
                                                                           int hint_face, const Accept& accept) const {
  SurfacePoint best;
  double best2 = Square(max_distance);
  const auto local_reach = [&] { return static_cast<float>(best2 * Square(scale_) * kReachPadding); };
  float reach = local_reach();
  const auto try_face = [&](int face) {
    if (face == best.face) return;
    const Vec3 point = ClosestOnTriangle(p, mesh_.Corner(face, 0), mesh_.Corner(face, 1), mesh_.Corner(face, 2));
    const double distance2 = SquaredLength(p - point);
    if ((distance2 < best2 || (distance2 == best2 && (best.face == kNone || face < best.face))) && accept(face)) {
      best = {.position = point, .face = face};
      best2 = distance2;
      reach = local_reach();
    }
  };
  const std::array<float, 3> local = ToFloats(ToLocal(p));
  const auto squared_gaps = [&](const Node& node) {
    const auto along = [&](int axis) {
      const Lanes gap =
          lanes::Greater(Lanes{}, lanes::Greater(local[axis] - node.high[axis], node.low[axis] - local[axis]));
      return gap * gap;
    };
    return along(0) + along(1) + along(2);
  };
  if (hint_face != kNone) try_face(hint_face);
  Search(squared_gaps, reach, try_face);
  if (best.face == kNone) return std::nullopt;
  best.distance = std::sqrt(best2);
  return best;
}

SurfacePoint TriangleTree::Closest(const Vec3& p, int hint_face) const {
  return ClosestWithin(p, kInfinity, hint_face).value_or(SurfacePoint{});
}

std::optional<SurfacePoint> TriangleTree::ClosestWithin(const Vec3& p, double max_distance, int hint_face) const {
  return ClosestAccepted(p, max_distance, hint_face, [](int) { return true; });
}

std::optional<SurfacePoint> TriangleTree::ClosestFacing(const Vec3& p, const Vec3& normal, double max_distance,
                                                        int hint_face) const {
  return ClosestAccepted(p, max_distance, hint_face, [&](int face) { return Dot(mesh_.AreaVector(face), normal) > 0; });
}

template <bool kAny>
std::optional<SurfacePoint> TriangleTree::Trace(const Vec3& origin, const Vec3& direction, double max_distance) const {
  constexpr double kLeastComponent = 1e-20;  // Keeps zero times infinity out of the slab test.
  Vec3 slopes;
  for (int axis = 0; axis < 3; ++axis) {
    slopes[axis] = 1 / (std::abs(direction[axis]) < kLeastComponent ? kLeastComponent : direction[axis]);
  }
  const std::array<float, 3> start = ToFloats(ToLocal(origin)), slope = ToFloats(slopes);
  const auto entry_distances = [&](const Node& node) {
    Lanes entry{}, exit = Lanes{} + kFar;
    const auto clip = [&](int axis) {
      const Lanes a = (node.low[axis] - start[axis]) * slope[axis], b = (node.high[axis] - start[axis]) * slope[axis];
      entry = lanes::Greater(lanes::Lesser(b, a), entry);
      exit = lanes::Lesser(lanes::Greater(b, a), exit);
    };
    clip(0);
    clip(1);
    clip(2);
    return entry <= exit * static_cast<float>(kReachPadding) ? entry : kFar;
  };

  SurfacePoint best{.distance = max_distance};
  const auto local_reach = [&] {
    return static_cast<float>(
        std::min<double>(best.distance * scale_ * kReachPadding, std::numeric_limits<float>::max()));
  };
  float reach = local_reach();
  Search(entry_distances, reach, [&](int face) {
    const std::optional<RayHit> hit =
        HitOnTriangle(origin, direction, mesh_.Corner(face, 0), mesh_.Corner(face, 1), mesh_.Corner(face, 2));
    if (!hit) return;
    const double distance = hit->along;
    if (distance < best.distance || (distance == best.distance && face < best.face)) {
      best = {.position = origin + distance * direction, .face = face, .distance = distance};
      reach = kAny ? -1 : local_reach();
    }
  });
  return best.face == kNone ? std::nullopt : std::optional(best);
}

std::optional<SurfacePoint> TriangleTree::FirstHit(const Vec3& origin, const Vec3& direction,
                                                   double max_distance) const {
  return Trace<false>(origin, direction, max_distance);
}

bool TriangleTree::AnyHit(const Vec3& origin, const Vec3& direction, double max_distance) const {
  return Trace<true>(origin, direction, max_distance).has_value();
}

void TriangleTree::ForEachNear(const Box& box, absl::FunctionRef<void(int)> visit) const {
  const std::array<float, 3> low = ToFloats(ToLocal(box.low)), high = ToFloats(ToLocal(box.high));
  const auto gaps = [&](const Node& node) {
    const auto along = [&](int axis) {
      return lanes::Greater(low[axis] - node.high[axis], node.low[axis] - high[axis]);
    };
    return lanes::Greater(lanes::Greater(along(2), along(1)), along(0));
  };
  Search(gaps, 0, visit);
}

}  // namespace vix
