#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/connection.h"
#include "client/references.h"

namespace vix {

// A request and the user's files that go with it.
class Submission {
 public:
  // Each file of `request` is named by its path. Fails with kInvalidArgument if one can't be read.
  static absl::StatusOr<Submission> Prepare(v1::JobRequest request, Roots roots);

  // The job's id, known before the server has it.
  const std::string& id() const { return submission_.job_id(); }
  const v1::JobRequest& request() const { return submission_.request(); }

  // Every file that has been read for the request, or that the model names and was left out.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

  // Gives the server whatever it asks for, until it accepts the job.
  absl::StatusOr<v1::Job> Send(Connection& connection, Observer& observer);

 private:
  // Adds the files that a model refers to. One that can't be found, or may not be sent, counts as absent.
  void AddDependencies(const v1::SubmitResponse::Needs& needs);
  void Remark(int model, const std::string& name, const std::string& remark);
  absl::StatusOr<v1::Digest> Register(const std::filesystem::path& path);
  absl::Status Upload(Channel& channel, const v1::Digest& digest) const;

  v1::SubmitRequest submission_;
  std::vector<std::filesystem::path> models_;
  Roots roots_;
  int remarks_ = 0;
  std::vector<std::filesystem::path> paths_;
  std::map<std::string, std::filesystem::path> path_of_sha256_;
};

}  // namespace vix
