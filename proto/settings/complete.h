#pragma once

#include "absl/status/status.h"
#include "proto/settings/schema.h"

namespace vix {

// Checks each setting that is given, and fills in the default of each that is not. A field that this build does not
// know is an error, since ignoring it would give the client something other than it asked for.
absl::Status CompleteSettings(pb::Message& settings);

// Whether the setting that this one needs is on, and so on up.
bool HasWhatItNeeds(const Setting& setting, const pb::Message& settings);

}  // namespace vix
