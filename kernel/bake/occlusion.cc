#include "kernel/bake/occlusion.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix::bake {
namespace {

constexpr int kRadius = 2, kSide = 2 * kRadius + 1, kHands = kSide * kSide, kRaysInHand = 3;
constexpr int kDirections = kHands * kRaysInHand;

// Shares of the source's diagonal.
constexpr double kLift = 1e-4;  // Clear of the face that the ray starts on.
constexpr double kReach = 0.25;

// Evenly over the sphere. Added to a normal, they spread as the cosine does.
std::array<Vec3, kDirections> SpherePoints() {
  const double golden_angle = kPi * (3 - std::sqrt(5.0));
  std::array<Vec3, kDirections> points;
  for (int i = 0; i < kDirections; ++i) {
    const double y = 1 - (2 * i + 1.0) / kDirections, radius = std::sqrt(1 - y * y);
    points[i] = {radius * Cos(golden_angle * i), y, radius * Sin(golden_angle * i)};
  }
  return points;
}

int HandOf(int x, int y) { return (y + kSide) % kSide * kSide + (x + kSide) % kSide; }

class SkyTracer {
 public:
  SkyTracer(const Canvas& canvas, const Projector& projector, const SourceLook& source)
      : canvas_(canvas), projector_(projector), source_(source) {}

  struct Footing {
    Vec3 position, normal, face_normal;
  };

  Footing FootingAt(int x, int y, std::vector<FaceHit>& scratch) const {
    const int triangle = canvas_.Owner(x, y);
    const Line line = canvas_.triangles[triangle].LineAt(canvas_.WeightsWithin(triangle, {x + 0.5, y + 0.5}));
    const FaceHit hit = projector_.Project(line, scratch).top;
    const PlacedSurface& surface = source_.Surface();
    const Vec3 face_normal = (hit.back ? -1 : 1) * Normalized(surface.mesh.AreaVector(hit.face));
    return {Blend(surface.Corners(hit.face), hit.weights) + kLift * surface.diagonal * face_normal,
            source_.NormalAt(hit), face_normal};
  }

  int OpenRays(const Footing& footing, int hand) const {
    int open = 0;
    for (int i = hand; i < kDirections; i += kHands) {
      Vec3 direction = Normalized(footing.normal + points_[i]);
      // A smooth normal sends some rays into the flat face, which would show every facet.
      direction -= 2 * std::min(0.0, Dot(direction, footing.face_normal)) * footing.face_normal;
      if (!projector_.Finder().Blocked({footing.position, direction}, kReach * source_.Surface().diagonal)) ++open;
    }
    return open;
  }

  // Whether a texel near another in the image is near it on the surface too.
  bool Adjoins(int x, int y, int other_x, int other_y) const {
    const int own = canvas_.Owner(x, y), other = canvas_.Owner(other_x, other_y);
    if (other == kNone || other == own) return other == own;
    const auto position = [&](int triangle) {
      return Blend(canvas_.triangles[triangle].positions, WeightsAt(canvas_.outlines[triangle], {x + 0.5, y + 0.5}));
    };
    return SquaredLength(position(own) - position(other)) < Square(kSide) * canvas_.triangles[own].texel_area;
  }

 private:
  const Canvas& canvas_;
  const Projector& projector_;
  const SourceLook& source_;
  const std::array<Vec3, kDirections> points_ = SpherePoints();
};

template <typename Visit>
void ForEachOwned(const Canvas& canvas, const Visit& visit) {
  ParallelChunks(canvas.Resolution(), 8, [&](int top, int bottom) {
    std::vector<FaceHit> scratch;
    for (int x = 0; x < canvas.Resolution(); ++x) {
      for (int y = top; y < bottom; ++y) {
        if (canvas.Owner(x, y) != kNone) visit(x, y, scratch);
      }
    }
  });
}

}  // namespace

void TraceOcclusion(const Canvas& canvas, const Projector& projector, const SourceLook& source, Raster& occlusion) {
  const SkyTracer tracer(canvas, projector, source);
  auto own_hand = RasterOf<uint8_t>::Filled(occlusion.width, occlusion.height);
  ForEachOwned(canvas, [&](int x, int y, std::vector<FaceHit>& scratch) {
    own_hand.At(x, y) = tracer.OpenRays(tracer.FootingAt(x, y, scratch), HandOf(x, y));
  });
  ForEachOwned(canvas, [&](int x, int y, std::vector<FaceHit>& scratch) {
    std::optional<SkyTracer::Footing> footing;
    int open = 0;
    for (int row = y - kRadius; row <= y + kRadius; ++row) {
      for (int column = x - kRadius; column <= x + kRadius; ++column) {
        if (tracer.Adjoins(x, y, column, row)) {
          open += own_hand.At(column, row);
          continue;
        }
        if (!footing) footing = tracer.FootingAt(x, y, scratch);
        open += tracer.OpenRays(*footing, HandOf(column, row));
      }
    }
    const auto light = std::min<uint8_t>(occlusion.At(x, y)[0], (255 * open + kDirections / 2) / kDirections);
    occlusion.At(x, y) = {light, light, light, 255};
  });
}

}  // namespace vix::bake
