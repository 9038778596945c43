#pragma once

#include <deque>
#include <set>
#include <string>

#include <nlohmann/json.hpp>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/write/array_store.h"

namespace vix::gltf {

using Json = nlohmann::json;

// A glTF that is being written. It borrows from the scene.
struct Document {
  explicit Document(bool compress) : arrays(compress) {}

  // An object that holds the name and all that the annex does. Data that its extensions name is stored and numbered.
  Json Start(const Annex& annex, const std::string& name = "");

  Json root;
  ArrayStore arrays;
  std::deque<Mesh> unfolded;             // Copies that `arrays` borrows from.
  std::set<std::string> used, required;  // Extensions. One that an object holds is found without being listed here.
  std::set<std::string> notes;           // For the user.
};

inline Json Triple(const Vec3& v) { return Json::array({v.x, v.y, v.z}); }

// Removes object[group][name], and object[group] if that leaves it empty.
void EraseFrom(Json& object, const char* group, const char* name);

// object["extras"], or null if the source made that something other than an object.
Json* OpenExtras(Json& object);

}  // namespace vix::gltf
