// What the jobs that put things on a body have in common: their models, and the folder that these go in.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/image/mip_map.h"
#include "kernel/preview/picture.h"
#include "kernel/scene/scene.h"
#include "worker/jobs/job.h"

namespace vix::rig {

// As PutOn, for a piece whose materials are those of `looks`.
int Dress(Scene& scene, std::span<const Transform> world, Mesh piece, const Scene& looks);

// The piece on the body's skeleton, with no body.
Scene WornAlone(const Scene& body, std::span<const Transform> world, Mesh piece, const Scene& looks);

// For StageOf. An image that no material shows, or that can't be decoded, has no levels.
std::vector<MipMap> DecodedMaps(const Scene& scene);

struct Folder {
  struct Model {
    std::string name;  // A path within the folder.
    Scene scene;
  };
  std::vector<Model> models;
  Picture sheet;
};

// Adds the models, sheet.png, and the job's report so far as report.json.
absl::Status WriteFolder(const Folder& folder, JobResult& result);

}  // namespace vix::rig
