// An FBX file's objects, their properties and the links between them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/base/vec.h"
#include "worker/formats/assimp/fbx/fbx_records.h"

namespace vix {

// A property is a record of its name, two types, its flags, and then its values.
inline constexpr size_t kFbxFlags = 3, kFbxFirstValue = 4;

struct FbxObject {
  struct Link {
    const FbxObject* child;
    std::string_view property;  // Of this object, or empty if the child belongs to the whole of it.
  };

  const FbxRecord* record = nullptr;
  const FbxRecord* defaults = nullptr;                                // The properties of its kind's template.
  std::vector<std::pair<const FbxObject*, std::string_view>> drives;  // The properties that it is linked to.
  std::vector<Link> links;                                            // In the file's order.

  std::string_view Kind() const { return record->name; }            // "Model", "Deformer".
  std::string_view Type() const { return record->Value(2).bytes; }  // "LimbNode", "Cluster".
  std::string_view Name() const;

  // The children of that kind, and of that type if one is given, that belong to the whole object.
  std::vector<const FbxObject*> Children(std::string_view kind, std::string_view type = {}) const;

  // Null if neither the object nor its template has it.
  const FbxRecord* Property(std::string_view name) const;
  double Number(std::string_view property, double fallback = 0) const;
  Vec3 Vector(std::string_view property, const Vec3& fallback = {}) const;
};

// Points into the records, which must outlive it.
class FbxDocument {
 public:
  explicit FbxDocument(const FbxRecord& file);
  FbxDocument(const FbxDocument&) = delete;
  FbxDocument& operator=(const FbxDocument&) = delete;

  const FbxObject& Root() const { return objects_.front(); }  // Its properties are the file's global settings.
  std::vector<const FbxObject*> All(std::string_view kind) const;

 private:
  std::vector<FbxObject> objects_;
};

// The image file that a texture shows, as the model names it.
std::string_view FileOfTexture(const FbxObject& texture);

// The files that the document's textures name, and that it does not hold itself.
std::vector<std::string> ExternalTextures(const FbxDocument& document);

// assimp walks the models by recursion, and a loop among them would never end.
absl::Status CheckModelTree(const FbxDocument& document);

}  // namespace vix
