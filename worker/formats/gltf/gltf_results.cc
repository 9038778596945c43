#include "worker/formats/gltf/gltf_results.h"

#include <algorithm>

namespace vix {
namespace {

bool IsKnown(const JsonField& extension) { return extension["version"].Count(0) == gltf::kVixVersion; }

// `count` elements, if that is given.
template <typename T>
std::vector<T> Column(const JsonField& reference, int width, GltfSource& source, std::optional<size_t> count = {}) {
  std::vector<T> values = source.Accessor(reference).OfWidth(width).Read<T>(source.buffers);
  if (count && values.size() != *count * width)
    reference.Fail("it should have " + std::to_string(*count) + " elements");
  return values;
}

Sphere SphereAt(const float* numbers) { return {VectorAt(numbers), numbers[3]}; }

bool Within(int64_t first, int64_t count, size_t size) { return first >= 0 && count >= 0 && first + count <= size; }

bool IsSound(const Meshlet& meshlet, const Meshlets& all, const Mesh& mesh) {
  const auto is_group = [&](int group) { return group == kNone || Within(group, 1, all.groups.size()); };
  if (!Within(meshlet.primitive, 1, mesh.primitives.size()) || meshlet.level < 0 || !is_group(meshlet.made_from) ||
      !is_group(meshlet.merged_into) || !Within(meshlet.first_vertex, meshlet.vertex_count, all.vertices.size()) ||
      !Within(meshlet.first_triangle, meshlet.triangle_count, all.triangles.size() / 3)) {
    return false;
  }
  const size_t vertex_count = mesh.vertex_sets[mesh.primitives[meshlet.primitive].vertex_set].positions.size();
  const auto corners = std::span(all.triangles).subspan(size_t{3} * meshlet.first_triangle);
  return std::ranges::all_of(std::span(all.vertices).subspan(meshlet.first_vertex, meshlet.vertex_count),
                             [&](int vertex) { return Within(vertex, 1, vertex_count); }) &&
         std::ranges::all_of(corners.first(size_t{3} * meshlet.triangle_count),
                             [&](int corner) { return corner < meshlet.vertex_count; });
}

std::vector<MeshletGroup> ReadGroups(const JsonField& accessors, GltfSource& source) {
  if (!accessors["groupErrors"]) return {};
  const auto errors = Column<float>(accessors["groupErrors"], 1, source);
  const auto spheres = Column<float>(accessors["groupSpheres"], 4, source, errors.size());
  std::vector<MeshletGroup> groups;
  for (size_t i = 0; i < errors.size(); ++i) groups.push_back({SphereAt(&spheres[4 * i]), errors[i]});
  return groups;
}

}  // namespace

std::optional<Meshlets> ReadMeshlets(const JsonField& extension, const Mesh& mesh, GltfSource& source) {
  if (!IsKnown(extension)) return std::nullopt;
  const JsonField accessors = extension["accessors"];
  const auto ranges = Column<int>(accessors["ranges"], 4, source);
  const size_t count = ranges.size() / 4;
  const auto links = Column<int>(accessors["links"], 4, source, count);
  const auto spheres = Column<float>(accessors["spheres"], 4, source, count);
  const auto apexes = Column<float>(accessors["coneApexes"], 3, source, count);
  const auto cones = Column<float>(accessors["cones"], 4, source, count);
  const auto corners = Column<int>(accessors["triangles"], 3, source);
  Meshlets all{.groups = ReadGroups(accessors, source),
               .vertices = Column<int>(accessors["vertices"], 1, source),
               .triangles = {corners.begin(), corners.end()}};
  for (size_t i = 0; i < count; ++i) {
    const Meshlet meshlet{.primitive = links[4 * i],
                          .level = links[4 * i + 1],
                          .first_vertex = ranges[4 * i],
                          .vertex_count = ranges[4 * i + 1],
                          .first_triangle = ranges[4 * i + 2],
                          .triangle_count = ranges[4 * i + 3],
                          .bounds = SphereAt(&spheres[4 * i]),
                          .cone_apex = VectorAt(&apexes[3 * i]),
                          .cone_axis = VectorAt(&cones[4 * i]),
                          .cone_cutoff = cones[4 * i + 3],
                          .made_from = links[4 * i + 2],
                          .merged_into = links[4 * i + 3]};
    if (!IsSound(meshlet, all, mesh)) extension.Fail("meshlet " + std::to_string(i) + " has an index out of range");
    // Their ranges may overlap, so checking them is work that the data does not bound.
    source.buffers.Spend(int64_t{meshlet.vertex_count} + meshlet.triangle_count, extension);
    all.meshlets.push_back(meshlet);
  }
  return all;
}

std::optional<DistanceGrid> ReadDistanceField(const JsonField& extension, GltfSource& source) {
  if (!IsKnown(extension)) return std::nullopt;
  const auto [x, y, z] = extension["origin"].Numbers<3>({});
  DistanceGrid grid{.origin = {x, y, z},
                    .spacing = extension["spacing"].Number(),
                    .distances = Column<float>(extension["accessors"]["distances"], 1, source)};
  if (grid.spacing <= 0) extension["spacing"].Fail("it should be more than 0");
  double samples = 1;
  for (int axis = 0; axis < 3; ++axis) {
    grid.size[axis] = static_cast<int>(std::min<int64_t>(extension["size"][axis].Count(), 1 << 30));
    samples *= grid.size[axis];
  }
  if (samples != static_cast<double>(grid.distances.size())) extension["size"].Fail("it is not that of the distances");
  return grid;
}

std::vector<LowerLevel> ReadLowerLevels(const JsonField& node, const JsonField& nodes) {
  const JsonField errors = node["extensions"][gltf::kLodErrors], ids = node["extensions"][gltf::kLod]["ids"];
  if (!IsKnown(errors)) return {};
  std::vector<LowerLevel> levels;
  for (int i = 0; i < ids.Size(); ++i) levels.push_back({ids[i].IndexInto(nodes), errors["errors"][i].Number()});
  return levels;
}

}  // namespace vix
