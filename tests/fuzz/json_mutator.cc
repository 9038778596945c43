// Nearly every change to the bytes of JSON is a fault of syntax, which stops at the parser. This changes its values.
#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

#include "kernel/base/random.h"
#include "tests/fuzz/fuzzing.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace vix {
namespace {

using Json = nlohmann::json;

constexpr size_t kMostBrackets = 250;  // Copying and printing recurse.

template <typename List>
auto& AnyOf(List& list, Random& random) {
  return *std::next(list.begin(), random.Below(static_cast<int>(list.size())));
}

void Mutate(Json& root, Random& random) {
  static const Json kValues = Json::parse(R"([null, true, "", "a.bin", [], {}, [0], -1, 0.5, 1e-40, 3e38, -1e300, 255,
      65536, 2147483647, 4294967296, 5120, 5121, 5122, 5123, 5125, 5126, "SCALAR", "VEC2", "VEC3", "VEC4", "MAT2",
      "MAT3", "MAT4", "CUBICSPLINE", "translation", "scale", "weights", "pointer"])");
  static const Json kMembers = Json::parse(R"({"byteStride": 16, "byteOffset": 4, "normalized": true, "TANGENT": 6,
      "JOINTS_1": 2, "WEIGHTS_1": 3, "_X": 5, "skeleton": 1, "texCoord": 1, "camera": 0, "rotation": [0, 0, 0, 1],
      "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "extensions": {}, "MSFT_lod": {"ids": [3]},
      "X_own": {"accessor": 0, "bufferView": 1}, "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}},
      "EXT_meshopt_compression": {"buffer": 0, "byteLength": 48, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"},
      "VIX_distance_field": {"version": 1, "origin": [0, 0, 0], "spacing": 1, "size": [2, 1, 1],
                             "accessors": {"distances": 5}}})");
  std::vector<Json*> all{&root};
  for (size_t i = 0; i < all.size(); ++i) {
    if (!all[i]->is_structured()) continue;
    for (Json& child : *all[i]) all.push_back(&child);
  }
  Json& value = *AnyOf(all, random);
  const int way = random.Below(4);
  if (way == 0) {
    value = Json(random.Below(2) == 0 ? AnyOf(kValues, random) : *AnyOf(all, random));
  } else if (!value.is_structured()) {
    value = value.is_number() && way > 1 ? Json(random.Below(11)) : AnyOf(kValues, random);
  } else if (way == 1 && !value.empty()) {
    value.erase(std::next(value.begin(), random.Below(static_cast<int>(value.size()))));
  } else if (value.is_array()) {
    value.push_back(value.empty() ? Json(0) : AnyOf(value, random));
  } else {
    const auto member = std::next(kMembers.begin(), random.Below(static_cast<int>(kMembers.size())));
    (member->is_object() && !member->empty() ? value["extensions"] = Json::object() : value)[member.key()] = *member;
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  Random random(seed);
  const std::string_view input = BytesOf(data, size);
  std::string_view rest = input;
  const std::string_view text = TakeFile(rest);
  const size_t brackets = std::ranges::count(text, '[') + std::ranges::count(text, '{');
  Json document = brackets <= kMostBrackets && random.Below(4) > 0 ? Json::parse(text, nullptr, false) : Json();
  if (!document.is_object()) return LLVMFuzzerMutate(data, size, max_size);
  Mutate(document, random);
  const std::string changed = document.dump().append(input.substr(text.size()));
  if (changed.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(changed, data);
  return changed.size();
}

}  // namespace vix
