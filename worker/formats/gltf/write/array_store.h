#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "worker/formats/gltf/gltf_schema.h"

namespace vix::gltf {

// Arrays of different uses may not share a buffer view.
enum class Use : uint8_t {
  kVertices,
  kTriangles,
  kIndices,  // Of lines or points.
  kSparseIndices,
  kTimes,
  kKeys,
  kSplineKeys,
  kBindMatrices,
  kOther,
  kWholeView,  // Bytes with no accessor, which are never packed.
};

struct ArrayFormat {
  Use use = Use::kOther;
  int width = 1;
  Component component;
  bool bounded = false;     // The accessor states its least and greatest values. For floats.
  std::optional<int> grid;  // When compressing, floats are rounded to multiples of 2 to this power.

  friend auto operator<=>(const ArrayFormat&, const ArrayFormat&) = default;
};

// The accessors, views and buffer of a glTF that is being written. Equal arrays are stored once, and arrays of one kind
// share a view. Each Add and Lend gives the index of an accessor, which must not be empty.
class ArrayStore {
 public:
  explicit ArrayStore(bool compress) : compress_(compress) {}

  bool Compresses() const { return compress_; }

  // A number that is not finite becomes 0.
  int Add(std::span<const float> values, ArrayFormat format);
  int Add(std::span<const int> values, const ArrayFormat& format);
  // Elements as a file holds them, with no gaps.
  int AddBytes(std::string bytes, const ArrayFormat& format);
  // Floats, in a sparse accessor if most elements are zero.
  int AddSparse(std::span<const float> values, const ArrayFormat& format);

  // As Add, with no copy where the numbers are stored as they are. They must outlive this object.
  int Lend(std::span<const float> values, const ArrayFormat& format);
  int Lend(std::span<const int> values, const ArrayFormat& format);
  // Gives the index of a view.
  int LendView(std::string_view bytes);

  // Makes them last as long as this object.
  std::span<const float> Keep(std::vector<float> values) { return floats_.emplace_back(std::move(values)); }
  std::string_view Keep(std::string bytes) { return bytes_.emplace_back(std::move(bytes)); }

  // Gives `root` its accessors, bufferViews and buffers. The result is the first buffer, in pieces.
  std::vector<std::string_view> Finish(nlohmann::json& root);

 private:
  struct Place {
    int view = 0;
    size_t offset = 0;
  };
  struct Sparse {
    size_t count = 0;
    Scalar index_type = Scalar::kUint32;
    Place indices, values;
  };
  struct Accessor {
    ArrayFormat format;
    size_t count = 0;
    std::vector<float> low, high;
    Place place;
    std::optional<Sparse> sparse;
  };
  struct View {
    ArrayFormat format;  // Of its first array.
    std::vector<std::string_view> pieces;
    size_t size = 0;
  };

  Place Put(std::string_view bytes, const ArrayFormat& format);
  int Register(std::string_view bytes, const ArrayFormat& format, std::span<const float> values = {});
  int RegisterOwned(std::string bytes, const ArrayFormat& format, std::span<const float> values = {});
  static nlohmann::json Describe(const Accessor& accessor);

  bool compress_;
  std::vector<Accessor> accessors_;
  std::vector<View> views_;
  // Ordered by size and then by bytes, which mostly differ at once: nothing is hashed.
  std::map<std::tuple<ArrayFormat, size_t, std::string_view>, int> known_;
  std::map<std::tuple<ArrayFormat, size_t, std::string_view, std::string_view>, int> known_sparse_;
  std::map<ArrayFormat, int> view_of_kind_;
  std::deque<std::vector<float>> floats_;
  std::deque<std::string> bytes_;
};

}  // namespace vix::gltf
