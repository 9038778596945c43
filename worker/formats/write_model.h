#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"

namespace vix {

struct WriteOptions {
  // The scene is its own mirror image, and must stay so bit for bit in a format that rounds, even between meshes.
  bool mirrored = false;
  bool compress = false;  // For glTF: quantise the vertices, and pack all data with meshopt.
  bool paired = false;    // An .obj and a glTF are both written, so neither notes the loss of what the other keeps.
  // Starts the name of each file beside the model, such as an OBJ's "STEM.mtl".
  std::string stem = "model";
};

struct WrittenFile {
  std::string name;
  std::string bytes;
  std::vector<std::string> refers_to;  // The files beside it that it names.
};

struct WrittenModel {
  std::string bytes;
  std::vector<std::string> refers_to;
  std::vector<WrittenFile> beside;
  std::vector<std::string> notes;  // For the user: what the format could not hold.
};

// Writes as much of the scene as the format can hold: "glb", "gltf" and "vrm" all of it, and "obj" the faces it shows.
absl::StatusOr<WrittenModel> WriteModel(const Scene& scene, std::string_view format, const WriteOptions& options = {});

// The note that a glTF of this scene gets if it has polygons, for a caller that cuts them into triangles beforehand.
std::optional<std::string> PolygonsNote(const Scene& scene, const WriteOptions& options);

}  // namespace vix
