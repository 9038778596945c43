#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "worker/formats/text_cursor.h"

namespace vix {

enum class ObjKeyword : uint8_t {
  kFace,
  kPosition,
  kUv,
  kNormal,
  kLine,
  kPoint,
  kObject,
  kGroup,
  kSmoothing,
  kMaterial,
  kLibrary,
  kComment,
  kIgnored,  // It says nothing of a polygon model.
  kUnknown,
};

// What Blender, and WriteObj after it, put after "usemtl" for faces with no material.
inline constexpr std::string_view kNoObjMaterial = "(null)";
inline constexpr std::string_view kNoObjGroup = "default";

inline ObjKeyword ObjKeywordOf(std::string_view word) {
  using enum ObjKeyword;
  // Nearly every line is one of these.
  if (word == "f") return kFace;
  if (word == "v") return kPosition;
  if (word == "vt") return kUv;
  if (word == "vn") return kNormal;
  if (word.starts_with('#')) return kComment;
  static constexpr auto kKeywords = std::to_array<std::pair<std::string_view, ObjKeyword>>({{"f", kFace},
                                                                                            {"v", kPosition},
                                                                                            {"vt", kUv},
                                                                                            {"vn", kNormal},
                                                                                            {"l", kLine},
                                                                                            {"p", kPoint},
                                                                                            {"o", kObject},
                                                                                            {"g", kGroup},
                                                                                            {"s", kSmoothing},
                                                                                            {"usemtl", kMaterial},
                                                                                            {"mtllib", kLibrary},
                                                                                            {"fo", kFace},
                                                                                            {"vp", kIgnored},
                                                                                            {"mg", kIgnored},
                                                                                            {"usemap", kIgnored},
                                                                                            {"maplib", kIgnored},
                                                                                            {"lod", kIgnored}});
  for (const auto& [spelling, keyword] : kKeywords) {
    if (IsKeyword(word, spelling)) return keyword;
  }
  return kUnknown;
}

}  // namespace vix
