// The files that a request names.
#pragma once

#include <string>
#include <vector>

#include "platform/digest.h"
#include "vix/v1/job.pb.h"

namespace vix {

v1::Digest ToProto(const Digest& digest);
Digest FromProto(const v1::Digest& digest);

// The source, and then each file among the settings, in a fixed order.
std::vector<v1::File*> NamedFiles(v1::JobRequest& request);

// The source, and then each model among the settings: as Dependency::model counts them.
std::vector<const v1::File*> ModelsOf(const v1::JobRequest& request);

// All that a job reads, each once: the named files and the dependencies that are present.
std::vector<Digest> InputsOf(v1::JobRequest request);

// In lower case and without the dot. Empty unless it is made of letters and digits.
std::string ExtensionOf(const std::string& path);

}  // namespace vix
