#include "worker/formats/gltf/draco_primitive.h"

#include <draco/compression/decode.h>

#include "worker/formats/faults.h"

namespace vix {

DracoPrimitive::DracoPrimitive(JsonField extension, GltfBuffers& buffers) : extension_(std::move(extension)) {
  const std::string_view bytes = buffers.ViewAt(extension_["bufferView"]).bytes;
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension_.Fail("its data is damaged (" + decoded.status().error_msg_string() + ")");
  mesh_ = std::move(decoded).value();
  buffers.Spend(int64_t{3} * mesh_->num_faces() + int64_t{3} * mesh_->num_attributes() * mesh_->num_points(),
                extension_);
  // Whether integers are fractions is the accessor's to say.
  for (int i = 0; i < mesh_->num_attributes(); ++i) mesh_->attribute(i)->set_normalized(false);
}

DracoPrimitive::~DracoPrimitive() = default;

std::vector<float> DracoPrimitive::Read(std::string_view attribute, const GltfAccessor& accessor) const {
  const JsonField id = extension_["attributes"][attribute];
  const draco::PointAttribute* source = mesh_->GetAttributeByUniqueId(id.Count());
  if (source == nullptr || source->num_components() != accessor.Width()) id.Fail("the data has no such attribute");

  const size_t width = accessor.Width();
  std::vector<float> values(mesh_->num_points() * width);
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    if (!source->ConvertValue(source->mapped_index(point), &values[point.value() * width]))
      id.Fail("its data is damaged");
  }
  const double scale = draco::IsDataTypeIntegral(source->data_type()) ? accessor.Scale() : 1;
  for (float& value : values) {
    if (!InRange(value)) id.Fail("a value is not finite");
    value = static_cast<float>(scale == 1 ? value : std::max(value / scale, -1.0));
  }
  return values;
}

std::vector<int> DracoPrimitive::TriangleCorners() const {
  std::vector<int> corners;
  corners.reserve(size_t{3} * mesh_->num_faces());
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(static_cast<int>(point.value()));
  }
  return corners;
}

}  // namespace vix
