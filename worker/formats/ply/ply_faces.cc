#include "worker/formats/ply/ply_faces.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/face_ranges.h"
#include "worker/formats/vertex_colours.h"

namespace vix {
namespace {

// Which properties make up what.
struct Layout {
  explicit Layout(const PlyElement& element)
      : indices(element.FindList({"vertex_indices", "vertex_index"})),
        ends(element.FindComponents(2, {{"vertex1", "v1"}, {"vertex2", "v2"}})) {
    if (element.name != "face") return;
    uv = element.FindList({"texcoord"});
    texture = element.FindScalar({"texnumber"});
    colour = element.FindColour();
  }

  int indices, uv = kNone, texture = kNone;
  std::vector<int> ends, colour;
};

class FaceReader {
 public:
  FaceReader(const PlyElement& element, PlyRecords records, int64_t vertex_count, int texture_count)
      : layout_(element),
        records_(std::move(records)),
        vertex_count_(static_cast<double>(vertex_count)),
        texture_count_(texture_count),
        strips_(element.name == "tristrips"),
        edges_(element.name == "edge") {}

  absl::StatusOr<PlyFaces> Read(int64_t count) && {
    if (layout_.indices == kNone && !edges_) return FaultAt("its header", "the faces have no list 'vertex_indices'");
    if (!edges_) faces_.polygons.Reserve(3 * count);
    for (int64_t i = 0; i < count; ++i) {
      VIX_RETURN_IF_ERROR(records_.Next());
      VIX_RETURN_IF_ERROR(TakeCorners());
      if (edges_ || (!strips_ && corners_.size() == 2)) {
        for (size_t end = 1; end < corners_.size(); ++end)
          faces_.lines.insert(faces_.lines.end(), {corners_[end - 1], corners_[end]});
      } else if (strips_) {
        AddStrips();
      } else if (corners_.size() >= 3) {
        AddFace();
      }
    }
    if (!faces_.uvs.empty()) faces_.uvs.resize(2 * faces_.polygons.Corners().size());
    return std::move(faces_);
  }

 private:
  absl::Status TakeCorners() {
    if (layout_.indices == kNone) ends_ = {records_.ScalarAt(layout_.ends[0]), records_.ScalarAt(layout_.ends[1])};
    const std::vector<double>& indices = layout_.indices == kNone ? ends_ : records_.ListAt(layout_.indices);
    triangles_ += std::max<int64_t>(std::ssize(indices) - 2, 0);
    if (triangles_ > kMaxTriangles) return CheckSize(0, triangles_);
    corners_.clear();
    for (const double index : indices) {
      const bool in_range = index >= (strips_ ? kNone : 0) && index < vertex_count_;
      if (in_range && corners_.emplace_back(static_cast<int>(index)) == index) continue;
      return records_.Fault(absl::StrFormat("the %s names vertex %.15g, and the vertices run from 0 to %.15g",
                                            edges_ ? "edge" : "face", index, vertex_count_ - 1));
    }
    return absl::OkStatus();
  }

  // A -1 ends one strip and starts the next.
  void AddStrips() {
    int length = 0;
    for (size_t i = 0; i < corners_.size(); ++i) {
      length = corners_[i] == kNone ? 0 : length + 1;
      if (length < 3) continue;
      const int odd = length % 2;
      faces_.polygons.Add(std::array{corners_[i - 1 - odd], corners_[i - 2 + odd], corners_[i]});
    }
  }

  void AddFace() {
    if (layout_.uv != kNone && records_.ListAt(layout_.uv).size() == 2 * corners_.size()) {
      faces_.uvs.resize(2 * faces_.polygons.Corners().size());  // Earlier faces may have had none.
      for (const double value : records_.ListAt(layout_.uv)) {
        faces_.uvs.push_back(FiniteOr(0, faces_.uvs.size() % 2 == 0 ? value : 1 - value));
      }
    }
    if (layout_.texture != kNone) {
      const double texture = records_.ScalarAt(layout_.texture);
      faces_.textures.push_back(texture >= 0 && texture < texture_count_ ? static_cast<int>(texture) : kNone);
    }
    for (const int property : layout_.colour) faces_.colours.push_back(FiniteOr(0, records_.ScalarAt(property)));
    faces_.polygons.Add(corners_);
  }

  const Layout layout_;
  PlyRecords records_;
  const double vertex_count_;
  const int texture_count_;
  const bool strips_, edges_;
  int64_t triangles_ = 0;
  std::vector<double> ends_;
  std::vector<int> corners_;
  PlyFaces faces_;
};

// Some faces of a piece.
struct Share {
  const PlyFaces* piece;
  FaceRange range;
};

Attribute JoinUvs(std::span<const Share> shares, size_t corners) {
  Attribute uvs{.name = std::string(kTextureCoordinates), .width = 2, .values = std::vector<float>(2 * corners)};
  auto next = uvs.values.begin();
  for (const auto& [piece, range] : shares) {
    const int count = 2 * range.CornerCount();
    if (!piece->uvs.empty()) std::copy_n(piece->uvs.begin() + 2 * range.FirstCorner(), count, next);
    next += count;
  }
  return uvs;
}

Attribute JoinColours(std::span<const Share> shares, size_t corners, const PlyElement& element) {
  const std::vector<int> properties = element.FindColour();
  const size_t width = properties.size();
  const std::optional<double> white = WhiteOf(element.properties[properties[0]].type);
  std::vector<float> values;
  values.reserve(width * corners);
  for (const auto& [piece, range] : shares) {
    if (piece->colours.empty())
      values.resize(values.size() + width * range.CornerCount(), static_cast<float>(white.value_or(1)));
    for (int face = range.begin; face < range.end && !piece->colours.empty(); ++face) {
      const float* const colour = &piece->colours[width * face];
      for (size_t i = piece->polygons[face].size(); i > 0; --i) values.insert(values.end(), colour, colour + width);
    }
  }
  return ColoursFromSrgb(std::move(values), static_cast<int>(width), white);
}

std::map<int, std::vector<Share>> SharesByTexture(std::span<const PlyFaces> pieces, int otherwise) {
  std::map<int, std::vector<Share>> shares;
  for (const PlyFaces& piece : pieces) {
    const int count = piece.polygons.Count();
    for (int begin = 0, end = 0; begin < count; begin = end) {
      const int texture = piece.textures.empty() ? otherwise : piece.textures[begin];
      if (piece.textures.empty()) end = count;
      while (end < count && piece.textures[end] == texture) ++end;
      shares[texture].push_back({&piece, {&piece.polygons, begin, end}});
    }
  }
  return shares;
}

}  // namespace

bool JoinsVertices(const PlyElement& element) {
  if (element.name != "edge") return element.name == "face" || element.name == "tristrips";
  const Layout layout(element);
  return layout.indices != kNone || !layout.ends.empty();
}

std::vector<std::string> UnreadProperties(const PlyElement& element) {
  const Layout layout(element);
  // A face's normal says no more than its corners do.
  std::vector<int> read = element.FindComponents(3, {{"nx"}, {"ny"}, {"nz"}});
  read.insert(read.end(), {layout.indices, layout.uv, layout.texture});
  read.insert(read.end(), layout.ends.begin(), layout.ends.end());
  read.insert(read.end(), layout.colour.begin(), layout.colour.end());
  std::vector<std::string> unread;
  for (int i = 0; i < element.properties.size(); ++i) {
    if (std::ranges::count(read, i) == 0) unread.push_back(element.properties[i].name);
  }
  return unread;
}

absl::StatusOr<PlyFaces> ReadPlyFaces(const PlyPiece& piece, PlyRecords records, int64_t vertex_count,
                                      int texture_count) {
  return FaceReader(*piece.element, std::move(records), vertex_count, texture_count).Read(piece.count);
}

std::vector<Primitive> JoinPlyFaces(const PlyHeader& header, std::span<const PlyFaces> pieces) {
  std::vector<Primitive> primitives;
  for (const auto& [texture, shares] : SharesByTexture(pieces, header.textures.empty() ? kNone : 0)) {
    std::vector<FaceRange> ranges;
    bool mapped = false, coloured = false;
    for (const auto& [piece, range] : shares) {
      ranges.push_back(range);
      mapped = mapped || !piece->uvs.empty();
      coloured = coloured || !piece->colours.empty();
    }
    Primitive& primitive = primitives.emplace_back(Primitive{.material = texture, .faces = Join(ranges)});
    const size_t corners = primitive.faces.Corners().size();
    if (mapped) primitive.corner_attributes.push_back(JoinUvs(shares, corners));
    if (coloured) primitive.corner_attributes.push_back(JoinColours(shares, corners, *header.Find("face")));
  }
  Primitive loose;
  for (const PlyFaces& piece : pieces) loose.lines.insert(loose.lines.end(), piece.lines.begin(), piece.lines.end());
  if (!loose.lines.empty()) primitives.push_back(std::move(loose));
  return primitives;
}

}  // namespace vix
