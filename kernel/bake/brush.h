// Samples the source at places in the image.
#pragma once

#include <array>
#include <set>
#include <utility>
#include <vector>

#include "kernel/bake/canvas.h"
#include "kernel/bake/projector.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

struct Dab {
  Look look;  // With its normal in tangent space.
  float height = 0;
  double details = 0;      // How many of the source's texels or vertices fall in one texel here.
  int plain_face = kNone;  // The source's face, if the line met it and nothing lies over or under it.
};

// One thread's. It keeps the faces that it has loaded, which saves time and changes no result.
class Brush {
 public:
  Brush(const Canvas& canvas, const Projector& projector, const SourceLook& source);

  // The texel must have an owner.
  Dab AtCentre(int x, int y);

  // The mean of about that many samples, five at least, spread evenly over the texel. Those whose line meets
  // `likely_face` look no further.
  Dab Mean(int x, int y, double samples, int likely_face);

  // Of the calls to AtCentre inside islands.
  int Misses() const { return misses_; }
  const std::set<std::pair<int, int>>& ShownMaterials() const { return shown_materials_; }

 private:
  struct Stroke {
    int triangle;
    Weights weights;
    Landing landing;
  };

  int TriangleAt(int x, int y, Vec2 point) const;
  Stroke Aim(int triangle, Vec2 point, int likely_face);
  Stroke AimInGutter(int triangle, Vec2 point, const Weights& beyond);
  Dab Shade(const Stroke& stroke);
  const SourceFace& Loaded(int face);

  const Canvas& canvas_;
  const Projector& projector_;
  const SourceLook& source_;
  double vertex_density_;
  std::vector<FaceHit> scratch_;
  std::array<SourceFace, 32> loaded_;
  int misses_ = 0;
  std::set<std::pair<int, int>> shown_materials_;
  std::pair<int, int> last_shown_{kNone, kNone};
};

}  // namespace vix::bake
