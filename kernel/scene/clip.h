// Animation, as glTF defines it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/annex.h"

namespace vix {

enum class Property : uint8_t {
  kTranslation,
  kRotation,  // Quaternions, as x, y, z, w.
  kScale,
  kMorphWeights,  // One number for each morph target of the node's mesh.
  kOther,         // An extension in the track's annex says what it drives.
};

enum class Interpolation : uint8_t {
  kLinear,
  kStep,
  kCubicSpline,  // A key is three values: the tangent in, the value, and the tangent out.
};

struct Track {
  int node = kNone;
  Property property = Property::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times;  // Seconds, rising.
  int width = 3;             // Numbers in one value.
  std::vector<float> values;
  Annex annex;
};

struct Clip {
  std::string name;
  std::vector<Track> tracks;
  Annex annex;
};

}  // namespace vix
