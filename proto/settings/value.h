// Reads, writes and checks one value of a setting, whatever its type.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "proto/settings/schema.h"

namespace vix {

// A message is a File, or holds the setting's parts.
using SettingValue = std::variant<bool, int, double, std::string, const pb::EnumValueDescriptor*, const pb::Message*>;

// None if the setting is unset, and more than one only if it repeats.
std::vector<SettingValue> ValuesOf(const Setting& setting, const pb::Message& settings);

// Fails, naming what is allowed, unless `value` is in range, a known choice, or text of the right form.
absl::Status CheckValue(const Setting& setting, const SettingValue& value);

// Sets the setting from `text` as a user types it, or adds to it if it repeats. A File gets only its name.
// Fails like CheckValue, and may then leave a value half set.
absl::Status SetFromText(const Setting& setting, const std::string& text, pb::Message& settings);

// What stands for the value in help: "N", "never|always", "FILE[:STRENGTH]".
std::string Placeholder(const Setting& setting);

// What is allowed: "a whole number from 100 to 200000".
std::string Allowed(const Setting& setting);

}  // namespace vix
