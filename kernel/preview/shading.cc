#include "kernel/preview/shading.h"

#include <algorithm>
#include <array>

#include "kernel/scene/srgb.h"

namespace vix::shading {
namespace {

constexpr float kDielectric = 0.04F;  // Reflectance head on.
constexpr int kEncodingSteps = 4095;

// Not-a-number gives 0.
Lanes Saturated(Lanes x) {
  const Lanes positive = x > 0 ? x : Lanes{};
  return positive < 1 ? positive : Lanes{} + 1;
}
float Saturated(float x) { return Saturated(Lanes{x})[0]; }  // In lanes, it takes no branch.
Lanes Mix(Lanes a, Lanes b, float share) { return a + (b - a) * share; }
float Fifth(float x) { return x * x * x * x * x; }

// A round light as a rough mirror shows it: wider and dimmer, with the same energy. `width` is 1 - cos of its radius.
float Glow(float cosine, float width, float blur) {
  const float spread = width + blur, distance = (1 - cosine) / spread;
  return width / (spread * (1 + distance * distance * distance));
}

// Metal reads as metal by the contrasts that it mirrors: a horizon, and the shapes of lights.
Lanes Environment(const Lights& lights, Lanes toward, float alpha) {
  const float above = Saturated(0.5F + (toward[1] + 0.15F) / (0.08F + 3 * alpha));
  const Lanes sky = Mix(lights.horizon, lights.zenith, Saturated(1.3F * toward[1]));
  const float blur = 2 * alpha * alpha;
  return Mix(lights.ground, sky, above * above * (3 - 2 * above)) +
         lights.fill_colour * (6 * Glow(Dot(toward, lights.fill), 0.08F, blur)) +
         lights.key_colour * (0.35F * Glow(Dot(toward, lights.key), 0.1F, blur));
}

// Trowbridge-Reitz (GGX) with Hammon's approximation of Smith's visibility, times pi and the light's cosine.
float Highlight(float to_halfway, float to_light, float to_viewer, float alpha) {
  const float squared = alpha * alpha, root = to_halfway * to_halfway * (squared - 1) + 1;
  const float masking = 2 * to_light * to_viewer * (1 - alpha) + (to_light + to_viewer) * alpha;
  return 0.5F * squared * to_light / (root * root * masking);
}

Lanes RolledOff(Lanes colour) {
  constexpr float kKnee = 0.7F, kRoom = 1 - kKnee;
  const float peak = std::max({colour[0], colour[1], colour[2]});
  if (peak <= kKnee) return colour;
  const float shown = 1 - kRoom * kRoom / (peak - kKnee + kRoom), excess = 0.2F * (peak - shown);
  return Mix(colour * (shown / peak), Lanes{} + shown, excess / (excess + 1));
}

}  // namespace

Lights LightsOf(Lighting lighting) {
  Lights lights = lighting == Lighting::kLamp ? Lights{.key = {-0.68F, 0.38F, 0.62F},
                                                       .key_colour = {1.35F, 1.02F, 0.66F},
                                                       .fill = {0.9F, 0.25F, -0.1F},
                                                       .fill_colour = {0.10F, 0.13F, 0.20F},
                                                       .zenith = {0.05F, 0.05F, 0.06F},
                                                       .horizon = {0.20F, 0.16F, 0.13F},
                                                       .ground = {0.06F, 0.04F, 0.03F},
                                                       .backdrop = {0.022F, 0.020F, 0.024F}}
                                              : Lights{.key = {-0.45F, 0.62F, 0.64F},
                                                       .key_colour = {0.80F, 0.75F, 0.67F},
                                                       .fill = {0.8F, 0.1F, 0.55F},
                                                       .fill_colour = {0.17F, 0.18F, 0.20F},
                                                       .zenith = {0.26F, 0.33F, 0.46F},
                                                       .horizon = {0.62F, 0.63F, 0.65F},
                                                       .ground = {0.17F, 0.145F, 0.12F},
                                                       .backdrop = {0.62F, 0.66F, 0.71F}};
  lights.key = Unit(lights.key);
  lights.fill = Unit(lights.fill);
  lights.halfway = Unit(lights.key + Lanes{0, 0, 1});
  return lights;
}

Lanes Shade(const Lights& lights, const Spot& spot, float lit) {
  constexpr float kSmoothest = 0.12F;  // A smoother highlight would fall between pixels.
  const Lanes normal = spot.normal;
  const float roughness = std::clamp(spot.roughness, kSmoothest, 1.0F), alpha = roughness * roughness;
  const float to_viewer = std::max(normal[2], 0.02F), to_key = Saturated(Dot(normal, lights.key));
  const Lanes head_on = Mix(Lanes{} + kDielectric, spot.colour, spot.metallic);
  const Lanes mirrored = Mix(head_on, Lanes{} + 1, (1 - 0.85F * roughness) * Fifth(1 - to_viewer));

  const Lanes ambient = Mix(lights.ground, 0.4F * (lights.zenith + lights.horizon), 0.5F + 0.5F * normal[1]);
  const Lanes arriving =
      ambient + lights.key_colour * (lit * to_key) + lights.fill_colour * Saturated(Dot(normal, lights.fill));
  const Lanes diffuse = spot.colour * (1 - spot.metallic) * (1 - mirrored) * arriving;
  const float highlight = lit * Highlight(Saturated(Dot(normal, lights.halfway)), to_key, to_viewer, alpha);
  const Lanes reflected = Environment(lights, normal * (2 * to_viewer) - Lanes{0, 0, 1}, alpha);
  return RolledOff(diffuse + head_on * lights.key_colour * highlight + mirrored * reflected * (1 - 0.4F * alpha) +
                   spot.emission);
}

Ink Encoded(Lanes colour) {
  static const auto table = [] {
    std::array<uint8_t, kEncodingSteps + 1> bytes{};
    for (int i = 0; i <= kEncodingSteps; ++i) {
      bytes[i] = static_cast<uint8_t>(std::lround(255 * SrgbFromLinear((i + 0.5) / (kEncodingSteps + 1))));
    }
    return bytes;
  }();
  const Lanes steps = Saturated(colour) * (kEncodingSteps + 0.999F);
  const Integers step = __builtin_convertvector(steps, Integers);
  return {table[step[0]], table[step[1]], table[step[2]]};
}

}  // namespace vix::shading
