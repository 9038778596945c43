// A file of curves.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/faults.h"
#include "worker/formats/vxspline/vxspline_reader.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const Spline& spline : ReadVxspline(BytesOf(data, size)).value_or(std::vector<Spline>())) {
    Require(spline.points.size() >= 2, "a spline has two points");
    for (const Vec3& point : spline.points) Require(InRange(point), "points are finite");
  }
  return 0;
}

}  // namespace vix
