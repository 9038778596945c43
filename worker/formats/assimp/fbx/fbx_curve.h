#pragma once

#include <cstdint>
#include <vector>

#include "worker/formats/assimp/fbx/fbx_records.h"

namespace vix {

inline constexpr double kFbxTicksPerSecond = 46'186'158'000;

// One number over time: steps, lines and cubic Bézier arcs. It holds its first and last values for ever.
class FbxCurve {
 public:
  enum class Shape : uint8_t { kLine, kStep, kEarlyStep, kCubic };

  // With the stretch from it to the next key.
  struct Key {
    double seconds = 0, value = 0;
    Shape shape = Shape::kLine;
    bool slopes_given = false, clamped = false;
    double start_slope = 0, end_slope = 0;
    double start_reach = 1.0 / 3, end_reach = 1.0 / 3;  // Of the handles, as shares of the stretch's time.
  };

  explicit FbxCurve(const FbxRecord& record);

  const std::vector<Key>& Keys() const { return keys_; }
  // There must be a key.
  double At(double seconds) const;

 private:
  double AutomaticSlope(size_t key) const;

  std::vector<Key> keys_;
};

}  // namespace vix
