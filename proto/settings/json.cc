#include "proto/settings/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using MessageToJson = Json (*)(const pb::Message& value);

std::string AsTyped(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

struct ValueToJson {
  MessageToJson message_to_json;

  Json operator()(const auto& plain) const { return plain; }
  Json operator()(double number) const { return number + 0.0; }  // -0 becomes 0.
  Json operator()(const pb::EnumValueDescriptor* choice) const { return ChoiceName(*choice); }
  Json operator()(const pb::Message* message) const { return message_to_json(*message); }
};

Json ToObject(const std::vector<Setting>& which, const pb::Message& settings, MessageToJson message_to_json) {
  Json object = Json::object();
  for (const Setting& setting : which) {
    for (const SettingValue& value : ValuesOf(setting, settings)) {
      Json& slot = setting.field->is_repeated() ? object[setting.name()].emplace_back() : object[setting.name()];
      slot = std::visit(ValueToJson{message_to_json}, value);
    }
  }
  return object;
}

Json ForPeople(const pb::Message& value) {
  if (const auto* file = pb::DynamicCastToGenerated<v1::File>(&value))
    return file->built_in().empty() ? file->name() : file->built_in();
  return absl::StrJoin(SettingsToJson(value), ":", [](std::string* out, const Json& part) { *out += AsTyped(part); });
}

Json ForKey(const pb::Message& value) {
  if (const auto* file = pb::DynamicCastToGenerated<v1::File>(&value)) {
    if (!file->built_in().empty()) return "built in: " + file->built_in();
    return absl::StrCat(file->digest().sha256(), "-", file->digest().size());
  }
  std::vector<Setting> keyed = SettingsOf(*value.GetDescriptor());
  std::erase_if(keyed, [](const Setting& setting) { return setting.options().unkeyed(); });
  return ToObject(keyed, value, ForKey);
}

}  // namespace

Json SettingsToJson(const pb::Message& settings) {
  return ToObject(SettingsOf(*settings.GetDescriptor()), settings, ForPeople);
}

absl::Status SettingsFromJson(const Json& object, pb::Message& settings) {
  if (!object.is_object()) return absl::InvalidArgumentError("Settings must be a JSON object.");
  const std::vector<Setting> known = SettingsOf(*settings.GetDescriptor());
  for (const auto& [name, given] : object.items()) {
    const auto setting = std::ranges::find(known, name, &Setting::name);
    if (setting == known.end()) {
      const auto add_name = [](std::string* out, const Setting& each) { *out += each.name(); };
      return absl::InvalidArgumentError(
          absl::StrCat("There is no setting '", name, "'. There are: ", absl::StrJoin(known, ", ", add_name), "."));
    }
    for (const Json& value : given.is_array() && setting->field->is_repeated() ? given : Json::array({given})) {
      if (value.is_structured() || value.is_null()) {
        return absl::InvalidArgumentError(absl::StrCat("'", name, "' takes ", Allowed(*setting), "."));
      }
      VIX_RETURN_IF_ERROR(SetFromText(*setting, AsTyped(value), settings));
    }
  }
  return absl::OkStatus();
}

std::string CanonicalSettings(const pb::Message& settings) { return ForKey(settings).dump(); }

}  // namespace vix
