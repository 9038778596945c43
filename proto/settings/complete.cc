#include "proto/settings/complete.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

absl::Status RefuseUnknownFields(const pb::Message& message) {
  const pb::UnknownFieldSet& unknown = message.GetReflection()->GetUnknownFields(message);
  if (unknown.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("This build has no field ", unknown.field(0).number(), " in ",
                                                 message.GetTypeName(), ". The client may be newer than the server."));
}

absl::Status CompleteParts(const Setting& setting, pb::Message& value) {
  if (ValuesOf(SettingsOf(*value.GetDescriptor()).front(), value).empty()) {
    return absl::InvalidArgumentError(absl::StrCat(setting.Flag(), " takes ", Allowed(setting), "."));
  }
  return CompleteSettings(value);
}

bool IsOn(const Setting& setting, const pb::Message& settings) {
  const std::vector<SettingValue> values = ValuesOf(setting, settings);
  return !values.empty() && values.front() != SettingValue(false) && values.front() != SettingValue(0);
}

absl::Status Complete(const Setting& setting, pb::Message& settings) {
  pb::Message& holder = setting.MutableHolder(settings);
  VIX_RETURN_IF_ERROR(RefuseUnknownFields(holder));

  const std::vector<SettingValue> values = ValuesOf(setting, settings);
  if (const std::optional<Setting> needed = setting.Needed(); needed && !IsOn(*needed, settings)) {
    if (values.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(setting.Flag(), " does nothing without ", needed->Flag(), "."));
  }
  if (values.empty() && setting.options().required()) {
    return absl::InvalidArgumentError(absl::StrCat("This job needs ", setting.Flag(), " ", Placeholder(setting), "."));
  }
  const std::string& fallback = setting.options().default_value();
  if (values.empty() && !fallback.empty()) return SetFromText(setting, fallback, settings);

  const pb::Reflection& in = *holder.GetReflection();
  for (int i = 0; i < std::ssize(values); ++i) {
    if (!setting.HasParts()) {
      VIX_RETURN_IF_ERROR(CheckValue(setting, values[i]));
    } else if (setting.field->is_repeated()) {
      VIX_RETURN_IF_ERROR(CompleteParts(setting, *in.MutableRepeatedMessage(&holder, setting.field, i)));
    } else {
      VIX_RETURN_IF_ERROR(CompleteParts(setting, *in.MutableMessage(&holder, setting.field)));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckAnyIsGiven(const pb::Message& settings) {
  std::vector<std::string> flags;
  for (const std::string& name : settings.GetDescriptor()->options().GetExtension(v1::kind).needs_any()) {
    const Setting setting{.field = settings.GetDescriptor()->FindFieldByName(name)};
    if (IsOn(setting, settings)) return absl::OkStatus();
    flags.push_back(setting.Flag() + " " + Placeholder(setting));
  }
  if (flags.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("This job needs " + absl::StrJoin(flags, " or ") + ".");
}

}  // namespace

bool HasWhatItNeeds(const Setting& setting, const pb::Message& settings) {
  const std::optional<Setting> needed = setting.Needed();
  return !needed || (IsOn(*needed, settings) && HasWhatItNeeds(*needed, settings));
}

absl::Status CompleteSettings(pb::Message& settings) {
  VIX_RETURN_IF_ERROR(RefuseUnknownFields(settings));
  for (const Setting& setting : SettingsOf(*settings.GetDescriptor())) VIX_RETURN_IF_ERROR(Complete(setting, settings));
  return CheckAnyIsGiven(settings);
}

}  // namespace vix
