// The first and the last step of each job: its source as a scene, and a scene as its artefacts.
#pragma once

#include <string>
#include <vector>

#include "kernel/scene/reframe.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/job.h"

namespace vix {

namespace v1 {
class PlacementSettings;
}

// A scene on its way through a job.
struct Asset {
  Scene scene;
  Similarity placement;   // From the source's space to the scene's.
  bool mirrored = false;  // See WriteOptions.
};

// Reads the job's source and stands it as the settings ask.
absl::StatusOr<Asset> ReadSource(const JobInput& input, const v1::PlacementSettings& placement, JobResult& result);

// Reads a model that a setting names. `name` is its v1::File's.
absl::StatusOr<Scene> ReadSettingModel(const JobInput& input, const std::string& name, JobResult& result);

// A clip by its name, or else by its number. A failure lists the names.
absl::StatusOr<int> ClipNamed(const Scene& scene, const std::string& name);

// Whether they are .obj and a kind of glTF.
bool ArePaired(const std::vector<std::string>& formats);

// Adds the scene in each of the formats, with the files that go beside it, and warns of what a format can't hold.
absl::Status AddModels(const Scene& scene, const std::vector<std::string>& formats, WriteOptions options,
                       JobResult& result);

template <int N>
absl::Status AddThumbnail(const FaceMesh<N>& mesh, JobResult& result);

}  // namespace vix
