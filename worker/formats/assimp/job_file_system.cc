#include "worker/formats/assimp/job_file_system.h"

#include <assimp/MemoryIOWrapper.h>

#include "worker/formats/reference_name.h"

namespace vix {

Assimp::IOStream* JobFileSystem::Open(const char* path, const char* /*mode*/) {
  const std::optional<std::string_view> bytes = Find(path);
  if (!bytes) return nullptr;
  return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size());
}

void JobFileSystem::Close(Assimp::IOStream* stream) { delete stream; }

std::optional<std::string_view> JobFileSystem::Find(std::string_view path) const {
  const std::string name = ReferenceName(path);
  if (name == model_name_) return model_;
  asked_.insert(name);
  const auto found = files_.referenced.find(name);
  return found == files_.referenced.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace vix
