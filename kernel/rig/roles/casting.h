// The roles as they are handed out, and the stages that hand out those which follow from the limbs.
#pragma once

#include <optional>

#include "kernel/rig/roles/limbs.h"

namespace vix::rig::roles {

// The first answer for a role stands, so the stages run from the best evidence to the worst.
class Casting {
 public:
  Casting(const Bones& bones, const RoleMap& given) : bones_(bones), roles_(given) {}

  int operator[](Role role) const { return roles_[role]; }
  const RoleMap& Roles() const { return roles_; }
  Limbs CastLimbs() const;

  // Does nothing if the role is settled, the node is kNone or taken, or it would turn the hierarchy upside down.
  void Offer(Role role, int node, Evidence by);
  // By name if the node is named as that part, or else by shape.
  void Offer(Role role, int node, Meaning part);

 private:
  const Bones& bones_;
  RoleMap roles_;
};

// Without a stance, each of these goes by names alone.

// The hips, the spine, the neck, the head and the shoulders.
void CastTrunk(const Bones& bones, const std::optional<Stance>& stance, Casting& casting);
void CastFace(const Bones& bones, const std::optional<Stance>& stance, Casting& casting);
void CastToes(const Bones& bones, const std::optional<Stance>& stance, Side side, Casting& casting);
void CastFingers(const Bones& bones, const std::optional<Stance>& stance, Side side, Casting& casting);

}  // namespace vix::rig::roles
