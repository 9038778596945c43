// One model part of a 3MF package: its objects and what colours them.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/xml.h"
#include "worker/formats/zip_archive.h"

namespace vix {

// Without the namespace's prefix, which each file chooses.
std::string_view LocalName(std::string_view name);

class ModelPart {
 public:
  // Materials and textures go into the model as they are met.
  absl::Status Load(const ZipArchive& archive, const std::string& name, LoadedModel& model);

  pugi::xml_node Model() const { return document_.document_element(); }
  pugi::xml_node Object(int id) const;  // Null if there is none.
  absl::StatusOr<Mesh> ReadMesh(pugi::xml_node object) const;

  // The kinds of resource that were not read.
  const std::set<std::string>& Skipped() const { return skipped_; }

 private:
  // What a triangle's corners may name by number: a material each, a colour each, or a place in one texture each.
  struct Group {
    std::vector<int> materials;
    Attribute rows;
    int material = kNone;
  };

  void AddTexture(const ZipArchive& archive, pugi::xml_node texture, LoadedModel& model);
  void AddGroup(pugi::xml_node resource, Scene& scene);

  pugi::xml_document document_;
  std::map<int, pugi::xml_node> objects_;
  std::map<int, Group> groups_;
  std::map<int, int> material_of_texture_;
  std::set<std::string> skipped_;
};

}  // namespace vix
