// The faces nearest to both ends of an axis: two views for the price of one.
//
// A trial draws hundreds of small pictures whose faces are mostly under a few pixels, where the setup of a scanline
// costs more than its pixels. This tests edge functions on whole numbers, four pixels at a time (Pineda 1988).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/lanes.h"
#include "kernel/garment/trial/ensemble.h"

namespace vix::garment::trial {

class DepthPair {
 public:
  // `axis` has unit length, and `pixel` is the side of one.
  void Draw(const TriangleMesh& mesh, std::span<const Vec3> positions, std::span<const int> faces, const Vec3& axis,
            double pixel);

  // Calls visit(pixel, face) twice for each pixel that is not empty: once from each end.
  template <typename Visit>
  void ForEachFace(const Visit& visit) const {
    for (int block = 0; block < blocks_.size(); ++block) {
      const Block& at = blocks_[block];
      if ((at.front_face[0] & at.front_face[1] & at.front_face[2] & at.front_face[3]) == kNone) continue;
      for (int lane = 0; lane < 4; ++lane) {
        if (at.front_face[lane] == kNone) continue;
        visit(4 * block + lane, at.front_face[lane]);
        visit(4 * block + lane, at.back_face[lane]);
      }
    }
  }

  Spot SpotAt(const TriangleMesh& mesh, int pixel, int face) const;

 private:
  using Floats = lanes::FourFloats;
  using Ints = lanes::FourInts;

  struct Block {
    Floats front, back;
    Ints front_face, back_face;
  };
  struct Point {
    int x = 0, y = 0;  // In fractions of a pixel.
    float depth = 0;
  };

  void Project(std::span<const Vec3> positions, const Vec3& axis, double pixel);
  void Fill(int face, Point a, Point b, Point c);

  int blocks_across_ = 0;
  std::vector<Point> points_;
  std::vector<int> candidates_;
  std::vector<Block> blocks_;
};

}  // namespace vix::garment::trial
