// A panel's border, turned in to show the thickness of its stuff.
#pragma once

#include <array>
#include <vector>

#include "kernel/garment/layers.h"

namespace vix::garment {

// For Panel::hem_depths: the stuff's thickness, or less where what lies under the border is nearer than that.
std::vector<double> HemDepths(const Panel& panel, const Layers& under);

struct HemmedPanel {
  // It moves as this mix of the panel's vertices does.
  struct Point {
    Vec3 position;
    std::array<int, 3> vertices{};
    Vec3 shares{1, 0, 0};
  };
  struct Corner {
    int point = 0;
    Vec3 normal;  // Smooth, but for creases. Zero where the panel has no area.
    Vec2 uv;      // On the stuff's maps.
  };
  struct Triangle {
    std::array<Corner, 3> corners;
    int face = 0;  // The panel's face that it is, or is the edge of.
  };

  std::vector<Point> points;
  std::vector<Triangle> triangles;
};

// Fabric gets a stitched band along its border, and plate and tile a bevel. Both are cut from the panel, so nothing
// stands out beyond it. When `coarse` there are neither, and fabric has no edge at all.
HemmedPanel Hemmed(const Panel& panel, bool coarse);

// How many triangles that adds to the panel's own.
int HemTriangleCount(const Panel& panel, bool coarse);

}  // namespace vix::garment
