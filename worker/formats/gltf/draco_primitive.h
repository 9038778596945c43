#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "worker/formats/gltf/gltf_accessor.h"
#include "worker/formats/json_field.h"

namespace draco {
class Mesh;
}

namespace vix {

// A primitive's KHR_draco_mesh_compression, decoded. Throws JsonFault.
class DracoPrimitive {
 public:
  DracoPrimitive(JsonField extension, GltfBuffers& buffers);
  ~DracoPrimitive();

  // An attribute may be left uncompressed, in its accessor.
  bool Has(std::string_view attribute) const { return static_cast<bool>(extension_["attributes"][attribute]); }

  // What accessor.Read would give, had the attribute not been compressed.
  std::vector<float> Read(std::string_view attribute, const GltfAccessor& accessor) const;

  std::vector<int> TriangleCorners() const;

 private:
  JsonField extension_;
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace vix
