#include "kernel/garment/own_hems.h"

#include <vector>

#include "kernel/mesh/adjacency.h"

namespace vix::garment {

bool SeemsClothed(const Form& form) {
  constexpr Parts kClothed = {Part::kTrunk, Part::kLeftArm, Part::kRightArm, Part::kLeftLeg, Part::kRightLeg};
  constexpr double kLedge = 0.25;    // The cosine of the turn over one. A limb of five sides turns less.
  constexpr double kMostLedges = 1;  // Of the body's height: a hem and two cuffs come to more.
  const TriangleMesh& skin = form.skin();
  const std::vector<int> twins = Twins(skin);
  double ledges = 0;
  for (int edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] < edge || !kClothed.Has(static_cast<Part>(skin.Region(edge / 3)))) continue;
    const Vec3 one = Normalized(skin.AreaVector(edge / 3)), other = Normalized(skin.AreaVector(twins[edge] / 3));
    const Vec3 along = skin.positions[HeadOf(skin, edge)] - skin.positions[TailOf(skin, edge)];
    // An armpit turns as sharply, but inward.
    if (Dot(one, other) < kLedge && Dot(Cross(one, other), along) > 0) ledges += Length(along);
  }
  return ledges > kMostLedges * form.height();
}

}  // namespace vix::garment
