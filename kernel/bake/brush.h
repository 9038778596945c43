// Samples the source at places in the image.
#pragma once

#include <array>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "kernel/bake/canvas.h"
#include "kernel/bake/projector.h"
#include "kernel/bake/sieve.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

struct Dab {
  Look look;  // With its normal in tangent space.
  float height = 0;
  double details = 0;      // How many of the source's texels or vertices fall in one texel here.
  int plain_face = kNone;  // The source's face, if the line met it and nothing lies over or under it.
};

inline constexpr int kMostSamplesOfTexel = 233;

struct Texel {
  int x, y;
};

// One thread's. It keeps the faces that it has loaded, which saves time and changes no result.
//
// Each call takes texels that have one owner, and is quickest when each is near the one before. What it gives lasts
// until the next.
class Brush {
 public:
  Brush(const Canvas& canvas, const Projector& projector, const SourceLook& source);

  std::span<const Dab> AtCentres(std::span<const Texel> texels);

  // The mean of about that many samples, five at least, spread evenly over each texel. Those whose line meets their
  // texel's likely face look no further. There is one for each texel, or none at all.
  std::span<const Dab> Means(std::span<const Texel> texels, double samples, std::span<const int> likely_faces = {});

  // Of the centres inside islands.
  int Misses() const { return misses_; }
  const std::set<std::pair<int, int>>& ShownMaterials() const { return shown_materials_; }

 private:
  // The samples that lie in the owner are taken together, one step after another.
  struct Batch {
    std::vector<int> places;  // In `dabs_`.
    std::vector<Weights> weights;
    std::vector<Line> lines;
    std::vector<int> faces;
    std::vector<std::optional<FaceHit>> hits;
    std::vector<Vec3> normals;
  };

  int TriangleAt(Texel texel, Vec2 point) const;
  void Begin(size_t samples, bool at_centres);
  void Sample(int owner, int triangle, Vec2 point, int likely_face, int place);
  void SampleGutter(int triangle, Vec2 point, const Weights& beyond, Dab& dab);
  void SampleNeighbour(const CanvasTriangle& low, const Weights& weights, int likely_face, Dab& dab);
  void FinishBatch(int owner, bool likely);
  void Land(const CanvasTriangle& low, const Line& line, Dab& dab);
  void Shade(const CanvasTriangle& low, const FaceHit& hit, Dab& dab);
  void Shade(const CanvasTriangle& low, const Landing& landing, Dab& dab);
  const SourceFace& Loaded(int face);

  const Canvas& canvas_;
  const Projector& projector_;
  const SourceLook& source_;
  double vertex_density_;
  Sieve sieve_;
  Batch batch_;
  std::vector<Dab> dabs_, means_;
  std::array<Vec2, kMostSamplesOfTexel> offsets_;
  std::vector<FaceHit> scratch_;
  std::array<SourceFace, 64> loaded_;
  bool at_centres_ = false;  // Only these are tallied.
  int misses_ = 0;
  std::set<std::pair<int, int>> shown_materials_;
  std::pair<int, int> last_shown_{kNone, kNone};
};

// How many samples Brush::Means takes when asked for about so many.
int SampleCount(double samples);

}  // namespace vix::bake
