#include "worker/formats/assimp/join_vertices.h"

#include <algorithm>
#include <bit>

#include "kernel/scene/vertices.h"

namespace vix {
namespace {

std::vector<const Attribute*> Columns(const VertexSet& set) {
  std::vector<const Attribute*> columns;
  for (const Attribute& attribute : set.attributes) columns.push_back(&attribute);
  for (const MorphTarget& target : set.targets) {
    for (const Attribute& offsets : target.offsets) columns.push_back(&offsets);
  }
  return columns;
}

// Adding zero makes the two zeros, which are equal, hash alike.
uint64_t Mix(uint64_t hash, double number) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  hash = (hash ^ std::bit_cast<uint64_t>(number + 0.0)) * kOdd;
  return hash ^ (hash >> 32);
}

std::vector<uint64_t> Hashes(const VertexSet& set, std::span<const Attribute* const> columns) {
  std::vector<uint64_t> hashes;
  hashes.reserve(set.positions.size());
  for (const Vec3& p : set.positions) hashes.push_back(Mix(Mix(Mix(0, p.x), p.y), p.z));
  const auto add = [&](const auto& values, size_t width) {
    for (size_t vertex = 0; vertex < hashes.size(); ++vertex) {
      for (size_t i = 0; i < width; ++i) hashes[vertex] = Mix(hashes[vertex], values[vertex * width + i]);
    }
  };
  for (const Attribute* column : columns) add(column->values, column->width);
  add(set.influences.joints, set.influences.width);
  add(set.influences.weights, set.influences.width);
  return hashes;
}

bool Alike(const VertexSet& set, std::span<const Attribute* const> columns, size_t a, size_t b) {
  const auto same = [&](const auto& values, size_t width) {
    return std::ranges::equal(std::span(values).subspan(a * width, width), std::span(values).subspan(b * width, width));
  };
  return set.positions[a] == set.positions[b] && same(set.influences.joints, set.influences.width) &&
         same(set.influences.weights, set.influences.width) &&
         std::ranges::all_of(columns, [&](const Attribute* column) { return same(column->values, column->width); });
}

// Returns each old vertex's new number.
std::vector<int> Join(VertexSet& set) {
  const std::vector<const Attribute*> columns = Columns(set);
  const std::vector<uint64_t> hashes = Hashes(set, columns);
  std::vector<int> table(std::bit_ceil(2 * hashes.size()), kNone), kept, number(hashes.size());
  const int shift = 64 - std::countr_zero(table.size());
  for (int vertex = 0; vertex < hashes.size(); ++vertex) {
    size_t slot = Mix(hashes[vertex], 0) >> shift;
    while (table[slot] != kNone &&
           (hashes[table[slot]] != hashes[vertex] || !Alike(set, columns, table[slot], vertex))) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == kNone) {
      table[slot] = vertex;
      number[vertex] = static_cast<int>(kept.size());
      kept.push_back(vertex);
    }
    number[vertex] = number[table[slot]];
  }
  if (kept.size() < number.size()) set = SelectVertices(set, kept);
  return number;
}

}  // namespace

void JoinVertices(Mesh& mesh) {
  std::vector<std::vector<int>> numbers;
  for (VertexSet& set : mesh.vertex_sets) numbers.push_back(Join(set));
  for (Primitive& primitive : mesh.primitives) {
    for (const std::span<int> vertices :
         {primitive.faces.Corners(), std::span(primitive.lines), std::span(primitive.points)}) {
      for (int& vertex : vertices) vertex = numbers[primitive.vertex_set][vertex];
    }
  }
}

}  // namespace vix
