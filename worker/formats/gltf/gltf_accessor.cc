#include "worker/formats/gltf/gltf_accessor.h"

#include "worker/formats/faults.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

Scalar ComponentType(const JsonField& field) {
  constexpr int kFirstCode = 5120;  // OpenGL's numbers, which run in the order of Scalar.
  const int64_t code = field.Count() - kFirstCode;
  if (code < 0 || code > static_cast<int>(Scalar::kFloat)) field.Fail("there is no such component type");
  return static_cast<Scalar>(code);
}

int ElementWidth(const JsonField& field) {
  const std::string_view type = field.Text();
  if (type == "SCALAR") return 1;
  if (type == "VEC2") return 2;
  if (type == "VEC3") return 3;
  if (type == "VEC4") return 4;
  if (type == "MAT4") return 16;
  field.Fail(Quoted(type) + " is no type for geometry");
}

// The bytes of `count` elements, from the first one on, and the step between them.
GltfBuffers::View Elements(const JsonField& owner, int64_t count, int64_t size, GltfBuffers& buffers) {
  const GltfBuffers::View view = buffers.ViewAt(owner["bufferView"]);
  const int64_t offset = owner["byteOffset"].Count(0), stride = view.stride == 0 ? size : view.stride;
  if (stride < size) owner.Fail("its elements are larger than its view's stride");
  const int64_t end = count == 0 ? offset : offset + (count - 1) * stride + size;
  if (end > std::ssize(view.bytes)) {
    owner.Fail("its " + Grouped(count) + " elements need " + Grouped(end) + " bytes, and its view has " +
               Grouped(std::ssize(view.bytes)));
  }
  return {view.bytes.substr(offset), stride};
}

}  // namespace

GltfAccessor::GltfAccessor(JsonField accessor)
    : field_(std::move(accessor)),
      type_(ComponentType(field_["componentType"])),
      width_(ElementWidth(field_["type"])),
      count_(field_["count"].Count()),
      scale_(field_["normalized"].Flag() ? FullScale(type_) : 1) {}

const GltfAccessor& GltfAccessor::OfWidth(int width) const {
  if (width != width_) field_["type"].Fail("its use calls for " + Counted(width, "number", "numbers") + " an element");
  return *this;
}

template <typename T>
void GltfAccessor::Decode(std::string_view bytes, int64_t stride, std::span<T> values) const {
  VisitScalar(type_, [&]<typename Stored>(Stored) {
    for (int64_t i = 0, element = 0; i < std::ssize(values); ++element) {
      for (int component = 0; component < width_; ++component) {
        const auto stored = Load<Stored>(&bytes[element * stride + component * sizeof(Stored)]);
        if (!InRange(stored)) field_.Fail("element " + Grouped(element) + " is not finite");
        // The most negative integer would come out just below -1.
        values[i++] = scale_ == 1 ? static_cast<T>(stored) : static_cast<T>(std::max(stored / scale_, -1.0));
      }
    }
  });
}

template <typename T>
std::vector<T> GltfAccessor::Read(GltfBuffers& buffers) const {
  if (std::is_integral_v<T> && !HoldsIntegers()) field_["componentType"].Fail("its use calls for integers");
  const int size = width_ * SizeOf(type_);
  std::vector<T> values;
  if (field_["bufferView"]) {
    const GltfBuffers::View dense = Elements(field_, count_, size, buffers);
    values.resize(count_ * width_);
    Decode<T>(dense.bytes, dense.stride, values);
  } else {
    constexpr int64_t kFreeZeros = 1 << 20;
    if (count_ > kFreeZeros + buffers.TotalSize()) field_["count"].Fail("it is far more than the file has data for");
    values.resize(count_ * width_);
  }

  if (const JsonField sparse = field_["sparse"]) {
    const int64_t count = sparse["count"].Count();
    const Scalar index_type = ComponentType(sparse["indices"]["componentType"]);
    const GltfBuffers::View indices = Elements(sparse["indices"], count, SizeOf(index_type), buffers);
    const GltfBuffers::View substitutes = Elements(sparse["values"], count, size, buffers);
    for (int64_t i = 0; i < count; ++i) {
      const double element = Load(index_type, &indices.bytes[i * indices.stride]);
      const bool in_range = element >= 0 && element < static_cast<double>(count_);
      if (!in_range) sparse["indices"].Fail("one is past the accessor's count");
      Decode(substitutes.bytes.substr(i * substitutes.stride), size,
             std::span(values).subspan(static_cast<size_t>(element) * width_, width_));
    }
  }
  return values;
}

template std::vector<float> GltfAccessor::Read(GltfBuffers&) const;
template std::vector<int> GltfAccessor::Read(GltfBuffers&) const;

}  // namespace vix
