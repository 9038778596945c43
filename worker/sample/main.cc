// vixsample: writes a generated mesh, a rigged body or an item, to try Vix on.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "kernel/preview/photograph.h"
#include "kernel/preview/render.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/necklace.h"
#include "kernel/sample/noise.h"
#include "kernel/sample/ring.h"
#include "kernel/sample/sample.h"
#include "kernel/sample/weapons.h"
#include "kernel/scene/flatten.h"
#include "platform/usage/describe.h"
#include "proto/build_id.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/ply/ply_writer.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

constexpr int kPictureSize = 1024;

// Warm blotches with fine dark speckles, which only a texture can hold on a simple mesh.
Attribute Paint(const TriangleMesh& mesh) {
  constexpr Vec3 kSand{0.75, 0.5, 0.22}, kRust{0.4, 0.09, 0.04};
  const double size = mesh.Bounds().Diagonal();
  Attribute colours{.name = std::string(kColours), .width = 3};
  for (const Vec3& position : mesh.positions) {
    const double blotch = std::clamp(0.5 + 4 * Noise(14 / size * position, 1), 0.0, 1.0);
    const Vec3 colour = (0.8 + 0.2 * Noise(90 / size * position, 2)) * Lerp(kSand, kRust, blotch);
    for (int channel = 0; channel < 3; ++channel) colours.values.push_back(static_cast<float>(colour[channel]));
  }
  return colours;
}

absl::StatusOr<std::string> Encode(const TriangleMesh& mesh, const std::string& extension, bool painted) {
  if (extension == ".ply") return WritePly(mesh);
  if (extension == ".png")
    return EncodePng(Render(mesh, Frame(mesh.positions, Viewpoint(), kPictureSize, kPictureSize)));
  Scene scene =
      Unflatten(mesh, {.parts = {{"sample", "sample"}}, .part_of_region = {0}, .material_of_region = {kNone}});
  if (painted) scene.meshes[0].vertex_sets[0].attributes.push_back(Paint(mesh));
  VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, extension.substr(1)));
  return std::move(written.bytes);
}

absl::StatusOr<std::string> Encode(const Scene& scene, const std::string& extension) {
  if (extension == ".png") {
    const Stage stage = StageOf(scene);
    return EncodePng(Photograph(stage, Frame(stage.mesh.positions, {25, 5}, kPictureSize, kPictureSize)));
  }
  VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, "glb"));
  return std::move(written.bytes);
}

using Encoder = absl::FunctionRef<absl::StatusOr<std::string>(const std::string& extension)>;

absl::Status Save(const std::filesystem::path& path, Encoder encode) {
  VIX_ASSIGN_OR_RETURN(const std::string bytes, encode(path.extension()));
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? absl::OkStatus() : absl::ErrnoToStatus(errno, "Cannot write " + path.string());
}

int SaveAll(const std::vector<std::string>& outputs, Encoder encode) {
  for (const std::string& output : outputs) {
    if (const absl::Status saved = Save(output, encode); !saved.ok()) {
      std::cerr << saved.message() << '\n';
      return 1;
    }
  }
  return 0;
}

int SaveScene(const std::vector<std::string>& outputs, const Scene& scene) {
  for (const std::string& output : outputs) {
    if (output.ends_with(".glb") || output.ends_with(".png")) continue;
    std::cerr << output << " cannot hold a mannequin or an item: write a .glb, or a .png for a picture\n";
    return 2;
  }
  return SaveAll(outputs, [&](const std::string& extension) { return Encode(scene, extension); });
}

std::vector<std::string> BuildNames() {
  std::vector<std::string> names;
  names.reserve(kMannequinBuilds.size());
  for (const MannequinBuild build : kMannequinBuilds) names.emplace_back(NameOf(build));
  return names;
}

std::string CheckExtension(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  const bool known = extension == ".ply" || extension == ".obj" || extension == ".glb" || extension == ".png";
  return known ? "" : path + " must end in .ply, .obj, .glb or .png";
}

int Run(int argc, char** argv) {
  std::vector<std::string> outputs;
  int triangles = 200'000;
  std::optional<uint64_t> seed;
  bool clean = false, painted = false;
  std::string build_name, item_name;
  const std::map<std::string, Scene (*)()> items = {{"ring", MakeSampleRing},
                                                    {"necklace", [] { return MakeSampleNecklace(); }},
                                                    {"rifle", MakeSampleRifle},
                                                    {"pistol", MakeSamplePistol},
                                                    {"sword", MakeSampleSword}};
  MannequinOptions body;
  CLI::App app("Writes a mesh like an image-to-3D model's raw output: dense and bumpy, with debris and holes.",
               "vixsample");
  app.add_option("OUTPUT", outputs, "Files to write: .ply, .obj, .glb, or .png for a picture")
      ->type_name("")
      ->required()
      ->check(CheckExtension);
  app.add_option("--triangles", triangles, "About how many")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(1000, 100'000'000).description(""));
  app.add_option("--seed", seed, "Make the random shape of this number, not the elephant")->type_name("N");
  app.add_flag("--clean", clean, "Leave out the bumps, debris and holes");
  app.add_flag("--painted", painted, "Give an .obj or a .glb vertex colours");
  CLI::Option* mannequin = app.add_option("--mannequin", build_name, "Make a rigged body of this build instead")
                               ->type_name(absl::StrJoin(BuildNames(), "|"))
                               ->check(CLI::IsMember(BuildNames()).description(""))
                               ->excludes("--triangles", "--seed", "--clean", "--painted");
  app.add_flag("--hair", body.hair, "Give the mannequin long hair")->needs(mannequin);
  app.add_flag("--skirt", body.skirt, "Give the mannequin a skirt")->needs(mannequin);
  app.add_option("--item", item_name, "Make this item to wear or hold instead")
      ->type_name(absl::StrJoin(items, "|", [](std::string* out, const auto& item) { *out += item.first; }))
      ->check(CLI::IsMember(items).description(""))
      ->excludes("--triangles", "--seed", "--clean", "--painted", "--mannequin");
  app.set_version_flag("--version", absl::StrCat("vixsample ", Version(), ", build ", BuildId()));
  if (const auto text = DescribeProgram(app, {argv + 1, argv + argc})) return std::cout << *text << std::flush ? 0 : 1;
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (const std::optional<MannequinBuild> build = MannequinNamed(build_name)) {
    body.build = *build;
    return SaveScene(outputs, MakeMannequin(body).scene);
  }
  if (items.contains(item_name)) return SaveScene(outputs, items.at(item_name)());
  const TriangleMesh mesh =
      MeshSample(seed ? RandomSolid(*seed) : Elephant(),
                 clean ? SampleOptions{.triangles = triangles} : RawOutput(triangles, seed.value_or(0)));
  return SaveAll(outputs, [&](const std::string& extension) { return Encode(mesh, extension, painted); });
}

}  // namespace
}  // namespace vix

int main(int argc, char** argv) { return vix::Run(argc, argv); }
