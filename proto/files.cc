#include "proto/files.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "absl/strings/ascii.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

// Found once, as a server asks several times for each job.
const std::vector<Setting>& ModelSettingsOf(const JobKind& kind) {
  static const auto* const of_kind = [] {
    auto* found = new std::vector<std::vector<Setting>>;
    for (const JobKind& each : JobKinds())
      std::erase_if(found->emplace_back(each.Settings()), [](const Setting& one) { return !one.options().model(); });
    return found;
  }();
  return (*of_kind)[kind.field->index()];
}

}  // namespace

v1::Digest ToProto(const Digest& digest) {
  v1::Digest message;
  message.set_sha256(digest.sha256);
  message.set_size(digest.size);
  return message;
}

Digest FromProto(const v1::Digest& digest) { return {digest.sha256(), digest.size()}; }

std::vector<v1::File*> NamedFiles(v1::JobRequest& request) {
  std::vector<v1::File*> files;
  if (request.has_settings()) files = FilesIn(*request.mutable_settings());
  files.insert(files.begin(), request.mutable_source());
  return files;
}

std::vector<const v1::File*> ModelsOf(const v1::JobRequest& request) {
  std::vector<const v1::File*> models = {&request.source()};
  const std::optional<JobKind> kind = KindOf(request.settings());
  if (!kind) return models;
  for (const Setting& setting : ModelSettingsOf(*kind)) {
    for (const SettingValue& value : ValuesOf(setting, kind->Of(request.settings()))) {
      models.push_back(pb::DynamicCastToGenerated<v1::File>(std::get<const pb::Message*>(value)));
    }
  }
  return models;
}

std::vector<Digest> InputsOf(v1::JobRequest request) {
  std::vector<Digest> inputs;
  for (const v1::File* file : NamedFiles(request)) inputs.push_back(FromProto(file->digest()));
  for (const v1::Dependency& dependency : request.dependencies()) {
    if (dependency.has_digest()) inputs.push_back(FromProto(dependency.digest()));
  }
  std::ranges::sort(inputs, {}, [](const Digest& digest) { return std::tie(digest.sha256, digest.size); });
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

std::string ExtensionOf(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  extension.erase(0, 1);
  return std::ranges::all_of(extension, absl::ascii_isalnum) ? absl::AsciiStrToLower(extension) : "";
}

}  // namespace vix
