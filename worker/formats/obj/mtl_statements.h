// The statements of a material library (.mtl), parsed but not yet given a meaning.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// A statement that names an image.
struct MtlMap {
  std::string file;  // As in ModelFiles::referenced.
  Vec2 scale{1, 1}, offset;
  bool clamped = false;
  double bump_strength = 1;
  char channel = 0;           // What follows -imfchan.
  std::string options;        // All of them, as written.
  std::string other_options;  // Those that no field above holds.
};

struct MtlValue {
  std::string text;
  int64_t line = 0;
};

// By keyword, spelled as Vix writes it where it knows it. Of two statements with one keyword, the later holds.
struct MtlMaterial {
  std::string library;
  std::map<std::string, MtlValue> values;
  std::map<std::string, MtlMap> maps;
};

// By name, in UTF-8.
using MtlMaterials = std::map<std::string, MtlMaterial>;

// Adds the materials of the library `name` that are not yet defined.
void ParseMtl(const std::string& name, std::string_view bytes, MtlMaterials& materials);

// Whether a statement with this keyword names an image.
bool IsMtlMap(std::string_view keyword);

}  // namespace vix
