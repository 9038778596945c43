#pragma once

#include "absl/synchronization/mutex.h"

namespace vix {

// Debian builds Abseil with its deadlock detector on, so each of gRPC's locks would walk a graph under one global lock.
inline void SkipDeadlockCheck() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

}  // namespace vix
