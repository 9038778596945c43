// Any triangle soup in; a given number of sound triangles and their measurements, or an error, out.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/remesh/retopo.h"

namespace vix {

struct Decimation {
  TriangleMesh mesh;  // With the source's regions.
  ConditionReport conditioning;
  SurfaceDistance distance;
  std::vector<std::string> warnings;
};

// Conditions the source as Retopologize does, and collapses edges until the count is met within 1 %. Borders, borders
// between regions and the source's seams stay edges, as do creases past `feature_angle` degrees while the count allows.
// The result is an oriented manifold with no fold and no hole that the source lacks, and holds every part. A source
// that has no more triangles than asked is only welded, whatever its faults, with a warning.
//
// Fails with kInvalidArgument when the source has no surface; with kOutOfRange when the count is too small for the
// shape, naming one that does; and with kFailedPrecondition when no sound result was found.
absl::StatusOr<Decimation> Decimate(const RetopoSource& source, int triangles, double feature_angle,
                                    Progress& progress);

}  // namespace vix
