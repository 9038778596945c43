#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/api/backend.h"
#include "server/http/bundle.h"
#include "server/http/form.h"

namespace vix::http {

// A form, read as a request.
struct FormRequest {
  v1::SubmitRequest submission;            // Without its dependencies.
  std::vector<Bundle> bundles;             // For each of the request's models, as a Dependency counts them.
  std::map<std::string, int64_t> offsets;  // In the spool, by SHA-256.
};

// docs/http.md lists the fields. This ignores `wait` and `name`.
absl::StatusOr<FormRequest> ReadForm(const ApiCall& call, const std::string& kind, const Form& form, Spool& spool);

}  // namespace vix::http
