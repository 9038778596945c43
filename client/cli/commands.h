#pragma once

#include <string>
#include <vector>

namespace vix {

// Does what a command line asks, and returns the exit code. `arguments` lacks the program's name.
// Call it from the main thread, before there is any other.
int RunCommandLine(const std::vector<std::string>& arguments);

}  // namespace vix
