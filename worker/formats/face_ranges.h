#pragma once

#include <span>

#include "kernel/scene/polygons.h"

namespace vix {

// Consecutive faces of one of the pieces that a file was parsed in.
struct FaceRange {
  const Polygons* faces = nullptr;
  int begin = 0, end = 0;

  int FirstCorner() const { return faces->Start(begin); }
  int CornerCount() const { return faces->Start(end) - FirstCorner(); }
  std::span<const int> Corners() const { return faces->Corners().subspan(FirstCorner(), CornerCount()); }
};

Polygons Join(std::span<const FaceRange> ranges);

}  // namespace vix
