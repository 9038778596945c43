// Why a reader refuses a file. Each message is a sentence without its subject: ReadModel puts the file's name first.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "absl/status/status.h"
#include "kernel/base/vec.h"
#include "worker/formats/limits.h"

namespace vix {

// Whether a float can hold the number, as it must in most formats. False for NaN.
inline bool InRange(double number) { return std::abs(number) <= std::numeric_limits<float>::max(); }
inline bool InRange(const Vec3& v) { return InRange(v.x) && InRange(v.y) && InRange(v.z); }

absl::Status Refusal(const std::string& predicate);
absl::Status FaultAt(const std::string& place, const std::string& cause);
absl::Status Truncated(const std::string& evidence);
absl::Status NoFaces(int64_t points);

}  // namespace vix
