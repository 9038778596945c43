// Small models to bake, and what a viewer shows of the result, by code that shares none with the baker.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "kernel/image/raster.h"
#include "kernel/scene/scene.h"
#include "worker/jobs/job.h"

namespace vix::baked_view {

// A grid of quads over the unit square at that height, facing +z, with u along x and the image's top at y = 1.
Mesh Plate(double z = 0, int material = kNone, int quads = 1);

Scene SceneOf(std::vector<Mesh> meshes, std::vector<Material> materials = {});

TextureUse AddTexture(Scene& scene, const Raster& raster);

// The `bake` job, at 64 texels unless the settings say otherwise.
absl::StatusOr<JobResult> RunJob(const Scene& low, const Scene& high,
                                 nlohmann::json settings = nlohmann::json::object(), const std::string& format = "glb");

// The job's GLB, read back.
Scene Result(const Scene& low, const Scene& high, const nlohmann::json& settings = nlohmann::json::object());

Raster ImageOf(const Scene& scene, const TextureUse& use);

struct Seen {
  Material material;
  Rgba colour{}, surface{}, emission{}, occlusion{};  // The nearest texels, or white.
  Vec3 normal;                                        // In the mesh's space, with the normal map.
};

// At the point of the mesh that is closest to `point`, in its own space.
Seen See(const Scene& scene, const Vec3& point, int mesh = 0);

}  // namespace vix::baked_view
