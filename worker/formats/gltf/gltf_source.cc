#include "worker/formats/gltf/gltf_source.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"

namespace vix {
namespace {

using Json = nlohmann::json;

enum class Reference : uint8_t { kNothing, kView, kAccessor, kInstancePart };

// What a number in an extension stands for, by the names that extensions conventionally use. `owner` is the key of the
// object or array that holds it, and `key` is empty in an array.
Reference ReferenceAt(std::string_view extension, std::string_view owner, std::string_view key) {
  const auto either = [&](std::string_view one, std::string_view many) {
    return key.ends_with(one) || owner.ends_with(many);
  };
  if (extension == gltf::kInstancing && (key == "TRANSLATION" || key == "ROTATION" || key == "SCALE")) {
    return Reference::kInstancePart;
  }
  const bool table = extension == "EXT_structural_metadata";
  if (either("bufferView", "bufferViews") || either("BufferView", "BufferViews") ||
      (table && (key == "values" || key == "arrayOffsets" || key == "stringOffsets"))) {
    return Reference::kView;
  }
  if (either("accessor", "accessors") || either("Accessor", "Accessors") || owner == "attributes" || key == "indices" ||
      key == "mergeIndices" || key == "mergeValues") {
    return Reference::kAccessor;
  }
  return Reference::kNothing;
}

std::string Base64(std::string_view bytes) { return absl::Base64Escape({bytes.data(), bytes.size()}); }

Json Carried(const JsonField& number, Reference reference, GltfSource& source) {
  const auto index = number.Value()->get<uint64_t>();
  if (reference == Reference::kInstancePart) return true;  // The scene has these as nodes.
  if (reference == Reference::kView && index < source.root["bufferViews"].Size()) {
    const std::string_view bytes = source.buffers.ViewAt(number).bytes;
    source.buffers.Spend(std::ssize(bytes), number);
    if (bytes.empty()) number.Fail("that view is empty");
    return {{gltf::kCarried, Base64(bytes)}};
  }
  if (reference == Reference::kAccessor && index < source.root["accessors"].Size()) {
    const GltfAccessor accessor = source.Accessor(number);
    if (accessor.Count() == 0) number.Fail("that accessor is empty");
    return {{gltf::kCarried, Base64(accessor.Bytes(source.buffers))},
            {"componentType", gltf::kFirstComponentType + static_cast<int>(accessor.Component().type)},
            {"normalized", accessor.Component().normalised},
            {"width", accessor.Width()}};
  }
  return index;
}

// Where a value is in the document.
struct Context {
  std::string_view extension;  // The innermost one, or empty.
  std::string_view owner, key;

  Context Enter(std::string_view member) const { return {key == "extensions" ? member : extension, key, member}; }
};

// ParseJson bounds the depth.
Json Copy(const JsonField& field, const Context& context, GltfSource& source) {
  if (!field) return nullptr;
  const Json& value = *field.Value();
  if (context.key == "extras") return value;
  if (value.is_number_unsigned() && !context.extension.empty()) {
    return Carried(field, ReferenceAt(context.extension, context.owner, context.key), source);
  }
  if (!value.is_structured()) return value;
  Json copy(value.type());
  if (value.is_array()) {
    for (const JsonField& item : field.Items()) copy.push_back(Copy(item, context.Enter(""), source));
  } else {
    for (const std::string& key : field.Keys()) {
      // What null means in an extension is for that to say. In glTF itself it means nothing.
      const bool meant = field[key] || key == "extras" || !context.extension.empty();
      if (meant && key != gltf::kCarried) copy[key] = Copy(field[key], context.Enter(key), source);
    }
  }
  return copy;
}

Json CopyUnread(const JsonField& object, std::span<const std::string_view> read, const Context& context,
                GltfSource& source) {
  Json rest = Json::object();
  for (const std::string& key : object.Keys()) {
    const JsonField member = object[key];
    if (key == gltf::kCarried || std::ranges::count(read, key) > 0) continue;
    // Null and [] are how some exporters leave a member out.
    const bool users = key == "extras" || context.key == "extras";
    if (!users && (!member || (member.IsArray() && member.Size() == 0))) continue;
    if (key == "extensions" && !users && member.Keys().empty()) continue;

    std::vector<std::string_view> read_inside;
    for (const std::string_view path : read) {
      if (path.starts_with(key + "/")) read_inside.push_back(path.substr(key.size() + 1));
    }
    if (read_inside.empty() || !member.IsObject()) {
      rest[key] = Copy(member, users ? Context{.key = "extras"} : context.Enter(key), source);
    } else if (Json inside = CopyUnread(member, read_inside, context.Enter(key), source); !inside.empty()) {
      rest[key] = std::move(inside);
    }
  }
  return rest;
}

}  // namespace

GltfAccessor GltfSource::Accessor(const JsonField& reference) {
  const JsonField accessors = root["accessors"];
  const int index = reference.IndexInto(accessors);
  accessors_read.insert(index);
  return GltfAccessor(accessors[index]);
}

Annex GltfSource::Rest(const JsonField& object, std::span<const std::string_view> read) {
  const Json rest = CopyUnread(object, read, {}, *this);
  return {rest.empty() ? "" : rest.dump()};
}

void AddMember(Annex& annex, std::string_view key, std::string_view json) {
  if (json.empty()) return;
  if (annex.Empty()) {
    annex.json.push_back('{');
  } else {
    annex.json.back() = ',';
  }
  annex.json.append("\"").append(key).append("\":").append(json).append("}");
}

}  // namespace vix
