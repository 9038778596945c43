// A necklace on a body:
//
//   ReadPendant   the item, without its cord, upright
//   IndexBust     the body, ready for queries
//   FitNecklace   a new cord about the neck, and the pendant on it
//   MeasureContact, on each piece, checks the result over whole triangles
#pragma once

#include <optional>

#include "kernel/fit/necklace/drape.h"
#include "kernel/fit/necklace/hang.h"
#include "kernel/fit/necklace/pendant.h"

namespace vix::fit::necklace {

// Lengths are in the scene's units.
struct Necklace {
  Mesh cord, pendant;  // Worn meshes, as kernel/rig/wear.h has them. The cord has no material.
  CordLine line;
  double cord_radius = 0, pendant_length = 0;
  Hanging hanging;
  Transform placing;                  // From the item's file to the world.
  rig::Role role = rig::Role::kHead;  // Of the bone that moves the pendant most.
};

// Without `pendant_length`, the pendant gets one that suits the body.
absl::StatusOr<Necklace> FitNecklace(const Wearer& wearer, const Bust& bust, const Pendant& pendant,
                                     std::optional<double> pendant_length = {});

}  // namespace vix::fit::necklace
