#include "worker/formats/read_model.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/assimp/assimp_reader.h"
#include "worker/formats/check_scene.h"
#include "worker/formats/gltf/gltf_reader.h"
#include "worker/formats/identify.h"
#include "worker/formats/limits.h"
#include "worker/formats/obj/obj_reader.h"
#include "worker/formats/ply/ply_reader.h"
#include "worker/formats/stl/stl_reader.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

absl::StatusOr<LoadedModel> Parse(ModelFiles files) {
  VIX_ASSIGN_OR_RETURN(const InputFormat format, Identify(files.bytes));
  const DecodedText text(MayBeText(format) ? files.bytes : std::string_view());
  if (MayBeText(format)) files.bytes = text.View();
  switch (format) {
    case InputFormat::kGltf:
      return ReadGltf(files);
    case InputFormat::kObj:
      return ReadObj(files);
    case InputFormat::kPly:
      return ReadPly(files);
    case InputFormat::kBinaryStl:
      return ReadBinaryStl(files.bytes);
    case InputFormat::kTextStl:
      return ReadTextStl(files.bytes);
    case InputFormat::kOther:
      break;
  }
  return ReadWithAssimp(files);
}

absl::StatusOr<LoadedModel> ParseAndCheck(const ModelFiles& files) {
  VIX_RETURN_IF_ERROR(CheckFileSize(std::ssize(files.bytes)));
  VIX_ASSIGN_OR_RETURN(LoadedModel model, Parse(files));
  VIX_RETURN_IF_ERROR(CheckScene(model.scene));
  MendScene(model);
  return model;
}

}  // namespace

absl::StatusOr<LoadedModel> ReadModel(const ModelFiles& files) {
  absl::StatusOr<LoadedModel> model = ParseAndCheck(files);
  if (model.ok()) return model;
  return absl::Status(model.status().code(), ValidUtf8(absl::StrCat(files.name, " ", model.status().message())));
}

}  // namespace vix
