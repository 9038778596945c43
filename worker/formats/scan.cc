#include "worker/formats/scan.h"

#include <algorithm>

#include "worker/formats/assimp/assimp_reader.h"
#include "worker/formats/gltf/gltf_reader.h"
#include "worker/formats/identify.h"
#include "worker/formats/obj/obj_materials.h"

namespace vix {

std::vector<std::string> ScanReferences(const ModelFiles& files) {
  const std::string_view model = files.bytes;
  const InputFormat format = Identify(model).value_or(InputFormat::kOther);
  std::vector<std::string> names;
  if (format == InputFormat::kGltf) names = ScanGltf(model);
  if (format == InputFormat::kObj) names = ScanObj(model);
  if (format == InputFormat::kOther) names = ScanWithAssimp(files);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace vix
