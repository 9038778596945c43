#include "kernel/garment/shapes/armour/placing.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/rig/wear.h"

namespace vix::garment::armour {

Parts AndEnd(Limb limb) {
  for (const Side side : rig::kSides) {
    if (limb == ArmOf(side)) return {PartOf(limb), OnSide(Part::kLeftHand, side)};
    if (limb == LegOf(side)) return {PartOf(limb), OnSide(Part::kLeftFoot, side)};
  }
  return kTorso;
}

double Metres(const Piece& piece, std::string_view name, const Form& form) {
  return 0.001 * piece.Number(name) * form.scale();
}

std::vector<Limb> LimbsOf(const Piece& piece) {
  if (piece.Word("on") == "arms") return {Limb::kLeftArm, Limb::kRightArm};
  if (piece.Word("on") == "legs") return {Limb::kLeftLeg, Limb::kRightLeg};
  return {Limb::kTrunk};
}

std::pair<double, double> SpanOf(const Piece& piece) {
  constexpr double kShortest = 0.1;
  const double from = std::min(piece.Number("from"), piece.Number("to"));
  return {from, std::max({piece.Number("from"), piece.Number("to"), from + kShortest})};
}

int BoneAt(const Form& form, Limb limb, double station) {
  using enum Role;
  const Side side = limb == Limb::kLeftArm || limb == Limb::kLeftLeg ? Side::kLeft : Side::kRight;
  const Role upper = limb == ArmOf(side) ? kLeftUpperArm : kLeftUpperLeg,
             lower = limb == ArmOf(side) ? kLeftLowerArm : kLeftLowerLeg;
  return form.NodeOf(OnSide(station < 1 ? upper : lower, side));
}

int SpineBoneAt(const Form& form, const Layers& under, double station) {
  const Section section = form.SectionAt(Limb::kTrunk, station);
  const auto in_spine = [&](int node) {
    return form.PartOfNode(node) == Part::kTrunk &&
           std::ranges::count(form.character().skeleton.Branch(node), form.NodeOf(Role::kHead)) > 0;
  };
  Weights sum;
  for (const double degrees : {-30, 0, 30, 150, 180, 210}) {
    const Vec3 out = section.Toward(Radians(degrees));
    const double reach = under.Reach({Part::kTrunk}, section.centre, out, form.height()).value_or(0);
    const std::optional<Contact> skin = under.ClosestSkin({Part::kTrunk}, section.centre + reach * out);
    if (!skin) continue;
    for (const rig::BoneWeight& each : skin->patch->weights[skin->patch->tree.mesh().faces[skin->point.face][0]]) {
      if (in_spine(each.node)) sum.push_back(each);
    }
  }
  if (sum.empty()) return form.NodeOf(station > 1.5 ? Role::kChest : Role::kSpine);
  rig::Condense(sum, 1);
  return sum.front().node;
}

Weights WeightsUnder(const Layers& under, Parts parts, const Vec3& point) {
  Weights weights;
  const std::optional<Contact> contact = under.Closest(parts, point);
  if (!contact) return weights;
  const TriangleMesh& mesh = contact->patch->tree.mesh();
  const Vec3 shares = Barycentric(mesh, contact->point.face, contact->point.position);
  for (const int corner : {0, 1, 2}) {
    for (const rig::BoneWeight& each : contact->patch->weights[mesh.faces[contact->point.face][corner]])
      weights.push_back({each.node, static_cast<float>(shares[corner] * each.weight)});
  }
  rig::Condense(weights);
  return weights;
}

}  // namespace vix::garment::armour
