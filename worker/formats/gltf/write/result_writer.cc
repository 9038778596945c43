#include "worker/formats/gltf/write/result_writer.h"

#include <charconv>

namespace vix::gltf {
namespace {

void Push(const Vec3& v, std::vector<float>& values) {
  for (int axis = 0; axis < 3; ++axis) values.push_back(static_cast<float>(v[axis]));
}

float RoundedUp(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest < value ? std::nextafter(nearest, std::numeric_limits<float>::max()) : nearest;
}

// A sphere in doubles grows by what rounding to floats can move its centre and the vertices in it. The margin rises
// with the radius, so spheres that nested still do.
void Push(const Sphere& sphere, const Vec3& origin, std::vector<float>& values) {
  const Vec3 centre = sphere.centre - origin;
  Push(centre, values);
  const float* const stored = &values[values.size() - 3];
  const bool exact = Vec3{stored[0], stored[1], stored[2]} == centre && RoundedUp(sphere.radius) == sphere.radius;
  values.push_back(RoundedUp(sphere.radius + (exact ? 0 : 0x1p-22 * (Length(centre) + 2 * sphere.radius))));
}

// To three digits, which rounding the mesh seldom changes.
double Shortened(double value) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 2).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

}  // namespace

Json WriteMeshlets(const Meshlets& meshlets, std::span<const int> primitive_numbers, const Vec3& origin,
                   Document& document) {
  std::vector<int> ranges, links;
  std::vector<float> spheres, apexes, cones, group_spheres, group_errors;
  for (const Meshlet& each : meshlets.meshlets) {
    ranges.insert(ranges.end(), {each.first_vertex, each.vertex_count, each.first_triangle, each.triangle_count});
    links.insert(links.end(), {primitive_numbers[each.primitive], each.level, each.made_from, each.merged_into});
    Push(each.bounds, origin, spheres);
    Push(each.cone_apex - origin, apexes);
    Push(each.cone_axis, cones);
    cones.push_back(RoundedUp(each.cone_cutoff));
  }
  for (const MeshletGroup& group : meshlets.groups) {
    Push(group.bounds, origin, group_spheres);
    group_errors.push_back(RoundedUp(group.error));
  }

  ArrayStore& arrays = document.arrays;
  const Component word{Scalar::kUint32};
  Json accessors;
  accessors["ranges"] = arrays.Add(ranges, {Use::kOther, 4, word});
  accessors["links"] = arrays.Add(links, {Use::kOther, 4, word});
  accessors["spheres"] = arrays.Add(spheres, {Use::kOther, 4});
  accessors["coneApexes"] = arrays.Add(apexes, {Use::kOther, 3});
  accessors["cones"] = arrays.Add(cones, {Use::kOther, 4});
  accessors["vertices"] = arrays.Lend(meshlets.vertices, {Use::kOther, 1, word});
  accessors["triangles"] =
      arrays.AddBytes({meshlets.triangles.begin(), meshlets.triangles.end()}, {Use::kOther, 3, {Scalar::kUint8}});
  if (!meshlets.groups.empty()) {
    accessors["groupSpheres"] = arrays.Add(group_spheres, {Use::kOther, 4});
    accessors["groupErrors"] = arrays.Add(group_errors, {Use::kOther, 1});
  }
  return {{"version", kVixVersion}, {"accessors", std::move(accessors)}};
}

Json WriteDistanceField(const DistanceGrid& grid, Document& document) {
  Json extension = {
      {"version", kVixVersion}, {"origin", Triple(grid.origin)}, {"spacing", grid.spacing}, {"size", grid.size}};
  extension["accessors"]["distances"] = document.arrays.Lend(grid.distances, {});
  return extension;
}

void WriteLowerLevels(std::span<const LowerLevel> levels, double diagonal, Json& node) {
  constexpr double kScreenRows = 1080;
  Json ids, errors, coverages;
  double coverage = 1;
  for (const LowerLevel& level : levels) {
    ids.push_back(level.node);
    errors.push_back(level.error);
    // The level before is needed while this one's error would span more than a pixel.
    if (level.error > 0) coverage = std::min(coverage, Square(diagonal / (kScreenRows * level.error)));
    coverages.push_back(Shortened(coverage));
  }
  coverages.push_back(0);  // The last level is never culled.
  node["extensions"][kLod]["ids"] = std::move(ids);
  node["extensions"][kLodErrors] = {{"version", kVixVersion}, {"errors", std::move(errors)}};
  if (Json* const extras = OpenExtras(node)) (*extras)["MSFT_screencoverage"] = std::move(coverages);
}

}  // namespace vix::gltf
