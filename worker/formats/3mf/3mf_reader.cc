#include "worker/formats/3mf/3mf_reader.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/reframe.h"
#include "worker/formats/3mf/3mf_part.h"
#include "worker/formats/assimp/json_annex.h"
#include "worker/formats/faults.h"
#include "worker/formats/limits.h"
#include "worker/formats/print_units.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// Empty if the package has none.
std::string MainPart(const ZipArchive& archive) {
  constexpr const char* kUsual = "3D/3dmodel.model";
  pugi::xml_document relations;
  if (ParseXml(archive.Read("_rels/.rels").value_or(""), relations).ok()) {
    for (const pugi::xml_node relation : relations.document_element().children()) {
      const std::string target = relation.attribute("Target").value();
      if (!std::string_view(relation.attribute("Type").value()).ends_with("/3dmodel")) continue;
      return archive.Has(target) ? target : WithoutUriEscapes(target);
    }
  }
  return archive.Has(kUsual) ? kUsual : "";
}

// Twelve numbers: the images of the axes, then of the origin.
absl::StatusOr<Transform> TransformOf(pugi::xml_node use) {
  const std::vector<std::string> words =
      absl::StrSplit(use.attribute("transform").value(), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  if (words.empty()) return Transform();
  std::array<Vec3, 4> rows;
  for (size_t i = 0; i < 12; ++i) {
    const std::optional<double> number = words.size() == 12 ? ParseNumber(words[i]) : std::nullopt;
    if (!number)
      return FaultAt("a use of object " + Quoted(use.attribute("objectid").value()), "its transform is not 12 numbers");
    rows[i / 3][static_cast<int>(i % 3)] = *number;
  }
  return Transform{rows[0], rows[1], rows[2], rows[3]};
}

void AddMetadata(pugi::xml_node owner, Annex& annex) {
  nlohmann::json extras;
  for (const pugi::xml_node entry : owner.children("metadata"))
    extras[entry.attribute("name").value()] = entry.child_value();
  if (!extras.is_null()) SetMember(annex, "extras", extras);
}

class PackageReader {
 public:
  explicit PackageReader(const ZipArchive& archive) : archive_(archive) {}

  absl::StatusOr<LoadedModel> Read() && {
    VIX_ASSIGN_OR_RETURN(const ModelPart* const main, Part(MainPart(archive_)));
    for (const pugi::xml_node item : main->Model().child("build").children("item"))
      pending_.push_back({item, main, kNone, 0});
    for (size_t i = 0; i < pending_.size(); ++i) VIX_RETURN_IF_ERROR(AddNode(Use(pending_[i])));

    VIX_ASSIGN_OR_RETURN(const Similarity change, FromPrintUnits(main->Model().attribute("unit").value()));
    Reframe(scene_, change);
    for (const auto& [node, object] : described_) AddMetadata(object.child("metadatagroup"), scene_.nodes[node].annex);
    AddMetadata(main->Model(), scene_.annex);
    std::set<std::string> skipped;
    for (const auto& [name, part] : parts_) skipped.insert(part.Skipped().begin(), part.Skipped().end());
    for (const std::string& kind : skipped)
      model_.warnings.push_back("Its " + Quoted(kind) + " resources are left out.");
    return std::move(model_);
  }

 private:
  // An item of the build, or a component of an object.
  struct Use {
    pugi::xml_node element;
    const ModelPart* part;
    int parent, depth;
  };

  absl::StatusOr<const ModelPart*> Part(const std::string& name) {
    const auto [part, added] = parts_.try_emplace(name);
    if (added) VIX_RETURN_IF_ERROR(part->second.Load(archive_, name, model_));
    return &part->second;
  }

  absl::StatusOr<const ModelPart*> PartOf(const Use& use) {
    for (const pugi::xml_attribute attribute : use.element.attributes()) {
      const std::string path = attribute.value();
      if (LocalName(attribute.name()) == "path") return Part(archive_.Has(path) ? path : WithoutUriEscapes(path));
    }
    return use.part;
  }

  int AppendAt(int parent, const std::string& name, const Transform& transform) {
    const int node = static_cast<int>(scene_.nodes.size());
    scene_.nodes.push_back({.name = name, .transform = transform});
    (parent == kNone ? scene_.roots : scene_.nodes[parent].children).push_back(node);
    return node;
  }

  absl::Status AddNode(const Use& use) {
    VIX_ASSIGN_OR_RETURN(const ModelPart* const part, PartOf(use));
    const pugi::xml_attribute id = use.element.attribute("objectid");
    const pugi::xml_node object = part->Object(id.as_int());
    if (!object) return FaultAt("a use of object " + Quoted(id.value()), "there is no such object");
    if (use.depth > kMaxNesting) return FaultAt("object " + Quoted(id.value()), "it contains itself");
    VIX_ASSIGN_OR_RETURN(const Transform transform, TransformOf(use.element));
    const int node = AppendAt(use.parent, object.attribute("name").as_string(id.value()), transform);
    if (object.child("metadatagroup")) described_.emplace_back(node, object);

    const auto [known, added] = mesh_of_object_.try_emplace(object, kNone);
    if (added) {
      VIX_ASSIGN_OR_RETURN(Mesh mesh, part->ReadMesh(object));
      if (mesh.name.empty()) mesh.name = id.value();
      if (!mesh.primitives.empty()) {
        known->second = static_cast<int>(scene_.meshes.size());
        scene_.meshes.push_back(std::move(mesh));
      }
    }
    scene_.nodes[node].mesh = known->second;
    for (const pugi::xml_node component : object.child("components").children("component")) {
      pending_.push_back({component, part, node, use.depth + 1});
    }
    return CheckNodeCount(std::ssize(pending_));
  }

  const ZipArchive& archive_;
  LoadedModel model_;
  Scene& scene_ = model_.scene;
  std::map<std::string, ModelPart> parts_;
  std::map<pugi::xml_node, int> mesh_of_object_;
  std::vector<Use> pending_;
  std::vector<std::pair<int, pugi::xml_node>> described_;
};

}  // namespace

bool Is3mf(const ZipArchive& archive) { return !MainPart(archive).empty(); }

absl::StatusOr<LoadedModel> Read3mf(const ZipArchive& archive) { return PackageReader(archive).Read(); }

}  // namespace vix
