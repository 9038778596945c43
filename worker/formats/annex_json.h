// Reading and changing an annex. Annexes are carried unchecked, so any member may be absent or of another type.
#pragma once

#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "kernel/scene/annex.h"

namespace vix {

// Always an object.
nlohmann::json OpenAnnex(const Annex& annex);
void StoreAnnex(const nlohmann::json& json, Annex& annex);

// Null if a step of the path is absent.
nlohmann::json* FindMember(nlohmann::json& json, std::initializer_list<const char*> path);

// The items of an array or the values of an object, and else none.
std::vector<nlohmann::json*> ChildrenOf(nlohmann::json* json);

}  // namespace vix
