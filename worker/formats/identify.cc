#include "worker/formats/identify.h"

#include <array>

#include "worker/formats/faults.h"
#include "worker/formats/obj/obj_statements.h"
#include "worker/formats/stl/stl_reader.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"

namespace vix {
namespace {

struct Impostor {
  std::string_view start;
  const char* refusal;
};

constexpr const char* kWebPage = "is a web page, not a model. Download the file that the page shows.";
constexpr const char* kImage = "is an image, not a model.";
constexpr auto kImpostors = std::to_array<Impostor>({
    {"<!DOCTYPE html", kWebPage},
    {"<html", kWebPage},
    {"\x89PNG", kImage},
    {"\xFF\xD8\xFF", kImage},
});

}  // namespace

absl::StatusOr<InputFormat> Identify(std::string_view bytes) {
  if (bytes.starts_with("glTF")) return InputFormat::kGltf;
  // Before any text: a binary STL starts with 80 free bytes, which often say "solid".
  if (LooksLikeBinaryStl(bytes)) return InputFormat::kBinaryStl;

  if (IsLfsPointer(bytes)) return Refusal("is a Git LFS pointer, not the model itself. Run `git lfs pull`.");
  const DecodedText decoded(bytes);
  const std::string_view text = decoded.View();
  TextCursor cursor(text);
  if (!cursor.NextLine()) return Refusal("is empty.");
  for (const Impostor& impostor : kImpostors) {
    if (IsKeyword(cursor.Rest().substr(0, impostor.start.size()), impostor.start)) return Refusal(impostor.refusal);
  }
  while (cursor.Rest().starts_with('#') && cursor.NextLine()) {
  }
  const std::string_view first = cursor.Word();
  if (first.starts_with('{')) return InputFormat::kGltf;
  if (IsKeyword(first, "ply")) return InputFormat::kPly;
  if (IsKeyword(first, "solid")) return InputFormat::kTextStl;
  return LooksLikeObj(text) ? InputFormat::kObj : InputFormat::kOther;
}

}  // namespace vix
