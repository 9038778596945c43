// Which point of the source each remeshed vertex stands for.
//
// The nearest point may be on the next finger, or on the skin under a shirt. So each vertex has one candidate on every
// sheet of the source near it, priced by distance, facing, part and whether it is covered, and neighbours pay for
// choosing sheets that do not run into each other. Iterated conditional modes (Besag 1986) then settles the choices.
#pragma once

#include <array>
#include <vector>

#include "kernel/transfer/donor.h"
#include "kernel/transfer/recipient.h"

namespace vix::transfer {

struct Match {
  int face = kNone;  // Of the donor's soup. kNone only for a vertex that no face uses.
  Vec3 position;
  bool trusted = false;  // Not if it is far, faces the other way, or is alone among neighbours that agree.
};

struct Matching {
  std::vector<Match> matches;            // For each vertex.
  std::vector<std::array<int, 2>> gaps;  // Edges whose ends are trusted, on sheets that do not meet there.
};

Matching MatchVertices(const Donor& donor, const Recipient& recipient);

}  // namespace vix::transfer
