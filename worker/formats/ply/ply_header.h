#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/mesh/mesh.h"
#include "worker/formats/binary.h"

namespace vix {

struct PlyProperty {
  std::string name;
  Scalar type = Scalar::kFloat;
  std::optional<Scalar> length_type;  // Only a list has one.
};

struct PlyElement {
  std::string name;
  int64_t count = 0;
  std::vector<PlyProperty> properties;

  using Names = std::initializer_list<std::string_view>;

  // The first property that goes by one of the names, in any case, or kNone.
  int FindScalar(Names names) const;
  int FindList(Names names) const;

  // The scalar for each component, up to the first that is absent; none if fewer than `least` are there.
  std::vector<int> FindComponents(size_t least, std::initializer_list<Names> components) const;
  std::vector<int> FindColour() const;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // None for text.
  std::vector<PlyElement> elements;
  std::vector<std::string> textures;  // Of MeshLab's "comment TextureFile", as in ModelFiles::referenced.
  int64_t lines = 0;
  std::string_view body;  // All that follows the header.

  // Null if there is no element of that name.
  const PlyElement* Find(std::string_view name) const;
};

// Fails if the body is too short for the counts, so they are safe to allocate by.
absl::StatusOr<PlyHeader> ReadPlyHeader(std::string_view bytes);

}  // namespace vix
