#include "worker/formats/obj/mtl_writer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "worker/formats/image/image_header.h"
#include "worker/formats/obj/mtl_material.h"
#include "worker/formats/obj/obj_extras.h"
#include "worker/formats/obj/obj_text.h"
#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

std::string Numbers(std::initializer_list<double> numbers) {
  std::string text;
  for (const double number : numbers) AppendNumber(Rounded(number, 1e7), text);
  return text;
}

// Lower case, so that two names differ on any file system.
std::string PlainName(std::string_view name) {
  constexpr size_t kLongest = 48;
  std::string plain;
  for (const char c : name.substr(0, std::min(name.find('.'), kLongest))) {
    if (absl::ascii_isalnum(c) || (!plain.empty() && plain.back() != '_')) {
      plain += absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '_';
    }
  }
  return plain;
}

class LibraryWriter {
 public:
  LibraryWriter(const Scene& scene, const std::string& stem)
      : scene_(scene), stem_(stem), file_of_image_(scene.images.size()) {}

  void Add(const std::string& name, const Material& material) {
    statements_.clear();
    AddFactors(material);
    AddMaps(material);
    AddKept(material);
    library_.bytes += "\nnewmtl " + name + "\n";
    for (const auto& [keyword, statement] : statements_) {
      library_.bytes += keyword + statement.arguments;
      if (statement.image != kNone) library_.bytes += " " + FileOf(statement.image);
      library_.bytes += '\n';
    }
  }

  std::vector<WrittenFile> Finish() && {
    images_.insert(images_.begin(), std::move(library_));
    return std::move(images_);
  }

 private:
  struct Statement {
    std::string arguments;  // Each after a space.
    int image = kNone;
  };

  void AddFactors(const Material& material) {
    const auto& [red, green, blue, alpha] = material.base_colour;
    statements_["Kd"] = {Numbers({red, green, blue})};
    statements_["d"] = {Numbers({material.alpha_mode == AlphaMode::kOpaque ? 1 : alpha})};
    statements_["Ke"] = {Numbers({material.emission[0], material.emission[1], material.emission[2]})};
    statements_["Ns"] = {Numbers({Rounded(ShininessFromRoughness(material.roughness), 1e4)})};
    statements_["Pr"] = {Numbers({material.roughness})};
    statements_["Pm"] = {Numbers({material.metallic.value_or(1)})};
  }

  // A map whose factor is zero shows nothing, and many readers would show it in full.
  void AddMaps(const Material& material) {
    AddMap("map_Kd", material.base_colour_map);
    if (material.alpha_mode != AlphaMode::kOpaque) AddMap("map_d", material.base_colour_map, " -imfchan m");
    if (material.emission != std::array<double, 3>{}) AddMap("map_Ke", material.emission_map);
    if (material.roughness != 0) AddMap("map_Pr", material.metallic_roughness_map, " -imfchan g");
    if (material.metallic != 0) AddMap("map_Pm", material.metallic_roughness_map, " -imfchan b");
    // Readers know one or the other.
    const double strength = material.normal_map.strength;
    for (const char* keyword : {"norm", "map_Bump"}) {
      AddMap(keyword, material.normal_map, strength == 1 ? "" : " -bm" + Numbers({strength}));
    }
  }

  void AddMap(const std::string& keyword, const TextureUse& use, std::string options = "") {
    const int image = ImageOf(use.texture);
    if (image == kNone) return;
    if (use.transform) {
      const auto& [offset, rotation, scale] = *use.transform;
      options += " -s" + Numbers({scale.x, scale.y, 1}) + " -o" + Numbers({offset.x, 1 - scale.y - offset.y, 0});
    }
    const int sampler = scene_.textures[use.texture].sampler;
    if (sampler != kNone && scene_.samplers[sampler].wrap_u == WrapMode::kClamp &&
        scene_.samplers[sampler].wrap_v == WrapMode::kClamp) {
      options += " -clamp on";
    }
    statements_[keyword] = {options + Arguments(OptionsOf(use.annex)), image};
  }

  // The maps that an image was composed of replace it, for as long as the material uses that image.
  void AddKept(const Material& material) {
    const KeptStatements kept = StatementsOf(material.annex);
    for (const auto& [first, second, use] : {std::tuple("map_Kd", "map_d", &material.base_colour_map),
                                             std::tuple("map_Pr", "map_Pm", &material.metallic_roughness_map)}) {
      const auto is_source = [&](const auto& entry) { return entry.second.composed_into == use->texture; };
      if (use->texture == kNone || std::ranges::none_of(kept, is_source)) continue;
      statements_.erase(first);
      statements_.erase(second);
    }
    for (const auto& [keyword, statement] : kept) {
      const bool word = std::ranges::all_of(keyword, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
      const int image = ImageOf(statement.texture);
      if (!word || keyword.empty() || IsKeyword(keyword, "newmtl") || IsMtlMap(keyword) != (image != kNone)) continue;
      if (statement.composed_into != kNone && statements_.contains(keyword)) continue;
      statements_[keyword] = {Arguments(statement.text), image};
    }
  }

  static std::string Arguments(const std::string& text) { return text.empty() ? "" : " " + OneLine(text); }

  // kNone unless there is an image to write, or the path of a missing one.
  int ImageOf(int texture) const {
    const int image = texture >= 0 && texture < scene_.textures.size() ? scene_.textures[texture].image : kNone;
    return image != kNone && !(scene_.images[image].bytes.empty() && OneLine(scene_.images[image].path).empty())
               ? image
               : kNone;
  }

  const std::string& FileOf(int index) {
    std::string& file = file_of_image_[index];
    if (!file.empty()) return file;
    const Image& image = scene_.images[index];
    if (image.bytes.empty()) return file = OneLine(image.path);
    const std::string name = image.name.empty() ? image.path.substr(image.path.rfind('/') + 1) : image.name;
    file = stem_ + "_" + image_names_.Take(PlainName(name)) + ".";
    file += Extension(ReadImageHeader(image.bytes).type);
    images_.push_back({.name = file, .bytes = image.bytes});
    library_.refers_to.push_back(file);
    return file;
  }

  const Scene& scene_;
  const std::string& stem_;
  WrittenFile library_{.name = stem_ + ".mtl", .bytes = "# Vix\n"};
  std::vector<WrittenFile> images_;
  std::vector<std::string> file_of_image_;
  DistinctNames image_names_{"image"};
  std::map<std::string, Statement> statements_;  // Of the material at hand.
};

}  // namespace

std::vector<WrittenFile> WriteMtl(const Scene& scene, std::span<const std::string> names, const std::string& stem) {
  LibraryWriter writer(scene, stem);
  for (size_t i = 0; i < names.size(); ++i) writer.Add(names[i], scene.materials[i]);
  return std::move(writer).Finish();
}

}  // namespace vix
