// Takes a patch, step by step, to islands that lie flat.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/uv/chart/patch.h"
#include "kernel/uv/unwrap.h"

namespace vix::charting {

struct Draft {
  enum class Stage : uint8_t {
    kUnmapped,
    kSketched,  // The map shows the island's shape, but may flip.
    kRelaxed,   // The map flips nothing, but may overlap.
  };

  Patch patch;
  Stage stage = Stage::kUnmapped;
  int sewings = 0;
  int relaxed_faces = 0;  // Of the island that the map was relaxed for, of which this may be a piece.
};

// Returns nothing once the draft's map is one-to-one and good. Else returns the drafts that take its place. This ends,
// since a draft goes back a stage only a few times before it is split, and a lone face always lies flat.
std::vector<Draft> Advance(Draft& draft, int round, double size, IslandSize wanted);

}  // namespace vix::charting
