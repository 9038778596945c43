#include "kernel/uv/stacks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "kernel/base/disjoint_sets.h"
#include "kernel/uv/pack/plane.h"

namespace vix {
namespace {

using Corners = std::array<Vec2, 3>;
using packer::Bounds;

// A corner that was on a neighbour's edge is off it by less than this share of its coordinates, once it is a float.
constexpr double kRounding = 2.5e-7;

// Whether the two overlap by more than `depth` across each edge of the first.
bool OverlapAcrossEdges(const Corners& a, const Corners& b, double depth) {
  for (int i = 0; i < 3; ++i) {
    const Vec2 edge = a[(i + 1) % 3] - a[i];
    const auto across = [&](Vec2 p) { return Cross(edge, p - a[i]); };
    const auto [a_low, a_high] = std::minmax({across(a[0]), across(a[1]), across(a[2])});
    const auto [b_low, b_high] = std::minmax({across(b[0]), across(b[1]), across(b[2])});
    if (std::min(a_high, b_high) - std::max(a_low, b_low) <= depth * Length(edge)) return false;
  }
  return true;
}

bool Overlap(const Corners& a, const Corners& b) {
  double size = 0;
  for (const Vec2 p : a) size = std::max({size, std::abs(p.x), std::abs(p.y)});
  return OverlapAcrossEdges(a, b, kRounding * size) && OverlapAcrossEdges(b, a, kRounding * size);
}

// A balanced tree of boxes, tested against itself. Two branches known to be of one stack are not compared, so a
// thousand copies of an island cost no more than a thousand islands apart.
class StackFinder {
 public:
  explicit StackFinder(std::span<const Island> islands) : stacks_(islands.size()) {
    for (int i = 0; i < islands.size(); ++i) {
      for (const Corners& t : islands[i].triangles) {
        const double area = Cross(t[1] - t[0], t[2] - t[0]);
        if (area != 0 && std::isfinite(area)) leaves_.push_back({&t, t[0] + t[1] + t[2], i});
      }
    }
    nodes_.reserve(2 * leaves_.size());
    if (!leaves_.empty()) Build(leaves_);
  }

  int StackOf(int island) { return stacks_.Find(island); }

 private:
  static constexpr int kMixed = -1;

  struct Leaf {
    const Corners* corners;
    Vec2 sum;
    int island;
  };
  struct Node {
    Bounds bounds;
    const Corners* corners = nullptr;  // Of a leaf.
    int left = 0, right = 0;
    int count = 1;
    int island = kMixed;  // One whose stack holds everything below.
  };

  // Joins the stacks among `leaves`, and gives their node.
  int Build(std::span<Leaf> leaves) {
    Node node{.count = static_cast<int>(leaves.size())};
    if (leaves.size() == 1) {
      node.corners = leaves[0].corners;
      node.island = leaves[0].island;
      for (const Vec2 p : *node.corners) node.bounds.Add(p);
    } else {
      const size_t half = Halve(leaves);
      node.left = Build(leaves.first(half));
      node.right = Build(leaves.subspan(half));
      Compare(nodes_[node.left], nodes_[node.right]);
      for (const int child : {node.left, node.right}) {
        node.bounds.Add(nodes_[child].bounds.low);
        node.bounds.Add(nodes_[child].bounds.high);
      }
      Label(node);
    }
    nodes_.push_back(node);
    return static_cast<int>(nodes_.size()) - 1;
  }

  static size_t Halve(std::span<Leaf> leaves) {
    Bounds spread;
    for (const Leaf& leaf : leaves) spread.Add(leaf.sum);
    const int axis = spread.Size().x >= spread.Size().y ? 0 : 1;
    const int half = static_cast<int>(leaves.size() / 2);
    std::ranges::nth_element(leaves, leaves.begin() + half, {}, [&](const Leaf& leaf) { return leaf.sum[axis]; });
    return half;
  }

  bool OneStack(const Node& a, const Node& b) {
    return a.island != kMixed && b.island != kMixed && stacks_.Find(a.island) == stacks_.Find(b.island);
  }

  void Label(Node& node) {
    if (OneStack(nodes_[node.left], nodes_[node.right])) node.island = nodes_[node.left].island;
  }

  void Compare(Node& a, Node& b) {
    if (!a.bounds.Overlaps(b.bounds) || OneStack(a, b)) return;
    if (a.count < b.count) {
      Compare(b, a);
    } else if (a.count > 1) {
      Compare(nodes_[a.left], b);
      Compare(nodes_[a.right], b);
      Label(a);
    } else if (Overlap(*a.corners, *b.corners)) {
      stacks_.Join(a.island, b.island);
    }
  }

  DisjointSets stacks_;
  std::vector<Leaf> leaves_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<int> FindStacks(std::span<const Island> islands) {
  StackFinder finder(islands);
  std::vector<int> stacks(islands.size());
  for (int i = 0; i < islands.size(); ++i) stacks[i] = finder.StackOf(i);
  return stacks;
}

}  // namespace vix
