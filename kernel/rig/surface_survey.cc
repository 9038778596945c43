#include "kernel/rig/surface_survey.h"

#include "kernel/rig/skeletons.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vix::rig {
namespace {

constexpr int kSamples = 96;
// Shares of the character's size.
constexpr double kLoosestLayer = 0.04, kThickestOutline = 0.02, kRayStep = 1e-5;

BodyZone ZoneOf(Role role) {
  using enum Role;
  const Role left = OnSide(role, Side::kLeft);
  if (left == kNeck) return BodyZone::kNeck;
  if (left == kHead || left == kJaw) return BodyZone::kHead;
  if (left == kLeftEye) return BodyZone::kEyes;
  if (left == kLeftUpperLeg) return BodyZone::kThighs;
  if (left == kLeftLowerLeg) return BodyZone::kShins;
  if (left == kLeftFoot || left == kLeftToes) return BodyZone::kFeet;
  if (left == kLeftUpperArm) return BodyZone::kUpperArms;
  if (left == kLeftLowerArm) return BodyZone::kForearms;
  return left >= kLeftHand ? BodyZone::kHands : BodyZone::kTorso;
}

std::vector<BodyZone> ZonesOfNodes(const Skeleton& skeleton, const RoleMap& roles, std::span<const Chain> chains) {
  std::vector<std::optional<BodyZone>> own(skeleton.parents.size());
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) own[roles[role]] = ZoneOf(role);
  }
  for (const Chain& chain : chains) {
    if (chain.kind == ChainClass::kHair) own[chain.nodes.front()] = BodyZone::kHairChains;
    if (chain.kind == ChainClass::kSkirt) own[chain.nodes.front()] = BodyZone::kSkirtChains;
  }
  std::vector<BodyZone> zones(own.size());
  for (const int node : skeleton.order) {
    const int parent = skeleton.parents[node];
    zones[node] = own[node].value_or(parent == kNone ? BodyZone::kElsewhere : zones[parent]);
  }
  return zones;
}

std::vector<bool> UnderBones(const Skeleton& skeleton, const RoleMap& roles) {
  std::vector<bool> under = skeleton.joints;
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) under[roles[role]] = true;
  }
  for (const int node : skeleton.order) {
    if (skeleton.parents[node] != kNone && under[skeleton.parents[node]]) under[node] = true;
  }
  return under;
}

Vec3 Middle(const TriangleMesh& mesh, int face) {
  return (mesh.Corner(face, 0) + mesh.Corner(face, 1) + mesh.Corner(face, 2)) / 3;
}

Vec3 Along(const BodyAxes& axes, const Vec3& v) { return {Dot(v, axes.left), Dot(v, axes.up), Dot(v, axes.forward)}; }

SurfaceSpread SpreadOf(const Character& character, const Surface& surface, std::span<const BodyZone> zones,
                       const BodyAxes& axes) {
  const TriangleMesh& mesh = character.mesh;
  SurfaceSpread spread;
  const int first_bone = character.WeightsOf(mesh.faces[surface.first_face][0]).front().node;
  Vec3 moment, opening;
  double flux = 0;
  for (int face = surface.first_face; face < surface.first_face + surface.face_count; ++face) {
    const Vec3 normal = mesh.AreaVector(face), middle = Middle(mesh, face);
    const double area = Length(normal);
    spread.area += area;
    moment += area * middle;
    opening += normal;
    flux += Dot(normal, middle);
    for (const int vertex : mesh.faces[face]) {
      spread.bounds.Add(Along(axes, mesh.positions[vertex]));
      const std::span<const BoneWeight> weights = character.WeightsOf(vertex);
      spread.one_bone = spread.one_bone && weights.front().node == first_bone;
      for (const auto& [node, weight] : weights) spread.zone_areas[static_cast<int>(zones[node])] += weight * area / 3;
    }
  }
  if (spread.area == 0) return spread;
  spread.centre = Along(axes, moment / spread.area);
  // The margin keeps rounding from deciding for a flat sheet.
  spread.inverted = flux - Dot(opening, moment / spread.area) < -1e-4 * spread.area * spread.bounds.Diagonal();
  return spread;
}

}  // namespace

SurfaceSurvey::SurfaceSurvey(const Scene& scene, const Character& character, const RoleMap& roles,
                             std::span<const Chain> chains)
    : character_(character), axes_(MeasureAxes(character.skeleton, roles)), overlays_(character.surfaces.size()) {
  const std::vector<BodyZone> zones = ZonesOfNodes(character.skeleton, roles, chains);
  const std::vector<bool> under_bones = UnderBones(character.skeleton, roles);
  const std::vector<bool> foreign = OfOtherBodies(scene, character.skeleton, roles);
  for (const Surface& surface : character.surfaces) {
    spreads_.push_back(SpreadOf(character, surface, zones, axes_));
    // A skin's joints are all of one skeleton.
    const int holder = surface.skinned ? scene.skins[scene.nodes[surface.node].skin].joints.front() : surface.node;
    spreads_.back().held = (surface.skinned || under_bones[surface.node]) && !foreign[holder];
    rigged_ = rigged_ || spreads_.back().held;
  }
  for (const SurfaceSpread& spread : spreads_) {
    if (rigged_ && !spread.held) continue;
    bounds_.Add(spread.bounds.low);
    bounds_.Add(spread.bounds.high);
  }
  MarkWhole();
}

void SurfaceSurvey::MarkWhole() {
  constexpr double kLeastCover = 0.08;  // Of the most that any surface has in the zone.
  constexpr double kNearlyAll = 0.8;
  std::vector<int> covered(spreads_.size());
  int zones = 0;
  for (int zone = static_cast<int>(BodyZone::kTorso); zone <= static_cast<int>(BodyZone::kFeet); ++zone) {
    double most = 0;
    for (const SurfaceSpread& spread : spreads_) most = std::max(most, spread.zone_areas[zone]);
    if (most == 0) continue;
    ++zones;
    for (int i = 0; i < spreads_.size(); ++i) covered[i] += spreads_[i].zone_areas[zone] > kLeastCover * most ? 1 : 0;
  }
  for (int i = 0; i < spreads_.size(); ++i) {
    spreads_[i].whole =
        zones > 2 ? covered[i] > kNearlyAll * zones : spreads_[i].bounds.Diagonal() > kNearlyAll * size();
  }
}

std::vector<int> SurfaceSurvey::Samples(int surface) const {
  const Surface& own = character_.surfaces[surface];
  const double step = spreads_[surface].area / std::min(kSamples, 4 * own.face_count);
  std::vector<int> samples;
  double passed = 0;
  for (int face = own.first_face; step > 0 && face < own.first_face + own.face_count; ++face) {
    passed += Length(character_.mesh.AreaVector(face));
    while ((static_cast<double>(samples.size()) + 0.5) * step < passed) samples.push_back(face);
  }
  return samples;
}

double SurfaceSurvey::Overlay(int surface) {
  constexpr int kMostWalls = 4;  // Of its own, that a ray passes: cloth may be thick or folded.
  if (spreads_.size() == 1) return 0;
  if (overlays_[surface]) return *overlays_[surface];
  const TriangleMesh& mesh = character_.mesh;
  if (!all_faces_) all_faces_.emplace(mesh);
  const auto has_layer_under = [&](int face) {
    const Vec3 inward = -Normalized(mesh.AreaVector(face)), start = Middle(mesh, face);
    double depth = 0;
    for (int wall = 0; wall < kMostWalls; ++wall) {
      depth += kRayStep * size();
      const auto hit = all_faces_->FirstHit(start + depth * inward, inward, kLoosestLayer * size() - depth);
      if (!hit) break;
      const int other = mesh.Region(hit->face);
      if (other != surface) return Dot(mesh.AreaVector(hit->face), inward) < 0 && spreads_[other].held == rigged_;
      depth += hit->distance;
    }
    return false;
  };
  const std::vector<int> samples = Samples(surface);
  const double count = static_cast<double>(std::ranges::count_if(samples, has_layer_under));
  return overlays_[surface].emplace(samples.empty() ? 0 : count / static_cast<double>(samples.size()));
}

bool SurfaceSurvey::IsInvertedShell(int surface) {
  if (!spreads_[surface].inverted) return false;
  const TriangleMesh& mesh = character_.mesh;
  if (!outward_faces_) {
    TriangleMesh outward{.positions = mesh.positions};
    for (int face = 0; face < mesh.faces.size(); ++face) {
      if (!spreads_[mesh.Region(face)].inverted) outward.faces.push_back(mesh.faces[face]);
    }
    outward_faces_.emplace(std::move(outward));
  }
  // A lining is inverted too, but lies inside the surface that is nearest to it.
  const auto wraps = [&](int face) {
    const Vec3 middle = Middle(mesh, face);
    const auto nearest = outward_faces_->ClosestWithin(middle, kThickestOutline * size());
    if (!nearest) return false;
    const Vec3 normal = Normalized(outward_faces_->mesh().AreaVector(nearest->face));
    return Dot(normal, mesh.AreaVector(face)) < 0 && Dot(normal, middle - nearest->position) > kRayStep * size();
  };
  const std::vector<int> samples = Samples(surface);
  return 5 * std::ranges::count_if(samples, wraps) > 3 * std::ssize(samples);
}

bool SurfaceSurvey::IsPair(int surface) const {
  const Box& bounds = spreads_[surface].bounds;
  const double middle = bounds.Centre().x, gap = 0.05 * (bounds.high.x - bounds.low.x);
  const Surface& own = character_.surfaces[surface];
  for (int face = own.first_face; face < own.first_face + own.face_count; ++face) {
    Box box;
    for (int corner = 0; corner < 3; ++corner) box.Add(Along(axes_, character_.mesh.Corner(face, corner)));
    if (box.low.x < middle + gap && box.high.x > middle - gap) return false;
  }
  return true;
}

}  // namespace vix::rig
