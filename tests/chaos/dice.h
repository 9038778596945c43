#pragma once

#include <cstdint>
#include <random>

namespace vix::chaos {

// Seeded choices. The standard fixes this engine's numbers, though not those of its distributions.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  int64_t Below(int64_t bound) { return static_cast<int64_t>(engine_() % bound); }
  int64_t Between(int64_t least, int64_t most) { return least + Below(most - least + 1); }
  bool Percent(int chance) { return Below(100) < chance; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace vix::chaos
