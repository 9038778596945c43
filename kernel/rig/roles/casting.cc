#include "kernel/rig/roles/casting.h"

namespace vix::rig::roles {
namespace {

bool IsAbove(Role upper, Role lower) {
  std::optional<Role> role = ParentOf(lower);
  while (role && role != upper) role = ParentOf(*role);
  return role.has_value();
}

}  // namespace

Limbs Casting::CastLimbs() const {
  Limbs limbs;
  for (int limb = 0; limb < 4; ++limb) {
    for (int joint = 0; joint < 3; ++joint) limbs[limb][joint] = roles_[LimbRole(limb, joint)];
  }
  return limbs;
}

void Casting::Offer(Role role, int node, Evidence by) {
  if (node == kNone || roles_.Has(role) || roles_.By(role) == Evidence::kUser || roles_.RoleOf(node)) return;
  for (const Role other : kAllRoles) {
    if (bones_.IsUnder(roles_[other], node) && IsAbove(other, role)) return;
    if (bones_.IsUnder(node, roles_[other]) && IsAbove(role, other)) return;
  }
  roles_.Set(role, node, by);
}

void Casting::Offer(Role role, int node, Meaning part) {
  if (node != kNone) Offer(role, node, bones_[node].name.part == part ? Evidence::kName : Evidence::kShape);
}

}  // namespace vix::rig::roles
