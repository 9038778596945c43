#include "worker/formats/gltf/write/vertex_writer.h"

#include <algorithm>
#include <charconv>

#include "worker/formats/gltf/mending.h"
#include "worker/formats/wording.h"

namespace vix::gltf {
namespace {

// Powers of two that compression rounds to.
constexpr int kCoordinateGrid = -14;  // Within an eighth of a texel at 4096.
constexpr int kColourGrid = -12;      // Finer than the darkest step of 8-bit sRGB.
constexpr int kDirectionGrid = -8;    // For what a morph target adds to a normal or a tangent.

constexpr std::string_view kCoordinatePrefix = "TEXCOORD_", kColourPrefix = "COLOR_";

// The n of "PREFIXn", or kNone.
int SetNumber(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return kNone;
  int number = kNone;
  std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
  return number >= 0 && number < kMaxAttributeSets && name.substr(prefix.size()) == std::to_string(number) ? number
                                                                                                           : kNone;
}

bool IsStandard(const Attribute& attribute) {
  const int width = attribute.width;
  if (attribute.name == kNormals) return width == 3;
  if (SetNumber(attribute.name, kCoordinatePrefix) != kNone) return width == 2;
  return (attribute.name == kTangents || SetNumber(attribute.name, kColourPrefix) != kNone) &&
         (width == 3 || width == 4);
}

// By the names that glTF allows: colour sets have no gap, and a name of the user's starts with an underscore.
std::map<std::string, const Attribute*> ByWrittenName(const VertexSet& set, std::set<std::string>& notes) {
  std::map<std::string, const Attribute*> named;
  std::map<int, const Attribute*> colours;
  for (const Attribute& attribute : set.attributes) {
    const std::string& name = attribute.name;
    if (std::ranges::count(kElementTypes, attribute.width, &ElementType::width) == 0) {
      notes.insert("The attribute " + Quoted(name) + " is left out: glTF has no type of its width.");
    } else if (!IsStandard(attribute)) {
      const bool from_extension = name.find(':') != std::string::npos && name.find('_') == 3;
      named.emplace(name.starts_with('_') || from_extension ? name : "_" + name, &attribute);
    } else if (name.starts_with(kColourPrefix)) {
      colours.emplace(SetNumber(name, kColourPrefix), &attribute);
    } else {
      named.emplace(name, &attribute);
    }
  }
  for (int n = 0; const auto& [number, attribute] : colours) named["COLOR_" + std::to_string(n++)] = attribute;
  return named;
}

// How the source held the attribute, if that still holds it exactly.
Component ExactComponent(const Attribute& attribute) {
  const Component component = kStorages[static_cast<int>(attribute.storage)];
  if (!IsInteger(component.type) || attribute.width > 4) return {};
  const double most = FullScale(component.type), scale = component.normalised ? most : 1;
  const bool is_signed = component.type == Scalar::kInt8 || component.type == Scalar::kInt16;
  const double least = !is_signed ? 0 : component.normalised ? -most : -most - 1;
  const bool fits = std::ranges::all_of(attribute.values, [&](float value) {
    const double stored = std::rint(value * scale);
    return stored >= least && stored <= most && static_cast<float>(stored / scale) == value;
  });
  return fits ? component : Component();
}

bool IsUnsignedFraction(const Component& component) {
  return component.normalised && (component.type == Scalar::kUint8 || component.type == Scalar::kUint16);
}

class VertexWriter {
 public:
  VertexWriter(const VertexSet& set, const VertexPlan& plan, ArrayStore& arrays, std::set<std::string>& notes)
      : set_(set), plan_(plan), arrays_(arrays), notes_(notes), named_(ByWrittenName(set, notes)) {}

  VertexAccessors Write() && {
    VertexAccessors written;
    written.attributes["POSITION"] = Positions();
    AddMissingCoordinates();
    for (const auto& [name, attribute] : named_) written.attributes[name] = Values(name, *attribute);
    if (set_.influences.width > 0 || plan_.spare_joint != kNone) WriteInfluences(written.attributes);
    for (size_t i = 0; i < plan_.morph_targets; ++i) {
      written.targets.push_back(i < set_.targets.size() ? Target(set_.targets[i]) : Target({}));
    }
    return written;
  }

 private:
  ArrayFormat PositionFormat() const { return {Use::kVertices, 3, {}, true, plan_.grid}; }

  int Positions() {
    std::vector<float> values(3 * set_.positions.size());
    for (float* to = values.data(); const Vec3& position : set_.positions) {
      const Vec3 offset = position - plan_.origin;
      *to++ = static_cast<float>(offset.x);
      *to++ = static_cast<float>(offset.y);
      *to++ = static_cast<float>(offset.z);
    }
    return plan_.grid ? arrays_.Add(values, PositionFormat())
                      : arrays_.Lend(arrays_.Keep(std::move(values)), PositionFormat());
  }

  // glTF allows no gap between sets, and no material that reads one that is not there. Viewers would read zeros.
  void AddMissingCoordinates() {
    int count = std::min(plan_.coordinate_sets, kMaxAttributeSets);
    for (const auto& [name, attribute] : named_) count = std::max(count, 1 + SetNumber(name, kCoordinatePrefix));
    for (int n = 0; n < count; ++n) {
      if (!named_.emplace("TEXCOORD_" + std::to_string(n), &zeros_).second) continue;
      zeros_.values.resize(2 * set_.positions.size());
      if (n < plan_.coordinate_sets) notes_.insert("A mesh lacks the texture coordinates that its material reads.");
    }
  }

  int Values(const std::string& name, const Attribute& attribute) {
    if (name == kNormals || name == kTangents) return Directions(attribute);
    ArrayFormat format{Use::kVertices, attribute.width, ExactComponent(attribute)};
    const bool coordinates = name.starts_with(kCoordinatePrefix), colours = name.starts_with(kColourPrefix);
    // Other types of coordinates need KHR_mesh_quantization.
    if ((colours || (coordinates && !arrays_.Compresses())) && !IsUnsignedFraction(format.component)) {
      format.component = {};
    }
    if (!IsInteger(format.component.type) && coordinates) format.grid = kCoordinateGrid;
    if (!IsInteger(format.component.type) && colours) format.grid = kColourGrid;
    if (&attribute == &zeros_) return arrays_.Add(attribute.values, format);
    if (name != kColours || std::ranges::all_of(attribute.values, [](float v) { return v >= 0 && v <= 1; })) {
      return arrays_.Lend(attribute.values, format);
    }
    notes_.insert("Vertex colours outside 0 to 1 were clamped, as glTF demands.");
    std::vector<float> clamped = attribute.values;
    for (float& value : clamped) value = std::clamp(value, 0.0F, 1.0F);
    return arrays_.Add(clamped, format);
  }

  // Normals come before tangents, by name.
  int Directions(const Attribute& given) {
    const bool normals = given.name == kNormals;
    Attribute& copy = normals ? mended_normals_ : mended_tangents_;
    const Attribute* sound = &given;
    if (!AreSoundDirections(given)) {
      notes_.insert(std::string(normals ? "Normals" : "Tangents") + " that were not of length 1 were made so.");
      copy = normals ? MendedNormals(given, set_.positions, plan_.primitives) : MendedTangents(given, normals_);
      sound = &copy;
    }
    if (normals) normals_ = sound;
    const ArrayFormat format{Use::kVertices, sound->width};
    if (!arrays_.Compresses()) {
      return sound == &given ? arrays_.Lend(given.values, format) : arrays_.Add(copy.values, format);
    }
    Attribute rounded = *sound;
    RoundDirections(rounded);
    return arrays_.Add(rounded.values, {Use::kVertices, rounded.width, {Scalar::kInt8, true}});
  }

  void WriteInfluences(NamedAccessors& attributes) {
    const size_t count = set_.positions.size();
    Influences influences = MendedInfluences(set_.influences, count, std::max(plan_.spare_joint, 0));
    if (arrays_.Compresses()) RoundWeights(influences);
    const Component joint_type{std::ranges::max(influences.joints) <= 0xFF ? Scalar::kUint8 : Scalar::kUint16};
    const Component weight_type = arrays_.Compresses() ? Component{Scalar::kUint16, true} : Component();
    std::vector<int> joints(4 * count);
    std::vector<float> weights(4 * count);
    for (size_t n = 0; 4 * n < influences.width; ++n) {
      for (size_t vertex = 0; vertex < count; ++vertex) {
        std::copy_n(&influences.joints[vertex * influences.width + 4 * n], 4, &joints[4 * vertex]);
        std::copy_n(&influences.weights[vertex * influences.width + 4 * n], 4, &weights[4 * vertex]);
      }
      attributes["JOINTS_" + std::to_string(n)] = arrays_.Add(joints, {Use::kVertices, 4, joint_type});
      attributes["WEIGHTS_" + std::to_string(n)] = arrays_.Add(weights, {Use::kVertices, 4, weight_type});
    }
  }

  // An offset to an attribute that the vertices lack means nothing, and glTF forbids it.
  NamedAccessors Target(const MorphTarget& target) {
    NamedAccessors written;
    // Some loaders take a target without positions to be the end of the list.
    const Attribute* const moves = FindAttribute(target.offsets, kPositions);
    written["POSITION"] = moves != nullptr
                              ? arrays_.AddSparse(moves->values, PositionFormat())
                              : arrays_.AddSparse(std::vector<float>(3 * set_.positions.size()), PositionFormat());
    for (const auto& [name, base] : named_) {
      const Attribute* const offsets = FindAttribute(target.offsets, base->name);
      if (offsets == nullptr || offsets->width != (name == kTangents ? 3 : base->width)) continue;
      ArrayFormat format{Use::kVertices, offsets->width};
      if (name == kNormals || name == kTangents) format.grid = kDirectionGrid;
      written[name] = arrays_.AddSparse(offsets->values, format);
    }
    return written;
  }

  const VertexSet& set_;
  const VertexPlan& plan_;
  ArrayStore& arrays_;
  std::set<std::string>& notes_;
  std::map<std::string, const Attribute*> named_;
  Attribute zeros_{.width = 2}, mended_normals_, mended_tangents_;
  const Attribute* normals_ = nullptr;
};

}  // namespace

VertexAccessors WriteVertices(const VertexSet& set, const VertexPlan& plan, ArrayStore& arrays,
                              std::set<std::string>& notes) {
  return VertexWriter(set, plan, arrays, notes).Write();
}

}  // namespace vix::gltf
