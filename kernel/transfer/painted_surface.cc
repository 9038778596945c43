#include "kernel/transfer/painted_surface.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"

namespace vix::transfer {
namespace {

constexpr double kSameUv = 1e-5;  // As FindUvSeams has it.

bool IsColour(const Attribute& attribute) { return attribute.name.starts_with("COLOR_"); }

void ListPaint(std::span<const Attribute> attributes, std::vector<Attribute>& list) {
  for (const Attribute& attribute : attributes) {
    if (!IsColour(attribute) && !attribute.name.starts_with("TEXCOORD_")) continue;
    const auto known = std::ranges::find(list, attribute.name, &Attribute::name);
    if (known == list.end()) {
      list.push_back({attribute.name, attribute.width});
    } else {
      known->width = std::max(known->width, attribute.width);
    }
  }
}

}  // namespace

PaintedSurface::PaintedSurface(const Scene& scene, const Donor& donor) : donor_(donor) {
  int first_vertex = 0;
  for (const int node : Instances(scene)) {
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    std::vector<int> starts;
    for (const VertexSet& set : mesh.vertex_sets) {
      starts.push_back(first_vertex);
      first_vertex += static_cast<int>(set.positions.size());
    }
    for (const Primitive& each : mesh.primitives) {
      if (each.faces.Count() > 0) AddRun(each, mesh.vertex_sets[each.vertex_set], starts[each.vertex_set]);
    }
  }
  FindWedges();
}

// Cuts the polygons as Flatten did, which also turned those of a mirrored part over.
void PaintedSurface::AddRun(const Primitive& primitive, const VertexSet& set, int first_vertex) {
  const TriangleMesh& soup = donor_.soup();
  int face = static_cast<int>(in_primitive_.size() / 3);
  runs_.push_back({face, &primitive, &set});
  if (soup.Region(face) == first_face_.size()) first_face_.push_back(face);
  for (std::array<int, 3> corners : Triangulate(primitive.faces, std::span(soup.positions).subspan(first_vertex))) {
    if (first_vertex + primitive.faces.Corners()[corners[1]] != soup.faces[face++][1])
      std::swap(corners[1], corners[2]);
    in_primitive_.insert(in_primitive_.end(), corners.begin(), corners.end());
  }
}

// A wedge is named by one of its corners.
void PaintedSurface::FindWedges() {
  const TriangleMesh& soup = donor_.soup();
  const size_t count = in_primitive_.size();
  const Buckets at_place =
      Buckets::Sort(soup.positions.size(), count, [&](int h) { return donor_.Place(soup.faces[h / 3][h % 3]); });
  wedge_of_corner_.resize(count);
  const auto group = [&](int place) {
    constexpr size_t kMostCompared = 8;
    std::vector<std::tuple<int, double, double, int>> fan, wedges;
    for (const int h : at_place[place]) {
      const Vec2 uv = Coordinates(h);
      fan.emplace_back(soup.Region(h / 3), uv.x, uv.y, h);
    }
    std::ranges::sort(fan);
    for (const auto& corner : fan) {
      const auto recent = std::span(wedges).last(std::min(wedges.size(), kMostCompared));
      const auto same = std::ranges::find_if(recent, [&](const auto& wedge) {
        return get<0>(wedge) == get<0>(corner) &&
               Length(Vec2{get<1>(wedge) - get<1>(corner), get<2>(wedge) - get<2>(corner)}) <= kSameUv;
      });
      wedge_of_corner_[get<3>(corner)] = get<3>(same != recent.end() ? *same : wedges.emplace_back(corner));
    }
  };
  ParallelFor(at_place.size(), group, 4096);
  corners_of_wedge_ = Buckets::Sort(count, count, [&](int h) { return wedge_of_corner_[h]; });

  DisjointSets islands(soup.faces.size());
  for (int h = 0; h < count; ++h) islands.Join(h / 3, wedge_of_corner_[h] / 3);
  for (int face = 0; face < soup.faces.size(); ++face) island_of_face_.push_back(islands.Find(face));
}

std::span<const float> PaintedSurface::Value(int corner, std::string_view name) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, corner / 3, {}, &Run::first_face));
  size_t row = in_primitive_[corner];
  const Attribute* attribute = FindAttribute(run.primitive->corner_attributes, name);
  if (attribute == nullptr) {
    attribute = FindAttribute(run.set->attributes, name);
    row = run.primitive->faces.Corners()[row];
  }
  if (attribute == nullptr) return {};
  return std::span(attribute->values).subspan(row * attribute->width, attribute->width);
}

Vec2 PaintedSurface::Coordinates(int corner) const {
  const std::span<const float> value = Value(corner, kTextureCoordinates);
  return value.empty() ? Vec2{} : Vec2{value[0], value[1]};
}

std::vector<std::vector<Attribute>> PaintedSurface::EmptyAttributes() const {
  std::vector<std::vector<Attribute>> lists(first_face_.size());
  for (const Run& run : runs_) {
    std::vector<Attribute>& list = lists[donor_.soup().Region(run.first_face)];
    ListPaint(run.set->attributes, list);
    ListPaint(run.primitive->corner_attributes, list);
  }
  return lists;
}

void PaintedSurface::AppendValue(int face, const std::array<double, 3>& weights, Attribute& attribute) const {
  const std::array values{Value(3 * face, attribute.name), Value(3 * face + 1, attribute.name),
                          Value(3 * face + 2, attribute.name)};
  for (size_t k = 0; k < attribute.width; ++k) {
    double value = IsColour(attribute) ? 1 : 0;
    if (k < values[0].size()) value = weights[0] * values[0][k] + weights[1] * values[1][k] + weights[2] * values[2][k];
    attribute.values.push_back(static_cast<float>(value));
  }
}

}  // namespace vix::transfer
