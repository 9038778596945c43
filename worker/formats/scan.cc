#include "worker/formats/scan.h"

#include <algorithm>

#include "worker/formats/assimp/assimp_reader.h"
#include "worker/formats/gltf/gltf_reader.h"
#include "worker/formats/identify.h"
#include "worker/formats/obj/obj_materials.h"
#include "worker/formats/ply/ply_reader.h"
#include "worker/formats/text_encoding.h"

namespace vix {
namespace {

std::vector<std::string> Scan(InputFormat format, ModelFiles files) {
  const DecodedText text(MayBeText(format) ? files.bytes : std::string_view());
  if (MayBeText(format)) files.bytes = text.View();
  if (format == InputFormat::kGltf) return ScanGltf(files.bytes);
  if (format == InputFormat::kObj) return ScanObj(files);
  if (format == InputFormat::kPly) return ScanPly(files.bytes);
  if (format == InputFormat::kOther) return ScanWithAssimp(files);
  return {};
}

}  // namespace

std::vector<std::string> ScanReferences(const ModelFiles& files) {
  const absl::StatusOr<InputFormat> format = Identify(files.bytes);
  if (!format.ok()) return {};
  std::vector<std::string> names = Scan(*format, files);
  std::erase(names, "");
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace vix
