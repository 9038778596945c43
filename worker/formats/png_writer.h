#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "kernel/preview/picture.h"

namespace vix {

absl::StatusOr<std::string> WritePng(const Picture& picture);

}  // namespace vix
