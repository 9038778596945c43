// Where a top's openings lie, on whatever is already worn.
#pragma once

#include "kernel/garment/shapes/outline.h"
#include "kernel/garment/workbench.h"
#include "kernel/rig/motion/t_pose.h"

namespace vix::garment::tops {

using rig::Outward;

// Seen from the front, the highest place between arm and trunk that leaves `room` across.
Vec3 FindArmpit(const Workbench& bench, Side side, double room);

// Round the shoulder, in the plane from the armpit up over its joint. Its side is its top. `inset` moves that top
// toward the neck, as a share of the way.
Outline ArmholeOf(const Workbench& bench, Side side, const Vec3& armpit, double inset, double thickness);

// Where the shoulders' slope ends and the neck begins. It dips toward the front.
Section NeckSection(const Form& form);

// Round the neck in that plane, without the chin.
Outline NeckOutline(const Workbench& bench, const Section& section);

}  // namespace vix::garment::tops
