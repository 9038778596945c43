#include "worker/formats/obj/obj_materials.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "worker/formats/identify.h"
#include "worker/formats/obj/mtl_material.h"
#include "worker/formats/obj/obj_keywords.h"
#include "worker/formats/reference_name.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// The format parts names by spaces, and exporters write names that hold spaces. So a name ends where ".mtl" does.
std::vector<std::string> LibraryNames(std::string_view statement) {
  constexpr std::string_view kExtension = ".mtl";
  std::vector<std::string> names;
  TextCursor cursor(statement);
  cursor.NextLine();
  while (!cursor.AtLineEnd() && (names.empty() || !cursor.Rest().starts_with('#'))) {
    const char* const start = cursor.Rest().data();
    std::string_view word;
    do {
      word = cursor.Word();
      if (word.ends_with('"')) word.remove_suffix(1);
    } while (!cursor.AtLineEnd() &&
             !IsKeyword(word.substr(word.size() - std::min(word.size(), kExtension.size())), kExtension));
    if (std::string name = ReferenceName({start, word.end()}); !name.empty()) names.push_back(std::move(name));
  }
  return names;
}

class Libraries {
 public:
  Libraries(std::span<const std::string_view> statements, const ModelFiles& files) {
    std::set<std::string> seen;
    for (const std::string_view statement : statements) {
      for (const std::string& name : LibraryNames(statement)) {
        if (!seen.insert(name).second) continue;
        names_.push_back(name);
        if (const auto file = files.referenced.find(name); file != files.referenced.end()) {
          ParseMtl(name, file->second, materials_);
        }
      }
    }
    for (const auto& [name, material] : materials_) by_loose_name_.emplace(Loose(name), &material);
  }

  const std::vector<std::string>& Names() const { return names_; }

  std::set<std::string> NamesOfAllBut(const std::set<const MtlMaterial*>& used) const {
    std::set<std::string> names;
    for (const auto& [name, material] : materials_) {
      if (!used.contains(&material)) names.insert(name);
    }
    return names;
  }

  // Null if no library defines it.
  const MtlMaterial* Find(const std::string& name) const {
    if (const auto exact = materials_.find(name); exact != materials_.end()) return &exact->second;
    const auto loose = by_loose_name_.find(Loose(name));
    return loose == by_loose_name_.end() ? nullptr : loose->second;
  }

 private:
  // Exporters change a name's case, quotes or spaces in one of the two files and not in the other.
  static std::string Loose(std::string name) {
    std::erase_if(name, [](char c) { return absl::ascii_isblank(c) || c == '_' || c == '"'; });
    return absl::AsciiStrToLower(name);
  }

  std::vector<std::string> names_;
  MtlMaterials materials_;
  std::map<std::string, const MtlMaterial*> by_loose_name_;
};

// What follows each `keyword`, in the file's order. Searching skips the millions of lines between them several times as
// fast as walking those would.
std::vector<std::string_view> FindStatements(std::string_view text, std::string_view keyword) {
  std::vector<std::string_view> found;
  for (const char initial : {keyword.front(), absl::ascii_toupper(keyword.front())}) {
    for (size_t at = text.find(initial); at != std::string_view::npos; at = text.find(initial, at + 1)) {
      if (!IsKeyword(text.substr(at, keyword.size()), keyword)) continue;
      const size_t before = text.substr(0, at).find_last_not_of(" \t");
      if (before != std::string_view::npos && text[before] != '\n' && text[before] != '\r') continue;
      TextCursor cursor(text.substr(at));
      cursor.NextLine();
      if (cursor.Word().size() != keyword.size()) continue;
      while (cursor.Rest() == "\\") cursor.NextLine();
      found.push_back(WithoutComment(cursor.Rest()));
    }
  }
  std::ranges::sort(found, {}, [](std::string_view statement) { return statement.data(); });
  return found;
}

}  // namespace

std::vector<std::string> ScanObj(const ModelFiles& files) {
  const Libraries libraries(FindStatements(files.bytes, "mtllib"), files);
  std::vector<std::string> names = libraries.Names();
  if (files.referenced.empty()) return names;
  std::set<const MtlMaterial*> seen = {nullptr};
  for (const std::string_view name : FindStatements(files.bytes, "usemtl")) {
    const MtlMaterial* material = libraries.Find(NameInUtf8(name));
    if (!seen.insert(material).second) continue;
    for (const auto& [keyword, map] : material->maps) names.push_back(map.file);
  }
  return names;
}

void ApplyLibraries(std::span<const std::string_view> statements, const ModelFiles& files, LoadedModel& model) {
  const Libraries libraries(statements, files);
  bool complete = !libraries.Names().empty();
  for (const std::string& name : libraries.Names()) {
    const auto file = files.referenced.find(name);
    const bool found = file != files.referenced.end();
    if (found && !IsLfsPointer(file->second)) continue;
    complete = false;
    model.warnings.push_back("The material library " + name + (found ? " is a Git LFS pointer" : " is missing") +
                             ", so its materials keep only their names.");
  }
  MtlTextures textures(files, model);
  std::vector<std::string> undefined;
  std::set<const MtlMaterial*> used;
  for (Material& material : model.scene.materials) {
    if (const MtlMaterial* source = libraries.Find(material.name)) {
      used.insert(source);
      FillMaterial(*source, textures, material, model.warnings);
    } else {
      undefined.push_back(material.name);
    }
  }
  WarnOf("Materials that nothing uses are left out", libraries.NamesOfAllBut(used), model.warnings);
  if (complete && !undefined.empty()) {
    const int64_t others = std::ssize(undefined) - 1;
    model.warnings.push_back("No material library defines '" + undefined.front() + "'" +
                             (others > 0 ? " or " + Counted(others, "other material", "other materials") : "") + ".");
  }
}

}  // namespace vix
