// The two passes over one stretch of an OBJ file: counting its vertices, and then parsing it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/obj/obj_statements.h"

namespace vix {

// How much a stretch holds, or how much comes before it. With these known, stretches can be parsed in any order.
struct ObjTally {
  int64_t lines = 0, positions = 0, uvs = 0, normals = 0;

  ObjTally operator+(const ObjTally& other) const {
    return {lines + other.lines, positions + other.positions, uvs + other.uvs, normals + other.normals};
  }
};

ObjTally CountStretch(std::string_view text);

// What a stretch holds that few files do.
struct ObjRarities {
  std::vector<float> colours;               // Four for each of its positions, up to the last that has any.
  std::vector<std::string_view> polypaint;  // What follows each "#MRGB".
  std::string first_unknown;
  int64_t first_non_finite_uv = 0;  // A line's number.
};

// Writes the stretch's vertices straight to their places in `file`, whose arrays have their full sizes.
absl::StatusOr<ObjStretch> ParseStretch(std::string_view text, const ObjTally& before, ObjStatements& file,
                                        ObjRarities& rarities);

}  // namespace vix
