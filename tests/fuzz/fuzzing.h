// What every fuzzer asks of a reader, beyond not upsetting the sanitisers.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernel/scene/flatten.h"
#include "worker/formats/check_scene.h"

namespace vix {

inline std::string_view BytesOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// One input holds several files, parted by this. Takes the first.
inline std::string_view TakeFile(std::string_view& input) {
  constexpr std::string_view kBorder = "\n--next file--\n";
  const std::string_view file = input.substr(0, input.find(kBorder));
  input.remove_prefix(std::min(input.size(), file.size() + kBorder.size()));
  return file;
}

inline void Require(bool met, const char* promise, const absl::Status& status = {}) {
  if (met) return;
  std::cerr << "Broken promise: " << promise << ". " << status << "\n";
  std::abort();
}

// Does what ReadModel does after a reader. A scene that passes must be safe to work on.
inline bool Accept(absl::StatusOr<LoadedModel>& model) {
  if (model.ok()) {
    if (absl::Status status = CheckScene(model->scene); !status.ok()) model = std::move(status);
  }
  if (!model.ok()) return false;
  MendScene(*model);
  const TriangleMesh soup = Flatten(model->scene).soup;
  for (const auto& face : soup.faces) {
    for (const int vertex : face) Require(vertex >= 0 && vertex < soup.positions.size(), "indices are in range");
  }
  return true;
}

inline size_t ShownTriangles(const LoadedModel& model) { return Flatten(model.scene).soup.faces.size(); }

}  // namespace vix
