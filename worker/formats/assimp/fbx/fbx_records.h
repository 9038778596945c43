// The tree of records that an FBX file is, binary or text. Arrays stay packed until they are asked for, so parsing
// costs little however large the meshes are.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace vix {

struct FbxValue {
  static constexpr char kWord = 'w', kTextArray = 't';

  char type = kWord;  // The binary form's letter, or one of the two above.
  std::string_view bytes;
  uint32_t count = 0;  // Of a binary array.
  bool deflated = false;

  // 0 if it is no finite number.
  double Number() const;
  int64_t Integer() const;
  // Empty if it is no array, or a damaged one.
  std::vector<double> Numbers() const;
};

struct FbxRecord {
  std::string_view name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  // What is absent is empty.
  const FbxRecord& operator[](std::string_view child) const;
  const FbxValue& Value(size_t index = 0) const;
};

bool LooksLikeFbx(std::string_view bytes);

// The records point into `bytes`. Refuses a file that is cut short, damaged or older than assimp reads.
absl::StatusOr<FbxRecord> ParseFbx(std::string_view bytes);

}  // namespace vix
