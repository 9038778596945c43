#include "worker/formats/obj/obj_materials.h"

#include <algorithm>
#include <map>
#include <set>

#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

// The format parts names by spaces, and exporters write names that hold spaces. So a name ends where ".mtl" does.
std::vector<std::string> LibraryNames(std::string_view statement) {
  constexpr std::string_view kExtension = ".mtl";
  std::vector<std::string> names;
  TextCursor cursor(statement);
  cursor.NextLine();
  while (!cursor.Rest().empty() && !cursor.Rest().starts_with('#')) {
    const char* const start = cursor.Rest().data();
    std::string_view word;
    do {
      word = cursor.Word();
      if (word.ends_with('"')) word.remove_suffix(1);
    } while (!cursor.Rest().empty() &&
             !IsKeyword(word.substr(word.size() - std::min(word.size(), kExtension.size())), kExtension));
    std::string name(start, word.end());
    if (name.starts_with('"')) name.erase(0, 1);
    std::ranges::replace(name, '\\', '/');
    if (!name.empty()) names.push_back(std::move(name));
  }
  return names;
}

void ApplyLibrary(std::string_view text, const std::map<std::string_view, Material*>& materials) {
  Material* material = nullptr;
  for (TextCursor cursor(WithoutByteOrderMark(text)); cursor.NextLine();) {
    const std::string_view keyword = cursor.Word();
    if (keyword == "newmtl") {
      const auto found = materials.find(cursor.Rest());
      material = found == materials.end() ? nullptr : found->second;
    } else if (material != nullptr && IsKeyword(keyword, "Kd")) {
      // One number is a grey.
      double value = 1;
      for (int channel = 0; channel < 3; ++channel) {
        value = ParseNumber(cursor.Word()).value_or(value);
        material->base_colour[channel] = std::clamp(value, 0.0, 1.0);
      }
    }
  }
}

}  // namespace

std::vector<std::string> ScanObj(std::string_view text) {
  constexpr std::string_view kKeyword = "mtllib";
  text = WithoutByteOrderMark(text);
  std::vector<std::string> names;
  // Searching skips the millions of lines between them several times as fast as walking those would.
  for (size_t at = text.find(kKeyword); at != std::string_view::npos; at = text.find(kKeyword, at + 1)) {
    const size_t before = text.substr(0, at).find_last_not_of(" \t");
    if (before != std::string_view::npos && text[before] != '\n' && text[before] != '\r') continue;
    TextCursor cursor(text.substr(at));
    cursor.NextLine();
    if (cursor.Word() == kKeyword) std::ranges::move(LibraryNames(cursor.Rest()), std::back_inserter(names));
  }
  return names;
}

std::vector<std::string> ApplyLibraries(std::span<const std::string_view> statements, const ModelFiles& files,
                                        std::span<Material> materials) {
  std::map<std::string_view, Material*> by_name;
  for (Material& material : materials) by_name[material.name] = &material;

  std::vector<std::string> warnings;
  std::set<std::string> seen;
  for (const std::string_view statement : statements) {
    for (const std::string& name : LibraryNames(statement)) {
      if (!seen.insert(name).second) continue;
      if (const auto library = files.referenced.find(name); library != files.referenced.end()) {
        ApplyLibrary(library->second, by_name);
      } else {
        warnings.push_back("The material library " + name + " is missing, so its materials keep only their names.");
      }
    }
  }
  return warnings;
}

}  // namespace vix
