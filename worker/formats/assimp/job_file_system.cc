#include "worker/formats/assimp/job_file_system.h"

#include <assimp/MemoryIOWrapper.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "worker/formats/wording.h"

namespace vix {

std::string PlainPath(std::string_view path) {
  const std::string text = ValidUtf8(path);
  std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar("/\\"), absl::SkipEmpty());
  std::erase(parts, ".");
  const bool absolute = text.starts_with('/') || text.starts_with('\\');
  return (absolute ? "/" : "") + absl::StrJoin(parts, "/");
}

Assimp::IOStream* JobFileSystem::Open(const char* path, const char* /*mode*/) {
  const std::optional<std::string_view> bytes = Find(path);
  if (!bytes) return nullptr;
  return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size());
}

void JobFileSystem::Close(Assimp::IOStream* stream) { delete stream; }

std::optional<std::string_view> JobFileSystem::Find(std::string_view path) const {
  const std::string name = PlainPath(path);
  if (name == model_name_) return model_;
  asked_.insert(name);
  const auto found = files_.referenced.find(name);
  return found == files_.referenced.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace vix
