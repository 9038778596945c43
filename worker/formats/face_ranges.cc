#include "worker/formats/face_ranges.h"

namespace vix {

Polygons Join(std::span<const FaceRange> ranges) {
  size_t corner_count = 0, face_count = 0;
  for (const FaceRange& range : ranges) {
    corner_count += range.CornerCount();
    face_count += range.end - range.begin;
  }
  if (corner_count == 3 * face_count) {
    std::vector<int> corners;
    corners.reserve(corner_count);
    for (const FaceRange& range : ranges) corners.insert(corners.end(), range.Corners().begin(), range.Corners().end());
    return Polygons(std::move(corners));
  }
  Polygons joined;
  joined.Reserve(corner_count);
  for (const FaceRange& range : ranges) {
    for (int face = range.begin; face < range.end; ++face) joined.Add((*range.faces)[face]);
  }
  return joined;
}

}  // namespace vix
