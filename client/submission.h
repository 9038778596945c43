#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "client/connection.h"
#include "client/input_files.h"
#include "client/references.h"

namespace vix {

// Where a job stands among others. SubmitRequest explains each.
struct Filing {
  std::string id = RandomId();
  int priority = 0;
  std::string batch;
  std::string label;
};

// A label that stays the same from run to run, and from any folder: the whole path of a job's first output.
std::string LabelFor(const std::filesystem::path& output);

// A request and the user's files that go with it.
class Submission {
 public:
  // Each file of `request` is named by its path. Fails with kInvalidArgument if one can't be read.
  static absl::StatusOr<Submission> Prepare(v1::JobRequest request, Roots roots, const Filing& filing,
                                            InputFiles& files);

  // The job's id, known before the server has it.
  const std::string& id() const { return submission_.job_id(); }
  const v1::JobRequest& request() const { return submission_.request(); }

  // Every file that has been read for the request, or that the model names and was left out.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

  // Gives the server whatever it asks for, until it accepts the job. While the queue is full, this waits.
  absl::StatusOr<v1::Job> Send(Connection& connection, Observer& observer, const std::stop_token& stop = {});

 private:
  explicit Submission(InputFiles& files) : files_(&files) {}

  // Adds the files that a model refers to. One that can't be found, or may not be sent, counts as absent.
  void AddDependencies(const v1::SubmitResponse::Needs& needs);
  void Remark(int model, const std::string& name, const std::string& remark);
  absl::StatusOr<v1::Digest> Register(const std::filesystem::path& path);
  absl::Status Upload(Connection& connection, const v1::Digest& digest) const;

  InputFiles* files_;
  v1::SubmitRequest submission_;
  std::vector<std::filesystem::path> models_;
  Roots roots_;
  int remarks_ = 0;
  std::vector<std::filesystem::path> paths_;
  std::map<std::string, std::filesystem::path> path_of_sha256_;
};

}  // namespace vix
