// Keeping a necklace out from behind things. A cord can be clear of every triangle and still lie in a lock of hair, or
// behind the rim of a collar or a bow, where it seems to be cut off.
#pragma once

#include "kernel/fit/necklace/drape.h"
#include "kernel/fit/necklace/hang.h"

namespace vix::fit::necklace {

// Whether the surface nearest to each part of the pendant faces it.
bool IsInOpenAir(const Bust& bust, const PendantHull& hull, const Transform& placing);

// How many of a cord's segments touch something, or are not in open air. It may stop counting at `enough`.
int CountHidden(const Bust& bust, double radius, const CordLine& line, double enough = kInfinity);

// Bends each hidden stretch of a cord aside, by the least that brings it out. One with no open air near it stays, as
// under long hair.
void BringIntoOpenAir(const Bust& bust, double radius, CordLine& line);

}  // namespace vix::fit::necklace
