// Decides which pieces are kept, which are removed as hidden, and which are rebuilt.
#pragma once

#include <vector>

#include "kernel/condition/condition.h"
#include "kernel/condition/piece.h"

namespace vix {

// Pieces that touch are judged together. A group is rebuilt if it is past repair, or if it is tangled and the
// rebuilt surface turns out simpler. Counts the changes in `report`.
std::vector<Piece> Untangle(std::vector<Piece> pieces, const Scale& scale, const ConditionOptions& options,
                            ConditionReport& report);

}  // namespace vix
