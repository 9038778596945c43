// Files' names, as other systems and URLs spell them.
#pragma once

#include <string>

namespace vix {

// Equal for names that differ only in case or Unicode form. A name that is not UTF-8 is taken for Latin-1.
std::string Folded(const std::string& name);

// All but letters, digits, slashes and -._~ become %XX.
std::string UrlEscaped(const std::string& text);
// The reverse. It leaves %00 as it is.
std::string WithoutEscapes(const std::string& uri);

}  // namespace vix
