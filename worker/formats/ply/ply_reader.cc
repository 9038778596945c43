#include "worker/formats/ply/ply_reader.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/parse_pieces.h"
#include "worker/formats/ply/ply_faces.h"
#include "worker/formats/ply/ply_vertices.h"
#include "worker/formats/texture_files.h"

namespace vix {
namespace {

int64_t CountOf(const PlyHeader& header, std::string_view name) {
  return header.Find(name) == nullptr ? 0 : header.Find(name)->count;
}

absl::Status CheckElements(const PlyHeader& header) {
  for (const std::string_view name : {"vertex", "face"}) {
    if (std::ranges::count(header.elements, name, &PlyElement::name) > 1) {
      return FaultAt("its header", "there are two " + Quoted(name) + " elements");
    }
  }
  const int64_t vertices = CountOf(header, "vertex"), faces = CountOf(header, "face") + CountOf(header, "tristrips");
  if (vertices == 0 || faces + CountOf(header, "edge") == 0) return NoFaces(vertices);
  return CheckSize(vertices, faces);
}

absl::Status CheckWhatIsJoined(std::span<const PlyFaces> pieces, int64_t vertices) {
  int64_t triangles = 0, line_ends = 0;
  for (const PlyFaces& piece : pieces) {
    triangles += piece.polygons.TriangleCount();
    line_ends += std::ssize(piece.lines);
  }
  return triangles + line_ends == 0 ? NoFaces(vertices) : CheckSize(line_ends, triangles);
}

// No attribute is both on the vertices and on the corners.
void PartAttributes(Mesh& mesh) {
  std::vector<Attribute>& of_vertices = mesh.vertex_sets.front().attributes;
  bool mapped_corners = false;
  for (Primitive& primitive : mesh.primitives) {
    for (Attribute& attribute : primitive.corner_attributes) {
      if (attribute.name == kColours && FindAttribute(of_vertices, kColours) != nullptr) attribute.name = "COLOR_1";
      mapped_corners = mapped_corners || attribute.name == kTextureCoordinates;
    }
  }
  for (Attribute& attribute : of_vertices) {
    if (mapped_corners && attribute.name == kTextureCoordinates) attribute.name = "TEXCOORD_1";
  }
}

void AddMaterials(const PlyHeader& header, const ModelFiles& files, LoadedModel& model) {
  TextureFiles textures(files, model);
  for (const std::string& name : header.textures) {
    const int image = textures.ImageOf(name);
    model.scene.materials.push_back(
        {.name = model.scene.images[image].name, .base_colour_map = {.texture = textures.TextureOf(image, false)}});
  }
}

void WarnOfWhatIsNotRead(const PlyHeader& header, std::vector<std::string>& warnings) {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> unread;
  for (const PlyElement& element : header.elements) {
    if (element.count == 0 || element.name == "vertex") continue;
    if (!JoinsVertices(element)) {
      unread.push_back("the element " + Quoted(element.name));
      continue;
    }
    for (const std::string& name : UnreadProperties(element))
      unread.push_back("each " + element.name + "'s " + Quoted(name));
  }
  if (unread.size() > kMostNamed) {
    unread.resize(kMostNamed);
    unread.emplace_back("and more");
  }
  if (!unread.empty())
    warnings.push_back("Vix does not read these parts of the model: " + absl::StrJoin(unread, ", ") + ".");
}

}  // namespace

absl::StatusOr<LoadedModel> ReadPly(const ModelFiles& files) {
  VIX_ASSIGN_OR_RETURN(const PlyHeader header, ReadPlyHeader(files.bytes));
  VIX_RETURN_IF_ERROR(CheckElements(header));
  VIX_ASSIGN_OR_RETURN(const PlyPieces cut, CutIntoPieces(header));
  const PlyElement& vertex_element = *header.Find("vertex");
  PlyVertices vertices(vertex_element);
  if (!vertices.HasPositions()) return FaultAt("its header", "the vertices have no x, y and z");

  std::vector<PlyFaces> faces(cut.pieces.size());
  VIX_RETURN_IF_ERROR(ParsePieces(cut.pieces.size(), [&](int i) -> absl::Status {
    const PlyPiece& piece = cut.pieces[i];
    if (piece.element == &vertex_element) return vertices.Read(piece, {piece, header.byte_order});
    if (!JoinsVertices(*piece.element)) return absl::OkStatus();
    VIX_ASSIGN_OR_RETURN(faces[i], ReadPlyFaces(piece, {piece, header.byte_order}, vertex_element.count,
                                                static_cast<int>(header.textures.size())));
    return absl::OkStatus();
  }));
  VIX_RETURN_IF_ERROR(CheckWhatIsJoined(faces, vertex_element.count));

  Mesh mesh{.primitives = JoinPlyFaces(header, faces)};
  mesh.vertex_sets.push_back(std::move(vertices).Finish(mesh.primitives));
  PartAttributes(mesh);
  LoadedModel model;
  model.scene.AddRoot(std::move(mesh));
  AddMaterials(header, files, model);
  WarnOfWhatIsNotRead(header, model.warnings);
  if (cut.goes_on) {
    model.warnings.emplace_back("The model goes on after the records that its header promises. The rest is left out.");
  }
  return model;
}

std::vector<std::string> ScanPly(std::string_view bytes) { return ReadPlyHeader(bytes).value_or(PlyHeader()).textures; }

}  // namespace vix
