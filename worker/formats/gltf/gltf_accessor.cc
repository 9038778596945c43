#include "worker/formats/gltf/gltf_accessor.h"

#include "worker/formats/faults.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

Scalar ComponentType(const JsonField& field) {
  const int64_t code = field.Count() - gltf::kFirstComponentType;
  if (code < 0 || code > static_cast<int>(Scalar::kFloat)) field.Fail("there is no such component type");
  return static_cast<Scalar>(code);
}

int ElementWidth(const JsonField& field) {
  const auto* const type = std::ranges::find(gltf::kElementTypes, field.Text(), &gltf::ElementType::name);
  if (type == gltf::kElementTypes.end()) field.Fail("there is no type " + Quoted(field.Text()));
  return type->width;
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

GltfBuffers::View GltfAccessor::Dense(GltfBuffers& buffers) const {
  if (field_["bufferView"]) return Elements(field_, count_, int64_t{width_} * SizeOf(type_), buffers);
  constexpr int64_t kFreeZeros = 1 << 20, kForEachByte = 16;
  if (count_ > kFreeZeros + kForEachByte * buffers.TotalSize()) {
    field_["count"].Fail("it is far more than the file has data for");
  }
  return {};
}

template <typename Substitute>
void GltfAccessor::ForEachSparse(GltfBuffers& buffers, const Substitute& substitute) const {
  const JsonField sparse = field_["sparse"];
  const int64_t count = sparse ? sparse["count"].Count() : 0, size = int64_t{width_} * SizeOf(type_);
  if (count == 0) return;
  const Scalar index_type = ComponentType(sparse["indices"]["componentType"]);
  const GltfBuffers::View indices = Elements(sparse["indices"], count, SizeOf(index_type), buffers);
  const GltfBuffers::View values = Elements(sparse["values"], count, size, buffers);
  buffers.Spend(count, sparse);
  for (int64_t i = 0; i < count; ++i) {
    const double element = Load(index_type, &indices.bytes[i * indices.stride]);
    const bool in_range = element >= 0 && element < static_cast<double>(count_);
    if (!in_range) sparse["indices"].Fail("one is past the accessor's count");
    substitute(static_cast<size_t>(element), values.bytes.substr(i * values.stride, size));
  }
}

template <typename T>
void GltfAccessor::Decode(std::string_view bytes, int64_t stride, std::span<T> values) const {
  VisitScalar(type_, [&]<typename Stored>(Stored) {
    if (sizeof(Stored) == sizeof(T) && std::is_integral_v<Stored> == std::is_integral_v<T> &&
        stride == width_ * sizeof(T)) {
      std::memcpy(values.data(), bytes.data(), values.size_bytes());
      return;
    }
    for (int64_t i = 0, element = 0; i < std::ssize(values); ++element) {
      for (int component = 0; component < width_; ++component) {
        const auto stored = Load<Stored>(&bytes[element * stride + component * sizeof(Stored)]);
        // The most negative integer would come out just below -1.
        values[i++] = scale_ == 1 ? static_cast<T>(stored) : static_cast<T>(std::max(stored / scale_, -1.0));
      }
    }
  });
}

template <typename T>
std::vector<T> GltfAccessor::Read(GltfBuffers& buffers, bool* not_finite) const {
  if (std::is_integral_v<T> && !HoldsIntegers()) field_["componentType"].Fail("its use calls for integers");
  const GltfBuffers::View dense = Dense(buffers);
  buffers.Spend(count_ * width_, field_);
  std::vector<T> values(count_ * width_);
  if (!dense.bytes.empty() && count_ > 0) Decode<T>(dense.bytes, dense.stride, values);
  ForEachSparse(buffers, [&](size_t element, std::string_view bytes) {
    Decode(bytes, std::ssize(bytes), std::span(values).subspan(element * width_, width_));
  });
  for (int64_t i = 0; !IsInteger(type_) && i < std::ssize(values); ++i) {
    if (InRange(values[i])) continue;
    if (not_finite == nullptr) field_.Fail("element " + Grouped(i / width_) + " is not finite");
    *not_finite = true;
    values[i] = 0;
  }
  return values;
}

template std::vector<float> GltfAccessor::Read(GltfBuffers&, bool*) const;
template std::vector<int> GltfAccessor::Read(GltfBuffers&, bool*) const;

std::string GltfAccessor::Bytes(GltfBuffers& buffers) const {
  const GltfBuffers::View dense = Dense(buffers);
  buffers.Spend(count_ * width_, field_);
  const size_t size = static_cast<size_t>(width_) * SizeOf(type_);
  std::string bytes(count_ * size, '\0');
  for (int64_t i = 0; !dense.bytes.empty() && i < count_; ++i)
    dense.bytes.copy(&bytes[i * size], size, i * dense.stride);
  ForEachSparse(buffers, [&](size_t element, std::string_view value) { value.copy(&bytes[element * size], size); });
  return bytes;
}

}  // namespace vix
