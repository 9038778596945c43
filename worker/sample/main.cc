// vixsample: writes a generated mesh to try Vix on.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>

#include <CLI/CLI.hpp>

#include "kernel/base/status_macros.h"
#include "kernel/preview/render.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "kernel/scene/flatten.h"
#include "worker/formats/ply/ply_writer.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/write_model.h"

namespace vix {
namespace {

absl::StatusOr<std::string> Encode(const TriangleMesh& mesh, const std::string& extension) {
  constexpr int kPictureSize = 1024;
  if (extension == ".ply") return WritePly(mesh);
  if (extension == ".png")
    return EncodePng(Render(mesh, Frame(mesh.positions, Viewpoint(), kPictureSize, kPictureSize)));
  const Scene scene =
      Unflatten(mesh, {.parts = {{"sample", "sample"}}, .part_of_region = {0}, .material_of_region = {kNone}});
  VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, extension.substr(1)));
  return std::move(written.bytes);
}

absl::Status Save(const TriangleMesh& mesh, const std::filesystem::path& path) {
  VIX_ASSIGN_OR_RETURN(const std::string bytes, Encode(mesh, path.extension()));
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? absl::OkStatus() : absl::ErrnoToStatus(errno, "Cannot write " + path.string());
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
  bool clean = false;
  CLI::App app("Writes a mesh like an image-to-3D model's raw output: dense and bumpy, with debris and holes.");
  app.add_option("outputs", outputs, "Files to write: .ply, .obj, .glb, or .png for a picture")
      ->required()
      ->check(CheckExtension);
  app.add_option("--triangles", triangles, "About how many")
      ->capture_default_str()
      ->check(CLI::Range(1000, 100'000'000));
  app.add_option("--seed", seed, "Make the random shape of this number, not the elephant");
  app.add_flag("--clean", clean, "Leave out the bumps, debris and holes");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const TriangleMesh mesh =
      MeshSample(seed ? RandomSolid(*seed) : Elephant(),
                 clean ? SampleOptions{.triangles = triangles} : RawOutput(triangles, seed.value_or(0)));
  for (const std::string& output : outputs) {
    if (const absl::Status saved = Save(mesh, output); !saved.ok()) {
      std::cerr << saved.message() << '\n';
      return 1;
    }
  }
  return 0;
}

}  // namespace
}  // namespace vix

int main(int argc, char** argv) { return vix::Run(argc, argv); }
