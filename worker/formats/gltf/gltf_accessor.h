#pragma once

#include <span>
#include <vector>

#include "worker/formats/binary.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/json_field.h"

namespace vix {

// A typed array of a glTF file. Throws JsonFault.
class GltfAccessor {
 public:
  explicit GltfAccessor(JsonField accessor);

  int64_t Count() const { return count_; }
  int Width() const { return width_; }
  bool HoldsIntegers() const { return IsInteger(type_) && scale_ == 1; }

  // What a stored value is divided by.
  double Scale() const { return scale_; }

  // Fails unless an element has that many numbers.
  const GltfAccessor& OfWidth(int width) const;

  // Width() finite numbers for each element, with normalisation and sparse substitution done. T is float or int.
  template <typename T>
  std::vector<T> Read(GltfBuffers& buffers) const;

 private:
  template <typename T>
  void Decode(std::string_view bytes, int64_t stride, std::span<T> values) const;

  JsonField field_;
  Scalar type_;
  int width_;
  int64_t count_;
  double scale_;
};

}  // namespace vix
