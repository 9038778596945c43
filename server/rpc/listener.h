#pragma once

#include <memory>

#include "server/api/backend.h"
#include "server/listener.h"

namespace vix {

// Serves service.proto, with gRPC's health and reflection services. Fails if another server has the address.
absl::StatusOr<std::unique_ptr<Listener>> ListenForRpcs(const Entrance& entrance, const Backend& backend);

}  // namespace vix
