#include "worker/formats/3mf/3mf_part.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "kernel/base/status_macros.h"
#include "kernel/scene/srgb.h"
#include "worker/formats/faults.h"
#include "worker/formats/limits.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

// From "#RRGGBB" or "#RRGGBBAA".
std::array<double, 4> LinearColour(std::string_view text) {
  std::array<double, 4> colour{1, 1, 1, 1};
  for (size_t i = 0; i < 4 && 2 * i + 3 <= text.size(); ++i) {
    uint8_t byte = 255;
    std::from_chars(&text[2 * i + 1], &text[2 * i + 1] + 2, byte, 16);
    colour[i] = i == 3 ? byte / 255.0 : LinearFromSrgb(byte / 255.0);
  }
  return colour;
}

std::optional<double> Number(pugi::xml_node element, const char* attribute) {
  return ParseNumber(std::string(absl::StripAsciiWhitespace(element.attribute(attribute).value())));
}

WrapMode TileStyle(pugi::xml_attribute attribute) {
  const std::string_view style = attribute.as_string("wrap");
  return style == "wrap" ? WrapMode::kRepeat : style == "mirror" ? WrapMode::kMirror : WrapMode::kClamp;
}

absl::Status Fault(pugi::xml_node object, const std::string& element, int64_t number, const std::string& cause) {
  return FaultAt(element + " " + Grouped(number) + " of object " + Quoted(object.attribute("id").value()), cause);
}

absl::StatusOr<std::vector<Vec3>> ReadPositions(pugi::xml_node object) {
  std::vector<Vec3> positions;
  for (const pugi::xml_node vertex : object.child("mesh").child("vertices").children("vertex")) {
    const auto x = Number(vertex, "x"), y = Number(vertex, "y"), z = Number(vertex, "z");
    if (!x || !y || !z) return Fault(object, "vertex", std::ssize(positions), "a coordinate is not a finite number");
    positions.push_back({*x, *y, *z});
  }
  return positions;
}

}  // namespace

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

absl::Status ModelPart::Load(const ZipArchive& archive, const std::string& name, LoadedModel& model) {
  VIX_ASSIGN_OR_RETURN(const std::string text, archive.Read(name));
  VIX_RETURN_IF_ERROR(ParseXml(text, document_, name));
  for (const pugi::xml_node resource : Model().child("resources").children()) {
    const std::string_view kind = LocalName(resource.name());
    if (kind == "object") {
      objects_.emplace(resource.attribute("id").as_int(), resource);
      for (const pugi::xml_node member : resource.child("mesh").children()) {
        if (LocalName(member.name()) == "beamlattice") skipped_.emplace("beamlattice");
      }
    } else if (kind == "texture2d") {
      AddTexture(archive, resource, model);
    } else if (kind == "basematerials" || kind == "colorgroup" || kind == "texture2dgroup") {
      AddGroup(resource, model.scene);
    } else {
      skipped_.emplace(kind);
    }
  }
  return absl::OkStatus();
}

pugi::xml_node ModelPart::Object(int id) const {
  const auto found = objects_.find(id);
  return found == objects_.end() ? pugi::xml_node() : found->second;
}

void ModelPart::AddTexture(const ZipArchive& archive, pugi::xml_node texture, LoadedModel& model) {
  Scene& scene = model.scene;
  const std::string uri = texture.attribute("path").value();
  const std::string path = archive.Has(uri) ? uri : WithoutUriEscapes(uri), file = path.substr(path.rfind('/') + 1);
  absl::StatusOr<std::string> bytes = archive.Read(path);
  if (!bytes.ok()) {
    model.warnings.push_back("The texture '" + path + "' is missing or damaged.");
    return;
  }
  const std::string name = ValidUtf8(file.substr(0, file.rfind('.')));
  material_of_texture_[texture.attribute("id").as_int()] = static_cast<int>(scene.materials.size());
  scene.materials.push_back({.name = name, .base_colour_map = {.texture = static_cast<int>(scene.textures.size())}});
  scene.textures.push_back(
      {.image = static_cast<int>(scene.images.size()), .sampler = static_cast<int>(scene.samplers.size())});
  scene.images.push_back({.name = name, .bytes = *std::move(bytes)});
  scene.samplers.push_back(
      {.wrap_u = TileStyle(texture.attribute("tilestyleu")), .wrap_v = TileStyle(texture.attribute("tilestylev"))});
}

void ModelPart::AddGroup(pugi::xml_node resource, Scene& scene) {
  Group& group = groups_[resource.attribute("id").as_int()] = {};
  const std::string_view kind = LocalName(resource.name());
  const bool colours = kind == "colorgroup";
  group.rows = {.name = std::string(colours ? kColours : kTextureCoordinates), .width = colours ? 4 : 2};
  for (const pugi::xml_node entry : resource.children()) {
    if (kind == "basematerials") {
      group.materials.push_back(static_cast<int>(scene.materials.size()));
      const std::array<double, 4> colour = LinearColour(entry.attribute("displaycolor").value());
      scene.materials.push_back({.name = entry.attribute("name").value(),
                                 .base_colour = colour,
                                 .alpha_mode = colour[3] < 1 ? AlphaMode::kBlend : AlphaMode::kOpaque});
    } else if (colours) {
      for (const double part : LinearColour(entry.attribute("color").value()))
        group.rows.values.push_back(static_cast<float>(part));
    } else {
      group.rows.values.push_back(static_cast<float>(Number(entry, "u").value_or(0)));
      group.rows.values.push_back(static_cast<float>(1 - Number(entry, "v").value_or(0)));
    }
  }
  const auto texture = material_of_texture_.find(resource.attribute("texid").as_int(-1));
  if (texture != material_of_texture_.end()) group.material = texture->second;
}

absl::StatusOr<Mesh> ModelPart::ReadMesh(pugi::xml_node object) const {
  Mesh mesh{.name = object.attribute("name").value()};
  VIX_ASSIGN_OR_RETURN(mesh.vertex_sets.emplace_back().positions, ReadPositions(object));
  const int64_t vertices = std::ssize(mesh.vertex_sets[0].positions);
  std::map<std::pair<int, int>, size_t> primitive_of;  // By material and by the width of its corners' rows.
  int64_t count = 0;
  for (const pugi::xml_node triangle : object.child("mesh").child("triangles").children("triangle")) {
    const auto index = [&](const char* name, int fallback) { return triangle.attribute(name).as_int(fallback); };
    const std::array corners = {index("v1", -1), index("v2", -1), index("v3", -1)};
    if (std::ranges::min(corners) < 0 || std::ranges::max(corners) >= vertices) {
      return Fault(object, "triangle", count, "it names a vertex that the object does not have");
    }
    const auto found = groups_.find(index("pid", object.attribute("pid").as_int(-1)));
    const Group* const group = found == groups_.end() ? nullptr : &found->second;
    const int first = index("p1", object.attribute("pindex").as_int()),
              width = group != nullptr && group->materials.empty() ? group->rows.width : 0;
    const std::array rows = {first, index("p2", first), index("p3", first)};
    if (group != nullptr &&
        (std::ranges::min(rows) < 0 ||
         std::ranges::max(rows) >= (width == 0 ? group->materials.size() : group->rows.values.size() / width))) {
      return Fault(object, "triangle", count, "it names a property that its group does not have");
    }
    const int material = group == nullptr ? kNone : width == 0 ? group->materials[first] : group->material;
    const auto [place, added] = primitive_of.try_emplace({material, width}, mesh.primitives.size());
    if (added) mesh.primitives.push_back({.material = material});
    Primitive& primitive = mesh.primitives[place->second];
    primitive.faces.Add(corners);
    ++count;
    if (width == 0) continue;
    if (added) primitive.corner_attributes = {{.name = group->rows.name, .width = width}};
    for (const size_t row : rows) {
      for (int i = 0; i < width; ++i)
        primitive.corner_attributes[0].values.push_back(group->rows.values[row * width + i]);
    }
  }
  VIX_RETURN_IF_ERROR(CheckSize(vertices, count));
  return mesh;
}

}  // namespace vix
