// What a process is told by its surroundings.
#pragma once

#include <string>

namespace vix {

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

std::string HostName();

}  // namespace vix
