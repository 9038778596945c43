#pragma once

#include <span>
#include <vector>

#include "kernel/scene/clip.h"
#include "kernel/scene/transform.h"

namespace vix {

// Makes a track that glTF allows from keys as files have them: times that rise as floats from 0 or later, finite
// values, and rotations of unit length that each lie on the side of the one before.
class TrackBuilder {
 public:
  TrackBuilder(int node, Property property) : track_{.node = node, .property = property} {}

  bool Turns() const { return track_.property == Property::kRotation; }

  // A key that is no later than the last one replaces that one's value.
  void Add(double seconds, std::vector<double> value);

  // Drops each key that repeats both of its neighbours. A track with no key is not added.
  void AddTo(Clip& clip) &&;

 private:
  Track track_;
};

// The translation, the rotation or the scale.
std::vector<double> ValueOf(const TransformParts& parts, Property property);

}  // namespace vix
