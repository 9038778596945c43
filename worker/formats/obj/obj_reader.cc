#include "worker/formats/obj/obj_reader.h"

#include <algorithm>
#include <map>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/obj/obj_extras.h"
#include "worker/formats/obj/obj_materials.h"
#include "worker/formats/obj/obj_normals.h"
#include "worker/formats/text_encoding.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

using Runs = std::vector<ObjRun>;

struct Outline {
  Runs runs;
  std::vector<std::string_view> libraries;
  int64_t triangles = 0, line_ends = 0, points = 0;
};

Outline OutlineOf(const ObjStatements& file) {
  Outline outline;
  ObjRun run;
  const auto end_run = [&](const ObjPlace& end) {
    run.end = end;
    if (run.end != run.begin) outline.runs.push_back(run);
    run.begin = end;
  };
  for (const ObjStretch& stretch : file.stretches) {
    run.stretch = &stretch;
    run.begin = {};
    for (const auto& [kind, name, place] : stretch.labels) {
      end_run(place);
      if (kind == ObjKeyword::kObject) run.object = name;
      if (kind == ObjKeyword::kGroup) run.group = name;
      if (kind == ObjKeyword::kMaterial) run.material = name == kNoObjMaterial ? "" : name;
      if (kind == ObjKeyword::kSmoothing) run.smoothing = name == "0" || IsKeyword(name, "off") ? "" : name;
      if (kind == ObjKeyword::kLibrary) outline.libraries.push_back(name);
    }
    end_run(stretch.End());
    outline.triangles += stretch.faces.TriangleCount();
    outline.line_ends += std::ssize(stretch.lines);
    outline.points += std::ssize(stretch.points);
  }
  return outline;
}

// The runs that have each value of a label, in order of first use.
std::vector<Runs> SortBy(std::string_view ObjRun::* label, const Runs& runs) {
  std::map<std::string_view, size_t> numbers;
  std::vector<Runs> sorted;
  for (const ObjRun& run : runs) {
    const auto [number, added] = numbers.emplace(run.*label, sorted.size());
    if (added) sorted.emplace_back();
    sorted[number->second].push_back(run);
  }
  return sorted;
}

bool ShareVertices(const std::vector<Runs>& groups, size_t vertex_count) {
  if (groups.size() < 2) return false;
  std::vector<int> owners(vertex_count, kNone);
  for (int group = 0; group < groups.size(); ++group) {
    for (const ObjRun& run : groups[group]) {
      for (const int vertex : run.Faces().Corners()) {
        if (owners[vertex] != kNone && owners[vertex] != group) return true;
        owners[vertex] = group;
      }
    }
  }
  return false;
}

// The label that tells one mesh from another.
std::string_view ObjRun::* MeshLabel(const Runs& runs, size_t vertex_count) {
  const bool has_objects = std::ranges::any_of(runs, [](const ObjRun& run) { return !run.object.empty(); });
  return has_objects || ShareVertices(SortBy(&ObjRun::group, runs), vertex_count) ? &ObjRun::object : &ObjRun::group;
}

// The file's texture coordinates or its normals, on their way to an attribute.
template <size_t N>
struct CornerValues {
  std::string_view name;
  ObjCornerIndices ObjStretch::* indices;
  std::vector<std::array<float, N>> values;
  std::array<float, N> fallback;

  // Most large files have one value at each vertex, which takes a sixth of the room. If so, the values move there.
  void TryForEachVertex(const Runs& runs, VertexSet& pool) {
    if (values.empty()) return;
    std::vector<int> chosen(pool.positions.size(), kNone);
    bool agree = true;
    for (const ObjRun& run : runs) {
      run.ForEachCorner(indices, [&](int vertex, int index) {
        if (chosen[vertex] == kNone) chosen[vertex] = index;
        agree = agree && index != kNone && (chosen[vertex] == index || values[chosen[vertex]] == values[index]);
      });
      if (!agree) return;
    }
    if (std::ranges::all_of(chosen, [](int index) { return index == kNone; })) return;
    Attribute& attribute = pool.attributes.emplace_back(Blank(chosen.size()));
    for (size_t vertex = 0; vertex < chosen.size(); ++vertex) Put(chosen[vertex], vertex, attribute);
    values = std::vector<std::array<float, N>>();
  }

  void AddForEachCorner(const Runs& runs, Primitive& primitive) const {
    if (values.empty()) return;
    Attribute attribute = Blank(primitive.faces.Corners().size());
    size_t corner = 0;
    bool any = false;
    for (const ObjRun& run : runs) {
      run.ForEachCorner(indices, [&](int, int index) {
        any = any || index != kNone;
        Put(index, corner++, attribute);
      });
    }
    if (any) primitive.corner_attributes.push_back(std::move(attribute));
  }

  Attribute Blank(size_t count) const {
    return {.name = std::string(name), .width = N, .values = std::vector<float>(N * count)};
  }
  void Put(int index, size_t at, Attribute& attribute) const {
    std::ranges::copy(index == kNone ? fallback : values[index], &attribute.values[N * at]);
  }
};

// A vertex without a colour is white, and one without alpha is opaque.
Attribute Colours(std::vector<float> values) {
  constexpr float kOvershoot = 2;  // Generators that mean 0 to 1 write values a little above it.
  const float white = std::ranges::max(values) > kOvershoot ? 255 : 1;
  std::ranges::replace_if(values, [](float value) { return value < 0; }, white);
  return ColoursFromSrgb(std::move(values), 4, white);
}

class SceneBuilder {
 public:
  SceneBuilder(ObjStatements& file, const Runs& runs)
      : pool_{.positions = std::move(file.positions)},
        uvs_{kTextureCoordinates, &ObjStretch::uvs, std::move(file.uvs), {0, 1}},
        normals_{kNormals, &ObjStretch::normals, std::move(file.normals), kAnyNormal} {
    if (!file.colours.empty()) pool_.attributes.push_back(Colours(std::move(file.colours)));
    uvs_.TryForEachVertex(runs, pool_);
    normals_.TryForEachVertex(runs, pool_);
  }

  void AddMesh(std::string_view name, const Runs& runs) {
    Mesh mesh{.name = NameInUtf8(name)};
    for (const Runs& grouped : SortBy(&ObjRun::group, runs)) {
      const std::string_view group = grouped.front().group;
      const Annex annex =
          group.empty() || group == name || group == kNoObjGroup ? Annex() : GroupAnnex(NameInUtf8(group));
      for (const Runs& alike : SortBy(&ObjRun::material, grouped)) {
        AddPrimitives(alike, {.material = MaterialNamed(alike.front().material), .annex = annex}, mesh);
      }
    }
    scene_.AddRoot(std::move(mesh));
  }

  Scene Finish() && {
    DealVertices(std::move(pool_), scene_.meshes);
    return std::move(scene_);
  }

 private:
  int MaterialNamed(std::string_view name) {
    const auto [material, added] = materials_.emplace(name, scene_.materials.size());
    if (added) scene_.materials.push_back({.name = NameInUtf8(name)});
    return material->second;
  }

  void AddPrimitives(const Runs& runs, const Primitive& blank, Mesh& mesh) const {
    Primitive faces = blank, lines = blank, points = blank;
    std::vector<FaceRange> ranges;
    for (const ObjRun& run : runs) {
      ranges.push_back(run.Faces());
      lines.lines.insert(lines.lines.end(), run.Lines().begin(), run.Lines().end());
      points.points.insert(points.points.end(), run.Points().begin(), run.Points().end());
    }
    faces.faces = Join(ranges);
    uvs_.AddForEachCorner(runs, faces);
    normals_.AddForEachCorner(runs, faces);
    if (faces.faces.Count() > 0) mesh.primitives.push_back(std::move(faces));
    if (!lines.lines.empty()) mesh.primitives.push_back(std::move(lines));
    if (!points.points.empty()) mesh.primitives.push_back(std::move(points));
  }

  Scene scene_;
  VertexSet pool_;
  CornerValues<2> uvs_;
  CornerValues<3> normals_;
  std::map<std::string_view, int> materials_ = {{"", kNone}};
};

}  // namespace

absl::StatusOr<LoadedModel> ReadObj(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(ObjStatements file, ParseObj(files.bytes));
  const Outline outline = OutlineOf(file);
  if (outline.triangles == 0 && outline.line_ends == 0) return NoFaces(std::ssize(file.positions));
  VIX_RETURN_IF_ERROR(CheckSize(outline.line_ends + outline.points, outline.triangles));
  const auto mesh_label = MeshLabel(outline.runs, file.positions.size());
  const std::vector<Runs> meshes = SortBy(mesh_label, outline.runs);
  VIX_RETURN_IF_ERROR(CheckNodeCount(std::ssize(meshes)));

  CompleteNormals(outline.runs, file);
  SceneBuilder builder(file, outline.runs);
  for (const Runs& runs : meshes) builder.AddMesh(runs.front().*mesh_label, runs);
  LoadedModel model{.scene = std::move(builder).Finish(), .warnings = std::move(file.warnings)};
  ApplyLibraries(outline.libraries, files, model);
  return model;
}

}  // namespace vix
