#pragma once

#include <string>

namespace vix {

// What a file says of an object beyond the fields of its type: extras, extensions and VRM data. The kernel only carries
// it. It may name nodes, meshes, materials, textures and images by index, so a step that keeps annexes only appends to
// those lists.
struct Annex {
  std::string json;  // The object's other members in glTF, as one JSON object, or empty.

  bool Empty() const { return json.empty(); }
};

}  // namespace vix
