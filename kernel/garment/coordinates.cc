#include "kernel/garment/coordinates.h"

#include <algorithm>

#include "kernel/base/disjoint_sets.h"
#include "kernel/mesh/adjacency.h"

namespace vix::garment {
namespace {

constexpr double kSameSpot = 1e-6;

// Faces that are joined on the stuff.
struct Cutting {
  double top = kInfinity, bottom = -kInfinity;
  std::vector<double> girths;  // The jump of u across each edge where it meets itself.
  double repeat = kMapRepeat;
};

double RepeatFor(std::vector<double>& girths) {
  if (girths.empty()) return kMapRepeat;
  std::ranges::sort(girths);
  const double girth = girths[girths.size() / 2];
  return girth < 0.25 * kMapRepeat ? kMapRepeat : girth / std::max(1.0, std::round(girth / kMapRepeat));
}

}  // namespace

std::vector<std::array<Vec2, 3>> MapCoordinates(const Panel& panel) {
  const std::vector<int> twins = Twins(panel.mesh);
  const auto uv = [&](int corner) { return panel.uvs[corner / 3][corner % 3]; };
  const auto jump = [&](int h) { return uv(h) - uv(NextInFace<3>(twins[h])); };
  DisjointSets joined(panel.uvs.size());
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] > h && Length(jump(h)) + Length(jump(twins[h])) < kSameSpot) joined.Join(h / 3, twins[h] / 3);
  }
  std::vector<Cutting> cuttings(panel.uvs.size());
  for (int h = 0; h < twins.size(); ++h) {
    Cutting& cutting = cuttings[joined.Find(h / 3)];
    cutting.top = std::min(cutting.top, uv(h).y);
    cutting.bottom = std::max(cutting.bottom, uv(h).y);
    if (twins[h] != kNone && jump(h).x > kSameSpot && joined.Find(h / 3) == joined.Find(twins[h] / 3))
      cutting.girths.push_back(jump(h).x);
  }
  for (Cutting& cutting : cuttings) cutting.repeat = RepeatFor(cutting.girths);

  std::vector<std::array<Vec2, 3>> mapped = panel.uvs;
  for (int face = 0; face < mapped.size(); ++face) {
    const Cutting& cutting = cuttings[joined.Find(face)];
    const double length = std::max(kClothLength, cutting.bottom - cutting.top);
    for (Vec2& corner : mapped[face]) {
      corner.x /= cutting.repeat;
      corner.y = panel.look.stuff == Stuff::kFabric
                     ? kClothTop + (kClothBottom - kClothTop) * (corner.y - cutting.top) / length
                     : corner.y / kMapRepeat;
    }
  }
  return mapped;
}

}  // namespace vix::garment
