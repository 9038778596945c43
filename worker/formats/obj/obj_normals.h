#pragma once

#include <span>

#include "worker/formats/obj/obj_runs.h"

namespace vix {

// Gives a normal to each corner that has none, if any face is in a smoothing group or has normals. In a smoothing
// group it is the mean of the group's faces around the vertex, weighted by area; outside one it is the face's own.
// Otherwise the file is left with no normals.
void CompleteNormals(std::span<const ObjRun> runs, ObjStatements& file);

}  // namespace vix
