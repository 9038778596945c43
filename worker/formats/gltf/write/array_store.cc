#include "worker/formats/gltf/write/array_store.h"

#include <cmath>

#include <nlohmann/json.hpp>

#include "kernel/base/parallel.h"
#include "worker/formats/gltf/write/array_encoding.h"

namespace vix::gltf {
namespace {

using Json = nlohmann::json;

template <typename T>
std::string_view BytesOf(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

int ComponentCode(Scalar type) { return kFirstComponentType + static_cast<int>(type); }

size_t Padding(size_t size) { return -size % 4; }

void FindBounds(std::span<const float> values, size_t width, std::vector<float>& low, std::vector<float>& high) {
  low.assign(values.begin(), values.begin() + static_cast<ptrdiff_t>(width));
  high = low;
  for (size_t at = 0; at < values.size(); at += width) {
    for (size_t i = 0; i < width; ++i) {
      low[i] = std::min(low[i], values[at + i]);
      high[i] = std::max(high[i], values[at + i]);
    }
  }
  // A sparse accessor keeps no sign of zero, so neither do the bounds.
  for (size_t i = 0; i < width; ++i) {
    low[i] += 0.0F;
    high[i] += 0.0F;
  }
}

Json DescribeView(const ArrayFormat& format, int buffer, size_t offset, size_t size) {
  constexpr int kVertexBuffer = 34962, kIndexBuffer = 34963;
  Json view = {{"buffer", buffer}, {"byteOffset", offset}, {"byteLength", size}};
  if (format.use == Use::kVertices) {
    view["byteStride"] = Stride(format);
    view["target"] = kVertexBuffer;
  }
  if (format.use == Use::kTriangles || format.use == Use::kIndices) view["target"] = kIndexBuffer;
  return view;
}

}  // namespace

int ArrayStore::Add(std::span<const float> values, ArrayFormat format) {
  if (!compress_) format.grid.reset();
  const std::vector<float> rounded = Rounded(values, format);
  return RegisterOwned(Encode(rounded, format), format, rounded);
}

int ArrayStore::Add(std::span<const int> values, const ArrayFormat& format) {
  return RegisterOwned(Encode(values, format), format);
}

int ArrayStore::AddBytes(std::string bytes, const ArrayFormat& format) {
  return RegisterOwned(std::move(bytes), format);
}

int ArrayStore::AddSparse(std::span<const float> values, const ArrayFormat& dense_format) {
  ArrayFormat format = dense_format;
  if (!compress_) format.grid.reset();
  const std::vector<float> rounded = Rounded(values, format);
  const size_t width = format.width, count = rounded.size() / width;
  std::vector<int> indices;
  std::vector<float> substitutes;
  for (size_t i = 0; i < count; ++i) {
    const std::span element = std::span(rounded).subspan(i * width, width);
    // An accessor with no data at all is valid, but not every loader takes one.
    const bool last_chance = indices.empty() && i + 1 == count;
    if (!last_chance && std::ranges::all_of(element, [](float value) { return value == 0; })) continue;
    indices.push_back(static_cast<int>(i));
    substitutes.insert(substitutes.end(), element.begin(), element.end());
  }
  if (2 * indices.size() > count) return RegisterOwned(Encode(rounded, format), format, rounded);

  const ArrayFormat index_format{Use::kSparseIndices, 1, {count <= 0x10000 ? Scalar::kUint16 : Scalar::kUint32}};
  const ArrayFormat value_format{.use = Use::kOther, .width = format.width, .grid = format.grid};
  const std::string_view index_bytes = Keep(Encode(indices, index_format));
  const std::string_view value_bytes = Keep(Encode(substitutes, value_format));
  const auto [known, added] = known_sparse_.try_emplace({format, count, index_bytes, value_bytes}, accessors_.size());
  if (!added) return known->second;
  Accessor& accessor = accessors_.emplace_back(Accessor{.format = format, .count = count});
  accessor.sparse = {indices.size(), index_format.component.type, Put(index_bytes, index_format),
                     Put(value_bytes, value_format)};
  if (format.bounded) FindBounds(rounded, width, accessor.low, accessor.high);
  return known->second;
}

int ArrayStore::Lend(std::span<const float> values, const ArrayFormat& format) {
  const bool changed = IsInteger(format.component.type) || (compress_ && format.grid) ||
                       !std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  if (changed) return Add(values, format);
  ArrayFormat plain = format;
  plain.grid.reset();
  return Register(BytesOf(values), plain, values);
}

int ArrayStore::Lend(std::span<const int> values, const ArrayFormat& format) {
  return format.component.type == Scalar::kUint32 ? Register(BytesOf(values), format) : Add(values, format);
}

int ArrayStore::LendView(std::string_view bytes) {
  const ArrayFormat format{.use = Use::kWholeView};
  const auto [known, added] = known_.try_emplace({format, bytes.size(), bytes}, views_.size());
  if (added) views_.push_back({format, {bytes}, bytes.size()});
  return known->second;
}

ArrayStore::Place ArrayStore::Put(std::string_view bytes, const ArrayFormat& format) {
  // Each filtered number holds its own exponent, so arrays on different grids can share a view.
  const ArrayFormat kind{format.use, format.width, format.component, false,
                         format.grid ? std::optional(0) : std::nullopt};
  const auto [known, added] = view_of_kind_.try_emplace(kind, views_.size());
  if (added) views_.push_back({kind});
  View& view = views_[known->second];
  view.pieces.push_back(bytes);
  return {known->second, std::exchange(view.size, view.size + bytes.size())};
}

int ArrayStore::Register(std::string_view bytes, const ArrayFormat& format, std::span<const float> values) {
  const auto [known, added] = known_.try_emplace({format, bytes.size(), bytes}, accessors_.size());
  if (!added) return known->second;
  Accessor& accessor = accessors_.emplace_back(
      Accessor{.format = format, .count = bytes.size() / Stride(format), .place = Put(bytes, format)});
  if (format.bounded) FindBounds(values, format.width, accessor.low, accessor.high);
  return known->second;
}

int ArrayStore::RegisterOwned(std::string bytes, const ArrayFormat& format, std::span<const float> values) {
  const size_t before = accessors_.size();
  const int index = Register(Keep(std::move(bytes)), format, values);
  if (accessors_.size() == before) bytes_.pop_back();
  return index;
}

Json ArrayStore::Describe(const Accessor& accessor) {
  const auto locate = [](const Place& place, Json& object) {
    object["bufferView"] = place.view;
    if (place.offset > 0) object["byteOffset"] = place.offset;
  };
  const ArrayFormat& format = accessor.format;
  Json entry = {{"componentType", ComponentCode(format.component.type)},
                {"count", accessor.count},
                {"type", std::ranges::find(kElementTypes, format.width, &ElementType::width)->name}};
  if (format.component.normalised) entry["normalized"] = true;
  if (format.bounded) {
    entry["min"] = accessor.low;
    entry["max"] = accessor.high;
  }
  if (const std::optional<Sparse>& sparse = accessor.sparse) {
    entry["sparse"]["count"] = sparse->count;
    entry["sparse"]["indices"]["componentType"] = ComponentCode(sparse->index_type);
    locate(sparse->indices, entry["sparse"]["indices"]);
    locate(sparse->values, entry["sparse"]["values"]);
  } else {
    locate(accessor.place, entry);
  }
  return entry;
}

std::vector<std::string_view> ArrayStore::Finish(Json& root) {
  for (const Accessor& accessor : accessors_) root["accessors"].push_back(Describe(accessor));

  std::vector<PackedView> packed(views_.size());
  const auto pack = [&](int i) {
    if (views_[i].format.use != Use::kWholeView) packed[i] = PackView(views_[i].pieces, views_[i].format);
  };
  if (compress_) ParallelFor(views_.size(), pack, 1);

  std::vector<std::string_view> buffer;
  size_t stored = 0, unpacked = 0;  // The second buffer has no data. It is where packed views would be decoded to.
  for (size_t i = 0; i < views_.size(); ++i) {
    View& view = views_[i];
    Json entry = DescribeView(view.format, 0, stored, view.size);
    if (PackedView& each = packed[i]; each.count > 0) {
      entry = DescribeView(view.format, 1, unpacked, each.count * each.stride);
      unpacked += each.count * each.stride + Padding(each.count * each.stride);
      view.size = each.bytes.size();
      view.pieces = {Keep(std::move(each.bytes))};
      Json& extension = entry["extensions"][kMeshopt] = DescribeView({}, 0, stored, view.size);
      extension.update({{"mode", each.mode}, {"count", each.count}, {"byteStride", each.stride}});
      if (view.format.grid) extension["filter"] = "EXPONENTIAL";
    }
    root["bufferViews"].push_back(std::move(entry));
    buffer.insert(buffer.end(), view.pieces.begin(), view.pieces.end());
    static constexpr std::array<char, 3> kZeros{};
    buffer.emplace_back(kZeros.data(), Padding(view.size));
    stored += view.size + Padding(view.size);
  }
  if (stored > 0) root["buffers"][0]["byteLength"] = stored;
  if (unpacked > 0) {
    root["buffers"][1]["byteLength"] = unpacked;
    root["buffers"][1]["extensions"][kMeshopt]["fallback"] = true;
  }
  return buffer;
}

}  // namespace vix::gltf
