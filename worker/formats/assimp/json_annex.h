#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "kernel/scene/annex.h"

namespace vix {

// `path` is the member's name, or several with '/' between. A byte of text that is not UTF-8 becomes U+FFFD.
void SetMember(Annex& annex, const std::string& path, const nlohmann::json& value);

}  // namespace vix
