// Curves that a user draws near a surface, for edges to follow.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

class TriangleTree;

struct Guide {
  std::string name;  // For messages.
  std::vector<std::vector<Vec3>> polylines;
  double strength = 1;  // At 1 a guide overrules curvature. Creases and borders overrule any guide.
};

// A point of a guide, on the surface.
struct GuideSample {
  Vec3 position, direction;
  double strength = 0;
  int guide = 0;
};

struct GuideEffect {
  double reached = 0;  // The share of the guide's length that runs along the surface, near enough to count.
  double angle = 0;    // The mean angle there between the guide and the nearest quad's edges, in degrees.
};

struct ProjectedGuides {
  std::vector<GuideSample> samples;
  std::vector<double> reached;  // For each guide.
};

// Samples guides every `spacing` along their length, and moves the samples onto the surface.
ProjectedGuides ProjectGuides(std::span<const Guide> guides, const TriangleTree& surface, double spacing);

std::vector<GuideEffect> MeasureGuides(const ProjectedGuides& guides, const QuadMesh& quads);

}  // namespace vix
