#pragma once

#include <string>

#include "platform/usage/command.h"

namespace vix::usage {

// In roff, with the man macros. An option that commands share with the one above them, or all with each other, is
// described once. `version` is what --version prints.
std::string ManPage(const Command& program, const std::string& version);

}  // namespace vix::usage
