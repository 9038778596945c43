#include "worker/formats/gltf/gltf_primitive.h"

#include <algorithm>
#include <numeric>

#include "worker/formats/gltf/mending.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

using gltf::Mode;

Mode ReadMode(const JsonField& field) {
  const int64_t mode = field.Count(Mode::kTriangles);
  if (mode > Mode::kTriangleFan) field.Fail("there is no such mode");
  return static_cast<Mode>(mode);
}

// The corners of a strip's or a fan's triangles, as the specification orders them.
std::vector<int> UnrollTriangles(const std::vector<int>& indices, bool strip) {
  std::vector<int> corners;
  for (size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::array triangle = strip ? std::array{indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]}
                                      : std::array{indices[i + 1], indices[i + 2], indices[0]};
    // Strips are joined by triangles that name a vertex twice.
    if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  return corners;
}

std::vector<int> UnrollLines(const std::vector<int>& indices, bool loop) {
  std::vector<int> ends;
  for (size_t i = 1; i < indices.size(); ++i) ends.insert(ends.end(), {indices[i - 1], indices[i]});
  if (loop && indices.size() > 1) ends.insert(ends.end(), {indices.back(), indices.front()});
  return ends;
}

bool IsInfluence(std::string_view name) { return name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"); }

void CheckWidth(std::string_view name, const GltfAccessor& accessor) {
  if (name == kPositions || name == kNormals) accessor.OfWidth(3);
  if (name.starts_with("TEXCOORD_")) accessor.OfWidth(2);
  if ((name == kTangents || name.starts_with("COLOR_")) && accessor.Width() != 4) accessor.OfWidth(3);
  if (IsInfluence(name)) accessor.OfWidth(4);
}

Storage StorageOf(const GltfAccessor& accessor) {
  const auto* const found = std::ranges::find(gltf::kStorages, accessor.Component());
  return found == gltf::kStorages.end() ? Storage::kFloat : static_cast<Storage>(found - gltf::kStorages.begin());
}

// The attributes, then each morph target's.
std::vector<JsonField> AttributeLists(const JsonField& primitive) {
  std::vector<JsonField> lists = primitive["targets"].Items();
  lists.insert(lists.begin(), primitive["attributes"]);
  return lists;
}

}  // namespace

GltfPrimitive::GltfPrimitive(JsonField primitive, GltfSource& source)
    : field_(std::move(primitive)),
      attributes_(field_["attributes"]),
      compression_(field_["extensions"][gltf::kDraco]),
      source_(source),
      mode_(ReadMode(field_["mode"])) {}

bool GltfPrimitive::IsEmpty() const { return !attributes_["POSITION"] || VertexCount() == 0 || IndexCount() == 0; }

std::string GltfPrimitive::VertexKey() const {
  if (compression_) return field_.Path();
  std::string key;
  for (const JsonField& list : AttributeLists(field_)) {
    for (const std::string& name : list.Keys()) key += name + "=" + std::to_string(list[name].Count()) + " ";
    key += ";";
  }
  return key;
}

GltfAccessor GltfPrimitive::Checked(const JsonField& reference) const {
  GltfAccessor accessor = source_.Accessor(reference);
  if (!compression_) accessor.CheckCount(source_.buffers);
  return accessor;
}

int64_t GltfPrimitive::VertexCount() const { return Checked(attributes_["POSITION"]).Count(); }

int64_t GltfPrimitive::VertexNumbers() const {
  int64_t numbers = 0;
  for (const JsonField& list : AttributeLists(field_)) {
    for (const std::string& name : list.Keys()) {
      const GltfAccessor accessor = Checked(list[name]);
      source_.buffers.Afford(numbers += accessor.Count() * accessor.Width(), list[name]);
    }
  }
  return numbers;
}

int64_t GltfPrimitive::IndexCount() const {
  return field_["indices"] ? Checked(field_["indices"]).Count() : VertexCount();
}

int64_t GltfPrimitive::TriangleCount() const {
  if (mode_ < Mode::kTriangles) return 0;
  return mode_ == Mode::kTriangles ? IndexCount() / 3 : std::max<int64_t>(IndexCount() - 2, 0);
}

VertexSet GltfPrimitive::Vertices() {
  VertexSet set;
  {
    const std::vector<float> values = Values("POSITION", source_.Accessor(attributes_["POSITION"]).OfWidth(3), nullptr);
    set.positions.reserve(values.size() / 3);
    for (size_t i = 0; i < values.size(); i += 3) set.positions.push_back({values[i], values[i + 1], values[i + 2]});
  }
  const size_t count = set.positions.size();
  for (const std::string& name : attributes_.Keys()) {
    if (name == kPositions || IsInfluence(name)) continue;
    Attribute& attribute = set.attributes.emplace_back(ForEachVertex(attributes_, name, count));
    if (name == kTangents && attribute.width == 3) attribute = gltf::MendedTangents(attribute, nullptr);
  }
  set.influences = ReadInfluences(count);
  for (const JsonField& target : field_["targets"].Items()) {
    std::vector<Attribute>& offsets = set.targets.emplace_back().offsets;
    for (const std::string& name : target.Keys()) offsets.push_back(ForEachVertex(target, name, count));
  }
  return set;
}

Primitive GltfPrimitive::Elements(int64_t vertex_count) {
  Primitive primitive{.material = field_["material"].OptionalIndexInto(source_.root["materials"]),
                      .annex = source_.Rest(field_, {"attributes", "indices", "material", "mode", "targets",
                                                     "extensions/KHR_draco_mesh_compression"})};
  std::vector<int> indices = Indices(vertex_count);
  const Mode mode = compression_ ? Mode::kTriangles : mode_;
  if (mode == Mode::kTriangles && indices.size() % 3 != 0) {
    field_.Fail("its " + Grouped(std::ssize(indices)) + " corners make no whole triangles");
  }
  if (mode == Mode::kLines && indices.size() % 2 != 0) {
    field_.Fail("its " + Grouped(std::ssize(indices)) + " ends make no whole lines");
  }
  if (mode == Mode::kPoints) {
    primitive.points = std::move(indices);
  } else if (mode < Mode::kTriangles) {
    primitive.lines = mode == Mode::kLines ? std::move(indices) : UnrollLines(indices, mode == Mode::kLineLoop);
  } else {
    primitive.faces = Polygons(mode == Mode::kTriangles ? std::move(indices)
                                                        : UnrollTriangles(indices, mode == Mode::kTriangleStrip));
  }
  return primitive;
}

const DracoPrimitive* GltfPrimitive::Draco() {
  if (compression_ && !draco_) draco_ = std::make_unique<DracoPrimitive>(compression_, source_.buffers);
  return draco_.get();
}

std::vector<float> GltfPrimitive::Values(const std::string& name, const GltfAccessor& accessor, bool* not_finite) {
  return Draco() != nullptr && draco_->Has(name) ? draco_->Read(name, accessor)
                                                 : accessor.Read<float>(source_.buffers, not_finite);
}

Attribute GltfPrimitive::ForEachVertex(const JsonField& attributes, const std::string& name, size_t vertex_count) {
  const GltfAccessor accessor = source_.Accessor(attributes[name]);
  CheckWidth(name, accessor);
  bool not_finite = false;
  const bool in_target = attributes.Value() != attributes_.Value();
  Attribute attribute{
      name, accessor.Width(),
      in_target ? accessor.Read<float>(source_.buffers, &not_finite) : Values(name, accessor, &not_finite),
      StorageOf(accessor)};
  if (attribute.values.size() != attribute.width * vertex_count) {
    attributes[name].Fail("its count is not that of POSITION");
  }
  if (not_finite) {
    source_.warnings.insert("Numbers that are not finite were left out of " + Quoted(name) +
                            (in_target ? " in a morph target." : "."));
  }
  return attribute;
}

// glTF holds them in sets of four.
Influences GltfPrimitive::ReadInfluences(size_t vertex_count) {
  int sets = 0;
  while (attributes_["JOINTS_" + std::to_string(sets)] && attributes_["WEIGHTS_" + std::to_string(sets)]) ++sets;
  if (sets > gltf::kMaxAttributeSets) {
    attributes_.Fail("it has " + Grouped(sets) + " sets of joints, and the limit is " +
                     Grouped(gltf::kMaxAttributeSets));
  }
  if (std::ranges::count_if(attributes_.Keys(), IsInfluence) > 2 * sets) {
    source_.warnings.insert("A set of joints without its weights, or of weights without its joints, is left out.");
  }
  Influences influences{.width = 4 * sets};
  source_.buffers.Afford(influences.width * static_cast<int64_t>(vertex_count), attributes_);
  influences.joints.resize(influences.width * vertex_count);
  influences.weights.resize(influences.joints.size());
  for (size_t n = 0; n < sets; ++n) {
    const std::string joints_name = "JOINTS_" + std::to_string(n);
    const std::vector<float> joints = ForEachVertex(attributes_, joints_name, vertex_count).values;
    const std::vector<float> weights = ForEachVertex(attributes_, "WEIGHTS_" + std::to_string(n), vertex_count).values;
    for (size_t i = 0; i < joints.size(); ++i) {
      // Exporters leave anything at all in the joint of a weight that is 0.
      if (weights[i] <= 0) continue;
      if (joints[i] < 0 || joints[i] > 0xFFFF) attributes_[joints_name].Fail("one is out of range");
      const size_t slot = i / 4 * influences.width + 4 * n + i % 4;
      influences.joints[slot] = static_cast<int>(joints[i]);
      influences.weights[slot] = weights[i];
    }
  }
  return influences;
}

std::vector<int> GltfPrimitive::Indices(int64_t vertex_count) {
  const JsonField reference = field_["indices"];
  std::vector<int> indices;
  if (Draco() != nullptr) {
    indices = draco_->TriangleCorners();
  } else if (reference) {
    indices = source_.Accessor(reference).OfWidth(1).Read<int>(source_.buffers);
  } else {
    indices.resize(vertex_count);
    std::iota(indices.begin(), indices.end(), 0);
  }
  for (const uint32_t index : indices) {
    if (index >= vertex_count) {
      reference.Fail("one names vertex " + Grouped(index) + ", and there are " + Grouped(vertex_count));
    }
  }
  return indices;
}

}  // namespace vix
