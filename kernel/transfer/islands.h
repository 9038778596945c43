// The source's texture coordinates and vertex colours, for the corners of remeshed faces.
#pragma once

#include <vector>

#include "kernel/scene/scene.h"
#include "kernel/transfer/donor.h"

namespace vix::transfer {

struct CornerValues {
  std::vector<std::vector<Attribute>> of_region;  // For the corners of the region's faces, in the faces' order.
  int overhanging_faces = 0;
};

// A face lies on the island under its centre. Its corners are found from there without crossing a seam, so one that
// hangs over a seam stops at the island's edge, even where the same island goes on beyond.
template <int N>
CornerValues CarryCorners(const Scene& source, const Donor& donor, const FaceMesh<N>& remeshed);

}  // namespace vix::transfer
