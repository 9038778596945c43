#include "proto/json/kinds.h"

#include <nlohmann/json.hpp>

#include "proto/catalogue.h"
#include "proto/settings/value.h"
#include "vix/v1/job.pb.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using Field = pb::FieldDescriptor;

const char* TypeName(const Setting& setting) {
  switch (setting.field->cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return "boolean";
    case Field::CPPTYPE_INT32:
      return "integer";
    case Field::CPPTYPE_DOUBLE:
      return "number";
    case Field::CPPTYPE_ENUM:
      return "choice";
    case Field::CPPTYPE_MESSAGE:
      return setting.IsFile() ? "file" : "parts";
    default:
      return "string";
  }
}

Json ListOf(const std::vector<Setting>& settings) {
  Json list = Json::array();
  for (const Setting& setting : settings) list.push_back(ToJson(setting));
  return list;
}

Json ListOf(const pb::RepeatedPtrField<std::string>& names) { return std::vector(names.begin(), names.end()); }

}  // namespace

Json ToJson(const Setting& setting) {
  const v1::Setting& options = setting.options();
  const Field& field = *setting.field;
  Json json = {{"name", setting.name()},
               {"help", options.help()},
               {"group", setting.groups.empty() ? "" : setting.groups.back()->name()},
               {"type", TypeName(setting)}};
  if (const std::string& typed = options.default_value(); !typed.empty()) {
    const bool is_text = field.cpp_type() == Field::CPPTYPE_STRING || field.enum_type() != nullptr;
    json["default"] = is_text ? Json(typed) : Json::parse(typed);
  }
  const auto number = [&](double value) {
    return field.cpp_type() == Field::CPPTYPE_INT32 ? Json(static_cast<int>(value)) : Json(value);
  };
  if (options.has_min()) json["min"] = number(options.min());
  if (options.has_max()) json["max"] = number(options.max());
  for (int i = 1; field.enum_type() != nullptr && i < field.enum_type()->value_count(); ++i) {
    json["choices"].push_back(ChoiceName(*field.enum_type()->value(i)));
  }
  if (!options.pattern().empty()) json["pattern"] = options.pattern();
  if (!options.value_name().empty() || setting.HasParts()) json["placeholder"] = Placeholder(setting);
  if (field.is_repeated()) json["repeated"] = true;
  if (options.required()) json["required"] = true;
  if (options.model()) json["model"] = true;
  if (const std::optional<Setting> needed = setting.Needed()) json["needs"] = needed->name();
  if (!options.output().empty()) json["output"] = options.output();
  for (const BuiltIn& entry : Catalogue()) {
    if (options.built_in() && entry.setting == setting.name()) json["built_in"].push_back(entry.name);
  }
  return json;
}

Json KindsToJson() {
  Json kinds = Json::array();
  for (const JobKind& kind : JobKinds()) {
    kinds.push_back({{"name", kind.name()},
                     {"help", kind.options().help()},
                     {"formats", ListOf(kind.options().formats())},
                     {"needs_any", ListOf(kind.options().needs_any())},
                     {"settings", ListOf(kind.Settings())}});
  }
  return {{"kinds", kinds}, {"run", ListOf(SettingsOf(*v1::RunSettings::descriptor()))}};
}

Json CatalogueToJson() {
  Json all = {{"garments", Json::array()}, {"outfits", Json::object()}};
  for (const BuiltIn& entry : Catalogue()) {
    if (entry.setting == "garment") {
      all["garments"].push_back(entry.name);
      continue;
    }
    // A built-in outfit lists built-in garments, the innermost first.
    const Json recipe = Json::parse(entry.json);
    Json& names = all["outfits"][std::string(entry.name)];
    for (const Json& worn : recipe.at("garments")) names.push_back(worn.is_string() ? worn : worn.at("garment"));
  }
  return all;
}

}  // namespace vix
