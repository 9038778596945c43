// The web page, which the build bundles and embeds.
#pragma once

#include <span>
#include <string_view>

namespace vix {

struct WebFile {
  std::string_view name;  // Such as "index.html".
  std::string_view bytes;
};

std::span<const WebFile> WebFiles();

}  // namespace vix
