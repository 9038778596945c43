#include "kernel/fit/ring/phalanx.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/rejection.h"
#include "kernel/mesh/subset.h"
#include "kernel/scene/decompose.h"

namespace vix::fit::ring {
namespace {

using rig::Finger;
using rig::Role;

constexpr double kFarthestLayer = 1.8;  // A glove's radius, over that of the skin in it.
constexpr double kFarthestWall = 2.1;   // Over the section's lesser radius. Past it, a ray has left the finger.

Vec3 BackOf(const Wearer& wearer, rig::Side side, Finger finger, const Vec3& along) {
  Vec3 back;
  if (const auto hand = MeasureHand(wearer.character, wearer.sidecar.roles, side)) {
    back = Cross(along, finger == Finger::kThumb ? hand->thumb_curl : hand->curl);
  }
  for (const Vec3& fallback : {wearer.axes.up, wearer.axes.forward}) {
    if (Length(back) < 0.1) back = Rejected(fallback, along);
  }
  return Normalized(back);
}

// For each node, whether it moves another finger, or this one's last joint, which a fist brings alongside.
std::vector<bool> OtherBones(const Wearer& wearer, rig::Side side, Finger finger) {
  std::array<bool, rig::kRoleCount> others{};
  for (const rig::Side any_side : rig::kSides) {
    for (const Finger any : rig::kFingers) {
      const int first = any_side != side || any != finger ? 0 : finger == Finger::kThumb ? 3 : 2;
      for (int joint = first; joint < 3; ++joint) others[static_cast<int>(FingerRole(any_side, any, joint))] = true;
    }
  }
  std::vector<bool> bones;
  for (const std::optional<Role> role : InheritedRoles(wearer.character.skeleton, wearer.sidecar.roles)) {
    bones.push_back(role && others[static_cast<int>(*role)]);
  }
  return bones;
}

void GatherFaces(const Wearer& wearer, const std::vector<bool>& other_bones, Phalanx& phalanx) {
  const rig::Character& character = wearer.character;
  const int bone = wearer.sidecar.roles[phalanx.role];
  // Room for a stubby finger in a gauntlet, with a tall stone on it.
  const double reach = std::max(2 * phalanx.length, 0.04 * wearer.height / Length(phalanx.to_world.x));
  const Transform into = InverseOrIdentity(phalanx.to_world);
  TriangleMesh& near = phalanx.near;
  for (const Vec3& position : character.mesh.positions) near.positions.push_back(into.Point(position));
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    std::array<int, 3> corners = character.mesh.faces[face];
    Box box;
    for (const int vertex : corners) box.Add(near.positions[vertex]);
    if (std::max({box.low.x, box.low.y, box.low.z, -box.high.x, -box.high.y, -box.high.z}) > reach) continue;
    double own = 0, other = 0;
    for (const int vertex : corners) {
      for (const auto [node, weight] : character.WeightsOf(vertex)) {
        own += node == bone ? weight / 3 : 0;
        other += other_bones[node] ? weight / 3 : 0;
      }
    }
    near.faces.push_back(corners);
    phalanx.own.push_back(own);
    phalanx.other.push_back(other);
  }
  RemoveUnusedVertices(near);
}

struct Hit {
  double distance = 0;
  bool leaves = false;  // The ray passes from behind the face to its front.
  double other = 0;
};

using Hits = absl::InlinedVector<Hit, 8>;

Hits HitsAlong(const Phalanx& phalanx, const std::vector<Cut>& slice, Vec2 centre, int spoke) {
  Hits hits;
  const Vec2 direction = Spoke(spoke);
  for (const Cut& cut : slice) {
    const Vec2 from = cut.from - centre, to = cut.to - centre;
    const bool leaves = Cross(direction, from) < 0;
    if (leaves == (Cross(direction, to) < 0)) continue;
    if (const double distance = Meet(spoke, from, to); std::isfinite(distance))
      hits.push_back({distance, leaves, phalanx.other[cut.face]});
  }
  std::ranges::stable_sort(hits, {}, &Hit::distance);
  return hits;
}

// The middle of the walls' extent each way.
Vec2 MiddleOf(const Section& section) {
  Polar wall = section.wall;
  Bridge(wall);
  Box box;
  for (int spoke = 0; spoke < kSpokes; ++spoke) box.Add(wall[spoke] * Vec3{Spoke(spoke).x, Spoke(spoke).y, 0});
  return section.centre + Flat(box.Centre());
}

// Only a place to cast rays from, for a bone that runs outside its flesh.
Vec2 AmidOwnFaces(const Phalanx& phalanx, const std::vector<Cut>& slice) {
  Vec2 sum;
  double total = 0;
  for (const Cut& cut : slice) {
    const double weight = Square(phalanx.own[cut.face]) * Length(cut.to - cut.from);
    sum += (weight / 2) * (cut.from + cut.to);
    total += weight;
  }
  return total > 0 ? sum / total : Vec2();
}

}  // namespace

absl::StatusOr<Phalanx> PhalanxOf(const Wearer& wearer, rig::Side side, Finger finger) {
  const rig::RoleMap& roles = wearer.sidecar.roles;
  const rig::Skeleton& skeleton = wearer.character.skeleton;
  const int joint = finger == Finger::kThumb ? 1 : 0;
  const Role role = FingerRole(side, finger, joint);
  if (!roles.Has(role))
    return absl::FailedPreconditionError(absl::StrCat("it has no bone in the role ", std::string(NameOf(role))));
  const Vec3& knuckle = skeleton.At(roles[role]);
  const Role next = FingerRole(side, finger, joint + 1), last = FingerRole(side, finger, 2);
  // Without the next joint, the bone spans two phalanges or all of them.
  const Vec3 end =
      roles.Has(next)
          ? skeleton.At(roles[next])
          : Lerp(knuckle, roles.Has(last) ? skeleton.At(roles[last]) : TipOf(wearer.character, roles[role]), 0.55);
  const double millimetre = wearer.metre / 1000, length = Distance(knuckle, end) / millimetre;
  if (!(length > 0.1))
    return absl::FailedPreconditionError(
        absl::StrCat("its bone in the role ", std::string(NameOf(role)), " has no length"));
  const Vec3 z = Normalized(end - knuckle), y = BackOf(wearer, side, finger, z);
  Phalanx phalanx{
      .role = role, .to_world = {millimetre * Cross(y, z), millimetre * y, millimetre * z, knuckle}, .length = length};
  GatherFaces(wearer, OtherBones(wearer, side, finger), phalanx);
  return phalanx;
}

std::vector<Cut> SliceAt(const Phalanx& phalanx, double z) {
  std::vector<Cut> slice;
  for (int face = 0; face < phalanx.near.faces.size(); ++face) {
    Cut cut;
    for (int i = 0; i < 3; ++i) {
      const Vec3 &a = phalanx.near.Corner(face, i), &b = phalanx.near.Corner(face, (i + 1) % 3);
      if ((a.z < z) == (b.z < z)) continue;
      // From the lower end, so that the faces on both sides of an edge get the same point.
      const Vec3 &low = a.z < z ? a : b, &high = a.z < z ? b : a;
      (a.z < z ? cut.to : cut.from) = Flat(Lerp(low, high, (z - low.z) / (high.z - low.z)));
      cut.face = face;
    }
    if (cut.face != kNone) slice.push_back(cut);
  }
  return slice;
}

int Section::Walled() const {
  return static_cast<int>(std::ranges::count_if(wall, [](double radius) { return std::isfinite(radius); }));
}

Section SectionAbout(const Phalanx& phalanx, const std::vector<Cut>& slice, Vec2 centre) {
  std::array<Hits, kSpokes> hits;
  Section section{.centre = centre};
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    hits[spoke] = HitsAlong(phalanx, slice, centre, spoke);
    const auto skin = std::ranges::find_if(hits[spoke], &Hit::leaves);
    if (skin != hits[spoke].end() && skin->other < 0.8) section.wall[spoke] = skin->distance;
  }
  const double farthest = kFarthestWall * Quantile(section.wall, 0.3);
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    double& wall = section.wall[spoke];
    if (wall > farthest) wall = kInfinity;
    const double skin = wall;
    if (!std::isfinite(skin)) continue;
    for (const Hit& hit : hits[spoke]) {
      if (hit.leaves && hit.other < 0.5 && hit.distance <= kFarthestLayer * skin) wall = std::max(wall, hit.distance);
    }
    const auto obstacle = std::ranges::find_if(hits[spoke], [&](const Hit& hit) {
      // The back of a doubled face is at the wall itself, and is no obstacle.
      return hit.distance > wall * (1 + 1e-6) || (!hit.leaves && hit.other >= 0.5 && hit.distance < wall * (1 - 1e-6));
    });
    if (obstacle != hits[spoke].end()) section.obstacle[spoke] = obstacle->distance;
  }
  return section;
}

std::optional<Section> CentredSection(const Phalanx& phalanx, const std::vector<Cut>& slice) {
  constexpr int kRounds = 3;
  Section section = SectionAbout(phalanx, slice, {});
  if (section.Walled() < kSpokes) {
    const Section second = SectionAbout(phalanx, slice, AmidOwnFaces(phalanx, slice));
    if (second.Walled() > section.Walled()) section = second;
  }
  for (int round = 0; round < kRounds && section.Walled() > kQuarter; ++round)
    section = SectionAbout(phalanx, slice, MiddleOf(section));
  return section.Walled() > kSpokes / 2 ? std::optional(section) : std::nullopt;
}

}  // namespace vix::fit::ring
