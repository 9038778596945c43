// A binary or text STL file.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/stl/stl_reader.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes = BytesOf(data, size);
  absl::StatusOr<LoadedModel> model = LooksLikeBinaryStl(bytes) ? ReadBinaryStl(bytes) : ReadTextStl(bytes);
  Accept(model);
  return 0;
}

}  // namespace vix
