#include "kernel/garment/finish.h"

#include <algorithm>

#include "kernel/fit/item.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/rig/wear.h"

namespace vix::garment {
namespace {

std::vector<int> TurnedEdges(const Panel& panel) {
  std::vector<int> edges = panel.turned ? LoneHalfEdges(HalfEdgesByEdge(panel.mesh)) : std::vector<int>();
  std::erase_if(edges, [&](int h) {
    return !panel.raw.empty() && panel.raw[TailOf(panel.mesh, h)] && panel.raw[HeadOf(panel.mesh, h)];
  });
  return edges;
}

}  // namespace

FinishedGarment Finish(const Garment& garment, const Scene& /*scene*/, const Form& form, const Finishing& finishing) {
  FinishedGarment finished{.mesh = {.name = garment.name}};
  for (int index = 0; index < garment.panels.size(); ++index) {
    const Panel& panel = garment.panels[index];
    const std::vector<Vec3> normals = VertexNormals(panel.mesh);
    VertexSet set{.attributes = {{std::string(kNormals), 3}, {std::string(kTextureCoordinates), 2}}};
    std::vector<int> corners;
    const auto add = [&](int vertex, double inward, const Vec3& normal, Vec2 uv) {
      corners.push_back(static_cast<int>(set.positions.size()));
      set.positions.push_back(panel.mesh.positions[vertex] - inward * normals[vertex]);
      const Vec3 unit = normal == Vec3() ? Vec3{0, 1, 0} : normal;
      for (const int axis : {0, 1, 2}) set.attributes[0].values.push_back(static_cast<float>(unit[axis]));
      for (const int axis : {0, 1}) set.attributes[1].values.push_back(static_cast<float>(uv[axis]));
      rig::AppendWeights(panel.weights[vertex], set.influences);
    };
    for (int face = 0; face < panel.mesh.faces.size(); ++face) {
      const Vec3 own = Normalized(panel.mesh.AreaVector(face));
      for (const int corner : {0, 1, 2}) {
        const int vertex = panel.mesh.faces[face][corner];
        add(vertex, 0, finishing.flat || Dot(own, normals[vertex]) < 0.8 ? own : normals[vertex],
            panel.uvs[face][corner]);
      }
      finished.origins.push_back({index, face});
    }
    const double depth = 0.7 * panel.look.thickness;
    for (const int h : TurnedEdges(panel)) {
      const int a = TailOf(panel.mesh, h), b = HeadOf(panel.mesh, h);
      const Vec3 out = Normalized(Cross(panel.mesh.positions[b] - panel.mesh.positions[a], normals[a] + normals[b]));
      for (const auto& [vertex, inward] : {std::pair{b, 0.0}, {a, 0.0}, {a, depth}, {b, 0.0}, {a, depth}, {b, depth}})
        add(vertex, inward, out, panel.uvs[h / 3][h % 3]);
      finished.origins.insert(finished.origins.end(), 2, {index, h / 3});
    }
    if (std::ranges::count(finished.looks, panel.look) == 0) finished.looks.push_back(panel.look);
    finished.mesh.primitives.push_back(
        {.vertex_set = index,
         .material = static_cast<int>(std::ranges::find(finished.looks, panel.look) - finished.looks.begin()),
         .faces = Polygons(std::move(corners))});
    finished.mesh.vertex_sets.push_back(std::move(set));
  }
  fit::MoveItem(finished.mesh, form.to_world());
  return finished;
}

int TriangleCount(const Garment& garment, const Finishing& /*finishing*/) {
  size_t count = 0;
  for (const Panel& panel : garment.panels) count += panel.mesh.faces.size() + 2 * TurnedEdges(panel).size();
  return static_cast<int>(count);
}

}  // namespace vix::garment
