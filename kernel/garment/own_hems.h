// Clothes that share the skin's material are classed as body, and only their shape gives them away.
#pragma once

#include "kernel/garment/form.h"

namespace vix::garment {

// Whether the skin of the trunk and limbs has ledges, as at hems, cuffs and lapels, which flesh does not.
bool SeemsClothed(const Form& form);

}  // namespace vix::garment
