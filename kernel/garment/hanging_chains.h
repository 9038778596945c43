// Chains of spring bones for skirts and coat tails.
#pragma once

#include <span>

#include "kernel/garment/finish.h"
#include "kernel/rig/grow/grow.h"

namespace vix::garment {

// Grows one set of chains for the loose faces of all the garments, so that layers swing together. The bones are
// appended to the body's nodes and to its skin, and `finished`, which has an entry for each garment, is weighted to
// them. The growth has no springs if nothing hangs free.
rig::Growth GrowHangingChains(std::span<const Garment> garments, const Form& form, std::span<FinishedGarment> finished,
                              Scene& body);

}  // namespace vix::garment
