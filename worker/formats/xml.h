#pragma once

#include <string>
#include <string_view>

#include <pugixml.hpp>

#include "absl/status/status.h"

namespace vix {

bool LooksLikeXml(std::string_view bytes);

// A failure names the line, and calls a text that ends early truncated. `part` names it, if it is in an archive.
absl::Status ParseXml(std::string_view bytes, pugi::xml_document& document, std::string_view part = {});

// With each %XX replaced by its byte.
std::string WithoutUriEscapes(std::string_view uri);

}  // namespace vix
