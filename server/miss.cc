#include "server/miss.h"

#include <algorithm>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "platform/text.h"
#include "proto/files.h"
#include "proto/settings/json.h"

namespace vix {
namespace {

using Changes = std::vector<std::string>;
using Json = nlohmann::ordered_json;

constexpr size_t kMostChanges = 5;
constexpr size_t kLongestValue = 200;

std::string Shown(const std::string& text) { return ToUtf8(text.substr(0, kLongestValue)); }

// With each file named by its contents, as the key sees it.
std::unique_ptr<pb::Message> Keyed(const pb::Message& settings) {
  std::unique_ptr<pb::Message> copy(settings.New());
  copy->CopyFrom(settings);
  for (v1::File* file : FilesIn(*copy)) file->set_name(file->digest().sha256());
  return copy;
}

void CompareSettings(const JobKind& kind, const v1::JobRequest& was, const v1::JobRequest& is, Changes& changes) {
  const std::unique_ptr<pb::Message> old_settings = Keyed(kind.Of(was.settings()));
  const std::unique_ptr<pb::Message> new_settings = Keyed(kind.Of(is.settings()));
  const Json old_values = SettingsToJson(*old_settings);
  const Json new_values = SettingsToJson(*new_settings);
  const auto shown = [](const Json& value) { return value.is_null() ? "unset" : Shown(value.dump()); };
  for (const Setting& setting : kind.Settings()) {
    const Json old_value = old_values.value(setting.name(), Json());
    const Json new_value = new_values.value(setting.name(), Json());
    if (old_value == new_value || setting.options().unkeyed()) continue;
    if (FilesOf(setting, *old_settings).empty() && FilesOf(setting, *new_settings).empty()) {
      changes.push_back(absl::StrCat(setting.Flag(), " changed from ", shown(old_value), " to ", shown(new_value)));
    } else {
      changes.push_back(absl::StrCat("what ", setting.Flag(), " gives has changed"));
    }
  }
}

// Only those that both have: one that is new or gone follows from a change to the file that names it.
void CompareDependencies(const v1::JobRequest& was, const v1::JobRequest& is, Changes& changes) {
  std::map<std::pair<int, std::string>, std::string> old_contents;
  for (const v1::Dependency& each : was.dependencies())
    old_contents[{each.model(), each.name()}] = each.digest().sha256();
  for (const v1::Dependency& each : is.dependencies()) {
    const auto old = old_contents.find({each.model(), each.name()});
    if (old == old_contents.end() || old->second == each.digest().sha256()) continue;
    const char* how = old->second.empty() ? " has appeared" : " has changed";
    changes.push_back(absl::StrCat("the file ", Shown(each.name()), each.has_digest() ? how : " is missing"));
  }
}

Changes Compare(const v1::JobRequest& was, const v1::JobRequest& is) {
  Changes changes;
  if (FromProto(was.source().digest()) != FromProto(is.source().digest())) {
    changes.emplace_back("the source has changed");
  } else if (ExtensionOf(was.source().name()) != ExtensionOf(is.source().name())) {
    changes.emplace_back("the source's extension has changed");
  }
  CompareDependencies(was, is, changes);
  if (const std::optional<JobKind> kind = KindOf(is.settings())) CompareSettings(*kind, was, is, changes);
  if (!std::ranges::equal(was.formats(), is.formats())) {
    changes.push_back(absl::StrCat("the formats changed from ", absl::StrJoin(was.formats(), " and "), " to ",
                                   absl::StrJoin(is.formats(), " and ")));
  }
  return changes;
}

}  // namespace

std::string ExplainMiss(const v1::Job& job, const std::optional<v1::Job>& before) {
  if (job.request().run().no_cache()) return "It was submitted with --no-cache.";
  if (!before) return "It is new: this client has no earlier job like it.";

  if (Changes changes = before->key() == job.key() ? Changes() : Compare(before->request(), job.request());
      !changes.empty()) {
    if (const size_t count = changes.size(); count > kMostChanges) {
      changes.resize(kMostChanges);
      changes.push_back(absl::StrCat("and ", count - kMostChanges, " more"));
    }
    return absl::StrCat("Since its last run, ", absl::StrJoin(changes, "; "), ".");
  }
  if (before->state() == v1::JOB_STATE_FAILED) return "Its last run failed, and failures are never cached.";
  if (before->state() == v1::JOB_STATE_CANCELLED) return "Its last run was cancelled.";
  if (before->key() != job.key()) return "Its last run was by another build of Vix.";
  if (!before->has_outcome()) return "Its last run had not ended yet.";
  return "Its last result has left the cache: it was evicted, pruned or found damaged.";
}

}  // namespace vix
