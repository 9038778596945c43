// The form's skin. form_axes.cc has its axes.
#include "kernel/garment/form.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "kernel/mesh/weld.h"
#include "kernel/scene/decompose.h"

namespace vix::garment {
namespace {

using rig::SurfaceClass;

constexpr std::array<const char*, kPartCount> kPartNames = {"trunk",    "neck",      "head",      "tail",
                                                            "left arm", "right arm", "left hand", "right hand",
                                                            "left leg", "right leg", "left foot", "right foot"};

Part PartOfRole(Role role) {
  using enum Role;
  const Side side = SideOf(role).value_or(Side::kLeft);
  const Role left = OnSide(role, Side::kLeft);
  if (left == kNeck) return Part::kNeck;
  if (left == kHead || left == kJaw || left == kLeftEye) return Part::kHead;
  if (left == kLeftUpperLeg || left == kLeftLowerLeg) return OnSide(Part::kLeftLeg, side);
  if (left == kLeftFoot || left == kLeftToes) return OnSide(Part::kLeftFoot, side);
  if (left == kLeftUpperArm || left == kLeftLowerArm) return OnSide(Part::kLeftArm, side);
  return left >= kLeftHand ? OnSide(Part::kLeftHand, side) : Part::kTrunk;
}

Part PartOfFace(const Form& form, int face) {
  std::array<float, kPartCount> weights{};
  for (const int vertex : form.character().mesh.faces[face]) {
    for (const rig::BoneWeight& each : form.character().WeightsOf(vertex))
      weights[static_cast<int>(form.PartOfNode(each.node))] += each.weight;
  }
  return static_cast<Part>(std::ranges::max_element(weights) - weights.begin());
}

}  // namespace

Parts AndNeighbours(Part part) {
  using enum Part;
  constexpr std::array<Parts, kPartCount> kJoined = {{{kNeck, kLeftArm, kRightArm, kLeftLeg, kRightLeg},
                                                      {kTrunk, kHead},
                                                      {kNeck},
                                                      {kTrunk},
                                                      {kTrunk, kLeftHand},
                                                      {kTrunk, kRightHand},
                                                      {kLeftArm},
                                                      {kRightArm},
                                                      {kTrunk, kLeftFoot},
                                                      {kTrunk, kRightFoot},
                                                      {kLeftLeg},
                                                      {kRightLeg}}};
  return kJoined[static_cast<int>(part)] | Parts{part};
}

absl::StatusOr<Form> Form::Of(const rig::Character& character, const rig::Sidecar& sidecar,
                              std::vector<std::string>& warnings) {
  std::vector<std::string> missing;
  for (const Role role : rig::kAllRoles) {
    if (IsRequired(role) && !sidecar.roles.Has(role)) missing.emplace_back(NameOf(role));
  }
  if (!missing.empty()) {
    return absl::FailedPreconditionError("It has no bone for these roles, which garments need: " +
                                         absl::StrJoin(missing, ", ") + ". If the rig has them, name them with --rig.");
  }
  Form form(character, sidecar);
  form.Place();
  form.AssignNodes();
  form.GatherSkin(warnings);
  if (form.skin_.faces.empty()) {
    return absl::FailedPreconditionError("None of its surfaces is classed as body. Class one so with --rig.");
  }
  form.MeasureTrunk();
  for (const Side side : rig::kSides) {
    form.MeasureLimb(ArmOf(side));
    form.MeasureLimb(LegOf(side));
  }
  return form;
}

int Form::NodeOf(Role role) const {
  const rig::RoleMap& roles = sidecar_->roles;
  return roles[roles.Has(role) ? role : roles.Above(role).value_or(Role::kHips)];
}

Vec3 Form::At(Role role) const { return to_body_.Point(character_->skeleton.At(NodeOf(role))); }

void Form::Place() {
  const rig::BodyAxes axes = rig::MeasureAxes(character_->skeleton, sidecar_->roles);
  const rig::Skeleton& skeleton = character_->skeleton;
  const Vec3 hips = 0.5 * (skeleton.At(NodeOf(Role::kLeftUpperLeg)) + skeleton.At(NodeOf(Role::kRightUpperLeg)));
  const double tall =
      rig::MeasureProportions(*character_, sidecar_->roles, sidecar_->labels, axes.up).height.value_or(1);
  const double metre = 1 / rig::MetresPerUnit(tall);
  double ground = 0;
  for (int face = 0; face < character_->mesh.faces.size(); ++face) {
    const rig::SurfaceLabel& label = sidecar_->labels[character_->mesh.Region(face)];
    if (label.stray || (label.kind != SurfaceClass::kBody && label.kind != SurfaceClass::kCloth)) continue;
    for (const int corner : {0, 1, 2})
      ground = std::min(ground, Dot(character_->mesh.Corner(face, corner) - hips, axes.up));
  }
  height_ = tall / metre;
  to_world_ = {metre * axes.left, metre * axes.up, metre * axes.forward, hips + ground * axes.up};
  to_body_ = InverseOrIdentity(to_world_);
}

void Form::AssignNodes() {
  const rig::Skeleton& skeleton = character_->skeleton;
  for (const std::optional<Role> role : rig::InheritedRoles(skeleton, sidecar_->roles)) {
    node_parts_.push_back(role ? PartOfRole(*role) : Part::kTrunk);
  }
  for (const rig::Chain& chain : sidecar_->chains) {
    if (chain.kind != rig::ChainClass::kTail) continue;
    for (const int node : skeleton.Branch(chain.nodes.front())) node_parts_[node] = Part::kTail;
  }
}

// Artists delete the skin that clothes hide. A part with much less skin than cloth has lost some.
void Form::GatherSkin(std::vector<std::string>& warnings) {
  constexpr double kLeastSkin = 0.45;
  const TriangleMesh& all = character_->mesh;
  const auto class_of = [&](int face) {
    const rig::SurfaceLabel& label = sidecar_->labels[all.Region(face)];
    return label.stray ? SurfaceClass::kUnknown : label.kind == SurfaceClass::kFace ? SurfaceClass::kBody : label.kind;
  };
  std::vector<int> parts(all.faces.size());
  std::array<double, kPartCount> skin_area{}, cloth_area{};
  for (int face = 0; face < all.faces.size(); ++face) {
    parts[face] = static_cast<int>(PartOfFace(*this, face));
    if (class_of(face) == SurfaceClass::kBody) skin_area[parts[face]] += vix::Length(all.AreaVector(face));
    if (class_of(face) == SurfaceClass::kCloth) cloth_area[parts[face]] += vix::Length(all.AreaVector(face));
  }
  if (std::ranges::max(skin_area) == 0) return;
  const auto lacks_skin = [&](int part) { return skin_area[part] < kLeastSkin * cloth_area[part]; };
  std::vector<std::string> lacking;
  for (int part = 0; part < kPartCount; ++part) {
    if (lacks_skin(part)) lacking.emplace_back(kPartNames[part]);
  }
  if (!lacking.empty()) {
    warnings.push_back("Skin is missing under the model's own clothes, so the garments go over those: " +
                       absl::StrJoin(lacking, ", ") + ".");
  }

  std::vector<Vec3> placed = all.positions;
  for (Vec3& position : placed) position = to_body_.Point(position);
  const std::vector<int> first = FirstCoincident(placed, 1e-6 * height_);
  std::vector<int> number(placed.size(), kNone);
  for (int face = 0; face < all.faces.size(); ++face) {
    if (class_of(face) != SurfaceClass::kBody && (class_of(face) != SurfaceClass::kCloth || !lacks_skin(parts[face])))
      continue;
    std::array<int, 3> corners = all.faces[face];
    if (first[corners[0]] == first[corners[1]] || first[corners[1]] == first[corners[2]] ||
        first[corners[2]] == first[corners[0]])
      continue;
    for (int& corner : corners) {
      int& welded = number[first[corner]];
      if (welded == kNone) {
        welded = static_cast<int>(skin_.positions.size());
        skin_.positions.push_back(placed[corner]);
        source_vertices_.push_back(corner);
      }
      corner = welded;
    }
    if (to_body_.Mirrors()) std::swap(corners[1], corners[2]);
    skin_.faces.push_back(corners);
    skin_.regions.push_back(parts[face]);
    source_faces_.push_back(face);
  }
}

}  // namespace vix::garment
