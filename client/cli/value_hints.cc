#include "client/cli/value_hints.h"

#include "absl/strings/str_split.h"
#include "proto/catalogue.h"
#include "proto/settings/value.h"
#include "vix/v1/job.pb.h"

namespace vix {
namespace {

// All but the zero value, which stands for none.
std::vector<std::string> NamesOf(const pb::EnumDescriptor& type, std::string (*name)(const pb::EnumValueDescriptor&)) {
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) names.push_back(name(*type.value(i)));
  return names;
}

// A list's members are defined by a pattern, and named in its help.
std::vector<std::string> MembersOf(const Setting& list) {
  std::vector<std::string> words = absl::StrSplit(list.options().help(), absl::ByAnyChar(" ,.:;"), absl::SkipEmpty());
  std::erase_if(words, [&](const std::string& word) { return !CheckValue(list, word).ok(); });
  return words;
}

ValueHint HintFor(const Setting& setting) {
  ValueHint hint = {.is_list = setting.options().value_name().starts_with("LIST"), .is_file = setting.IsFile()};
  if (hint.is_list) hint.words = MembersOf(setting);
  if (setting.field->enum_type() != nullptr) hint.words = NamesOf(*setting.field->enum_type(), ChoiceName);
  for (const BuiltIn& entry : Catalogue()) {
    if (setting.options().built_in() && entry.setting == setting.name()) hint.words.emplace_back(entry.name);
  }
  return hint;
}

}  // namespace

ValueHints SettingHints() {
  ValueHints hints = {{"--state", {.words = NamesOf(*v1::JobState_descriptor(), ShortName)}}};
  for (const JobKind& kind : JobKinds()) {
    for (const Setting& setting : kind.Settings()) {
      if (!setting.options().value_name().empty()) hints.emplace(setting.Flag(), HintFor(setting));
    }
  }
  return hints;
}

}  // namespace vix
