#include "worker/formats/assimp/convert_vertices.h"

#include <algorithm>

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

float Finite(double number) { return InRange(number) ? static_cast<float>(number) : 0; }

void Append(const Vec3& v, Attribute& attribute) {
  attribute.values.insert(attribute.values.end(), {Finite(v.x), Finite(v.y), Finite(v.z)});
}

// Zero if it has no direction.
Vec3 Unit(const Vec3& v) { return InRange(v) ? Normalized(v) : Vec3(); }

// The inverse's transpose, but for a positive factor.
Transform ForNormals(const Transform& t) {
  const double sign = t.Mirrors() ? -1 : 1;
  return {sign * Cross(t.y, t.z), sign * Cross(t.z, t.x), sign * Cross(t.x, t.y)};
}

// A vertex whose normal has no direction takes that of its faces.
std::vector<Vec3> Normals(const aiMesh& piece, const Transform& transform) {
  std::vector<Vec3> normals;
  for (const aiVector3D& normal : std::span(piece.mNormals, piece.mNumVertices))
    normals.push_back(Unit(FromAssimp(normal)));
  if (std::ranges::count(normals, Vec3()) > 0) {
    std::vector<Vec3> sums(normals.size());
    for (const aiFace& face : std::span(piece.mFaces, piece.mNumFaces)) {
      const auto corner = [&](unsigned i) { return FromAssimp(piece.mVertices[face.mIndices[i]]); };
      Vec3 area;
      for (unsigned i = 2; i < face.mNumIndices; ++i) area += AreaVector(corner(0), corner(i - 1), corner(i));
      for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) sums[vertex] += area;
    }
    for (size_t i = 0; i < normals.size(); ++i) normals[i] = normals[i] == Vec3() ? sums[i] : normals[i];
  }
  const Transform turn = ForNormals(transform);
  for (Vec3& normal : normals) {
    normal = Unit(turn.Direction(normal));
    if (normal == Vec3()) normal = {0, 1, 0};
  }
  return normals;
}

void AppendTangents(const aiMesh& piece, std::span<const Vec3> normals, const Transform& transform,
                    Attribute& tangents) {
  for (size_t i = 0; i < normals.size(); ++i) {
    const Vec3 tangent = Unit(transform.Direction(FromAssimp(piece.mTangents[i])));
    const Vec3 bitangent = transform.Direction(FromAssimp(piece.mBitangents[i]));
    Append(tangent == Vec3() ? Perpendicular(normals[i]) : tangent, tangents);
    tangents.values.push_back(Dot(Cross(normals[i], tangent), bitangent) < 0 ? -1 : 1);
  }
}

Attribute Coordinates(std::span<const MeshPiece> pieces, int n) {
  Attribute uv{.name = "TEXCOORD_" + std::to_string(n), .width = 2};
  for (const MeshPiece& piece : pieces) {
    const aiVector3D* const given = piece.source->mTextureCoords[piece.source->HasTextureCoords(n) ? n : 0];
    for (unsigned i = 0; i < piece.source->mNumVertices; ++i) {
      const aiVector3D point = given == nullptr ? aiVector3D() : given[i];
      uv.values.insert(uv.values.end(), {Finite(point.x), 1 - Finite(point.y)});
    }
  }
  return uv;
}

Attribute Colours(std::span<const MeshPiece> pieces, int n) {
  std::vector<float> values;
  for (const MeshPiece& piece : pieces) {
    for (const aiColor4D& c : std::span(piece.source->mColors[n], piece.source->mNumVertices)) {
      values.insert(values.end(), {c.r, c.g, c.b, c.a});
    }
  }
  // Some readers mark a vertex that has no colour with NaN.
  std::ranges::replace_if(values, [](float value) { return !InRange(value); }, 1);
  Attribute colours = ColoursFromSrgb(std::move(values), 4);
  colours.name = "COLOR_" + std::to_string(n);
  return colours;
}

MorphTarget Target(std::span<const MeshPiece> pieces, size_t target, bool with_normals, const Transform& transform) {
  constexpr double kRounding = 1e-6;  // assimp normalises the normals that a shape leaves alone, too.
  const Transform turn = ForNormals(transform);
  Attribute positions{.name = std::string(kPositions), .width = 3}, normals{.name = std::string(kNormals), .width = 3};
  for (const auto& [base, shapes] : pieces) {
    const aiAnimMesh* const shape = shapes[target];
    const bool moves = shape != nullptr && shape->HasPositions(), turns = shape != nullptr && shape->HasNormals();
    for (unsigned i = 0; i < base->mNumVertices; ++i) {
      Append(moves ? transform.Direction(FromAssimp(shape->mVertices[i]) - FromAssimp(base->mVertices[i])) : Vec3(),
             positions);
      if (!with_normals) continue;
      const auto unit = [&](const aiVector3D& normal) { return Unit(turn.Direction(FromAssimp(normal))); };
      const Vec3 offset = turns ? unit(shape->mNormals[i]) - unit(base->mNormals[i]) : Vec3();
      Append(Length(offset) > kRounding ? offset : Vec3(), normals);
    }
  }
  MorphTarget result;
  result.offsets.push_back(std::move(positions));
  if (std::ranges::any_of(normals.values, [](float value) { return value != 0; })) {
    result.offsets.push_back(std::move(normals));
  }
  return result;
}

}  // namespace

VertexLayout LayoutOf(const aiMesh& piece) {
  VertexLayout layout;
  layout.normals =
      piece.HasNormals() && std::ranges::any_of(std::span(piece.mNormals, piece.mNumVertices),
                                                [](const aiVector3D& n) { return Unit(FromAssimp(n)) != Vec3(); });
  layout.tangents = layout.normals && piece.HasTangentsAndBitangents();
  while (piece.HasTextureCoords(layout.coordinate_sets)) ++layout.coordinate_sets;
  while (piece.HasVertexColors(layout.colour_sets)) ++layout.colour_sets;
  return layout;
}

VertexSet ConvertVertices(std::span<const MeshPiece> pieces, const VertexLayout& layout, const Transform& transform) {
  VertexSet set;
  Attribute normals{.name = std::string(kNormals), .width = 3}, tangents{.name = std::string(kTangents), .width = 4};
  for (const MeshPiece& piece : pieces) {
    for (const aiVector3D& position : std::span(piece.source->mVertices, piece.source->mNumVertices)) {
      set.positions.push_back(transform.Point(FromAssimp(position)));
    }
    if (!layout.normals) continue;
    const std::vector<Vec3> units = Normals(*piece.source, transform);
    for (const Vec3& normal : units) Append(normal, normals);
    if (layout.tangents) AppendTangents(*piece.source, units, transform, tangents);
  }
  if (layout.normals) set.attributes.push_back(std::move(normals));
  if (layout.tangents) set.attributes.push_back(std::move(tangents));
  for (int n = 0; n < layout.coordinate_sets; ++n) set.attributes.push_back(Coordinates(pieces, n));
  for (int n = 0; n < layout.colour_sets; ++n) set.attributes.push_back(Colours(pieces, n));
  for (size_t target = 0; target < pieces.front().shapes.size(); ++target) {
    set.targets.push_back(Target(pieces, target, layout.normals, transform));
  }
  return set;
}

}  // namespace vix
