#include "kernel/uv/atlas_picture.h"

#include <algorithm>
#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/preview/visibility.h"

namespace vix {
namespace {

constexpr int kSide = 1024, kLargestSide = 4096;  // Pixels of one square, and of the picture.
constexpr int kSamples = 2;                       // Along each side of a pixel.
constexpr double kMuchStretch = 0.2;
constexpr double kLeastFaceShown = 60;  // In samples. The edges of smaller faces would only darken the island.
constexpr Vec3 kEven{112, 160, 216}, kStretched{240, 200, 72}, kFlipped{224, 56, 48};
constexpr Vec3 kPaper{38, 40, 46}, kOutline{250, 250, 250};

struct Drawn {
  std::vector<Vec3> points;  // For each corner.
  std::vector<std::array<int, 3>> triangles;
  std::vector<int> face_of_triangle;
};

// `first_square` is that of each sheet.
Drawn Project(const Atlas& atlas, std::span<const int> first_square, int columns, int side) {
  const Polygons& faces = atlas.surface.mesh.faces;
  Drawn drawn{.triangles = Triangulate(faces, atlas.surface.mesh.positions)};
  for (int face = 0; face < faces.Count(); ++face) {
    const int island = atlas.layout.island_of_face[face], tile = atlas.tile_of_island[island];
    const int square = first_square[atlas.sheet_of_island[island]] + tile;
    const int left = square % columns - tile % 10, bottom = square / columns + 1 + tile / 10;
    for (int corner = faces.Start(face); corner < faces.Start(face + 1); ++corner) {
      const Vec2 point = atlas.layout.coordinates[corner];
      drawn.points.push_back({side * (left + point.x), side * (bottom - point.y), 1});
    }
    drawn.face_of_triangle.insert(drawn.face_of_triangle.end(), faces[face].size() - 2, face);
  }
  return drawn;
}

// A sample is on an edge if the one to its right or the one below it is on another face.
Vec3 ColourOf(const Atlas& atlas, std::array<int, 3> faces, double samples_in_tile) {
  const auto island_of = [&](int face) { return face == kNone ? kNone : atlas.layout.island_of_face[face]; };
  const int index = island_of(faces[0]);
  if (island_of(faces[1]) != index || island_of(faces[2]) != index) return kOutline;
  if (index == kNone) return kPaper;
  const IslandQuality& island = atlas.islands[index];
  const Vec3 colour = island.flipped > 0
                          ? kFlipped
                          : Lerp(kEven, kStretched, std::clamp((island.stretch - 1) / kMuchStretch, 0.0, 1.0));
  const bool edge = faces[1] != faces[0] || faces[2] != faces[0];
  return edge && island.flat_area * samples_in_tile > kLeastFaceShown * island.faces ? 0.62 * colour : colour;
}

}  // namespace

Picture DrawAtlas(const Atlas& atlas) {
  std::vector<int> first_square = {0};
  for (const AtlasSheet& sheet : atlas.sheets) first_square.push_back(first_square.back() + sheet.tiles);
  const int squares = std::max(1, first_square.back());
  const int columns = static_cast<int>(std::ceil(std::sqrt(squares))), rows = (squares + columns - 1) / columns;
  const int side = std::clamp(kLargestSide / columns, 1, kSide);
  const Drawn drawn = Project(atlas, first_square, columns, side);

  Picture picture{.width = columns * side, .height = rows * side};
  picture.pixels.resize(static_cast<size_t>(picture.width) * picture.height);
  std::vector<int> all(drawn.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  ParallelChunks(picture.height, 128, [&](int top, int end) {
    const SampleGrid grid{kSamples * picture.width + 1, kSamples * (end - top) + 1, 1.0 * top, 1.0 / kSamples};
    const std::vector<int> seen = NearestTriangles(drawn.points, drawn.triangles, all, grid);
    const auto face_at = [&](int x, int y) {
      const int triangle = seen[y * grid.columns + x];
      return triangle == kNone ? kNone : drawn.face_of_triangle[triangle];
    };
    for (int pixel = 0; pixel < (end - top) * picture.width; ++pixel) {
      Vec3 sum;
      for (int sample = 0; sample < kSamples * kSamples; ++sample) {
        const int x = pixel % picture.width * kSamples + sample % kSamples;
        const int y = pixel / picture.width * kSamples + sample / kSamples;
        sum += ColourOf(atlas, {face_at(x, y), face_at(x + 1, y), face_at(x, y + 1)}, Square(kSamples * side));
      }
      for (int channel = 0; channel < 3; ++channel) {
        picture.pixels[top * picture.width + pixel][channel] =
            static_cast<uint8_t>(sum[channel] / (kSamples * kSamples));
      }
    }
  });
  return picture;
}

}  // namespace vix
