#include "worker/formats/assimp/assimp_reader.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/match.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/3mf/3mf_reader.h"
#include "worker/formats/assimp/assimp_import.h"
#include "worker/formats/assimp/collada_document.h"
#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/fbx/fbx_facts.h"
#include "worker/formats/binary.h"
#include "worker/formats/print_units.h"
#include "worker/formats/reference_name.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// What Vix knows of a file before assimp reads it.
struct Source {
  std::string_view bytes;
  std::string extension;  // That of its reader, if that is known.
  Similarity change;
  const FbxDocument* fbx = nullptr;
  const ColladaDocument* collada = nullptr;
};

// Lines, a clip, a rig or a camera are assets too. But the readers of the rarer formats make bare nodes of a damaged
// file, so those count only in formats whose structure Vix has checked.
absl::Status CheckForContent(const Source& source, const Conversion& conversion) {
  const Scene& scene = conversion.scene;
  if (!Instances(scene).empty()) return absl::OkStatus();
  if (!conversion.warnings.empty() && conversion.warnings[0].starts_with("The model needs")) {
    return absl::NotFoundError("has no faces of its own. " + conversion.warnings[0]);
  }
  const bool has_content = source.fbx || source.collada || !scene.clips.empty() || !scene.meshes.empty();
  return has_content ? absl::OkStatus() : NoFaces(0);
}

// assimp tries a name with ever fewer of its folders, so only the first of each is news.
void WarnOfMissingParts(const ModelFiles& files, const std::set<std::string>& asked, Conversion& conversion) {
  const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  std::set<std::string> missing;
  for (const std::string& path : asked) missing.insert(file_name(path));
  for (const auto& [path, bytes] : files.referenced) missing.erase(file_name(path));
  // Those named after the model, and Quake's palette, are only tried in case they are there.
  std::erase_if(missing,
                [](const std::string& name) { return name.starts_with(kModelStem) || name == "colormap.lmp"; });
  conversion.Warn("The model needs files that are missing", missing);
}

absl::StatusOr<LoadedModel> Convert(const ModelFiles& files, const Source& source) {
  std::set<std::string> asked;
  VIX_ASSIGN_OR_RETURN(const AssimpImport import, ImportWithAssimp(files, source.bytes, source.extension, asked));
  Conversion conversion{.source = *import.scene, .format = import.format, .change = source.change};
  WarnOfMissingParts(files, asked, conversion);
  if (source.collada) source.collada->AttachShapes(*import.scene, conversion.warnings);
  VIX_RETURN_IF_ERROR(ConvertNodes(conversion));
  source.fbx ? AddFbxFacts(*source.fbx, conversion) : ConvertClips(conversion);
  if (source.collada) source.collada->AddFacts(conversion);
  ConvertMaterials(conversion, files);
  VIX_RETURN_IF_ERROR(ConvertMeshes(conversion));
  VIX_RETURN_IF_ERROR(CheckForContent(source, conversion));
  if (source.collada) source.collada->AddMorphTracks(conversion);
  if (source.collada) source.collada->Rename(conversion.scene);
  BakeFrame(conversion);
  ConvertCamerasAndLights(conversion);
  FinishTree(conversion);
  if (conversion.From("Quake") || conversion.From("Wolfenstein") || conversion.From("Unreal")) {
    conversion.warnings.emplace_back("If the model's vertices are animated, only their first frame is read.");
  }
  return LoadedModel{.scene = std::move(conversion.scene), .warnings = std::move(conversion.warnings)};
}

absl::StatusOr<LoadedModel> ReadFbx(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(const FbxRecord records, ParseFbx(files.bytes));
  const FbxDocument document(records);
  VIX_RETURN_IF_ERROR(CheckModelTree(document));
  return Convert(files, {.bytes = files.bytes, .extension = "fbx", .fbx = &document});
}

bool HasRoot(const pugi::xml_document& xml, std::string_view name) {
  return IsKeyword(xml.document_element().name(), name);
}

std::string ExtensionOf(const pugi::xml_document& xml) {
  if (HasRoot(xml, "amf")) return "amf";
  if (HasRoot(xml, "X3D")) return "x3d";
  return HasRoot(xml, "mesh") && xml.document_element().child("submeshes") ? "mesh.xml" : "";
}

absl::StatusOr<LoadedModel> ReadXml(const ModelFiles& files) {
  pugi::xml_document xml;
  VIX_RETURN_IF_ERROR(ParseXml(files.bytes, xml));
  if (HasRoot(xml, "COLLADA")) {
    const ColladaDocument document(xml);
    VIX_RETURN_IF_ERROR(document.CheckNodeTree());
    std::ostringstream changed;
    if (document.WasChanged()) xml.save(changed, "", pugi::format_raw);
    return Convert(
        files,
        {.bytes = document.WasChanged() ? changed.view() : files.bytes, .extension = "dae", .collada = &document});
  }
  Source source{.bytes = files.bytes, .extension = ExtensionOf(xml)};
  if (HasRoot(xml, "amf")) {
    VIX_ASSIGN_OR_RETURN(source.change, FromPrintUnits(xml.document_element().attribute("unit").value()));
  }
  xml.reset();
  return Convert(files, source);
}

// A ZAE names its Collada file in a manifest, or has only one. A zipped AMF has only one.
std::string MainXmlIn(const ZipArchive& archive) {
  pugi::xml_document manifest;
  if (ParseXml(archive.Read("manifest.xml").value_or(""), manifest).ok()) {
    const std::string uri = manifest.child_value("dae_root");
    const std::string name = ReferenceName(WithoutUriEscapes(uri.substr(0, uri.find('#'))));
    if (archive.Has(name)) return name;
  }
  for (const std::string& name : archive.Names()) {
    if (absl::EndsWithIgnoreCase(name, ".dae") || absl::EndsWithIgnoreCase(name, ".amf")) return name;
  }
  return "";
}

std::vector<std::string> ColladaImages(std::string_view bytes) {
  pugi::xml_document xml;
  return ParseXml(bytes, xml).ok() && HasRoot(xml, "COLLADA") ? ColladaDocument(xml).ImageFiles()
                                                              : std::vector<std::string>();
}

absl::StatusOr<LoadedModel> ReadZippedXml(const ZipArchive& archive, const std::string& name) {
  VIX_ASSIGN_OR_RETURN(const std::string text, archive.Read(name));
  std::map<std::string, std::string> images;
  for (const std::string& image : ColladaImages(text)) {
    absl::StatusOr<std::string> bytes = archive.Read(ReferenceName(image, name));
    if (bytes.ok()) images[ReferenceName(image)] = *std::move(bytes);
  }
  VIX_ASSIGN_OR_RETURN(LoadedModel model, ReadXml({.bytes = text, .referenced = {images.begin(), images.end()}}));
  for (Image& image : model.scene.images) {
    if (!image.bytes.empty()) image.path.clear();
  }
  return model;
}

absl::StatusOr<LoadedModel> ReadArchive(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(const ZipArchive archive, ZipArchive::Open(files.bytes));
  if (Is3mf(archive)) return Read3mf(archive);
  if (const std::string name = MainXmlIn(archive); !name.empty()) return ReadZippedXml(archive, name);
  for (const std::string& name : archive.Names()) {
    if (absl::EndsWithIgnoreCase(name, ".bsp")) return Convert(files, {.bytes = files.bytes, .extension = "pk3"});
    if (absl::EndsWithIgnoreCase(name, ".ifc")) {
      VIX_ASSIGN_OR_RETURN(const std::string text, archive.Read(name));
      return Convert(files, {.bytes = text, .extension = "ifc"});
    }
  }
  return absl::UnimplementedError("is a zip archive, not a model. Unpack it first.");
}

// These name no other file, and may take long to read.
bool StandsAlone(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 512);
  return ZipArchive::Starts(bytes) || start.starts_with("ISO-10303-21") || start.starts_with("OFF") ||
         start.find("<amf") != std::string_view::npos;
}

// assimp stops at the first of a Half-Life model's numbered files that is missing, which would take a scan for each.
void AddSequenceFiles(std::string_view bytes, std::set<std::string>& asked) {
  constexpr size_t kCountAt = 172;
  constexpr int kMost = 100;
  if (!bytes.starts_with("IDST") || bytes.size() < kCountAt + 4) return;
  for (int i = 1; i < std::min(Load<int32_t>(&bytes[kCountAt]), kMost); ++i) {
    asked.insert(std::string(kModelStem) + (i < 10 ? "0" : "") + std::to_string(i) + ".mdl");
  }
}

std::vector<std::string> PathsIn(const ModelFiles& files) {
  if (StandsAlone(files.bytes)) return {};
  if (LooksLikeFbx(files.bytes)) {
    const absl::StatusOr<FbxRecord> records = ParseFbx(files.bytes);
    return records.ok() ? ExternalTextures(FbxDocument(*records)) : std::vector<std::string>();
  }
  std::string extension;
  if (LooksLikeXml(files.bytes)) {
    pugi::xml_document xml;
    if (!ParseXml(files.bytes, xml).ok()) return {};
    if (HasRoot(xml, "COLLADA")) return ColladaDocument(xml).ImageFiles();
    extension = ExtensionOf(xml);
  }
  std::set<std::string> asked;
  const absl::StatusOr<AssimpImport> import = ImportWithAssimp(files, files.bytes, extension, asked);
  std::vector<std::string> paths = import.ok() ? ExternalTextures(*import->scene) : std::vector<std::string>();
  AddSequenceFiles(files.bytes, asked);
  paths.insert(paths.end(), asked.begin(), asked.end());
  return paths;
}

}  // namespace

absl::StatusOr<LoadedModel> ReadWithAssimp(ModelFiles files) {
  const DecodedText text(files.bytes);
  files.bytes = text.View();
  if (ZipArchive::Starts(files.bytes)) return ReadArchive(files);
  if (LooksLikeFbx(files.bytes)) return ReadFbx(files);
  return LooksLikeXml(files.bytes) ? ReadXml(files) : Convert(files, {.bytes = files.bytes});
}

std::vector<std::string> ScanWithAssimp(ModelFiles files) {
  const DecodedText text(files.bytes);
  files.bytes = text.View();
  std::vector<std::string> names;
  for (const std::string& path : PathsIn(files)) names.push_back(ReferenceName(path));
  std::erase(names, "");
  return names;
}

}  // namespace vix
