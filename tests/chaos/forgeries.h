// Tests the checks: a check that can't fail proves nothing.
#pragma once

#include <filesystem>

#include "tests/chaos/checks.h"

namespace vix::chaos {

struct ForgeryTrial {
  int tried = 0;
  Complaints unnoticed;
};

// Breaks copies of a sound history, each in one way, and shows each to the check that should object. It also ruins
// `database`.
ForgeryTrial TryForgeries(const History& sound, const std::filesystem::path& database);

}  // namespace vix::chaos
