#pragma once

#include <memory>

#include "server/api/backend.h"
#include "server/listener.h"

namespace vix {

// Serves the health checks and the metrics. Fails if another server has the address.
absl::StatusOr<std::unique_ptr<Listener>> ListenForHttp(const Entrance& entrance, const Backend& backend);

}  // namespace vix
