#include "kernel/fit/weapon/flesh.h"

#include <algorithm>

namespace vix::fit::hold {
namespace {

using rig::Role;

TriangleMesh Gather(const TriangleMesh& mesh, const std::vector<int>& faces, absl::FunctionRef<Vec3(int)> position) {
  TriangleMesh part{.regions = faces};
  std::vector<int> renumbered(mesh.positions.size(), kNone);
  for (const int face : faces) {
    for (int& vertex : part.faces.emplace_back(mesh.faces[face])) {
      if (renumbered[vertex] == kNone) {
        renumbered[vertex] = static_cast<int>(part.positions.size());
        part.positions.push_back(position(vertex));
      }
      vertex = renumbered[vertex];
    }
  }
  return part;
}

}  // namespace

Flesh::Flesh(const Wearer& wearer)
    : wearer_(wearer), roles_(rig::InheritedRoles(wearer.character.skeleton, wearer.sidecar.roles)) {
  const TriangleMesh& mesh = wearer.character.mesh;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const rig::SurfaceLabel& label = wearer.sidecar.labels[mesh.Region(face)];
    if (label.stray || label.kind == rig::SurfaceClass::kHair || label.kind == rig::SurfaceClass::kOutline) continue;
    // What is pinned to a hand is something that it holds already.
    const bool pinned =
        label.kind == rig::SurfaceClass::kAccessory && !wearer.character.surfaces[mesh.Region(face)].skinned;
    for (const int vertex : mesh.faces[face]) {
      for (const rig::BoneWeight& weight : wearer.character.WeightsOf(vertex)) {
        const std::optional<Role> role = roles_[weight.node];
        if (!role || (pinned && OnSide(*role, rig::Side::kLeft) == Role::kLeftHand)) continue;
        if (faces_[*role].empty() || faces_[*role].back() != face) faces_[*role].push_back(face);
      }
    }
  }
}

std::vector<int> Flesh::Faces(absl::FunctionRef<bool(Role)> wanted, double share) const {
  const auto moved = [&](int vertex) {
    double sum = 0;
    for (const rig::BoneWeight& weight : wearer_.character.WeightsOf(vertex)) {
      if (roles_[weight.node] && wanted(*roles_[weight.node])) sum += weight.weight;
    }
    return sum >= share;
  };
  std::vector<int> faces;
  for (const Role role : rig::kAllRoles) {
    if (wanted(role)) faces.insert(faces.end(), faces_[role].begin(), faces_[role].end());
  }
  std::ranges::sort(faces);
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
  std::erase_if(faces, [&](int face) { return std::ranges::none_of(wearer_.character.mesh.faces[face], moved); });
  return faces;
}

std::vector<int> Flesh::Faces(Role role, double share) const {
  return Faces([&](Role other) { return other == role; }, share);
}

std::vector<int> Flesh::Trunk() const {
  return Faces([](Role role) { return role <= Role::kNeck || OnSide(role, rig::Side::kLeft) == Role::kLeftShoulder; });
}

std::vector<int> Flesh::Head() const {
  return Faces([](Role role) { return role == Role::kHead || role == Role::kJaw; });
}

std::vector<int> Flesh::PropsIn(rig::Side side) const {
  std::vector<int> nodes;
  for (size_t i = 0; i < wearer_.character.surfaces.size(); ++i) {
    const rig::Surface& surface = wearer_.character.surfaces[i];
    const Role hand = OnSide(Role::kLeftHand, side);
    if (surface.skinned || wearer_.sidecar.labels[i].kind != rig::SurfaceClass::kAccessory) continue;
    if (roles_[surface.node] != hand || surface.node == wearer_.sidecar.roles[hand]) continue;
    if (!wearer_.scene.nodes[surface.node].children.empty()) continue;
    if (nodes.empty() || nodes.back() != surface.node) nodes.push_back(surface.node);
  }
  return nodes;
}

TriangleMesh Flesh::Posed(const std::vector<int>& faces, const rig::Puppet& puppet) const {
  rig::ByRole<Transform> carry;
  for (const Role role : rig::kAllRoles) {
    carry[role] = Transform::FromParts(puppet.Carried(role, {}), puppet.TurnOf(role), {1, 1, 1});
  }
  return Gather(wearer_.character.mesh, faces, [&](int vertex) {
    const Vec3& rest = wearer_.character.mesh.positions[vertex];
    Vec3 posed = rest;
    for (const rig::BoneWeight& weight : wearer_.character.WeightsOf(vertex)) {
      if (roles_[weight.node]) posed += weight.weight * (carry[*roles_[weight.node]].Point(rest) - rest);
    }
    return posed;
  });
}

Vec3 Followed(const TriangleMesh& before, const TriangleMesh& after, int face, const Vec3& point) {
  Vec3 sum;
  double total = 0;
  for (const int i : {0, 1, 2}) {
    const double weight = Length(AreaVector(point, before.Corner(face, (i + 1) % 3), before.Corner(face, (i + 2) % 3)));
    sum += weight * after.Corner(face, i);
    total += weight;
  }
  return total > 0 ? sum / total : after.Corner(face, 0);
}

TriangleMesh Excerpt(const TriangleMesh& mesh, const std::vector<int>& faces) {
  return Gather(mesh, faces, [&](int vertex) { return mesh.positions[vertex]; });
}

}  // namespace vix::fit::hold
