#pragma once

#include "server/http/form_request.h"

namespace vix::http {

// Gives the server whatever it asks for, until it accepts the job: what vixclient does from a folder.
absl::StatusOr<v1::Job> Post(const ApiCall& call, FormRequest form, const Spool& spool);

}  // namespace vix::http
