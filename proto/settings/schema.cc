#include "proto/settings/schema.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace vix {
namespace {

std::string Dashed(const std::string& name) { return absl::StrReplaceAll(name, {{"_", "-"}}); }

void CollectFiles(pb::Message& message, std::vector<v1::File*>& files);

void CollectFiles(pb::Message& message, const pb::FieldDescriptor* field, std::vector<v1::File*>& files) {
  if (field->message_type() == nullptr) return;
  const pb::Reflection& reflection = *message.GetReflection();
  if (!field->is_repeated()) {
    if (reflection.HasField(message, field)) CollectFiles(*reflection.MutableMessage(&message, field), files);
    return;
  }
  for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
    CollectFiles(*reflection.MutableRepeatedMessage(&message, field, i), files);
  }
}

void CollectFiles(pb::Message& message, std::vector<v1::File*>& files) {
  if (auto* file = pb::DynamicCastToGenerated<v1::File>(&message)) {
    if (file->built_in().empty()) files.push_back(file);
    return;
  }
  std::vector<const pb::FieldDescriptor*> present;
  message.GetReflection()->ListFields(message, &present);
  for (const pb::FieldDescriptor* field : present) CollectFiles(message, field, files);
}

}  // namespace

std::string Setting::Flag() const { return "--" + Dashed(name()); }

std::optional<Setting> Setting::Needed() const {
  if (!options().needs().empty()) {
    return Setting{.groups = groups, .field = field->containing_type()->FindFieldByName(options().needs())};
  }
  if (groups.empty()) return std::nullopt;
  return Setting{.groups = {groups.begin(), groups.end() - 1}, .field = groups.back()}.Needed();
}

const pb::Message& Setting::Holder(const pb::Message& settings) const {
  const pb::Message* holder = &settings;
  for (const pb::FieldDescriptor* group : groups) holder = &holder->GetReflection()->GetMessage(*holder, group);
  return *holder;
}

pb::Message& Setting::MutableHolder(pb::Message& settings) const {
  pb::Message* holder = &settings;
  for (const pb::FieldDescriptor* group : groups) holder = holder->GetReflection()->MutableMessage(holder, group);
  return *holder;
}

std::vector<Setting> SettingsOf(const pb::Descriptor& message) {
  std::vector<Setting> settings;
  for (int i = 0; i < message.field_count(); ++i) {
    const pb::FieldDescriptor* field = message.field(i);
    if (!field->options().GetExtension(v1::setting).help().empty() || field->message_type() == nullptr) {
      settings.push_back({.field = field});
      continue;
    }
    for (Setting& member : SettingsOf(*field->message_type())) {
      member.groups.insert(member.groups.begin(), field);
      settings.push_back(std::move(member));
    }
  }
  return settings;
}

std::vector<v1::File*> FilesIn(pb::Message& settings) {
  std::vector<v1::File*> files;
  CollectFiles(settings, files);
  return files;
}

std::vector<v1::File*> FilesOf(const Setting& setting, pb::Message& settings) {
  std::vector<v1::File*> files;
  CollectFiles(setting.MutableHolder(settings), setting.field, files);
  return files;
}

const pb::Message& JobKind::Of(const v1::Settings& settings) const {
  return v1::Settings::GetReflection()->GetMessage(settings, field);
}

pb::Message& JobKind::Select(v1::Settings& settings) const {
  return *v1::Settings::GetReflection()->MutableMessage(&settings, field);
}

std::vector<JobKind> JobKinds() {
  std::vector<JobKind> kinds(v1::Settings::descriptor()->field_count());
  for (int i = 0; i < std::ssize(kinds); ++i) kinds[i].field = v1::Settings::descriptor()->field(i);
  return kinds;
}

std::optional<JobKind> KindOf(const v1::Settings& settings) {
  if (settings.job_case() == v1::Settings::JOB_NOT_SET) return std::nullopt;
  return JobKind{v1::Settings::descriptor()->FindFieldByNumber(settings.job_case())};
}

std::string ShortName(const pb::EnumValueDescriptor& value) {
  // The first value is PREFIX_UNSPECIFIED.
  const size_t prefix = value.type()->value(0)->name().rfind('_') + 1;
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

std::string ChoiceName(const pb::EnumValueDescriptor& value) { return Dashed(ShortName(value)); }

}  // namespace vix
