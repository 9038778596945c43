#include "kernel/garment/trial/moving_tree.h"

#include <algorithm>
#include <utility>

#include "kernel/spatial/ray_hit.h"

namespace vix::garment::trial {
namespace {

// Each level quarters the plies or a ply's faces, and leaves three siblings waiting.
constexpr int kStackSize = 3 * 32 + 1;
constexpr float kPadding = 1e-5F;  // Metres, for the rounding of floats.

std::optional<Crossing> CrossFace(const Vec3& from, const Vec3& way, const Vec3& a, const Vec3& b, const Vec3& c) {
  const std::optional<RayHit> hit = HitOnTriangle(from, way, a, b, c);
  if (!hit || hit->along > 1) return std::nullopt;
  const auto [along, u, v, behind] = *hit;
  return Crossing{{.shares = {std::max(0.0, 1 - u - v), std::max(0.0, u), std::max(0.0, v)}}, along, behind};
}

}  // namespace

// Splits by ply first, since most segments ask about one.
class MovingTree::Builder {
 public:
  explicit Builder(const Ensemble& ensemble) : ensemble_(ensemble), faces_(ensemble.mesh.faces.size()) {
    for (int face = ensemble.body_faces; face < faces_.size(); ++face) {
      const Vec3 centre = ensemble.At(ensemble.mesh.positions, {face, {1, 1, 1}});
      faces_[face] = {{static_cast<float>(centre.x), static_cast<float>(centre.y), static_cast<float>(centre.z)}, face};
    }
  }

  Hierarchy Build() && {
    hierarchy_.roots.resize(ensemble_.plies.size());
    if (ensemble_.plies.size() > 1) AddPlies(1, static_cast<int>(ensemble_.plies.size()));
    return std::move(hierarchy_);
  }

 private:
  struct Face {
    std::array<float, 3> centre;
    int number;
  };

  // How many of `count` things each child takes: a power of four, so that the branches below are full.
  static int ShareOf(int count) {
    int share = 1;
    while (share < (count + 3) / 4) share *= 4;
    return share;
  }

  // Puts the first `count` faces to one side of the others.
  static void Divide(std::span<Face> faces, int count) {
    if (count >= faces.size()) return;
    Box box;
    for (const Face& face : faces) box.Add({face.centre[0], face.centre[1], face.centre[2]});
    const Vec3 size = box.high - box.low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(faces, faces.begin() + count, {}, [axis](const Face& face) { return face.centre[axis]; });
  }

  int AddBranch() {
    hierarchy_.branches.emplace_back();
    return static_cast<int>(hierarchy_.branches.size()) - 1;
  }

  void Adopt(int parent, int child, int lowest_ply, int highest_ply) {
    Branch& branch = hierarchy_.branches[parent];
    branch.children[branch.count] = child;
    branch.lowest_ply[branch.count] = lowest_ply;
    branch.highest_ply[branch.count++] = highest_ply;
  }

  int AddPlies(int first, int end) {
    if (end - first == 1) {
      const int begin = ensemble_.plies[first].first_face;
      const size_t after = end < ensemble_.plies.size() ? ensemble_.plies[end].first_face : faces_.size();
      return hierarchy_.roots[first] = AddFaces(std::span(faces_).subspan(begin, after - begin), first);
    }
    const int branch = AddBranch(), share = ShareOf(end - first);
    for (int ply = first; ply < end; ply += share)
      Adopt(branch, AddPlies(ply, std::min(ply + share, end)), ply, std::min(ply + share, end) - 1);
    return branch;
  }

  int AddFaces(std::span<Face> faces, int ply) {
    const int count = static_cast<int>(faces.size()), branch = AddBranch(), share = ShareOf(count);
    if (share > 1) {
      const int half = std::min(2 * share, count);
      Divide(faces, half);
      Divide(faces.first(half), share);
      Divide(faces.subspan(half), share);
    }
    for (int i = 0; i < count; i += share) {
      const int size = std::min(share, count - i);
      Adopt(branch, size == 1 ? ~faces[i].number : AddFaces(faces.subspan(i, size), ply), ply, ply);
    }
    return branch;
  }

  const Ensemble& ensemble_;
  std::vector<Face> faces_;
  Hierarchy hierarchy_;
};

MovingTree::MovingTree(const Ensemble& ensemble)
    : ensemble_(&ensemble),
      hierarchy_(std::make_shared<const Hierarchy>(Builder(ensemble).Build())),
      positions_(ensemble.mesh.positions) {
  Fit();
}

MovingTree::MovingTree(const MovingTree& other, std::vector<Vec3> positions)
    : ensemble_(other.ensemble_), hierarchy_(other.hierarchy_), positions_(std::move(positions)) {
  Fit();
}

void MovingTree::Fit() {
  struct Corners {
    Lanes low, high;
  };
  const auto join = [](const Corners& a, const Corners& b) {
    return Corners{a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  };
  const auto around = [&](int vertex) {
    const Vec3& p = positions_[vertex];
    const Lanes at = {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z), 0};
    return Corners{at - kPadding, at + kPadding};
  };
  const std::vector<Branch>& branches = hierarchy_->branches;
  std::vector<Corners> wholes(branches.size());
  bounds_.resize(branches.size());
  for (size_t i = branches.size(); i-- > 0;) {
    for (int lane = 0; lane < branches[i].count; ++lane) {
      const int child = branches[i].children[lane];
      const auto corner = [&](int which) { return around(ensemble_->mesh.faces[~child][which]); };
      const Corners box = child >= 0 ? wholes[child] : join(join(corner(0), corner(1)), corner(2));
      wholes[i] = lane == 0 ? box : join(wholes[i], box);
      for (int axis = 0; axis < 3; ++axis) {
        bounds_[i].low[axis][lane] = box.low[axis];
        bounds_[i].high[axis][lane] = box.high[axis];
      }
    }
  }
}

Crossings MovingTree::Cross(const Vec3& from, const Vec3& to, int first_ply, int end_ply) const {
  Crossings crossings;
  if (first_ply >= end_ply || bounds_.empty()) return crossings;
  const Vec3 way = to - from;
  const auto spread = [](double value) { return Lanes{} + static_cast<float>(value); };
  const auto pace_of = [&](double step) { return spread(1 / (std::abs(step) < 1e-12 ? 1e-12 : step)); };
  const std::array start = {spread(from.x), spread(from.y), spread(from.z)};
  const std::array pace = {pace_of(way.x), pace_of(way.y), pace_of(way.z)};
  const auto meets = [&](const Bounds& bounds) {
    Lanes entry{}, exit = Lanes{} + 1;
    const auto clip = [&](int axis) {
      const Lanes a = (bounds.low[axis] - start[axis]) * pace[axis], b = (bounds.high[axis] - start[axis]) * pace[axis];
      const Lanes in = a < b ? a : b, out = a > b ? a : b;
      entry = entry > in ? entry : in;
      exit = exit < out ? exit : out;
    };
    clip(0);
    clip(1);
    clip(2);
    return entry <= exit;
  };

  std::array<int, kStackSize + 1> waiting;
  int size = 0;
  waiting[size++] = end_ply - first_ply == 1 ? hierarchy_->roots[first_ply] : 0;
  while (size > 0) {
    const int next = waiting[--size];
    if (next < 0) {
      const auto [a, b, c] = ensemble_->mesh.faces[~next];
      if (const std::optional<Crossing> crossing = CrossFace(from, way, positions_[a], positions_[b], positions_[c]))
        crossings.emplace_back(*crossing).spot.face = ~next;
      continue;
    }
    const Branch& branch = hierarchy_->branches[next];
    const Ints met = meets(bounds_[next]) & (branch.highest_ply >= first_ply) & (branch.lowest_ply < end_ply);
    // A lane that is met holds -1, which spares a jump that is hard to predict.
    const auto push = [&](int lane) {
      waiting[size] = branch.children[lane];
      size -= met[lane];
    };
    push(0);
    push(1);
    push(2);
    push(3);
  }
  std::ranges::sort(crossings, {}, [](const Crossing& each) { return std::pair(each.along, each.spot.face); });
  return crossings;
}

}  // namespace vix::garment::trial
