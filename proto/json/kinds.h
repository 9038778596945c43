// The kinds of job, their settings and the built-in recipes, for forms and for scripts. docs/http.md lists the keys.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "proto/settings/schema.h"

namespace vix {

nlohmann::ordered_json ToJson(const Setting& setting);
nlohmann::ordered_json KindsToJson();
nlohmann::ordered_json CatalogueToJson();

}  // namespace vix
