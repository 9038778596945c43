// Transcendental functions made of + - * / and sqrt, which IEEE 754 rounds alike everywhere. glibc picks its sin and
// exp by the CPU, so their last bit varies between hosts, and the kernel must not call them.
#pragma once

#include <numbers>

#include "kernel/base/vec.h"

namespace vix {

inline constexpr double kPi = std::numbers::pi;

constexpr double Radians(double degrees) { return degrees * (kPi / 180); }
constexpr double Degrees(double radians) { return radians * (180 / kPi); }

// Each is accurate to about 1e-14, for finite arguments.
double Sin(double x);
double Cos(double x);
double Atan2(double y, double x);
double Acos(double x);  // Clamps x to [-1, 1].
double Exp(double x);
double Log(double x);                      // x > 0.
double Pow(double base, double exponent);  // base >= 0.

inline Vec2 UnitVector(double angle) { return {Cos(angle), Sin(angle)}; }

// The unsigned angle between two vectors of any length.
inline double Angle(const Vec3& a, const Vec3& b) { return Atan2(Length(Cross(a, b)), Dot(a, b)); }

}  // namespace vix
