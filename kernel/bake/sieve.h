// Finds the source's faces for many lines that leave one flat place, far sooner than a walk down the tree for each.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/bake/projector.h"

namespace vix::bake {

// Holds the few faces near the place, in a frame that lies in its plane, and tests eight lines against each at once.
// The test is generous, so it never overlooks a face that Crossing would accept.
class Sieve {
 public:
  explicit Sieve(const Projector& projector) : projector_(projector) {}

  // For each line, the only face whose front it may leave within Projector::Near(), or kNone if there may be none
  // or several. The lines start in one plane, and leave it on the side of the unit `normal`. It is quickest when each
  // is near the one before.
  void Sift(std::span<const Line> lines, const Vec3& normal, std::span<int> faces);

  struct Candidate {
    int face;
    std::array<float, 3> x, y, height;  // Of its corners, counter-clockwise from its outside.
    float low_x, high_x, low_y, high_y;
    float most_height;  // Either way, at which a line may meet it.
    float tolerance;    // Of an area.
  };

 private:
  struct Frame;

  bool Gather(const Frame& frame, size_t most_faces);
  void Consider(const Frame& frame, int face);

  const Projector& projector_;
  std::vector<Candidate> candidates_;
};

}  // namespace vix::bake
