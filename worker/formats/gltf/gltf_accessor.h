#pragma once

#include <span>
#include <string>
#include <vector>

#include "worker/formats/binary.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/gltf/gltf_schema.h"
#include "worker/formats/json_field.h"

namespace vix {

// A typed array of a glTF file. Throws JsonFault.
class GltfAccessor {
 public:
  explicit GltfAccessor(JsonField accessor);

  int64_t Count() const { return count_; }
  int Width() const { return width_; }
  gltf::Component Component() const { return {type_, scale_ != 1}; }
  bool HoldsIntegers() const { return IsInteger(type_) && scale_ == 1; }

  // What a stored value is divided by.
  double Scale() const { return scale_; }

  // Fails unless an element has that many numbers.
  const GltfAccessor& OfWidth(int width) const;

  // Fails if the file does not hold as many elements as the accessor claims.
  void CheckCount(GltfBuffers& buffers) const { Dense(buffers); }

  // Width() finite numbers for each element, with normalisation and sparse substitution done. T is float or int. A
  // number that is not finite is a fault, unless there is a flag to set: then it becomes 0.
  template <typename T>
  std::vector<T> Read(GltfBuffers& buffers, bool* not_finite = nullptr) const;

  // The elements as they are stored, with no gaps and with sparse substitution done.
  std::string Bytes(GltfBuffers& buffers) const;

 private:
  // Has no bytes if all the elements are zero.
  GltfBuffers::View Dense(GltfBuffers& buffers) const;

  // Calls substitute(element's number, its bytes) for each sparse element.
  template <typename Substitute>
  void ForEachSparse(GltfBuffers& buffers, const Substitute& substitute) const;

  template <typename T>
  void Decode(std::string_view bytes, int64_t stride, std::span<T> values) const;

  JsonField field_;
  Scalar type_;
  int width_;
  int64_t count_;
  double scale_;
};

}  // namespace vix
