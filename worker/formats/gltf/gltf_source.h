#pragma once

#include <algorithm>
#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "kernel/scene/annex.h"
#include "worker/formats/gltf/gltf_accessor.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/json_field.h"

namespace vix {

// A glTF that is being read. Throws JsonFault.
struct GltfSource {
  // The one whose index is at `reference`.
  GltfAccessor Accessor(const JsonField& reference);

  // All of the object but the members that the caller has read, each given as a path such as "extras/targetNames". The
  // data that its extensions name goes into the annex too, as gltf_schema.h describes.
  Annex Rest(const JsonField& object, std::span<const std::string_view> read);
  Annex Rest(const JsonField& object, std::initializer_list<std::string_view> read) {
    return Rest(object, std::span(read));
  }

  JsonField root;
  GltfBuffers buffers;
  std::set<int> accessors_read;
  std::set<std::string> warnings;
};

// Adds a member that the annex lacks, unless `json` is empty.
void AddMember(Annex& annex, std::string_view key, std::string_view json);

// The position of the field's text in `names`, or `fallback` if it is absent.
template <typename Enum>
Enum ReadChoice(const JsonField& field, std::span<const std::string_view> names, Enum fallback) {
  if (!field) return fallback;
  const auto found = std::ranges::find(names, field.Text());
  if (found == names.end()) field.Fail("glTF defines no such value");
  return static_cast<Enum>(found - names.begin());
}

}  // namespace vix
