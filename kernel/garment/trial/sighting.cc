#include "kernel/garment/trial/sighting.h"

#include <algorithm>
#include <limits>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/preview/scanline.h"

namespace vix::garment::trial {
namespace {

constexpr double kPixel = 0.009;  // Metres on a man. An outfit then fills some 80,000 pixels in twelve views.
constexpr double kMostPixelsAcross = 1000;
constexpr int kTurnsAtRest = 4;

// The faces nearest to both ends of an axis: two views for the price of one.
class DepthPair {
 public:
  struct Pixel {
    float front = std::numeric_limits<float>::lowest(), back = std::numeric_limits<float>::max();
    int front_face = kNone, back_face = kNone;
  };

  void Draw(const TriangleMesh& mesh, std::span<const Vec3> positions, std::span<const int> faces, const Vec3& axis,
            double pixel) {
    Project(positions, axis, pixel);
    pixels_.assign(static_cast<size_t>(columns_) * rows_, {});
    for (const int face : faces) {
      const auto [a, b, c] = mesh.faces[face];
      // Most faces are smaller than a pixel, and lie between two rows or columns.
      if ((cells_[a][0] == cells_[b][0] && cells_[a][0] == cells_[c][0]) ||
          (cells_[a][1] == cells_[b][1] && cells_[a][1] == cells_[c][1]))
        continue;
      const auto fill = [&](int row, int begin, int end, double depth, double step) {
        for (int column = begin; column < end; ++column, depth += step) {
          Pixel& at = pixels_[row * columns_ + column];
          const auto z = static_cast<float>(depth);
          at.front_face = z > at.front ? face : at.front_face;
          at.back_face = z < at.back ? face : at.back_face;
          at.front = std::max(at.front, z);
          at.back = std::min(at.back, z);
        }
      };
      ScanTriangle(&projected_[a], &projected_[b], &projected_[c], 0, rows_, columns_, [](int) { return 0.0; }, fill);
    }
  }

  std::span<const Pixel> pixels() const { return pixels_; }

  Spot SpotAt(const TriangleMesh& mesh, int pixel, int face) const {
    const int row = pixel / columns_, column = pixel % columns_;
    const auto offset = [&](int corner) {
      const Vec3& at = projected_[mesh.faces[face][corner % 3]];
      return Vec2{at.x - column, at.y - row};
    };
    Vec3 shares;
    for (const int corner : {0, 1, 2}) shares[corner] = std::abs(Cross(offset(corner + 1), offset(corner + 2)));
    const double total = shares.x + shares.y + shares.z;
    return {face, total > 0 ? shares / total : Vec3{1, 0, 0}};
  }

 private:
  void Project(std::span<const Vec3> positions, const Vec3& axis, double pixel) {
    const Vec3 right = Normalized(Cross({0, 1, 0}, axis)), up = Cross(axis, right);
    projected_.resize(positions.size());
    cells_.resize(positions.size());
    Box box;
    for (size_t i = 0; i < positions.size(); ++i) {
      projected_[i] = Vec3{Dot(positions[i], right), Dot(positions[i], up), Dot(positions[i], axis)} / pixel;
      box.Add(projected_[i]);
    }
    // A prop far from the body is cut off, rather than the body drawn small.
    const Vec3 limit{kMostPixelsAcross / 2, kMostPixelsAcross / 2, kInfinity};
    const Vec3 low = Max(box.low, -limit), size = Min(box.high, limit) - low;
    columns_ = CeilingWithin(size.x + 1, 1, kMostPixelsAcross);
    rows_ = CeilingWithin(size.y + 1, 1, kMostPixelsAcross);
    for (size_t i = 0; i < positions.size(); ++i) {
      projected_[i] -= low;
      cells_[i] = {CeilingWithin(projected_[i].x, 0, columns_), CeilingWithin(projected_[i].y, 0, rows_)};
    }
  }

  int columns_ = 0, rows_ = 0;
  std::vector<Vec3> projected_;
  std::vector<std::array<int, 2>> cells_;  // For each vertex, the first column and row from it on.
  std::vector<Pixel> pixels_;
};

std::array<Vec3, 6> AxesOf(int turn) {
  constexpr double kGolden = 1.618033988749895;
  std::array<Vec3, 6> axes = {
      {{0, 1, kGolden}, {0, -1, kGolden}, {1, kGolden, 0}, {-1, kGolden, 0}, {kGolden, 0, 1}, {kGolden, 0, -1}}};
  Random random(turn);
  std::array<double, 4> rotation{};
  for (double& each : rotation) each = 2 * random.Uniform() - 1;
  for (Vec3& axis : axes) axis = Normalized(Transform::FromParts({}, rotation, {1, 1, 1}).Direction(axis));
  return axes;
}

bool AddPokes(const Covering& covering, const MovingTree& posed, const Spot& spot, std::vector<Poke>& pokes) {
  const size_t before = pokes.size();
  for (const Cover& cover : covering.Over(spot)) {
    if (const std::optional<Breach> breach = FindBreach(covering.ensemble(), posed, spot, cover))
      pokes.push_back({spot, cover, *breach});
  }
  return pokes.size() > before;
}

Sighting SightOnce(const Covering& covering, const MovingTree& posed, std::span<const int> faces, int turn) {
  const Ensemble& ensemble = covering.ensemble();
  Sighting sighting{.seen = std::vector<uint8_t>(ensemble.mesh.faces.size())};
  DepthPair views;
  for (const Vec3& axis : AxesOf(turn)) {
    views.Draw(ensemble.mesh, posed.positions(), faces, axis, kPixel * covering.scale());
    for (int pixel = 0; pixel < views.pixels().size(); ++pixel) {
      for (const int face : {views.pixels()[pixel].front_face, views.pixels()[pixel].back_face}) {
        if (face == kNone) continue;
        const bool pokes = covering.MayBeCovered(face) &&
                           AddPokes(covering, posed, views.SpotAt(ensemble.mesh, pixel, face), sighting.pokes);
        if (pokes) {
          ++sighting.poke_pixels;
        } else {
          sighting.seen[face] = 1;
        }
        if (pokes || face >= ensemble.body_faces) ++sighting.outfit_pixels;
      }
    }
  }
  return sighting;
}

}  // namespace

std::vector<Sighting> Sight(const Covering& covering, std::span<const Moment> moments, std::span<const int> faces) {
  std::vector<Sighting> sightings(moments.size());
  const auto sight = [&](int i) {
    const MovingTree posed(covering.tree(), covering.ensemble().Posed(moments[i].moves));
    sightings[i] = SightOnce(covering, posed, faces, kTurnsAtRest + i);
  };
  ParallelFor(moments.size(), sight, 1);
  return sightings;
}

std::vector<uint8_t> SeenAtRest(const Covering& covering, std::span<const int> faces) {
  std::array<Sighting, kTurnsAtRest> sightings;
  ParallelFor(kTurnsAtRest, [&](int turn) { sightings[turn] = SightOnce(covering, covering.tree(), faces, turn); }, 1);
  std::vector<uint8_t> seen(covering.ensemble().mesh.faces.size());
  for (const Sighting& sighting : sightings) {
    for (size_t face = 0; face < seen.size(); ++face) seen[face] |= sighting.seen[face];
  }
  return seen;
}

}  // namespace vix::garment::trial
