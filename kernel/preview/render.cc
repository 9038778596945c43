#include "kernel/preview/render.h"

#include "kernel/base/parallel.h"
#include "kernel/preview/visibility.h"
#include "kernel/scene/srgb.h"

namespace vix {
namespace {

constexpr int kSamplesPerSide = 3;  // Of a pixel.
constexpr int kBandHeight = 16;     // Rows of pixels that one thread draws at a time.

// The light that leaves a white surface: a key at the upper left, a fill, and a sky. In the picture's axes, so y is
// down.
double Brightness(const Vec3& normal) {
  constexpr Vec3 kKey{-0.45, -0.60, 0.66}, kFill{0.80, 0.15, 0.58};
  return 0.17 - 0.09 * normal.y + 0.95 * std::max(Dot(normal, kKey), 0.0) + 0.22 * std::max(Dot(normal, kFill), 0.0);
}

double DistanceToLine(Vec2 point, const Vec3& from, const Vec3& to) {
  const Vec2 start{from.x, from.y}, along = Vec2{to.x, to.y} - start;
  return along == Vec2() ? kInfinity : std::abs(Cross(along, point - start)) / Length(along);
}

// The mesh in the picture's axes, where it can be shaded point by point.
template <int N>
class ProjectedMesh {
 public:
  static constexpr int kTrianglesPerFace = N - 2;

  ProjectedMesh(const FaceMesh<N>& mesh, const Camera& camera, const RenderStyle& style)
      : mesh_(mesh), style_(style), vertex_normals_(mesh.positions.size()) {
    points_.reserve(mesh.positions.size());
    for (const Vec3& position : mesh.positions) points_.push_back(camera.Project(position));
    for (int face = 0; face < mesh.faces.size(); ++face) {
      const std::array<int, N>& corners = mesh.faces[face];
      for (int i = 2; i < N; ++i) triangles_.push_back({corners[0], corners[i - 1], corners[i]});
      for (const int vertex : corners) vertex_normals_[vertex] += AreaVector(face);
    }
    for (Vec3& normal : vertex_normals_) normal = Normalized(normal);
  }

  // The triangles that reach into each band of rows.
  std::vector<std::vector<int>> Bands(int count) const {
    std::vector<std::vector<int>> bands(count);
    for (int triangle = 0; triangle < triangles_.size(); ++triangle) {
      const auto [a, b, c] = triangles_[triangle];
      const auto [top, bottom] = std::minmax({points_[a].y, points_[b].y, points_[c].y});
      const auto [begin, end] = StepsBetween(top / kBandHeight - 0.5, bottom / kBandHeight + 0.5, count);
      for (int band = begin; band < end; ++band) bands[band].push_back(triangle);
    }
    return bands;
  }

  std::vector<int> Nearest(std::span<const int> candidates, const SampleGrid& grid) const {
    return NearestTriangles(points_, triangles_, candidates, grid);
  }

  Vec3 Shade(int triangle, Vec2 point) const {
    constexpr double kSmoothCosine = 0.8;  // A vertex normal farther than this from its face's lies on a crease.
    const int face = triangle / kTrianglesPerFace;
    const std::array<int, 3>& corners = triangles_[triangle];
    const Vec3 weights = CornerWeights({points_[corners[0]], points_[corners[1]], points_[corners[2]]}, point);
    const Vec3 area = AreaVector(face), flat = Normalized(area);
    Vec3 normal;
    for (int i = 0; i < 3; ++i) {
      const Vec3& smooth = vertex_normals_[corners[i]];
      normal += weights[i] * (Dot(smooth, flat) > kSmoothCosine ? smooth : flat);
    }
    // A bent quad on the outline may face slightly away and still show its front.
    const bool inside = flat.z < -0.1;
    const Vec3& colour =
        inside ? style_.inside : style_.region_colours[mesh_.Region(face) % style_.region_colours.size()];
    return (Brightness(Normalized(inside ? -normal : normal)) * (1 - EdgeDarkness(face, Length(area), point))) * colour;
  }

 private:
  // The picture's y runs down, which would turn a face's normal over.
  Vec3 AreaVector(int face) const {
    const std::array<int, N>& corners = mesh_.faces[face];
    return 0.5 * Cross(points_[corners[3 % N]] - points_[corners[1]], points_[corners[2]] - points_[corners[0]]);
  }

  // Each face draws its own half of its edges, so a line is hidden exactly when its surface is, with no depth bias.
  double EdgeDarkness(int face, double area, Vec2 point) const {
    constexpr double kDarkest = 0.9, kLegibleSize = 6;  // In edge widths, across a face.
    if (style_.edge_width == 0) return 0;
    double distance = kInfinity;
    for (int i = 0; i < N; ++i) {
      distance = std::min(
          distance, DistanceToLine(point, points_[mesh_.faces[face][i]], points_[mesh_.faces[face][(i + 1) % N]]));
    }
    const double cover = std::clamp(0.5 + kSamplesPerSide * (0.5 * style_.edge_width - distance), 0.0, 1.0);
    return kDarkest * cover * std::min(std::sqrt(area) / (kLegibleSize * style_.edge_width), 1.0);
  }

  const FaceMesh<N>& mesh_;
  const RenderStyle& style_;
  std::vector<Vec3> points_, vertex_normals_;
  std::vector<std::array<int, 3>> triangles_;
};

// A table for the transfer curve, fine enough that its steps are under one level even in the dark.
class SrgbEncoder {
 public:
  SrgbEncoder() {
    for (int i = 0; i <= kSteps; ++i)
      levels_[i] = static_cast<uint8_t>(std::lround(255 * SrgbFromLinear(1.0 * i / kSteps)));
  }

  std::array<uint8_t, 3> operator()(const Vec3& linear) const {
    const auto level = [&](double value) { return levels_[std::lround(kSteps * std::clamp(value, 0.0, 1.0))]; };
    return {level(linear.x), level(linear.y), level(linear.z)};
  }

 private:
  static constexpr int kSteps = 4096;
  std::array<uint8_t, kSteps + 1> levels_{};
};

}  // namespace

template <int N>
Picture Render(const FaceMesh<N>& mesh, const Camera& camera, const RenderStyle& style) {
  const ProjectedMesh<N> projected(mesh, camera, style);
  const std::vector<std::vector<int>> bands = projected.Bands((camera.height + kBandHeight - 1) / kBandHeight);
  const SrgbEncoder encode;
  Picture picture{.width = camera.width, .height = camera.height};
  picture.pixels.resize(static_cast<size_t>(camera.width) * camera.height);

  ParallelChunks(camera.height, kBandHeight, [&](int top, int bottom) {
    const SampleGrid grid{.columns = kSamplesPerSide * camera.width,
                          .rows = kSamplesPerSide * (bottom - top),
                          .top = static_cast<double>(top),
                          .spacing = 1.0 / kSamplesPerSide};
    const std::vector<int> nearest = projected.Nearest(bands[top / kBandHeight], grid);
    std::vector<Vec3> sums(static_cast<size_t>(camera.width) * (bottom - top));
    for (int row = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        const int triangle = nearest[row * grid.columns + column];
        sums[row / kSamplesPerSide * camera.width + column / kSamplesPerSide] +=
            triangle == kNone ? style.background : projected.Shade(triangle, grid.Point(column, row));
      }
    }
    for (int i = 0; i < sums.size(); ++i)
      picture.pixels[top * camera.width + i] = encode(sums[i] / Square(kSamplesPerSide));
  });
  return picture;
}

template Picture Render(const TriangleMesh&, const Camera&, const RenderStyle&);
template Picture Render(const QuadMesh&, const Camera&, const RenderStyle&);

}  // namespace vix
