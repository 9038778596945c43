// A scene at one moment of a clip. The interpolation is that of glTF 2.0, appendix C.
#pragma once

#include <array>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// The time of the clip's last key, in seconds.
double Duration(const Clip& clip);

// The track's `width` numbers at that time. Before the first key and after the last, the value is that key's. A
// rotation has unit length. The track must have a key.
std::vector<double> Sample(const Track& track, double seconds);

// Gives each node that the clip drives its transform and morph weights at that time, so that Place() gives the posed
// vertices. What the clip does not drive stays as it is: to go from one clip to another, start from the nodes at rest.
void Pose(Scene& scene, const Clip& clip, double seconds);

// From one unit quaternion to another by the shorter way, at an even pace.
std::array<double, 4> Slerp(const std::array<double, 4>& from, const std::array<double, 4>& to, double share);

}  // namespace vix
