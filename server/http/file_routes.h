#pragma once

#include "server/http/exchange.h"

namespace vix::http {

// These two wait while a job whose artefact was evicted or damaged runs again.
absl::StatusOr<Answer> GetResult(const Request& request);
absl::StatusOr<Answer> GetArtefact(const Request& request);
absl::StatusOr<Answer> GetSource(const Request& request);

}  // namespace vix::http
