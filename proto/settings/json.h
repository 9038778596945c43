// Settings as one flat JSON object: {"quads": 5000, "unwrap": "never"}. A repeated setting is an array, and a file or
// a value with parts is a string, as its flag would take it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "absl/status/status.h"
#include "proto/settings/schema.h"

namespace vix {

// Those that are set.
nlohmann::ordered_json SettingsToJson(const pb::Message& settings);

// Sets those that `object` names. Fails on a key or value that is not allowed, naming what is.
absl::Status SettingsFromJson(const nlohmann::ordered_json& object, pb::Message& settings);

// The text that stands for completed settings in a cache key. It is equal exactly when the keyed settings are, with
// files compared by their contents. Serialised protobuf makes no such promise.
std::string CanonicalSettings(const pb::Message& settings);

}  // namespace vix
