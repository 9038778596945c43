#include "proto/settings/value.h"

#include <re2/re2.h>

#include <cmath>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/catalogue.h"
#include "proto/settings/plane.h"

namespace vix {
namespace {

using Field = pb::FieldDescriptor;
using Choice = const pb::EnumValueDescriptor*;

// A message must fit in an RPC's status, however long the value that it quotes.
constexpr size_t kLongestQuote = 200;

absl::Status Refuse(const Setting& setting, const std::string& given) {
  std::string message =
      absl::StrCat(setting.Flag(), " takes ", Allowed(setting), ", not '", given.substr(0, kLongestQuote), "'.");
  // A placeholder alone does not say which words a pattern allows.
  if (!setting.options().pattern().empty()) absl::StrAppend(&message, " ", setting.options().help(), ".");
  return absl::InvalidArgumentError(message);
}

std::string Spell(double number) { return absl::StrFormat("%.15g", number); }

std::vector<std::string> Choices(const pb::EnumDescriptor& type) {
  std::vector<std::string> choices;
  for (int i = 1; i < type.value_count(); ++i) choices.push_back(ChoiceName(*type.value(i)));
  return choices;
}

std::string Range(const v1::Setting& options) {
  if (options.has_min() && options.has_max()) return " from " + Spell(options.min()) + " to " + Spell(options.max());
  if (options.has_min()) return " of at least " + Spell(options.min());
  if (options.has_max()) return " of at most " + Spell(options.max());
  return "";
}

absl::Status CheckNumber(const Setting& setting, double number) {
  const v1::Setting& options = setting.options();
  const bool allowed = std::isfinite(number) && (!options.has_min() || number >= options.min()) &&
                       (!options.has_max() || number <= options.max());
  return allowed ? absl::OkStatus() : Refuse(setting, Spell(number));
}

// `index` is ignored unless the field repeats.
SettingValue Get(const pb::Message& holder, const Field* field, int index) {
  const pb::Reflection& in = *holder.GetReflection();
  const bool many = field->is_repeated();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return many ? in.GetRepeatedBool(holder, field, index) : in.GetBool(holder, field);
    case Field::CPPTYPE_INT32:
      return many ? in.GetRepeatedInt32(holder, field, index) : in.GetInt32(holder, field);
    case Field::CPPTYPE_DOUBLE:
      return many ? in.GetRepeatedDouble(holder, field, index) : in.GetDouble(holder, field);
    case Field::CPPTYPE_ENUM:
      return many ? in.GetRepeatedEnum(holder, field, index) : in.GetEnum(holder, field);
    case Field::CPPTYPE_MESSAGE:
      return many ? &in.GetRepeatedMessage(holder, field, index) : &in.GetMessage(holder, field);
    default:
      return many ? in.GetRepeatedString(holder, field, index) : in.GetString(holder, field);
  }
}

void PutScalar(pb::Message* holder, const Field* field, const SettingValue& value) {
  const pb::Reflection& in = *holder->GetReflection();
  const bool many = field->is_repeated();
  if (const auto* flag = std::get_if<bool>(&value)) {
    many ? in.AddBool(holder, field, *flag) : in.SetBool(holder, field, *flag);
  } else if (const auto* count = std::get_if<int>(&value)) {
    many ? in.AddInt32(holder, field, *count) : in.SetInt32(holder, field, *count);
  } else if (const auto* number = std::get_if<double>(&value)) {
    many ? in.AddDouble(holder, field, *number) : in.SetDouble(holder, field, *number);
  } else if (const auto* choice = std::get_if<Choice>(&value)) {
    many ? in.AddEnum(holder, field, *choice) : in.SetEnum(holder, field, *choice);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    many ? in.AddString(holder, field, *text) : in.SetString(holder, field, *text);
  }
}

std::optional<SettingValue> ParseScalar(const Field& field, const std::string& text) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_BOOL:
      if (text == "true" || text == "false") return text == "true";
      break;
    case Field::CPPTYPE_INT32:
      if (int count = 0; absl::SimpleAtoi(text, &count)) return count;
      break;
    case Field::CPPTYPE_DOUBLE:
      if (double number = 0; absl::SimpleAtod(text, &number)) return number;
      break;
    case Field::CPPTYPE_ENUM:
      for (int i = 1; i < field.enum_type()->value_count(); ++i) {
        if (const Choice choice = field.enum_type()->value(i); ChoiceName(*choice) == text) return choice;
      }
      break;
    case Field::CPPTYPE_STRING:
      if (ToUtf8(text) == text) return text;
      break;
    default:
      break;
  }
  return std::nullopt;
}

bool NamesBuiltIn(const Setting& setting, const std::string& text) {
  return setting.options().built_in() && RE2::FullMatch(text, "[A-Za-z0-9_ -]{1,64}");
}

absl::Status RefuseBuiltIn(const Setting& setting, const std::string& name) {
  std::vector<std::string> names;
  for (const BuiltIn& entry : Catalogue()) {
    if (entry.setting == setting.name()) names.emplace_back(entry.name);
  }
  if (names.empty()) return Refuse(setting, name);
  return absl::InvalidArgumentError(
      absl::StrCat(setting.Flag(), " takes a recipe's file, such as ./NAME.json, or one of ",
                   absl::StrJoin(names, ", "), "; not '", name.substr(0, kLongestQuote), "'."));
}

// Parts are taken from the right, and only where they read as their type, so a file's name may hold colons.
absl::Status SetParts(const Setting& setting, std::string text, pb::Message& value) {
  const std::vector<Setting> parts = SettingsOf(*value.GetDescriptor());
  for (size_t i = parts.size() - 1; i > 0; --i) {
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos || !ParseScalar(*parts[i].field, text.substr(colon + 1))) continue;
    if (const std::string given = text.substr(colon + 1); !SetFromText(parts[i], given, value).ok()) {
      return absl::InvalidArgumentError(absl::StrCat("In ", setting.Flag(), " ", Placeholder(setting), ", ",
                                                     Placeholder(parts[i]), " is ", Allowed(parts[i]), ", not '", given,
                                                     "'."));
    }
    text.resize(colon);
  }
  return SetFromText(parts[0], text, value).ok() ? absl::OkStatus() : Refuse(setting, text);
}

}  // namespace

std::vector<SettingValue> ValuesOf(const Setting& setting, const pb::Message& settings) {
  const pb::Message& holder = setting.Holder(settings);
  const pb::Reflection& in = *holder.GetReflection();
  std::vector<SettingValue> values(setting.field->is_repeated() ? in.FieldSize(holder, setting.field)
                                                                : static_cast<int>(in.HasField(holder, setting.field)));
  for (int i = 0; i < std::ssize(values); ++i) values[i] = Get(holder, setting.field, i);
  return values;
}

absl::Status CheckValue(const Setting& setting, const SettingValue& value) {
  if (const auto* count = std::get_if<int>(&value)) return CheckNumber(setting, *count);
  if (const auto* number = std::get_if<double>(&value)) return CheckNumber(setting, *number);
  if (const auto* choice = std::get_if<Choice>(&value)) {
    const int number = (*choice)->number();
    if (number == 0 || (*choice)->type()->FindValueByNumber(number) == nullptr) return Refuse(setting, Spell(number));
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    const std::string& pattern = setting.options().pattern();
    if (!pattern.empty() && !RE2::FullMatch(*text, RE2(pattern))) return Refuse(setting, *text);
    if (setting.options().plane() && !ParsePlane(*text)) return Refuse(setting, *text);
  }
  if (const auto* message = std::get_if<const pb::Message*>(&value); message != nullptr && setting.IsFile()) {
    const std::string& name = pb::DynamicCastToGenerated<v1::File>(*message)->built_in();
    if (!name.empty() && !FindBuiltIn(setting.name(), name)) return RefuseBuiltIn(setting, name);
  }
  return absl::OkStatus();
}

absl::Status SetFromText(const Setting& setting, const std::string& text, pb::Message& settings) {
  pb::Message& holder = setting.MutableHolder(settings);
  if (setting.field->message_type() == nullptr) {
    const std::optional<SettingValue> value = ParseScalar(*setting.field, text);
    if (!value || !CheckValue(setting, *value).ok()) return Refuse(setting, text);
    PutScalar(&holder, setting.field, *value);
    return absl::OkStatus();
  }
  const pb::Reflection& in = *holder.GetReflection();
  pb::Message& value = setting.field->is_repeated() ? *in.AddMessage(&holder, setting.field)
                                                    : *in.MutableMessage(&holder, setting.field);
  value.Clear();
  if (setting.HasParts()) return SetParts(setting, text, value);
  if (text.empty()) return Refuse(setting, text);
  v1::File& file = *pb::DynamicCastToGenerated<v1::File>(&value);
  NamesBuiltIn(setting, text) ? file.set_built_in(text) : file.set_name(text);
  return CheckValue(setting, &file);
}

std::string Placeholder(const Setting& setting) {
  if (!setting.options().value_name().empty()) return setting.options().value_name();
  if (setting.IsFile()) return "FILE";
  if (setting.HasParts()) {
    std::string text;
    for (const Setting& part : SettingsOf(*setting.field->message_type())) {
      text += text.empty() ? Placeholder(part) : "[:" + Placeholder(part) + "]";
    }
    return text;
  }
  if (setting.field->enum_type() != nullptr) return absl::StrJoin(Choices(*setting.field->enum_type()), "|");
  if (setting.field->cpp_type() == Field::CPPTYPE_INT32) return "N";
  return setting.field->cpp_type() == Field::CPPTYPE_DOUBLE ? "NUMBER" : "TEXT";
}

std::string Allowed(const Setting& setting) {
  if (setting.options().plane()) return "x, y, z, or A,B,C,D for the plane Ax + By + Cz + D = 0 with A, B or C not 0";
  switch (setting.field->cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return "true or false";
    case Field::CPPTYPE_INT32:
      return "a whole number" + Range(setting.options());
    case Field::CPPTYPE_DOUBLE:
      return "a number" + Range(setting.options());
    case Field::CPPTYPE_ENUM: {
      const std::vector<std::string> choices = Choices(*setting.field->enum_type());
      return (choices.size() == 1 ? "only " : "one of ") + absl::StrJoin(choices, ", ");
    }
    default:
      return Placeholder(setting);
  }
}

}  // namespace vix
