// A pendant, taken off its cord and set upright.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"

namespace vix::fit::necklace {

// What showed which end is the top.
enum class TopSign : uint8_t {
  kCord,
  kEye,    // A hole near one end.
  kFile,   // It has neither, and stands upright in its file.
  kShape,  // A guess: the narrower end.
};

struct Pendant {
  // Its top is toward +y and its front toward +z. It is 1 long, and a cord would pass through the origin, along x.
  Mesh mesh;
  Transform from_item;  // What took it there.
  TopSign top_by = TopSign::kShape;
  Mesh own_cord;  // As it was in the item. It may have no primitives.
};

// `item` is as ItemOf() gives it, at any size and orientation. Fails if it holds no pendant.
absl::StatusOr<Pendant> ReadPendant(const Mesh& item);

}  // namespace vix::fit::necklace
