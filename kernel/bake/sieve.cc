#include "kernel/bake/sieve.h"

#include <algorithm>

#include "kernel/base/lanes.h"
#include "kernel/base/wide.h"

namespace vix::bake {
namespace {

using lanes::Floats;
using lanes::Ints;

constexpr int kLanes = lanes::kCount<Floats>;
constexpr int kBatch = 4 * kLanes;

// With fewer lines, or more faces, gathering costs more than it saves.
constexpr size_t kLeastLines = 12;
constexpr double kMostFacesForLine = 3;

constexpr float kSteepest = 4;      // Sideways for each unit of height. CanvasTriangle's lines stay within 3.5.
constexpr float kRounding = 4e-6F;  // Some tens of a float's steps.

// A line is at (x, y) + height * slope.
struct Batch {
  std::array<float, kBatch> x, y, slope_x, slope_y;
  std::array<int, kBatch> faces;
};

void Test(std::span<const Sieve::Candidate> candidates, Batch& batch) {
  // Most candidates are out of reach of the origins' box, even at the steepest slope.
  Floats low_x = lanes::Load<Floats>(batch.x.data()), low_y = lanes::Load<Floats>(batch.y.data());
  Floats high_x = low_x, high_y = low_y, steep{};
  for (int i = 0; i < kBatch; i += kLanes) {
    const auto x = lanes::Load<Floats>(&batch.x[i]), y = lanes::Load<Floats>(&batch.y[i]);
    const auto slope_x = lanes::Load<Floats>(&batch.slope_x[i]), slope_y = lanes::Load<Floats>(&batch.slope_y[i]);
    low_x = lanes::Lesser(low_x, x);
    low_y = lanes::Lesser(low_y, y);
    high_x = lanes::Greater(high_x, x);
    high_y = lanes::Greater(high_y, y);
    steep = lanes::Greater(steep, slope_x * slope_x + slope_y * slope_y);
  }
  const float left = lanes::Least(low_x), right = -lanes::Least(-high_x);
  const float bottom = lanes::Least(low_y), top = -lanes::Least(-high_y), slope = std::sqrt(-lanes::Least(-steep));
  batch.faces.fill(kNone);
  if (!(slope < kSteepest)) return;

  std::array<Ints, kBatch / kLanes> counts{}, faces{};
  for (const Sieve::Candidate& each : candidates) {
    const float apart =
        std::max(std::max(each.low_x - right, left - each.high_x), std::max(each.low_y - top, bottom - each.high_y));
    if (apart > slope * each.most_height) continue;
    for (int i = 0; i < kBatch; i += kLanes) {
      // The corners, as seen along each line.
      const auto seen = [&](float place, float height, const auto& origins, const auto& slopes) {
        return place - lanes::Load<Floats>(&origins[i]) - height * lanes::Load<Floats>(&slopes[i]);
      };
      const auto x = [&](int k) { return seen(each.x[k], each.height[k], batch.x, batch.slope_x); };
      const auto y = [&](int k) { return seen(each.y[k], each.height[k], batch.y, batch.slope_y); };
      const auto outside = [&](int a, int b) { return x(a) * y(b) - y(a) * x(b) < -each.tolerance; };
      const Ints misses = outside(0, 1) | outside(1, 2) | outside(2, 0);
      counts[i / kLanes] += 1 + misses;
      faces[i / kLanes] |= ~misses & each.face;
    }
  }
  for (int i = 0; i < kBatch; i += kLanes) lanes::Store(faces[i / kLanes] | (counts[i / kLanes] != 1), &batch.faces[i]);
}

}  // namespace

// Its unit of length is the radius of a ball that holds all of the lines, as far as they are near.
struct Sieve::Frame {
  Vec3 centre, x, y, normal;
  double radius = 0;
  float near = 0;
};

void Sieve::Consider(const Frame& frame, int face) {
  const TriangleMesh& mesh = projector_.Source().mesh;
  Candidate candidate;
  candidate.face = face;
  float extent = 0;
  for (int k = 0; k < 3; ++k) {
    const Vec3 corner = (mesh.Corner(face, projector_.InsideOut(face) ? 2 - k : k) - frame.centre) / frame.radius;
    candidate.x[k] = static_cast<float>(Dot(corner, frame.x));
    candidate.y[k] = static_cast<float>(Dot(corner, frame.y));
    candidate.height[k] = static_cast<float>(Dot(corner, frame.normal));
    extent = std::max(
        extent, 1 + std::abs(candidate.x[k]) + std::abs(candidate.y[k]) + kSteepest * std::abs(candidate.height[k]));
  }
  const auto least = [&](const std::array<float, 3>& v) { return std::min({v[0], v[1], v[2]}) - kRounding * extent; };
  const auto most = [&](const std::array<float, 3>& v) { return std::max({v[0], v[1], v[2]}) + kRounding * extent; };
  const float bottom = least(candidate.height), top = most(candidate.height);
  if (bottom > frame.near || top < -frame.near) return;
  candidate.low_x = least(candidate.x);
  candidate.high_x = most(candidate.x);
  candidate.low_y = least(candidate.y);
  candidate.high_y = most(candidate.y);
  candidate.most_height = std::min(frame.near, std::max(top, -bottom));
  // An area's error is a length's, times the sides.
  const float sides =
      candidate.high_x - candidate.low_x + candidate.high_y - candidate.low_y + kSteepest * (top - bottom);
  candidate.tolerance = kRounding * extent * sides;
  candidates_.push_back(candidate);
}

bool Sieve::Gather(const Frame& frame, size_t most_faces) {
  candidates_.clear();
  size_t seen = 0;
  projector_.Finder().Around(frame.centre, frame.radius, [&](int face) {
    Consider(frame, face);
    return ++seen > most_faces;
  });
  return seen <= most_faces;
}

void Sieve::Sift(std::span<const Line> lines, const Vec3& normal, std::span<int> faces) {
  std::ranges::fill(faces, kNone);
  if (lines.size() < kLeastLines) return;
  Box box;
  for (const Line& line : lines) box.Add(line.origin);
  const Vec3 across = Perpendicular(normal);
  const Vec3 centre = box.Centre() - Dot(box.Centre() - lines[0].origin, normal) * normal;
  Frame frame{centre, across, Cross(normal, across), normal, box.Diagonal() / 2 + projector_.Near()};
  frame.near = static_cast<float>(projector_.Near() / frame.radius) + kRounding;
  const double most_faces = kMostFacesForLine * static_cast<double>(lines.size());
  const double likely_faces = 3 * Square(frame.radius) * projector_.Source().FaceCount() / projector_.Source().area;
  if (likely_faces > most_faces || !Gather(frame, static_cast<size_t>(4 * most_faces))) return;

  const Vec3 x = frame.x / frame.radius, y = frame.y / frame.radius;
  for (size_t first = 0; first < lines.size(); first += kBatch) {
    Batch batch;
    for (int i = 0; i < kBatch; ++i) {
      const Line& line = lines[std::min(first + i, lines.size() - 1)];
      const Vec3 offset = line.origin - frame.centre;
      const double run = 1 / std::max(Dot(line.direction, normal), 0.1);
      batch.x[i] = static_cast<float>(Dot(offset, x));
      batch.y[i] = static_cast<float>(Dot(offset, y));
      batch.slope_x[i] = static_cast<float>(run * Dot(line.direction, frame.x));
      batch.slope_y[i] = static_cast<float>(run * Dot(line.direction, frame.y));
    }
    RunWide([&] { Test(candidates_, batch); });
    std::copy_n(batch.faces.begin(), std::min<size_t>(kBatch, lines.size() - first), &faces[first]);
  }
}

}  // namespace vix::bake
