// An OBJ file and its library: scan, read, write, and read what was written.
#include "tests/fuzz/fuzzing.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/obj/obj_materials.h"
#include "worker/formats/obj/obj_reader.h"
#include "worker/formats/obj/obj_writer.h"
#include "worker/formats/text_encoding.h"

namespace vix {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::string grey = *EncodePng(Raster::Filled(2, 1, {9, 9, 9, 255}));
  static const std::string blue = *EncodePng(Raster::Filled(1, 3, {128, 128, 255, 7}));
  std::string_view input = BytesOf(data, size);
  const DecodedText text(TakeFile(input));
  const ModelFiles files{.bytes = text.View(), .referenced = {{"a.mtl", input}, {"a.png", grey}, {"b.png", blue}}};
  for (const std::string& name : ScanObj(files)) Require(IsUtf8(name), "references are UTF-8");
  absl::StatusOr<LoadedModel> model = ReadObj(files);
  if (!Accept(model)) return 0;

  const WrittenModel written = WriteObj(model->scene, {});
  ModelFiles again{.bytes = written.bytes};
  for (const WrittenFile& file : written.beside) again.referenced[file.name] = file.bytes;
  absl::StatusOr<LoadedModel> read_back = ReadObj(again);
  Require(Accept(read_back), "what is written can be read", read_back.status());
  Require(ShownTriangles(*read_back) == ShownTriangles(*model), "no face is lost");
  Require(read_back->scene.materials.size() == model->scene.materials.size(), "no material is lost");
  return 0;
}

}  // namespace vix
