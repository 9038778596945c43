// Deciding which faces share a set of images.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"

namespace vix::bake {

inline constexpr int kMostSheets = 256;

// One square of texture coordinates, with images of its own.
struct Sheet {
  Vec2 corner;                 // Its least coordinates, which are whole numbers.
  int group = 0;               // Sheets of different groups lie on one another.
  std::vector<int> materials;  // No other sheet has them.

  int Udim() const { return 1001 + static_cast<int>(corner.x - 10 * corner.y); }
};

struct SheetPlan {
  std::vector<Sheet> sheets;
  std::vector<int> origins;  // For each material, the one that it is or is a copy of; kNone for a new one.
  int straddling_faces = 0;  // Those that reach out of their square.
};

// All faces share a sheet, except that each UDIM tile has its own, and so has each material, or even each mesh, if
// they lie on one another. Splits primitives and copies materials until each material belongs to one sheet, and gives
// one to the faces that have none. Fails if a face that is shown has no coordinates.
absl::StatusOr<SheetPlan> PlanSheets(Scene& low);

}  // namespace vix::bake
