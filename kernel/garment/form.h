// The body as a tailor sees it: its skin in named parts, and an axis along each limb to cut sections by.
//
// All of kernel/garment works in body space, whatever the model's own: metres, x to the body's left, y up from the
// ground and z forward, with the hips over the origin.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/rig/sidecar.h"

namespace vix::garment {

using rig::Role;
using rig::Side;

// By the bones that move the skin most. The collar bones' skin is the trunk's, and much of the seat is the legs'.
enum class Part : uint8_t {
  kTrunk,
  kNeck,
  kHead,
  kTail,
  kLeftArm,
  kRightArm,
  kLeftHand,
  kRightHand,
  kLeftLeg,
  kRightLeg,
  kLeftFoot,
  kRightFoot,
};
inline constexpr int kPartCount = static_cast<int>(Part::kRightFoot) + 1;

// Of a part on the left.
constexpr Part OnSide(Part left, Side side) {
  return static_cast<Part>(static_cast<int>(left) + static_cast<int>(side));
}

class Parts {
 public:
  constexpr Parts() = default;
  constexpr Parts(std::initializer_list<Part> parts) {
    for (const Part part : parts) bits_ |= 1U << static_cast<int>(part);
  }
  constexpr bool Has(Part part) const { return (bits_ >> static_cast<int>(part) & 1U) != 0; }
  friend constexpr Parts operator|(Parts a, Parts b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  unsigned bits_ = 0;
};

// The part, and those that it joins.
Parts AndNeighbours(Part part);

// What has an axis. A station is a place along one, and may lie between or beyond these:
//
//   trunk  -2 ankles, -1 knees, 0 hip joints, 1 waist, 2 chest, 3 base of the neck, 4 head's joint, 5 crown
//   arm     0 shoulder, 1 elbow, 2 wrist
//   leg     0 hip joint, 1 knee, 2 ankle
enum class Limb : uint8_t { kTrunk, kLeftArm, kRightArm, kLeftLeg, kRightLeg };

constexpr Limb ArmOf(Side side) { return side == Side::kLeft ? Limb::kLeftArm : Limb::kRightArm; }
constexpr Limb LegOf(Side side) { return side == Side::kLeft ? Limb::kLeftLeg : Limb::kRightLeg; }
Part PartOf(Limb limb);

// A plane across a limb. The trunk's are level.
struct Section {
  Vec3 centre;  // Of the flesh.
  Vec3 along;   // Toward higher stations.
  Vec3 front;
  Vec3 side;  // The trunk's left, and a limb's outer side.

  // At 0 the front, and at a quarter turn the side.
  Vec3 Toward(double radians) const;
};

class Form {
 public:
  // Fails if a required role is missing, or if nothing is classed as body. Where clothes stand in for missing skin, it
  // adds a warning. The character and the sidecar must outlive the form.
  static absl::StatusOr<Form> Of(const rig::Character& character, const rig::Sidecar& sidecar,
                                 std::vector<std::string>& warnings);

  const rig::Character& character() const { return *character_; }
  const rig::Sidecar& sidecar() const { return *sidecar_; }
  const Transform& to_body() const { return to_body_; }
  const Transform& to_world() const { return to_world_; }

  // Welded, and facing outward. A face's region is its Part.
  const TriangleMesh& skin() const { return skin_; }
  int SourceVertex(int vertex) const { return source_vertices_[vertex]; }  // In the character's mesh.
  int SourceFace(int face) const { return source_faces_[face]; }
  // Of a node: that of the role which it follows.
  Part PartOfNode(int node) const { return node_parts_[node]; }

  double height() const { return height_; }
  // Over that of a man of 1.79 m, for the sizes of details.
  double scale() const { return height_ / 1.79; }

  // The node that plays the role, or else the nearest one above it, and its joint.
  int NodeOf(Role role) const;
  Vec3 At(Role role) const;

  Section SectionAt(Limb limb, double station) const;
  double Length(Limb limb, double from, double to) const;  // Along the axis.
  double HeightAt(double station) const;                   // On the trunk.
  double StationAtHeight(double y) const;                  // On the trunk.

 private:
  // From the bones to the middle of the flesh, at even steps of station.
  struct Axis {
    double first = 0, step = 1;
    std::vector<Vec3> offsets;
  };

  Form(const rig::Character& character, const rig::Sidecar& sidecar) : character_(&character), sidecar_(&sidecar) {}

  void Place();
  void AssignNodes();
  void GatherSkin(std::vector<std::string>& warnings);
  void MeasureTrunk();
  void MeasureLimb(Limb limb);
  std::array<Vec3, 3> JointsOf(Limb limb) const;
  Section BoneSection(Limb limb, double station) const;

  const rig::Character* character_;
  const rig::Sidecar* sidecar_;
  Transform to_body_, to_world_;
  double height_ = 0;
  TriangleMesh skin_;
  std::vector<int> source_vertices_, source_faces_;
  std::vector<Part> node_parts_;
  std::array<double, 8> levels_{};  // Of the trunk's stations from -2.
  std::array<Axis, 5> axes_;        // By Limb.
};

// The bounds of where the mesh's faces of these parts cross the section's plane: x along its side, and y its front.
Box SliceBounds(const TriangleMesh& mesh, Parts parts, const Section& section);

}  // namespace vix::garment
