// What a client does with a channel, for files that are held in memory.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "proto/rpc/channel.h"

namespace vix::harness {

struct Model {
  std::string source;
  std::map<std::string, std::string> dependencies;  // By the names that the source gives them.
};

// A request to make a GLB of `model`, which still lacks its settings.
v1::SubmitRequest RequestFor(const Model& model);

// Calls Submit, and supplies what the server needs, until it gives a job.
absl::StatusOr<v1::Job> SubmitModel(Channel& server, v1::SubmitRequest request, const Model& model);

// The bytes as they came, unchecked.
absl::StatusOr<std::string> DownloadArtefact(Channel& server, const std::string& job_id, const v1::Artefact& artefact);

// Waits until a server answers at `address`.
std::unique_ptr<Channel> Connect(const Address& address, const std::string& client);

inline bool HasEnded(const v1::Job& job) { return job.state() >= v1::JOB_STATE_SUCCEEDED; }

}  // namespace vix::harness
