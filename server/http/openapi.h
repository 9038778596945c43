#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "server/http/routes.h"

namespace vix::http {

// An OpenAPI 3.0 document, with a path for each kind of job. Settings, states and error codes come from the proto.
nlohmann::ordered_json OpenApi(std::span<const Route> routes);

}  // namespace vix::http
