// A glTF made by hand, for tests to add to.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/worker/formats/reading.h"
#include "worker/formats/binary.h"
#include "worker/formats/gltf/glb.h"

namespace vix {

inline constexpr int kUnsignedByte = 5121, kShort = 5122, kUnsignedShort = 5123, kFloat = 5126;

// Starts as the box: accessor and view 0 are its positions, and 1 its indices.
class GltfBox : public testing::Test {
 protected:
  GltfBox() {
    const TriangleMesh box = BoxTriangles();
    for (const Vec3& p : box.positions) {
      for (int axis = 0; axis < 3; ++axis) coordinates_.push_back(static_cast<float>(p[axis]));
    }
    for (const auto& face : box.faces) indices_.insert(indices_.end(), face.begin(), face.end());
    AddAccessor(coordinates_, kFloat, "VEC3", 8);
    AddAccessor(indices_, kUnsignedShort, "SCALAR", 36);
  }

  template <typename T>
  size_t AddView(const std::vector<T>& values) {
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", values.size() * sizeof(T)}});
    for (const T value : values) Store(value, data_);
    json_["buffers"][0]["byteLength"] = data_.size();
    return json_["bufferViews"].size() - 1;
  }

  template <typename T>
  size_t AddAccessor(const std::vector<T>& values, int component, const char* type, int count,
                     bool normalised = false) {
    const size_t view = AddView(values);
    json_["accessors"].push_back({{"bufferView", view},
                                  {"componentType", component},
                                  {"type", type},
                                  {"count", count},
                                  {"normalized", normalised}});
    return json_["accessors"].size() - 1;
  }

  nlohmann::json& Primitive() { return json_["meshes"][0]["primitives"][0]; }
  std::string Glb() const { return *JoinGlb(json_.dump(), data_); }

  std::string RefusalWith(const char* pointer, const nlohmann::json& value) const {
    nlohmann::json changed = json_;
    changed[nlohmann::json::json_pointer(pointer)] = value;
    return RefusalOf(*JoinGlb(changed.dump(), data_));
  }

  std::vector<float> coordinates_;
  std::vector<uint16_t> indices_;
  std::string data_;
  nlohmann::json json_ =
      nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                               "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]})");
};

inline nlohmann::json JsonOf(std::string_view gltf) { return nlohmann::json::parse(SplitGlb(gltf)->json); }

}  // namespace vix
