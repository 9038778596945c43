#include "worker/formats/assimp/json_annex.h"

#include <nlohmann/json.hpp>

namespace vix {

void SetMember(Annex& annex, const std::string& path, const nlohmann::json& value) {
  nlohmann::json members = annex.Empty() ? nlohmann::json::object() : nlohmann::json::parse(annex.json);
  members[nlohmann::json::json_pointer("/" + path)] = value;
  annex.json = members.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace vix
