#include "worker/formats/reference_name.h"

#include <algorithm>
#include <filesystem>

#include "worker/formats/text_encoding.h"

namespace vix {

std::string ReferenceName(std::string_view written, std::string_view named_in) {
  if (written.starts_with('"')) written.remove_prefix(1);
  if (written.ends_with('"')) written.remove_suffix(1);
  if (written.empty()) return {};
  std::string name = NameInUtf8(written);
  std::ranges::replace(name, '\\', '/');
  const bool absolute = name.starts_with('/') || name.find(':') != std::string::npos;
  if (!absolute) name.insert(0, named_in.substr(0, named_in.rfind('/') + 1));
  return std::filesystem::path(name).lexically_normal();
}

}  // namespace vix
