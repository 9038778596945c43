#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace vix {

// All that a reader can see: it opens nothing, whatever path a model names. The caller keeps the bytes alive.
struct ModelFiles {
  std::string name = "The model";  // For errors only. It changes no result and is in no warning.
  std::string extension;           // Without the dot. Only a hint, for the rare formats that have no signature.
  std::string_view bytes;
  // Those of ScanReferences' files that exist.
  std::map<std::string, std::string_view, std::less<>> referenced;
};

}  // namespace vix
