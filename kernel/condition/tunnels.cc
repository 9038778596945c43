#include "kernel/condition/tunnels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>

#include "kernel/base/collect.h"
#include "kernel/condition/outside.h"

namespace vix {
namespace {

// A point's surroundings are 27 bits, x running fastest. Outer points connect across faces and edges of that cube,
// as they do in the isosurface.
constexpr int kAround = 27, kCentre = 13;

constexpr std::array<uint32_t, kAround> kTouching = [] {
  std::array<uint32_t, kAround> touching{};
  for (int a = 0; a < kAround; ++a) {
    for (int b = 0; b < kAround; ++b) {
      const int x = a % 3 - b % 3, y = a / 3 % 3 - b / 3 % 3, z = a / 9 - b / 9;
      if (a != b && x * x + y * y + z * z <= 2) touching[a] |= 1U << b;
    }
  }
  return touching;
}();

// Whether the outer points that touch the centre are already joined round it (Bertrand 1994).
bool FormOneGroup(uint32_t outer) {
  const uint32_t touching = outer & kTouching[kCentre];
  uint32_t group = touching & -touching;
  for (uint32_t fresh = group; fresh != 0 && (touching & ~group) != 0;) {
    const uint32_t found = kTouching[std::countr_zero(fresh)] & outer & ~group;
    group |= found;
    fresh = (fresh & (fresh - 1)) | found;
  }
  return (touching & ~group) == 0;
}

// Gives out points from the highest value down, to a sixteenth of a spacing, and else in order of arrival.
class WidestFirst {
 public:
  explicit WidestFirst(float radius) : levels_(static_cast<size_t>(kLevelsPerSpacing * radius) + 2) {}

  void Push(int point, float value) {
    const int level = std::min(static_cast<int>(kLevelsPerSpacing * value), static_cast<int>(levels_.size()) - 1);
    levels_[level].push_back(point);
    top_ = std::max(top_, level);
  }

  int Pop() {
    while (top_ >= 0 && levels_[top_].empty()) --top_;
    if (top_ < 0) return kNone;
    const int point = levels_[top_].front();
    levels_[top_].pop_front();
    return point;
  }

 private:
  static constexpr float kLevelsPerSpacing = 16;
  std::vector<std::deque<int>> levels_;
  int top_ = -1;
};

enum State : uint8_t { kIdle = 0, kOuter = 1, kQueued = 2, kSolid = 4 };

}  // namespace

void PlugTunnels(const Lattice& lattice, float radius, std::vector<float>& field) {
  std::array<int, kAround> steps{};
  for (int i = 0; i < kAround; ++i) steps[i] = lattice.Index(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);

  Mask states = Flood(lattice, Above(field, radius));
  WidestFirst queue(radius);
  const auto enqueue = [&](int point) {
    states[point] = kQueued;
    queue.Push(point, field[point]);
  };
  const auto outer_around = [&](int point) {
    uint32_t outer = 0;
    for (int i = 0; i < kAround; ++i) outer |= static_cast<uint32_t>(states[point + steps[i]] & kOuter) << i;
    return outer;
  };
  constexpr int kChunk = 1 << 16;
  const auto add_if_next = [&](int point, std::vector<int>& next) {
    if (states[point] == kOuter || field[point] < 0) return;
    const auto is_outer = [&](int step) { return ((states[point + step] | states[point - step]) & kOuter) != 0; };
    if (std::ranges::any_of(lattice.Strides(), is_outer)) next.push_back(point);
  };
  std::ranges::for_each(ParallelCollect<int>(field.size(), add_if_next, kChunk), enqueue);
  const auto mark_if_solid = [&](int point) {
    if (states[point] != kOuter && field[point] < 0) states[point] = kSolid;
  };
  ParallelFor(field.size(), mark_if_solid, kChunk);

  for (int point = queue.Pop(); point != kNone; point = queue.Pop()) {
    const uint32_t outer = outer_around(point);
    states[point] = field[point] > radius || FormOneGroup(outer) ? kOuter : kIdle;
    if (states[point] != kOuter) continue;
    for (uint32_t rest = kTouching[kCentre] & ~outer; rest != 0; rest &= rest - 1) {
      if (const int next = point + steps[std::countr_zero(rest)]; states[next] == kIdle) enqueue(next);
    }
  }

  // Deep enough that a wall's surface lies well out toward its neighbours.
  const auto plug = [&](int point) {
    if (states[point] == kIdle) field[point] = -2 * field[point] - 0.5F;
  };
  ParallelFor(field.size(), plug, kChunk);
}

}  // namespace vix
