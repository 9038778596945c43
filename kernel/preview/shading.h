// Light on a metallic-roughness surface (glTF 2.0, appendix B), from a key light and an analytic environment.
// Directions are the camera's: x to the right, y up, and z toward the viewer, who is infinitely far. The lights go with
// the camera, so every side of a model is lit alike. Only + - * / and sqrt are used, which round alike on every host.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernel/base/lanes.h"
#include "kernel/preview/sketch.h"

namespace vix {

enum class Lighting : uint8_t {
  kDaylight,  // A high sun and a bright sky.
  kLamp,      // One warm light from the side, in a dark room.
};

namespace shading {

// A direction, or linear red, green and blue. The fourth lane is alpha, or unused.
using Lanes = lanes::FourFloats;

using Integers = lanes::FourInts;

inline constexpr Integers kLaneNumbers = {0, 1, 2, 3};
inline constexpr Lanes kLaneSteps = {0, 1, 2, 3};

// Four numbers at any address.
template <typename Four, typename Number>
Four LoadFour(const Number* from) {
  Four four;
  std::memcpy(&four, from, sizeof(four));
  return four;
}

template <typename Four, typename Number>
void StoreFour(Four four, Number* to) {
  std::memcpy(to, &four, sizeof(four));
}

inline float Dot(Lanes a, Lanes b) {
  const Lanes product = a * b;
  return product[0] + product[1] + product[2];
}

// The zero vector stays zero.
inline Lanes Unit(Lanes v) { return v * (1 / std::sqrt(Dot(v, v) + 1e-30F)); }

inline Lanes LanesOf(const Vec3& v) {
  return Lanes{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

struct Lights {
  Lanes key, halfway, key_colour;  // Toward the light, and halfway from there to the viewer.
  Lanes fill, fill_colour;         // A broad window, which casts no shadow.
  Lanes zenith, horizon, ground;
  Lanes backdrop;
};

Lights LightsOf(Lighting lighting);

struct Spot {
  Lanes normal, colour, emission;
  float metallic, roughness;
};

// What the viewer sees, from 0 to 1: highlights roll off toward white. `lit` is the share of the key that arrives.
Lanes Shade(const Lights& lights, const Spot& spot, float lit);

Ink Encoded(Lanes colour);

}  // namespace shading
}  // namespace vix
