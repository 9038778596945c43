#pragma once

#include <cstdint>
#include <string>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/draco_primitive.h"
#include "worker/formats/gltf/gltf_source.h"

namespace vix {

// One primitive of a glTF mesh. Nothing is decoded until it is asked for. Throws JsonFault.
class GltfPrimitive {
 public:
  GltfPrimitive(JsonField primitive, GltfSource& source);

  // The specification tells viewers to skip one with no positions.
  bool IsEmpty() const;

  // Equal for primitives whose vertices are the same.
  std::string VertexKey() const;

  // As the accessors claim them, once they are seen to have the data.
  int64_t VertexCount() const;
  int64_t VertexNumbers() const;
  int64_t IndexCount() const;
  int64_t TriangleCount() const;

  VertexSet Vertices();

  // All but its vertex set.
  Primitive Elements(int64_t vertex_count);

 private:
  const DracoPrimitive* Draco();
  GltfAccessor Checked(const JsonField& reference) const;
  std::vector<float> Values(const std::string& name, const GltfAccessor& accessor, bool* not_finite);
  Attribute ForEachVertex(const JsonField& attributes, const std::string& name, size_t vertex_count);
  Influences ReadInfluences(size_t vertex_count);
  std::vector<int> Indices(int64_t vertex_count);

  JsonField field_, attributes_, compression_;
  GltfSource& source_;
  gltf::Mode mode_;
  std::unique_ptr<DracoPrimitive> draco_;
};

}  // namespace vix
