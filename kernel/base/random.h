#pragma once

#include <cstdint>

namespace vix {

// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between libraries; this does not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }  // In [0, 1).
  double Uniform(double low, double high) { return low + (high - low) * Uniform(); }
  int Below(int count) { return static_cast<int>(Next() % static_cast<uint64_t>(count)); }

 private:
  uint64_t state_;
};

}  // namespace vix
