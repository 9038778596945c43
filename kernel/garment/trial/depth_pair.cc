#include "kernel/garment/trial/depth_pair.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace vix::garment::trial {
namespace {

constexpr int kBits = 5, kSteps = 1 << kBits;  // In a pixel.
// Pixels from the origin. It keeps an edge function within 31 bits, and squashes only a prop that is metres away.
constexpr double kFurthest = 400;

// The first row or column from there on.
int CellOf(int coordinate) { return (coordinate + kSteps - 1) >> kBits; }

}  // namespace

void DepthPair::Project(std::span<const Vec3> positions, const Vec3& axis, double pixel) {
  const Vec3 level = Perpendicular(axis), right = level / pixel, up = Cross(axis, level) / pixel;
  const auto snapped = [](double x) {
    return static_cast<int>(kSteps * (kFurthest + std::min(kFurthest, std::max(-kFurthest, x))));
  };
  points_.resize(positions.size());
  Point low{.x = std::numeric_limits<int>::max(), .y = std::numeric_limits<int>::max()}, high;
  for (size_t i = 0; i < positions.size(); ++i) {
    const Vec3& at = positions[i];
    const Point point{snapped(Dot(at, right)), snapped(Dot(at, up)), static_cast<float>(Dot(at, axis))};
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    points_[i] = point;
  }
  // By whole pixels, so that the samples stay where they are when a garment's bounds change.
  for (Point& point : points_) point = {point.x - (low.x & -kSteps), point.y - (low.y & -kSteps), point.depth};
  blocks_across_ = (CellOf(high.x - low.x) + 1) / 4 + 1;
  const Floats far = Floats{} + std::numeric_limits<float>::max();
  blocks_.assign(static_cast<size_t>(blocks_across_) * (CellOf(high.y - low.y) + 2),
                 {-far, far, Ints{} + kNone, Ints{} + kNone});
}

void DepthPair::Draw(const TriangleMesh& mesh, std::span<const Vec3> positions, std::span<const int> faces,
                     const Vec3& axis, double pixel) {
  Project(positions, axis, pixel);
  // Many faces lie between two rows or two columns. They are sifted out with no branch, which would be a guess.
  candidates_.resize(faces.size());
  size_t count = 0;
  for (const int face : faces) {
    const Point &a = points_[mesh.faces[face][0]], &b = points_[mesh.faces[face][1]], &c = points_[mesh.faces[face][2]];
    const int across = (CellOf(a.x) ^ CellOf(b.x)) | (CellOf(a.x) ^ CellOf(c.x));
    const int down = (CellOf(a.y) ^ CellOf(b.y)) | (CellOf(a.y) ^ CellOf(c.y));
    candidates_[count] = face;
    count += std::min(across, down) != 0 ? 1 : 0;
  }
  for (const int face : std::span(candidates_).first(count))
    Fill(face, points_[mesh.faces[face][0]], points_[mesh.faces[face][1]], points_[mesh.faces[face][2]]);
}

void DepthPair::Fill(int face, Point a, Point b, Point c) {
  const int area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  if (area == 0) return;
  const int sign = area > 0 ? 1 : -1;
  const int first_block = CellOf(std::min({a.x, b.x, c.x})) / 4, last_block = std::max({a.x, b.x, c.x}) >> (kBits + 2);
  const int first_row = CellOf(std::min({a.y, b.y, c.y})), last_row = std::max({a.y, b.y, c.y}) >> kBits;
  struct Edge {
    Ints values;
    int per_block, per_row;
  };
  const auto edge = [&](const Point& from, const Point& to) {
    const int dx = sign * (to.x - from.x), dy = sign * (to.y - from.y), step = -dy * kSteps;
    const int start = dx * (first_row * kSteps - from.y) - dy * (first_block * 4 * kSteps - from.x);
    return Edge{start + Ints{0, step, 2 * step, 3 * step}, 4 * step, dx * kSteps};
  };
  Edge of_a = edge(b, c), of_b = edge(c, a), of_c = edge(a, b);
  const float inverse = 1 / static_cast<float>(sign * area);
  const float to_b = (b.depth - a.depth) * inverse, to_c = (c.depth - a.depth) * inverse;
  const Ints faces = Ints{} + face;
  for (int row = first_row; row <= last_row; ++row) {
    Ints u = of_a.values, v = of_b.values, w = of_c.values;
    for (int block = first_block; block <= last_block; ++block) {
      Block& at = blocks_[row * blocks_across_ + block];
      const Floats depth =
          a.depth + to_b * __builtin_convertvector(v, Floats) + to_c * __builtin_convertvector(w, Floats);
      const Ints inside = (u | v | w) >= 0, nearer = inside & (depth > at.front), further = inside & (depth < at.back);
      at = {nearer ? depth : at.front, further ? depth : at.back, nearer ? faces : at.front_face,
            further ? faces : at.back_face};
      u += of_a.per_block;
      v += of_b.per_block;
      w += of_c.per_block;
    }
    of_a.values += of_a.per_row;
    of_b.values += of_b.per_row;
    of_c.values += of_c.per_row;
  }
}

Spot DepthPair::SpotAt(const TriangleMesh& mesh, int pixel, int face) const {
  const int row = pixel / (4 * blocks_across_), column = pixel % (4 * blocks_across_);
  const auto offset = [&](int corner) {
    const Point& at = points_[mesh.faces[face][corner % 3]];
    return Vec2{static_cast<double>(at.x - column * kSteps), static_cast<double>(at.y - row * kSteps)};
  };
  Vec3 shares;
  for (const int corner : {0, 1, 2}) shares[corner] = std::abs(Cross(offset(corner + 1), offset(corner + 2)));
  return {face, shares / (shares.x + shares.y + shares.z)};
}

}  // namespace vix::garment::trial
