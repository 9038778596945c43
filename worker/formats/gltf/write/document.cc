#include "worker/formats/gltf/write/document.h"

#include "absl/strings/escaping.h"

namespace vix::gltf {
namespace {

int StoreCarried(const Json& carried, ArrayStore& arrays) {
  std::string bytes;
  absl::Base64Unescape(carried.at(kCarried).get_ref<const std::string&>(), &bytes);
  if (!carried.contains("width")) return arrays.LendView(arrays.Keep(std::move(bytes)));
  const auto type = static_cast<Scalar>(carried.at("componentType").get<int>() - kFirstComponentType);
  return arrays.AddBytes(std::move(bytes), {Use::kOther, carried.at("width"), {type, carried.at("normalized")}});
}

// The reader bounds the depth.
void Renumber(Json& value, ArrayStore& arrays) {
  if (value.contains(kCarried)) {
    value = StoreCarried(value, arrays);
  } else if (value.is_structured()) {
    for (auto member = value.begin(); member != value.end(); ++member) {
      if (value.is_array() || member.key() != "extras") Renumber(*member, arrays);
    }
  }
}

}  // namespace

Json Document::Start(const Annex& annex, const std::string& name) {
  Json object = annex.Empty() ? Json::object() : Json::parse(annex.json);
  Renumber(object, arrays);
  if (!name.empty()) object["name"] = name;
  return object;
}

void EraseFrom(Json& object, const char* group, const char* name) {
  const auto found = object.find(group);
  if (found != object.end() && found->is_object() && found->erase(name) > 0 && found->empty()) object.erase(found);
}

Json* OpenExtras(Json& object) {
  Json& extras = object.emplace("extras", Json::object()).first.value();
  return extras.is_object() ? &extras : nullptr;
}

}  // namespace vix::gltf
