#include "worker/formats/obj/obj_reader.h"

#include <algorithm>
#include <map>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/obj/obj_materials.h"
#include "worker/formats/obj/obj_statements.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

// Consecutive faces under the same labels.
struct Run {
  const ObjFaces* faces = nullptr;
  int begin = 0, end = 0;
  std::string_view object, group, material;

  int FirstCorner() const { return faces->polygons.Start(begin); }
  int CornerCount() const { return faces->polygons.Start(end) - FirstCorner(); }
};

struct Outline {
  std::vector<Run> runs;
  std::vector<std::string_view> libraries;
  int64_t triangles = 0;
};

Outline OutlineOf(const ObjStatements& file) {
  Outline outline;
  Run run;
  const auto end_run = [&](int end) {
    run.end = end;
    if (run.end > run.begin) outline.runs.push_back(run);
    run.begin = end;
  };
  for (const ObjFaces& faces : file.stretches) {
    run.faces = &faces;
    run.begin = 0;
    for (const ObjLabel& label : faces.labels) {
      end_run(label.first_face);
      switch (label.kind) {
        case ObjLabel::Kind::kObject:
          run.object = label.name;
          break;
        case ObjLabel::Kind::kGroup:
          run.group = label.name;
          break;
        case ObjLabel::Kind::kMaterial:
          run.material = label.name == kNoObjMaterial ? "" : label.name;
          break;
        case ObjLabel::Kind::kLibrary:
          outline.libraries.push_back(label.name);
          break;
      }
    }
    end_run(faces.polygons.Count());
    outline.triangles += faces.polygons.TriangleCount();
  }
  return outline;
}

// The runs that have each value of a label, in order of first use.
std::vector<std::vector<Run>> SortBy(std::string_view Run::* label, const std::vector<Run>& runs) {
  std::map<std::string_view, size_t> numbers;
  std::vector<std::vector<Run>> sorted;
  for (const Run& run : runs) {
    const auto [number, added] = numbers.emplace(run.*label, sorted.size());
    if (added) sorted.emplace_back();
    sorted[number->second].push_back(run);
  }
  return sorted;
}

bool ShareVertices(const std::vector<std::vector<Run>>& groups, size_t vertex_count) {
  if (groups.size() < 2) return false;
  std::vector<int> owners(vertex_count, kNone);
  for (int group = 0; group < groups.size(); ++group) {
    for (const Run& run : groups[group]) {
      for (const int vertex : run.faces->polygons.Corners().subspan(run.FirstCorner(), run.CornerCount())) {
        if (owners[vertex] != kNone && owners[vertex] != group) return true;
        owners[vertex] = group;
      }
    }
  }
  return false;
}

// The label that tells one mesh from another.
std::string_view Run::* MeshLabel(const std::vector<Run>& runs, size_t vertex_count) {
  const bool has_objects = std::ranges::any_of(runs, [](const Run& run) { return !run.object.empty(); });
  return has_objects || ShareVertices(SortBy(&Run::group, runs), vertex_count) ? &Run::object : &Run::group;
}

Primitive Gather(const std::vector<Run>& runs, const std::vector<Vec2>& uvs) {
  size_t corners = 0;
  for (const Run& run : runs) corners += run.CornerCount();
  Primitive primitive;
  primitive.faces.Reserve(corners);
  for (const Run& run : runs) {
    for (int face = run.begin; face < run.end; ++face) primitive.faces.Add(run.faces->polygons[face]);
  }
  if (uvs.empty()) return primitive;

  Attribute coordinates{.name = std::string(kTextureCoordinates), .width = 2};
  coordinates.values.reserve(2 * corners);
  bool any = false;
  for (const Run& run : runs) {
    for (const int index : std::span(run.faces->uv_of_corner).subspan(run.FirstCorner(), run.CornerCount())) {
      any = any || index != kNone;
      const Vec2 uv = index == kNone ? Vec2() : uvs[index];
      coordinates.values.push_back(static_cast<float>(uv.x));
      coordinates.values.push_back(static_cast<float>(1 - uv.y));
    }
  }
  if (any) primitive.corner_attributes.push_back(std::move(coordinates));
  return primitive;
}

VertexSet AllVertices(std::vector<Vec3> positions, std::vector<float> colours) {
  VertexSet set{.positions = std::move(positions)};
  if (colours.empty()) return set;
  std::vector<size_t> blanks;
  for (size_t i = 0; i < colours.size(); ++i) {
    if (colours[i] < 0) blanks.push_back(i);
  }
  Attribute& linear = set.attributes.emplace_back(ColoursFromSrgb(std::move(colours), 3));
  for (const size_t i : blanks) linear.values[i] = 1;
  return set;
}

}  // namespace

absl::StatusOr<LoadedModel> ReadObj(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(ObjStatements file, ParseObj(files.bytes));
  const Outline outline = OutlineOf(file);
  if (outline.runs.empty()) return NoFaces(std::ssize(file.positions));
  VIX_RETURN_IF_ERROR(CheckSize(0, outline.triangles));

  LoadedModel model{.warnings = std::move(file.warnings)};
  Scene& scene = model.scene;
  std::map<std::string_view, int> materials = {{"", kNone}};
  const auto mesh_label = MeshLabel(outline.runs, file.positions.size());
  for (const std::vector<Run>& mesh_runs : SortBy(mesh_label, outline.runs)) {
    Mesh mesh{.name = std::string(mesh_runs.front().*mesh_label)};
    for (const std::vector<Run>& runs : SortBy(&Run::material, mesh_runs)) {
      const auto [material, added] = materials.emplace(runs.front().material, scene.materials.size());
      if (added) scene.materials.push_back({.name = std::string(material->first)});
      mesh.primitives.push_back(Gather(runs, file.uvs));
      mesh.primitives.back().material = material->second;
    }
    scene.AddRoot(std::move(mesh));
  }
  DealVertices(AllVertices(std::move(file.positions), std::move(file.colours)), scene.meshes);

  std::ranges::move(ApplyLibraries(outline.libraries, files, scene.materials), std::back_inserter(model.warnings));
  return model;
}

}  // namespace vix
