#include "kernel/spatial/distance_field.h"

#include <algorithm>
#include <array>

#include "kernel/base/parallel.h"
#include "kernel/spatial/closest_point.h"

namespace vix {
namespace {

constexpr int kBlock = 16;  // Points along the side of one task.

using Point = std::array<int, 3>;

// For each lattice point, the way to the closest surface point known, in fixed point to halve the memory.
class Offsets {
 public:
  Offsets(const Lattice& lattice, float limit)
      : per_spacing_(std::numeric_limits<int16_t>::max() / (limit + 1)),
        limit2_(limit * limit),
        squared_(lattice.Count(), limit2_),
        offsets_(lattice.Count()) {}

  float Squared(int i) const { return squared_[i]; }

  void Offer(int i, const Vec3& offset) {
    const auto squared = static_cast<float>(SquaredLength(offset));
    if (squared >= squared_[i]) return;
    squared_[i] = squared;
    for (int axis = 0; axis < 3; ++axis) offsets_[i][axis] = static_cast<int16_t>(offset[axis] * per_spacing_);
  }

  // `from` is `step` along `axis` from `to`.
  void Borrow(int to, int from, int axis, int step) {
    if (squared_[from] >= limit2_ || squared_[to] <= Square(kExactDistance)) return;
    Vec3 offset = Vec3{1.0 * offsets_[from][0], 1.0 * offsets_[from][1], 1.0 * offsets_[from][2]} / per_spacing_;
    offset[axis] += step;
    Offer(to, offset);
  }

  std::vector<float> Distances() && {
    ParallelFor(squared_.size(), [&](int i) { squared_[i] = std::sqrt(squared_[i]); }, 65536);
    return std::move(squared_);
  }

 private:
  double per_spacing_;
  float limit2_;
  std::vector<float> squared_;
  std::vector<std::array<int16_t, 3>> offsets_;
};

// The triangle is in the lattice's coordinates. Only points from `low` to `high` are touched.
void DrawTriangle(const Lattice& lattice, const std::array<Vec3, 3>& corners, Point low, Point high, Offsets& offsets) {
  const auto& [a, b, c] = corners;
  const Box box = {Min(a, Min(b, c)), Max(a, Max(b, c))};
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = static_cast<int>(std::max<double>(low[axis], std::ceil(box.low[axis] - kExactDistance)));
    high[axis] = static_cast<int>(std::min<double>(high[axis], box.high[axis] + kExactDistance));
  }
  const Vec3 normal = Normalized(AreaVector(a, b, c));
  for (int z = low[2]; z <= high[2]; ++z) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int x = low[0], i = lattice.Index(x, y, z); x <= high[0]; ++x, ++i) {
        const Vec3 p = {1.0 * x, 1.0 * y, 1.0 * z};
        const double reach2 = std::min<double>(offsets.Squared(i), Square(kExactDistance));
        if (Square(Dot(p - a, normal)) > reach2 || SquaredLength(p - Max(box.low, Min(p, box.high))) > reach2) continue;
        offsets.Offer(i, ClosestOnTriangle(p, a, b, c) - p);
      }
    }
  }
}

void DrawSurface(const TriangleTree& surface, const Lattice& lattice, Offsets& offsets) {
  Lattice blocks;
  for (int axis = 0; axis < 3; ++axis) blocks.size[axis] = (lattice.size[axis] + kBlock - 1) / kBlock;
  const Vec3 margin = kExactDistance * lattice.spacing * Vec3{1, 1, 1};
  const auto draw_block = [&](int block) {
    Point low = blocks.Coordinates(block), high{};
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] *= kBlock;
      high[axis] = std::min(low[axis] + kBlock, lattice.size[axis]) - 1;
    }
    const Box box = {lattice.Position(low[0], low[1], low[2]) - margin,
                     lattice.Position(high[0], high[1], high[2]) + margin};
    surface.ForEachNear(box, [&](int face) {
      const auto corner = [&](int i) { return (surface.mesh().Corner(face, i) - lattice.origin) / lattice.spacing; };
      DrawTriangle(lattice, {corner(0), corner(1), corner(2)}, low, high, offsets);
    });
  };
  ParallelFor(blocks.Count(), draw_block, 4);
}

// Sweeps up and down `axis`, one plane for each task, with x innermost wherever it can be.
template <int kAxis>
void Sweep(const Lattice& lattice, Offsets& offsets) {
  constexpr int kAcross = kAxis == 0 ? 1 : 0, kPlanes = 3 - kAxis - kAcross;
  const Point strides = lattice.Strides();
  const auto sweep_plane = [&](int plane) {
    const auto borrow_row = [&](int along, int step) {
      for (int across = 0; across < lattice.size[kAcross]; ++across) {
        const int i = plane * strides[kPlanes] + along * strides[kAxis] + across * strides[kAcross];
        offsets.Borrow(i, i + step * strides[kAxis], kAxis, step);
      }
    };
    for (int along = 1; along < lattice.size[kAxis]; ++along) borrow_row(along, -1);
    for (int along = lattice.size[kAxis] - 2; along >= 0; --along) borrow_row(along, 1);
  };
  ParallelFor(lattice.size[kPlanes], sweep_plane, 1);
}

}  // namespace

std::vector<float> SampleDistances(const TriangleTree& surface, const Lattice& lattice, float limit) {
  Offsets offsets(lattice, limit);
  DrawSurface(surface, lattice, offsets);
  Sweep<0>(lattice, offsets);
  Sweep<1>(lattice, offsets);
  Sweep<2>(lattice, offsets);
  return std::move(offsets).Distances();
}

}  // namespace vix
