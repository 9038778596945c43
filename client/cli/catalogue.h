#pragma once

#include <string>

namespace vix {

// The built-in garments and outfits, for people or as JSON.
std::string CatalogueText(bool json);

}  // namespace vix
