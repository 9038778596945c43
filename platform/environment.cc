#include "platform/environment.h"

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

namespace vix {

std::string EnvironmentVariable(const char* name) {
  const char* value = secure_getenv(name);
  return value == nullptr ? "" : value;
}

std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

}  // namespace vix
