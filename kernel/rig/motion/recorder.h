// From poses to the keys of a clip.
#pragma once

#include <string>
#include <vector>

#include "kernel/rig/motion/puppet.h"

namespace vix::rig {

class Recorder {
 public:
  // Times must rise, and all poses come from one rig.
  void Add(double seconds, const NodePose& pose);

  // Linear keys. Every node gets a rotation, so that one clip leaves nothing behind for the next, and a translation if
  // it leaves its place. A node that has only a matrix gets all three parts, so that Pose() can play the clip as it is.
  Clip Finish(const Scene& scene, std::string name) &&;

 private:
  std::vector<float> times_;
  std::vector<Track> rotations_, translations_;
};

// Appends a key's value, with the sign that lies nearer to the key before.
void AppendRotation(Track& track, const Quaternion& rotation);

// Whether the track keeps one value, but for rounding.
bool IsStill(const Track& track);

// Appends the clip under a name that no other has, gives the nodes that it moves their parts, and returns its index.
int AddClip(Scene& scene, Clip clip);

}  // namespace vix::rig
