#pragma once

#include <string_view>
#include <vector>

#include "worker/formats/face_ranges.h"
#include "worker/formats/obj/obj_statements.h"

namespace vix {

// Consecutive elements of a stretch under the same labels.
struct ObjRun {
  const ObjStretch* stretch = nullptr;
  ObjPlace begin, end;
  std::string_view object, group, material;
  std::string_view smoothing;  // Empty for flat faces.

  FaceRange Faces() const { return {&stretch->faces, begin.face, end.face}; }
  std::span<const int> Lines() const {
    return std::span(stretch->lines).subspan(begin.line_end, end.line_end - begin.line_end);
  }
  std::span<const int> Points() const {
    return std::span(stretch->points).subspan(begin.point, end.point - begin.point);
  }

  // Calls visit(vertex, index) for each corner of its faces, with the index of its coordinates or its normal.
  template <typename Visit>
  void ForEachCorner(ObjCornerIndices ObjStretch::* indices, const Visit& visit) const {
    int corner = Faces().FirstCorner();
    for (const int vertex : Faces().Corners()) visit(vertex, (stretch->*indices).At(corner++, vertex));
  }
};

}  // namespace vix
