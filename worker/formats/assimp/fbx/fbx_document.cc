#include "worker/formats/assimp/fbx/fbx_document.h"

#include <algorithm>
#include <set>

#include "kernel/base/status_macros.h"
#include "worker/formats/assimp/tree_limits.h"

namespace vix {

// "Model::arm" in text, and "arm\0\1Model" in binary.
std::string_view FbxObject::Name() const {
  const std::string_view both = record->Value(1).bytes;
  if (const size_t end = both.find('\0'); end != std::string_view::npos) return both.substr(0, end);
  const size_t mark = both.find("::");
  return mark == std::string_view::npos ? both : both.substr(mark + 2);
}

std::vector<const FbxObject*> FbxObject::Children(std::string_view kind, std::string_view type) const {
  std::vector<const FbxObject*> children;
  for (const auto& [child, property] : links) {
    if (property.empty() && child->Kind() == kind && (type.empty() || child->Type() == type)) children.push_back(child);
  }
  return children;
}

const FbxRecord* FbxObject::Property(std::string_view name) const {
  for (const FbxRecord* owner : {record, defaults}) {
    if (owner == nullptr) continue;
    for (const FbxRecord& property : (*owner)["Properties70"].children) {
      if (property.Value().bytes == name) return &property;
    }
  }
  return nullptr;
}

double FbxObject::Number(std::string_view property, double fallback) const {
  const FbxRecord* const found = Property(property);
  return found == nullptr ? fallback : found->Value(kFbxFirstValue).Number();
}

Vec3 FbxObject::Vector(std::string_view property, const Vec3& fallback) const {
  const FbxRecord* const found = Property(property);
  if (found == nullptr) return fallback;
  const auto part = [&](int axis) { return found->Value(kFbxFirstValue + axis).Number(); };
  return {part(0), part(1), part(2)};
}

FbxDocument::FbxDocument(const FbxRecord& file) {
  std::map<std::string_view, const FbxRecord*> templates;
  for (const FbxRecord& kind : file["Definitions"].children) templates[kind.Value().bytes] = &kind["PropertyTemplate"];

  objects_.push_back({.record = &file["GlobalSettings"]});
  std::map<int64_t, size_t> index_of_id = {{0, 0}};
  for (const FbxRecord& record : file["Objects"].children) {
    if (record.Value().Integer() == 0) continue;
    index_of_id[record.Value().Integer()] = objects_.size();
    objects_.push_back({.record = &record, .defaults = templates[record.name]});
  }
  for (const FbxRecord& link : file["Connections"].children) {
    const std::string_view ends = link.Value().bytes;
    const auto child = index_of_id.find(link.Value(1).Integer()), parent = index_of_id.find(link.Value(2).Integer());
    if (!ends.starts_with('O') || child == index_of_id.end() || parent == index_of_id.end()) continue;
    objects_[parent->second].links.push_back({&objects_[child->second], ends == "OP" ? link.Value(3).bytes : ""});
    if (ends == "OP") objects_[child->second].drives.emplace_back(&objects_[parent->second], link.Value(3).bytes);
  }
}

std::vector<const FbxObject*> FbxDocument::All(std::string_view kind) const {
  std::vector<const FbxObject*> all;
  for (const FbxObject& object : objects_) {
    if (object.Kind() == kind) all.push_back(&object);
  }
  return all;
}

std::string_view FileOfTexture(const FbxObject& texture) {
  const std::string_view relative = (*texture.record)["RelativeFilename"].Value().bytes;
  return relative.empty() ? (*texture.record)["FileName"].Value().bytes : relative;
}

std::vector<std::string> ExternalTextures(const FbxDocument& document) {
  std::set<std::string_view> embedded;
  for (const FbxObject* video : document.All("Video")) {
    if (!(*video->record)["Content"].Value().bytes.empty()) embedded.insert(FileOfTexture(*video));
  }
  std::vector<std::string> files;
  for (const FbxObject* texture : document.All("Texture")) {
    if (!embedded.contains(FileOfTexture(*texture))) files.emplace_back(FileOfTexture(*texture));
  }
  return files;
}

absl::Status CheckModelTree(const FbxDocument& document) {
  return CheckTree(&document.Root(), [](const FbxObject* model) { return model->Children("Model"); });
}

}  // namespace vix
