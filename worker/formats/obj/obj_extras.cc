#include "worker/formats/obj/obj_extras.h"

#include <limits>

#include <nlohmann/json.hpp>

namespace vix {
namespace {

using Json = nlohmann::json;

constexpr const char* kGroupKey = "group";
constexpr const char* kMtlKey = "mtl";

Annex AnnexOf(const char* key, Json value) {
  Json object;
  object["extras"][key] = std::move(value);
  return {object.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

// Null if there is no such member.
const Json& Member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

Json Parse(const Annex& annex) { return annex.Empty() ? Json() : Json::parse(annex.json, nullptr, false); }
Json Extra(const Annex& annex, const char* key) { return Member(Member(Parse(annex), "extras"), key); }
std::string Text(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }
int Index(const Json& value) {
  return value.is_number_unsigned() && value.get<uint64_t>() <= std::numeric_limits<int>::max() ? value.get<int>()
                                                                                                : kNone;
}

}  // namespace

Annex GroupAnnex(const std::string& name) { return AnnexOf(kGroupKey, name); }
std::string GroupOf(const Annex& annex) { return Text(Extra(annex, kGroupKey)); }

Annex OptionsAnnex(const std::string& options) { return options.empty() ? Annex() : AnnexOf(kMtlKey, options); }
std::string OptionsOf(const Annex& annex) { return Text(Extra(annex, kMtlKey)); }

Annex StatementsAnnex(const KeptStatements& statements) {
  if (statements.empty()) return {};
  Json object;
  for (const auto& [keyword, statement] : statements) {
    Json& value = object[keyword];
    if (statement.texture == kNone) {
      value = statement.text;
      continue;
    }
    value["index"] = statement.texture;
    if (!statement.text.empty()) value["options"] = statement.text;
    if (statement.composed_into != kNone) value["composedInto"] = statement.composed_into;
    if (const std::optional<UvTransform>& transform = statement.transform) {
      value["extensions"]["KHR_texture_transform"] = {{"offset", {transform->offset.x, transform->offset.y}},
                                                      {"scale", {transform->scale.x, transform->scale.y}}};
    }
  }
  return AnnexOf(kMtlKey, std::move(object));
}

KeptStatements StatementsOf(const Annex& annex) {
  const Json object = Extra(annex, kMtlKey);
  KeptStatements statements;
  if (!object.is_object()) return statements;
  for (const auto& [keyword, value] : object.items()) {
    statements[keyword] = {Text(value.is_object() ? Member(value, "options") : value), Index(Member(value, "index")),
                           Index(Member(value, "composedInto"))};
  }
  return statements;
}

std::vector<std::string> OtherContents(const Annex& annex) {
  const Json object = Parse(annex);
  std::vector<std::string> contents;
  if (!object.is_object()) return contents;
  for (const auto& [key, value] : object.items()) {
    if (key == "extensions" && value.is_object()) {
      for (const auto& extension : value.items()) contents.push_back(extension.key());
    } else if (key == "scene" || key == "scenes") {
      if (value.size() > 1) contents.push_back(key);  // A lone scene is what an OBJ shows.
    } else if (key == "asset") {
      for (const auto& member : value.items()) contents.push_back(member.key());
    } else if (key != "extras" || value.size() > value.count(kGroupKey) + value.count(kMtlKey)) {
      contents.push_back(key);
    }
  }
  return contents;
}

}  // namespace vix
