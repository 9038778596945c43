// The names and numbers that glTF's reader and writer must agree on.
#pragma once

#include <array>
#include <string_view>

#include "worker/formats/binary.h"

namespace vix::gltf {

inline constexpr const char* kAnimationPointer = "KHR_animation_pointer";
inline constexpr const char* kBasisu = "KHR_texture_basisu";
inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kEmissiveStrength = "KHR_materials_emissive_strength";
inline constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";
inline constexpr const char* kLod = "MSFT_lod";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";
inline constexpr const char* kQuantisation = "KHR_mesh_quantization";
inline constexpr const char* kTextureTransform = "KHR_texture_transform";
inline constexpr const char* kWebp = "EXT_texture_webp";

// Vix's own, which docs/gltf.md defines.
inline constexpr const char* kDistanceField = "VIX_distance_field";
inline constexpr const char* kLodErrors = "VIX_lod_errors";
inline constexpr const char* kMeshlets = "VIX_meshlets";
inline constexpr int kVixVersion = 1;

// These two are in annexes only, never in a file. Where an extension names a view or an accessor, its annex holds
// {kCarried: base64}, and for an accessor also "componentType", "normalized" and "width".
inline constexpr const char* kCarried = "VIX_carried";
// The whole annex of a node that stands for one instance of its parent's EXT_mesh_gpu_instancing.
inline constexpr std::string_view kInstanceAnnex = R"({"VIX_instance":true})";

enum Mode : uint8_t { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

inline constexpr int kFirstComponentType = 5120;  // OpenGL's numbers, which run in the order of Scalar.

struct ElementType {
  std::string_view name;
  int width;
};
inline constexpr auto kElementTypes = std::to_array<ElementType>(
    {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}});

struct Component {
  Scalar type = Scalar::kFloat;
  bool normalised = false;

  friend auto operator<=>(const Component&, const Component&) = default;
};

// Each of these is in the order of the scene's enumeration: Storage, Property, Interpolation, AlphaMode, WrapMode.
inline constexpr auto kStorages = std::to_array<Component>({{Scalar::kFloat, false},
                                                            {Scalar::kUint8, true},
                                                            {Scalar::kUint16, true},
                                                            {Scalar::kInt8, true},
                                                            {Scalar::kInt16, true},
                                                            {Scalar::kUint8, false},
                                                            {Scalar::kUint16, false},
                                                            {Scalar::kInt8, false},
                                                            {Scalar::kInt16, false}});
inline constexpr auto kPaths = std::to_array<std::string_view>({"translation", "rotation", "scale", "weights"});
inline constexpr auto kInterpolations = std::to_array<std::string_view>({"LINEAR", "STEP", "CUBICSPLINE"});
inline constexpr auto kAlphaModes = std::to_array<std::string_view>({"OPAQUE", "MASK", "BLEND"});
inline constexpr std::array kWrapModes{10497, 33071, 33648};

inline constexpr int kMaxAttributeSets = 32;  // Of coordinates, colours or joints. No GPU takes more attributes.

// How far a normal's or a quaternion's length may be from 1 and be left alone. The Khronos validator allows 0.00674.
inline constexpr double kUnitTolerance = 0.006;

}  // namespace vix::gltf
