#include "worker/jobs/rig/dressing.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "kernel/base/concurrently.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/rig/wear.h"
#include "worker/formats/gltf/borrow_material.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/write_model.h"

namespace vix::rig {
namespace {

constexpr int kReportVersion = 1;

void Add(const std::string& name, std::string bytes, JobResult& result) {
  result.artefacts.push_back({std::string(kResultFolder) + name, std::move(bytes)});
}

}  // namespace

int Dress(Scene& scene, std::span<const Transform> world, Mesh piece, const Scene& looks) {
  std::map<int, int> borrowed = {{kNone, kNone}};
  for (Primitive& primitive : piece.primitives) {
    if (!borrowed.contains(primitive.material))
      borrowed[primitive.material] = BorrowMaterial(looks, primitive.material, scene);
    primitive.material = borrowed[primitive.material];
  }
  return PutOn(scene, world, std::move(piece));
}

Scene WornAlone(const Scene& body, std::span<const Transform> world, Mesh piece, const Scene& looks) {
  Scene scene = BareSkeleton(body);
  Dress(scene, world, std::move(piece), looks);
  DropUnusedSkins(scene);
  return scene;
}

std::vector<MipMap> DecodedMaps(const Scene& scene) {
  std::vector<bool> shown(scene.images.size());
  for (const Material& material : scene.materials) {
    for (const TextureUse* use :
         {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map, &material.emission_map}) {
      if (use->texture != kNone && scene.textures[use->texture].image != kNone)
        shown[scene.textures[use->texture].image] = true;
    }
  }
  std::vector<MipMap> maps(scene.images.size());
  const auto decode = [&](int image) {
    if (!shown[image]) return;
    if (absl::StatusOr<Raster> raster = DecodeImage(scene.images[image].bytes); raster.ok())
      maps[image] = MipMap(*std::move(raster));
  };
  ParallelFor(maps.size(), decode, 1);
  return maps;
}

absl::Status WriteFolder(const Folder& folder, JobResult& result) {
  absl::StatusOr<std::string> png;
  std::vector<absl::StatusOr<WrittenModel>> models(folder.models.size());
  const auto write = [&](int i) { models[i] = WriteModel(folder.models[i].scene, "glb"); };
  Concurrently([&] { png = EncodePng(folder.sheet); }, [&] { ParallelFor(models.size(), write, 1); });
  for (size_t i = 0; i < models.size(); ++i) {
    VIX_ASSIGN_OR_RETURN(WrittenModel written, std::move(models[i]));
    Add(folder.models[i].name, std::move(written.bytes), result);
    for (std::string& note : written.notes) {
      if (std::ranges::count(result.warnings, note) == 0) result.warnings.push_back(std::move(note));
    }
  }
  VIX_RETURN_IF_ERROR(png.status());
  Add("sheet.png", *std::move(png), result);

  nlohmann::ordered_json report = {{"version", kReportVersion}};
  report.update(nlohmann::ordered_json::parse(result.report_json));
  result.report_json = report.dump();
  Add("report.json", report.dump(2) + "\n", result);
  return absl::OkStatus();
}

}  // namespace vix::rig
