#pragma once

#include <chrono>
#include <stop_token>

namespace vix {

// Sleeps. Returns false, and early, once told to stop.
bool Pause(std::chrono::duration<double> time, const std::stop_token& stop);

}  // namespace vix
