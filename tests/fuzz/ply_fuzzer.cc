// A PLY file in any of its encodings.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/ply/ply_reader.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ScanPly(BytesOf(data, size));
  absl::StatusOr<LoadedModel> model = ReadPly({.bytes = BytesOf(data, size)});
  const bool read = model.ok();
  Require(Accept(model) == read, "the reader finds every fault itself, and so can name its place", model.status());
  return 0;
}

}  // namespace vix
