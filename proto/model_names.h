#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "proto/files.h"

namespace vix {

// Whether, among other files, one with this name is taken for a model.
inline bool IsModelName(const std::string& name) {
  // Not those that mostly mean something else, such as .xml and .raw, nor those of animation alone.
  static constexpr auto kModelExtensions = std::to_array<std::string_view>(
      {"3ds",     "3mf", "ac",   "ac3d", "amf", "ase", "b3d",     "blend", "cob",  "dae", "dxf",
       "fbx",     "glb", "gltf", "hmp",  "ifc", "iqm", "irrmesh", "lwo",   "lxo",  "md2", "md3",
       "md5mesh", "mdc", "mdl",  "ms3d", "ndo", "nff", "obj",     "off",   "ogex", "ply", "pmx",
       "q3o",     "sib", "smd",  "stl",  "vrm", "x",   "x3d",     "xgl",   "zae",  "zgl"});
  return std::ranges::count(kModelExtensions, ExtensionOf(name)) > 0;
}

}  // namespace vix
