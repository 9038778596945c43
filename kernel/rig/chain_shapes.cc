#include "kernel/rig/chain_shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vix::rig {
namespace {

constexpr double kShortest = 0.01;  // Of the skeleton's size. A shorter run is a stack of pivots.
constexpr double kOnAxis = 0.1;     // Of a limb's length: twist bones lie this near its axis, and sleeves farther.
constexpr double kSteep = 0.5;      // The cosine of 60 degrees.
constexpr int kLeastRing = 3;       // Runs that make a skirt.

SurfaceWord WordFor(const Scene& scene, const Surface& surface) {
  const SurfaceWord word =
      surface.material == kNone ? SurfaceWord::kNothing : ReadSurfaceName(scene.materials[surface.material].name);
  if (word != SurfaceWord::kNothing) return word;
  // A mesh named after the head may hold the hair too.
  const SurfaceWord of_node = ReadSurfaceName(scene.nodes[surface.node].name);
  return of_node == SurfaceWord::kHead ? SurfaceWord::kNothing : of_node;
}

bool IsOneOf(Role role, std::initializer_list<Role> on_left) {
  return std::ranges::count(on_left, OnSide(role, Side::kLeft)) > 0;
}

}  // namespace

ChainShapes::ChainShapes(const Scene& scene, const Character& character, const RoleMap& roles)
    : skeleton_(character.skeleton),
      roles_(roles),
      anchors_(InheritedRoles(skeleton_, roles)),
      loads_(scene.nodes.size()),
      axes_(MeasureAxes(skeleton_, roles)) {
  for (const Role role : kAllRoles) {
    if (roles.Has(role) && roles.Has(Role::kHips)) {
      size_ = std::max(size_, 2 * Distance(skeleton_.At(roles[role]), skeleton_.At(roles[Role::kHips])));
    }
  }
  const TriangleMesh& mesh = character.mesh;
  for (const Surface& surface : character.surfaces) {
    const SurfaceWord word = WordFor(scene, surface);
    const bool facial = word == SurfaceWord::kHead || word == SurfaceWord::kEye || word == SurfaceWord::kFeature;
    for (int face = surface.first_face; face < surface.first_face + surface.face_count; ++face) {
      const double third = Length(mesh.AreaVector(face)) / 3;
      for (const int vertex : mesh.faces[face]) {
        for (const auto& [node, weight] : character.WeightsOf(vertex)) {
          Load& load = loads_[node];
          const double area = weight * third;
          load.area += area;
          load.moment += area * mesh.positions[vertex];
          if (word == SurfaceWord::kHair) load.hair += area;
          if (word == SurfaceWord::kCloth) load.cloth += area;
          if (facial) load.face += area;
        }
      }
    }
  }
  for (int node = 0; node < loads_.size(); ++node) {
    const int parent = skeleton_.parents[node];
    // A rigid piece weighs on the bone that holds it.
    if (!skeleton_.joints[node] && parent != kNone && loads_[parent].area == 0) loads_[parent] = loads_[node];
  }
}

ChainShapes::Load ChainShapes::LoadOf(std::span<const int> nodes) const {
  Load sum;
  for (const int node : nodes) {
    sum.area += loads_[node].area;
    sum.moment += loads_[node].moment;
    sum.hair += loads_[node].hair;
    sum.cloth += loads_[node].cloth;
    sum.face += loads_[node].face;
  }
  return sum;
}

Vec3 ChainShapes::Heading(std::span<const int> run) const {
  return Normalized(skeleton_.At(run.back()) - skeleton_.At(run.front()));
}

bool ChainShapes::LiesAlongLimb(std::span<const int> run) const {
  const Role anchor = *anchors_[run.front()];
  const Vec3 start = skeleton_.At(roles_[anchor]);
  return std::ranges::any_of(kAllRoles, [&](Role next) {
    if (!roles_.Has(next) || roles_.Above(next) != anchor) return false;
    const Vec3 limb = skeleton_.At(roles_[next]) - start;
    return std::ranges::all_of(run, [&](int node) {
      const Vec3 offset = skeleton_.At(node) - start;
      return Length(Cross(offset, limb)) < kOnAxis * SquaredLength(limb) &&
             Dot(offset, limb) > -kOnAxis * SquaredLength(limb);
    });
  });
}

bool ChainShapes::MaySwing(std::span<const int> run) const {
  using enum Role;
  const std::optional<Role> anchor = anchors_[run.front()];
  if (!anchor || LoadOf(run).area == 0) return false;
  // A limb whose roles are unknown would pass for a chain.
  const auto has = [&](Role role) { return roles_.Has(role); };
  const std::array limbs = {kHead, kLeftUpperArm, kRightUpperArm, kLeftUpperLeg, kRightUpperLeg};
  if (anchor != kHead && !std::ranges::all_of(limbs, has)) return false;
  if (!IsOneOf(*anchor, {kHips, kSpine, kChest, kUpperChest, kNeck, kHead, kLeftShoulder, kLeftUpperArm, kLeftLowerArm,
                         kLeftUpperLeg, kLeftLowerLeg})) {
    return false;
  }
  if (IsOneOf(*anchor, {kLeftLowerArm, kLeftLowerLeg})) {
    // What starts at the limb's end or beyond is a digit.
    const Role end = OnSide(IsOneOf(*anchor, {kLeftLowerArm}) ? kLeftHand : kLeftFoot, *SideOf(*anchor));
    if (!roles_.Has(end)) return false;
    const Vec3 start = skeleton_.At(roles_[*anchor]), limb = skeleton_.At(roles_[end]) - start;
    if (Dot(skeleton_.At(run.front()) - start, limb) > (1 - kOnAxis) * SquaredLength(limb)) return false;
  }
  return Distance(skeleton_.At(run.front()), skeleton_.At(run.back())) > kShortest * size_ && !LiesAlongLimb(run);
}

bool ChainShapes::HangsRoundHips(std::span<const int> run) const {
  using enum Role;
  return IsOneOf(*anchors_[run.front()], {kHips, kSpine, kLeftUpperLeg, kLeftLowerLeg}) &&
         Dot(Heading(run), axes_.up) < -kSteep;
}

std::optional<ChainClass> ChainShapes::OnHead(std::span<const int> run) const {
  const Load load = LoadOf(run), head = loads_[roles_[Role::kHead]];
  if (load.hair > load.area / 2) return ChainClass::kHair;
  if (load.area > head.area && LoadOf(run.first(1)).area > 0.9 * load.area) return std::nullopt;  // The skull itself.
  const Vec3 centre = head.area > 0 ? head.Centre() : skeleton_.At(roles_[Role::kHead]);
  const Vec3 outward = Normalized(load.Centre() - centre);
  const double ahead = Dot(outward, axes_.forward), aside = std::abs(Dot(outward, axes_.left));
  const bool falls = Dot(Heading(run), axes_.up) < -kSteep;
  const bool starts_high = Dot(skeleton_.At(run.front()) - centre, axes_.up) > 0;
  if (load.face < load.area / 2 && (ahead < -kSteep || (falls && (starts_high || ahead < 0)))) return ChainClass::kHair;
  // Ears and horns stand out from the sides and the top. What is left works the face.
  const bool stands_out = ahead < kSteep && (aside > kSteep || Dot(outward, axes_.up) > kSteep);
  return stands_out ? std::optional(ChainClass::kOther) : std::nullopt;
}

ChainClass ChainShapes::OnBody(std::span<const int> run, bool in_ring) const {
  const Load load = LoadOf(run);
  const bool cloth = load.cloth > load.area / 2;
  const Role anchor = *anchors_[run.front()];
  const bool at_waist = anchor == Role::kHips || anchor == Role::kSpine;
  const Vec3 offset = load.Centre() - skeleton_.At(roles_[anchor]);
  const double ahead = Dot(offset, axes_.forward), aside = std::abs(Dot(offset, axes_.left));
  // What hangs before the thighs is a loincloth or an apron, as what hangs behind them may be a tail.
  const bool apron = at_waist && ahead > aside && Dot(offset, axes_.up) < 0;
  if (HangsRoundHips(run) && (in_ring || cloth || apron)) return ChainClass::kSkirt;
  if (!cloth && at_waist && -ahead > aside) return ChainClass::kTail;
  return load.hair > load.area / 2 ? ChainClass::kHair : ChainClass::kOther;
}

std::vector<std::optional<ChainClass>> ChainShapes::Classify(std::span<const std::vector<int>> runs) const {
  const auto hanging =
      std::ranges::count_if(runs, [&](const auto& run) { return MaySwing(run) && HangsRoundHips(run); });
  std::vector<std::optional<ChainClass>> classes(runs.size());
  for (int i = 0; i < runs.size(); ++i) {
    if (!MaySwing(runs[i])) continue;
    classes[i] = anchors_[runs[i].front()] == Role::kHead ? OnHead(runs[i]) : OnBody(runs[i], hanging >= kLeastRing);
  }
  return classes;
}

}  // namespace vix::rig
