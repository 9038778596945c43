#include "kernel/fit/necklace/bust.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/vertex_normals.h"
#include "kernel/mesh/weld.h"

namespace vix::fit::necklace {
namespace {

using rig::Role;

enum Layer : uint8_t { kSupport, kHead, kLoose, kLayers };

absl::StatusOr<Trunk> MeasureTrunk(const Wearer& wearer) {
  constexpr double kHumanTrunk = 440;  // The geometric mean of its length and width, in millimetres.
  const rig::RoleMap& roles = wearer.sidecar.roles;
  for (const Role role :
       {Role::kHead, Role::kLeftUpperArm, Role::kRightUpperArm, Role::kLeftUpperLeg, Role::kRightUpperLeg}) {
    if (roles.Has(role)) continue;
    return absl::FailedPreconditionError(absl::StrCat("A necklace needs a bone for the role ",
                                                      std::string(NameOf(role)),
                                                      ", and none was found. Name one with --rig."));
  }
  const auto at = [&](Role role) { return wearer.character.skeleton.At(roles[role]); };
  const Vec3 neck = at(roles.Has(Role::kNeck) ? Role::kNeck : Role::kHead);
  const Vec3 spine = neck - Lerp(at(Role::kLeftUpperLeg), at(Role::kRightUpperLeg), 0.5);
  const Vec3 across = at(Role::kLeftUpperArm) - at(Role::kRightUpperArm);
  if (!(Length(Cross(across, spine)) > 1e-3 * SquaredLength(spine))) {
    return absl::FailedPreconditionError(
        "The joints of the neck, upper arms and thighs span no trunk to hang a necklace on. Correct them with --rig.");
  }
  const bool mirrored = Dot(Cross(wearer.axes.left, wearer.axes.up), wearer.axes.forward) < 0;
  const Vec3 up = Normalized(spine), forward = (mirrored ? -1 : 1) * Normalized(Cross(across, up));
  return Trunk{.neck = neck,
               .side = Cross(up, forward),
               .up = up,
               .forward = forward,
               .length = Length(spine),
               .width = Length(across),
               .shoulders = Dot(at(Role::kRightUpperArm) + 0.5 * across - neck, up),
               .millimetre = std::sqrt(Length(spine) * Length(across)) / kHumanTrunk};
}

std::vector<Layer> LayersOfNodes(const Wearer& wearer) {
  const rig::Skeleton& skeleton = wearer.character.skeleton;
  std::vector<Layer> layers(skeleton.parents.size(), kSupport);
  const auto mark = [&](int top, Layer layer) {
    for (const int node : skeleton.Branch(top)) layers[node] = layer;
  };
  mark(wearer.sidecar.roles[Role::kHead], kHead);
  for (const Role arm : {Role::kLeftUpperArm, Role::kRightUpperArm}) mark(wearer.sidecar.roles[arm], kLoose);
  return layers;
}

// That of the bones that move it most. A face that the trunk has a fair share in is the trunk's.
Layer LayerOfFace(const rig::Character& character, std::span<const Layer> of_nodes, int face) {
  constexpr double kFairShare = 0.3;
  std::array<double, kLayers> shares{};
  for (const int vertex : character.mesh.faces[face]) {
    for (const rig::BoneWeight& each : character.WeightsOf(vertex)) shares[of_nodes[each.node]] += each.weight / 3;
  }
  return shares[kSupport] > kFairShare ? kSupport : shares[kHead] > shares[kLoose] ? kHead : kLoose;
}

bool IsNearNeck(const TriangleMesh& mesh, int face, const Trunk& trunk) {
  double nearest = kInfinity, longest = 0;
  for (const int corner : {0, 1, 2}) {
    nearest = std::min(nearest, Distance(mesh.Corner(face, corner), trunk.neck));
    longest = std::max(longest, Distance(mesh.Corner(face, corner), mesh.Corner(face, (corner + 1) % 3)));
  }
  return nearest - longest < 1.5 * std::max(trunk.length, trunk.width);
}

}  // namespace

absl::StatusOr<Bust> IndexBust(const Wearer& wearer) {
  VIX_ASSIGN_OR_RETURN(const Trunk trunk, MeasureTrunk(wearer));
  const TriangleMesh& mesh = wearer.character.mesh;
  const std::vector<Layer> of_nodes = LayersOfNodes(wearer);
  std::array<TriangleMesh, kLayers> layers;
  TriangleMesh all{.positions = mesh.positions};
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const rig::SurfaceLabel& label = wearer.sidecar.labels[mesh.Region(face)];
    if (label.stray || label.kind == rig::SurfaceClass::kOutline || !IsNearNeck(mesh, face, trunk)) continue;
    const bool hair = label.kind == rig::SurfaceClass::kHair;
    TriangleMesh& layer = layers[hair ? kLoose : LayerOfFace(wearer.character, of_nodes, face)];
    const int first = static_cast<int>(layer.positions.size());
    for (const int corner : {0, 1, 2}) layer.positions.push_back(mesh.Corner(face, corner));
    layer.faces.push_back({first, first + 1, first + 2});
    layer.regions.push_back(face);
    all.faces.push_back(mesh.faces[face]);
    all.regions.push_back(face);
  }
  if (!(layers[kSupport].Area() > Square(10 * trunk.millimetre)))
    return absl::FailedPreconditionError("It has no chest to hang a necklace on.");
  all = Weld(all).mesh;
  std::vector<Vec3> normals = VertexNormals(all);
  return Bust{trunk,
              TriangleTree(std::move(layers[kSupport])),
              TriangleTree(std::move(layers[kHead])),
              TriangleTree(std::move(layers[kLoose])),
              TriangleTree(std::move(all)),
              std::move(normals)};
}

}  // namespace vix::fit::necklace
