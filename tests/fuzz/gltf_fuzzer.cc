// A glTF file and its buffer, or a GLB: scan, read, write, and read what was written.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/gltf/gltf_reader.h"
#include "worker/formats/gltf/gltf_writer.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view input = BytesOf(data, size);
  const std::string_view document = TakeFile(input);
  ScanGltf(document);
  absl::StatusOr<LoadedModel> model = ReadGltf({.bytes = document, .referenced = {{"a.bin", input}}});
  if (!Accept(model)) return 0;

  const absl::StatusOr<WrittenModel> written =
      WriteGltf(model->scene, GltfContainer::kBinary, {.compress = size % 2 == 1});
  if (!written.ok()) return 0;
  absl::StatusOr<LoadedModel> read_back = ReadGltf({.bytes = written->bytes});
  Require(Accept(read_back), "what is written can be read", read_back.status());
  Require(ShownTriangles(*read_back) == ShownTriangles(*model), "no face is lost");
  return 0;
}

}  // namespace vix
