#include "worker/formats/annex_json.h"

#include <nlohmann/json.hpp>

namespace vix {

using Json = nlohmann::json;

Json OpenAnnex(const Annex& annex) {
  Json json = Json::parse(annex.json, nullptr, false);
  return json.is_object() ? json : Json::object();
}

void StoreAnnex(const Json& json, Annex& annex) {
  annex.json = json.empty() ? "" : json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json* FindMember(Json& json, std::initializer_list<const char*> path) {
  Json* at = &json;
  for (const char* key : path) {
    if (!at->contains(key)) return nullptr;
    at = &(*at)[key];
  }
  return at;
}

std::vector<Json*> ChildrenOf(Json* json) {
  std::vector<Json*> children;
  if (json == nullptr || !json->is_structured()) return children;
  for (Json& child : *json) children.push_back(&child);
  return children;
}

}  // namespace vix
