#include "worker/jobs/model_io.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "worker/formats/read_model.h"

namespace vix {

absl::StatusOr<LoadedModel> ReadSource(const JobInput& input) {
  return ReadModel({.name = input.source.name,
                    .extension = input.source_extension,
                    .bytes = input.source.bytes,
                    .referenced = input.dependencies});
}

absl::Status AddModels(const Scene& scene, const JobInput& input, WriteOptions options, JobResult& result) {
  options.stem = kResultStem;
  for (const std::string& format : input.formats) {
    VIX_ASSIGN_OR_RETURN(WrittenModel written, WriteModel(scene, format, options));
    result.artefacts.push_back({options.stem + "." + format, std::move(written.bytes), std::move(written.refers_to)});
    for (WrittenFile& file : written.beside) {
      // Two formats may share an image.
      if (std::ranges::count(result.artefacts, file.name, &Artefact::name) > 0) continue;
      result.artefacts.push_back({std::move(file.name), std::move(file.bytes), std::move(file.refers_to)});
    }
    for (std::string& note : written.notes) {
      if (std::ranges::count(result.warnings, note) == 0) result.warnings.push_back(std::move(note));
    }
  }
  return absl::OkStatus();
}

}  // namespace vix
