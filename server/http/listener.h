#pragma once

#include <memory>

#include "server/api/backend.h"
#include "server/http/options.h"
#include "server/listener.h"

namespace vix {

// Serves routes.h. Fails if another server has the address.
absl::StatusOr<std::unique_ptr<Listener>> ListenForHttp(const Entrance& entrance, const HttpOptions& options,
                                                        const Backend& backend);

}  // namespace vix
