#include "kernel/rig/grow/locks.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace vix::rig::grow {
namespace {

constexpr double kBlendShare = 0.45;  // Of a lock's free length: there the new weights come in.
constexpr int kHairSectors = 8;
constexpr double kSheet = 1.5, kNarrow = 1;  // Widths in skull radii. A sheet of hair is cut into sectors.

// What hangs free in one piece.
struct Drape {
  std::span<const int> faces;
  std::span<const double> distances;  // Of every point, from its root.
  std::span<const double> slack;      // Of every point, from the nearest that is pinned.
  double fixed = 0;                   // The distance at which it comes free.
  Vec3 centre;
  int sectors = 1;
};

class DrapeCutter {
 public:
  DrapeCutter(const Fabric& fabric, const Landmarks& marks, const Drape& drape)
      : fabric_(fabric), marks_(marks), drape_(drape), points_(fabric.PointsIn(drape.faces)) {
    std::erase_if(points_, [&](int point) { return drape.distances[point] <= drape.fixed; });
    for (const int point : points_) {
      bearings_.push_back(BearingOf(fabric.At(point)));
      longest_ = std::max(longest_, drape.distances[point] - drape.fixed);
    }
  }

  std::optional<Lock> Cut(int sector) const {
    constexpr double kOwn = 0.4;  // A point with this share is in the sector itself, and not just blended with it.
    Lock lock;
    for (int i = 0; i < points_.size(); ++i) {
      if (Share(bearings_[i], sector) < kOwn) continue;
      lock.length = std::max(lock.length, drape_.distances[points_[i]] - drape_.fixed);
    }
    if (lock.length == 0 || !Trace(sector, lock)) return std::nullopt;
    for (int i = 0; i < points_.size(); ++i) {
      const double free = drape_.distances[points_[i]] - drape_.fixed;
      const double blend = std::min(1.0, std::min(free, drape_.slack[points_[i]]) / (kBlendShare * longest_));
      const double share = blend * Share(bearings_[i], sector);
      if (share > 0) lock.points.push_back({points_[i], share, std::min(1.0, free / lock.length)});
    }
    return lock;
  }

 private:
  double BearingOf(const Vec3& p) const { return drape_.sectors == 1 ? 0 : marks_.Bearing(p, drape_.centre); }

  // No sector lies straight ahead, so a skirt has one before each leg.
  double Share(double bearing, int sector) const {
    if (drape_.sectors == 1) return 1;
    return std::max(0.0, 1 - std::abs(std::remainder(bearing * drape_.sectors - (sector + 0.5), drape_.sectors)));
  }

  // Of the line at that distance from the root, which exists however few vertices lie near it.
  std::optional<Vec3> Centroid(double distance, int sector) const {
    Vec3 sum;
    double total = 0;
    for (const int face : drape_.faces) {
      const std::array<int, 3> points = fabric_.PointsOf(face);
      Segment cut;
      int ends = 0;
      for (int corner = 0; corner < 3; ++corner) {
        const int a = points[corner], b = points[(corner + 1) % 3];
        const double from = drape_.distances[a] - distance, to = drape_.distances[b] - distance;
        if ((from > 0) != (to > 0)) cut[ends++] = Lerp(fabric_.At(a), fabric_.At(b), from / (from - to));
      }
      if (ends < 2) continue;
      for (const double step : {0.25, 0.75}) {
        const Vec3 p = Lerp(cut[0], cut[1], step);
        const double weight = Distance(cut[0], cut[1]) * Square(Share(BearingOf(p), sector));
        sum += weight * p;
        total += weight;
      }
    }
    return total > 0 ? std::optional(sum / total) : std::nullopt;
  }

  bool Trace(int sector, Lock& lock) const {
    // The last slices of an uneven hem lie to one side, so the curve runs straight on through them.
    constexpr int kLast = Lock::kSteps - 2;
    std::optional<Vec3> centroid;
    for (int step = 0; step <= kLast; ++step) {
      if (const auto found = Centroid(drape_.fixed + lock.length * step / Lock::kSteps, sector)) centroid = found;
      if (!centroid) return false;
      lock.curve[step] = *centroid;
    }
    const Vec3 stride = (lock.curve[kLast] - lock.curve[kLast - 4]) / 4;
    for (int step = kLast + 1; step <= Lock::kSteps; ++step) lock.curve[step] = lock.curve[step - 1] + stride;
    // A bone needs a direction.
    for (int step = 0; step + 3 <= Lock::kSteps; ++step) {
      if (Distance(lock.curve[step], lock.curve[step + 3]) < 0.01 * lock.length) return false;
    }
    return true;
  }

  const Fabric& fabric_;
  const Landmarks& marks_;
  const Drape& drape_;
  std::vector<int> points_;
  std::vector<double> bearings_;
  double longest_ = 0;
};

// The greatest level width of the points, in skull radii.
double Width(const Fabric& fabric, const Landmarks& marks, std::span<const int> points, bool across_only) {
  Box box;
  for (const int point : points) box.Add(marks.InBody(fabric.At(point)));
  if (box.Empty()) return 0;
  const Vec3 size = (box.high - box.low) / marks.skull_radius;
  return across_only ? size.x : std::min(size.x, size.z);
}

// A piece that caps the skull is rooted all over its top. A strand is rooted where it is highest and nearest the skull.
void MarkRoots(const Fabric& fabric, const Landmarks& marks, std::span<const int> points,
               std::vector<double>& distances) {
  const auto place = [&](int point) { return marks.InBody(fabric.At(point) - marks.skull) / marks.skull_radius; };
  std::vector<int> scalp;
  for (const int point : points) {
    if (place(point).y > 0.3 && Length(place(point)) < 1.7) scalp.push_back(point);
  }
  if (Width(fabric, marks, scalp, /*across_only=*/false) > 1.2) {
    for (const int point : scalp) distances[point] = 0;
    return;
  }
  const auto remoteness = [&](int point) { return Length(place(point)) - 1.2 * place(point).y; };
  const double least = remoteness(std::ranges::min(points, {}, remoteness));
  for (const int point : points) {
    if (remoteness(point) <= least + 0.05) distances[point] = 0;
  }
}

// Whether it ends below or clear of the skull, or is a narrow strand that falls, as in a fringe.
bool Hangs(const Lock& lock, const Landmarks& marks, bool narrow) {
  const Vec3 end = marks.InBody(lock.curve.back() - marks.skull) / marks.skull_radius;
  const double length = lock.length / marks.skull_radius;
  const double fall = marks.Height(lock.curve.front() - lock.curve.back()) / marks.skull_radius;
  if (length < 0.6) return false;
  return end.y < -0.8 || Length(end) > 2 || (narrow && end.y < 0.1 && fall > 0.65 * length);
}

std::vector<bool> Beyond(std::span<const double> distances, std::span<const double> fixed, double factor) {
  std::vector<bool> beyond(distances.size());
  for (int point = 0; point < beyond.size(); ++point) beyond[point] = distances[point] > factor * fixed[point];
  return beyond;
}

// Two locks that frame a face, or two plaits, may be one wide piece near their root. They come free where they part.
void FixDownToForks(const Fabric& fabric, const Landmarks& marks, std::span<const int> faces,
                    std::span<const double> distances, std::vector<double>& fixed) {
  constexpr double kFork = 1.8;  // Times the share that is always fixed.
  const auto is_sheet = [&](std::span<const int> part) {
    return Width(fabric, marks, fabric.PointsIn(part), /*across_only=*/true) > kSheet;
  };
  std::vector<bool> in_sheet(distances.size());
  for (const std::vector<int>& branch : fabric.Pieces(faces, Beyond(distances, fixed, kFork))) {
    if (is_sheet(branch)) in_sheet[fabric.PointsOf(branch.front())[0]] = true;
  }
  const std::vector<double> least = fixed;
  for (const std::vector<int>& part : fabric.Pieces(faces, Beyond(distances, fixed, 1))) {
    const std::vector<int> points = fabric.PointsIn(part);
    if (!is_sheet(part) || std::ranges::any_of(points, [&](int point) { return in_sheet[point]; })) continue;
    for (const int point : points) fixed[point] = distances[point] > least[point] ? kFork * least[point] : least[point];
  }
}

std::vector<double> Zeros(const std::vector<bool>& where) {
  std::vector<double> values(where.size());
  std::ranges::transform(where, values.begin(), [](bool zero) { return zero ? 0 : kInfinity; });
  return values;
}

}  // namespace

std::vector<Lock> CutHair(const Fabric& fabric, const Landmarks& marks, std::span<const int> faces,
                          const std::vector<bool>& pinned) {
  if (faces.empty() || marks.skull_radius == 0) return {};
  std::vector<std::vector<int>> pieces = fabric.Pieces(faces, fabric.Touched(faces));
  std::vector<double> distances = Zeros(pinned), fixed(distances.size());
  for (std::vector<int>& piece : pieces) {
    piece = fabric.PointsIn(piece);
    MarkRoots(fabric, marks, piece, distances);
  }
  Paths(fabric, faces).Spread(distances, 1);
  for (const std::vector<int>& piece : pieces) {
    const double length = distances[std::ranges::max(piece, {}, [&](int point) { return distances[point]; })];
    for (const int point : piece) fixed[point] = kFixedShare * length;
  }
  FixDownToForks(fabric, marks, faces, distances, fixed);
  std::vector<Lock> locks;
  for (const std::vector<int>& part : fabric.Pieces(faces, Beyond(distances, fixed, 1))) {
    const std::vector<int> points = fabric.PointsIn(part);
    const double width = Width(fabric, marks, points, /*across_only=*/true);
    const int end = std::ranges::max(points, {}, [&](int point) { return distances[point]; });
    const Drape drape{part, distances, distances, fixed[end], marks.skull, width > kSheet ? kHairSectors : 1};
    const DrapeCutter cutter(fabric, marks, drape);
    for (int sector = 0; sector < drape.sectors; ++sector) {
      std::optional<Lock> lock = cutter.Cut(sector);
      if (lock && Hangs(*lock, marks, width < kNarrow)) locks.push_back(*std::move(lock));
    }
  }
  return locks;
}

std::vector<Lock> CutSkirt(const Fabric& fabric, const Landmarks& marks, std::span<const int> faces,
                           const std::vector<bool>& pinned, int sectors) {
  if (faces.empty() || marks.thigh == 0) return {};
  double top = -kInfinity, hem = kInfinity;
  for (const int point : fabric.PointsIn(faces)) {
    top = std::max(top, std::min(marks.Height(fabric.At(point)), marks.Waist()));
    hem = std::min(hem, marks.Height(fabric.At(point)));
  }
  std::vector<double> depths(pinned.size()), slack = Zeros(pinned);
  for (int point = 0; point < depths.size(); ++point) depths[point] = top - marks.Height(fabric.At(point));
  Paths(fabric, faces).Spread(slack, 1);
  const Drape drape{faces, depths, slack, kFixedShare * (top - hem), marks.pelvis, sectors};
  const DrapeCutter cutter(fabric, marks, drape);
  std::vector<Lock> locks;
  for (int sector = 0; sector < sectors; ++sector) {
    std::optional<Lock> lock = cutter.Cut(sector);
    if (lock && lock->length > 0.15 * marks.thigh) locks.push_back(*std::move(lock));
  }
  return locks;
}

}  // namespace vix::rig::grow
