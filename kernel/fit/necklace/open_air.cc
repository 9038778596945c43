#include "kernel/fit/necklace/open_air.h"

#include <array>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/fit/necklace/contact.h"

namespace vix::fit::necklace {
namespace {

// Twelve directions about a cord, from outward on.
Vec3 Spoke(const CordLine& line, int point, int hour) {
  constexpr std::array kCosines = {1.0, 0.866, 0.5, 0.0, -0.5, -0.866, -1.0, -0.866, -0.5, 0.0, 0.5, 0.866};
  const Vec3 along = Normalized(line.points[Around(point + 1)] - line.points[Around(point - 1)]);
  const Vec3 across = Normalized(Cross(line.outward[point], along));
  return kCosines[hour] * Cross(along, across) + kCosines[(hour + 9) % 12] * across;
}

// Whether the surface nearest to the point faces it. `hint` is the face that was nearest to the last point.
bool IsFaced(const Bust& bust, const Vec3& point, int& hint) {
  const SurfacePoint nearest = bust.all.Closest(point, hint);
  hint = nearest.face;
  const TriangleMesh& mesh = bust.all.mesh();
  Vec3 normal;
  for (const int corner : {0, 1, 2}) {
    const Vec3 opposite = AreaVector(nearest.position, mesh.Corner(nearest.face, (corner + 1) % 3),
                                     mesh.Corner(nearest.face, (corner + 2) % 3));
    normal += Length(opposite) * bust.normals[mesh.faces[nearest.face][corner]];
  }
  return Dot(point - nearest.position, normal) >= 0;
}

bool IsOpen(const Bust& bust, double radius, const CordLine& line, int i) {
  constexpr double kMargin = 1.3;  // For what lies between the points that are tried.
  const Segment segment{line.points[i], line.points[Around(i + 1)]};
  if (NearestApproach(bust.all, segment, kMargin * radius)) return false;
  int hint = kNone;
  for (int hour = 0; hour < 12; ++hour) {
    const Vec3 spoke = kMargin * radius * Spoke(line, i, hour);
    for (const double share : {0.0, 0.5}) {
      if (!IsFaced(bust, Lerp(segment[0], segment[1], share + 0.25 * (hour % 2)) + spoke, hint)) return false;
    }
  }
  return true;
}

std::array<bool, kCordPoints> OpenSegments(const Bust& bust, double radius, const CordLine& line) {
  std::array<bool, kCordPoints> open{};
  ParallelFor(kCordPoints, [&](int i) { open[i] = IsOpen(bust, radius, line, i); }, 6);
  return open;
}

class Detours {
 public:
  Detours(const Bust& bust, double radius, CordLine& line)
      : bust_(bust), radius_(radius), line_(line), open_(OpenSegments(bust, radius, line)) {}

  // Says whether it brought out any segment.
  bool Pass() {
    bool gained = false;
    for (int i = 0; i < kCordPoints; ++i) gained |= !open_[i] && !hopeless_[i] && BringOut(i);

    return gained;
  }

 private:
  static constexpr int kSway = 12;  // How many segments away a change can decide whether a bend is kept.

  bool BringOut(int i) {
    for (const double millimetres : {1.5, 3.0, 5.0, 8.0, 12.0, 17.0, 24.0}) {
      for (const int hour : {0, 1, 11, 2, 10, 3, 9, 4, 8}) {
        const int reach = 3 + static_cast<int>(millimetres / 4);
        if (Try(i, reach, millimetres * bust_.trunk.millimetre, hour)) return true;
      }
    }
    hopeless_[i] = true;
    return false;
  }

  // Keeps the bend if it opens segment i, makes no kink, leaves fewer hidden, and takes no other into the body.
  bool Try(int i, int reach, double distance, int hour) {
    CordLine bent = line_;
    for (int step = 0; step < reach; ++step) {
      for (const int point : {Around(i - step), Around(i + 1 + step)}) {
        bent.points[point] += distance * (0.5 + 0.5 * Cos(kPi * step / reach)) * Spoke(line_, point, hour);
      }
    }
    for (int step = -reach; step <= reach + 1; ++step) {
      const int at = Around(i + step);
      if (bent.BendAt(at) > std::max(Radians(35), line_.BendAt(at) + Radians(2))) return false;
    }
    if (!IsOpen(bust_, radius_, bent, i)) return false;
    std::array<bool, kCordPoints> open = open_;
    for (int step = -reach; step <= reach; ++step) {
      const int at = Around(i + step);
      open[at] = IsOpen(bust_, radius_, bent, at);
      if (!open[at] && NearestApproach(bust_.support, {bent.points[at], bent.points[Around(at + 1)]}, radius_))
        return false;
    }
    if (std::ranges::count(open, true) <= std::ranges::count(open_, true)) return false;
    line_ = std::move(bent);
    open_ = open;
    for (int step = -reach - kSway; step <= reach + kSway; ++step) hopeless_[Around(i + step)] = false;
    return true;
  }

  const Bust& bust_;
  double radius_;
  CordLine& line_;
  std::array<bool, kCordPoints> open_;
  std::array<bool, kCordPoints> hopeless_{};  // Every bend has been tried, and nothing near has changed since.
};

}  // namespace

bool IsInOpenAir(const Bust& bust, const PendantHull& hull, const Transform& placing) {
  int hint = kNone;
  for (const Box& slab : hull.slabs) {
    for (const double x : {slab.low.x, slab.Centre().x, slab.high.x}) {
      for (const double y : {slab.low.y, slab.high.y}) {
        for (const double z : {slab.low.z, slab.high.z}) {
          if (!IsFaced(bust, placing.Point({x, y, z}), hint)) return false;
        }
      }
    }
  }
  return true;
}

int CountHidden(const Bust& bust, double radius, const CordLine& line, double enough) {
  constexpr int kBatch = kCordPoints / 6;
  int hidden = 0;
  // From the nape on, where hair and collars are.
  for (int first = 0; first < kCordPoints && hidden < enough; first += kBatch) {
    std::array<bool, kBatch> open{};
    const auto test = [&](int i) {
      const int rank = first + i, segment = kCordPoints / 2 + (rank % 2 == 0 ? rank / 2 : -1 - rank / 2);
      open[i] = IsOpen(bust, radius, line, segment);
    };
    ParallelFor(kBatch, test, 3);
    hidden += static_cast<int>(std::ranges::count(open, false));
  }
  return hidden;
}

void BringIntoOpenAir(const Bust& bust, double radius, CordLine& line) {
  constexpr int kMostPasses = 3;
  Detours detours(bust, radius, line);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    if (!detours.Pass()) break;
  }
}

}  // namespace vix::fit::necklace
