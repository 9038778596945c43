#include "client/spellings.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "platform/text.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> FoldUtf8(const std::string& name) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                                 static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size < 0) return std::nullopt;
  return std::string(folded, folded + size);
}

}  // namespace

std::string Folded(const std::string& name) {
  if (std::optional<std::string> folded = FoldUtf8(name)) return *std::move(folded);
  return FoldUtf8(Decode(name, "ISO-8859-1").value_or(name)).value_or(name);
}

std::optional<fs::path> Spellings::Find(fs::path folder, const fs::path& path) {
  std::error_code absent;
  if (fs::exists(folder / path, absent)) return folder / path;
  for (const fs::path& part : path) {
    if (fs::exists(folder / part, absent)) {
      folder /= part;
      continue;
    }
    const NamesByFolded& names = List(folder);
    const auto match = names.find(Folded(part));
    if (match == names.end()) return std::nullopt;
    folder /= match->second;
  }
  return folder;
}

const Spellings::NamesByFolded& Spellings::List(const fs::path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::string& first = listing->second[Folded(name)];
    if (first.empty() || name < first) first = name;
  }
  return listing->second;
}

}  // namespace vix
