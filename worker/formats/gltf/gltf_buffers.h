#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "worker/formats/json_field.h"
#include "worker/formats/model_files.h"

namespace vix {

// The file that holds a buffer or an image, by the name that ModelFiles knows it by; none if the model itself does.
std::optional<std::string> ReferencedFile(const JsonField& buffer_or_image);

// None if it is malformed.
std::optional<std::string> DecodeDataUri(std::string_view uri);

// The bytes behind a glTF's buffer views. A buffer is found, and a view decompressed, only when it is first asked for,
// so one that holds no geometry may be missing. Throws JsonFault.
class GltfBuffers {
 public:
  GltfBuffers(JsonField root, std::optional<std::string_view> binary_chunk, const ModelFiles& files);

  struct View {
    std::string_view bytes;  // Valid while this object lives.
    int64_t stride = 0;      // 0 if the elements are packed.
  };

  // The view whose index is at `reference`.
  View ViewAt(const JsonField& reference);

  // The size of the model and all its files: what a count that no bytes back up is held against.
  int64_t TotalSize() const { return total_size_; }

  // Any number of accessors can name the same bytes, or none, so a small file can stand for any amount of data. These
  // fail if that many more numbers would be out of all proportion to the file. Spend also counts them as read.
  void Afford(int64_t numbers, const JsonField& place) const;
  void Spend(int64_t numbers, const JsonField& place);

  int ViewsRead() const { return static_cast<int>(views_.size()); }

 private:
  std::string_view Buffer(int index);
  std::string_view Contents(const JsonField& buffer, int index);
  std::string_view Range(const JsonField& range);
  std::string_view DecodeMeshopt(const JsonField& compression);

  JsonField root_;
  std::optional<std::string_view> binary_chunk_;
  const ModelFiles& files_;
  int64_t total_size_, spent_ = 0;
  std::map<int, std::string_view> buffers_;
  std::map<int, View> views_;
  std::deque<std::string> decoded_;
};

}  // namespace vix
