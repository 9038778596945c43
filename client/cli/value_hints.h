#pragma once

#include "platform/usage/describe.h"

namespace vix {

// For completion: the values of each flag whose placeholder only names them, as SIDE-FINGER and NAME|FILE do.
ValueHints SettingHints();

}  // namespace vix
