#include "kernel/sample/noise.h"

#include "kernel/base/random.h"

namespace vix {

double Noise(const Vec3& point, uint64_t seed) {
  Vec3 cell, eased;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = std::floor(point[axis]);
    const double t = point[axis] - cell[axis];
    eased[axis] = t * t * (3 - 2 * t);
  }
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    uint64_t hash = seed;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int step = corner >> axis & 1;
      hash = Random(hash).Next() + static_cast<int64_t>(cell[axis]) + step;
      weight *= step == 1 ? eased[axis] : 1 - eased[axis];
    }
    sum += weight * Random(hash).Uniform(-1, 1);
  }
  return sum;
}

}  // namespace vix
