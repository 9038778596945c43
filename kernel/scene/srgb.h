// The sRGB transfer curve (IEC 61966-2-1), on values from 0 to 1.
#pragma once

#include "kernel/base/portable_math.h"

namespace vix {

inline double LinearFromSrgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : Pow((encoded + 0.055) / 1.055, 2.4);
}

inline double SrgbFromLinear(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * Pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace vix
