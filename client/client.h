// Runs Vix's jobs from a C++ program. Installed as <vix/client.h>, for the CMake target Vix::client.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "vix/v1/job.pb.h"
#include "vix/v1/settings.pb.h"

namespace vix {

// Each that is empty is taken from the environment, as vixclient takes it.
struct ClientOptions {
  std::string server;  // HOST:PORT or unix:PATH. With no VIX_SERVER either, the user's private server.
  std::filesystem::path token_file;
  std::filesystem::path ca_file;
};

// What `vixclient submit` takes for one model, but that no settings file applies.
struct JobOrder {
  std::filesystem::path input;
  std::vector<std::filesystem::path> outputs;  // Each in the format of its extension; for fit and garment, one folder.
  v1::Settings settings;                       // Chooses the kind. A File among them needs only its path, as its name.
  v1::RunSettings run;
  std::map<std::string, std::filesystem::path> extras;  // By the setting that asks for each: {"thumbnail", "a.png"}.
  std::vector<std::filesystem::path> roots;             // Folders besides the model's own whose files it may refer to.
  int priority = 0;
};

// Any thread may call. Calls wait through a server's restart. A private server is started when it is needed, from the
// vixserver beside this program, or else the one on the PATH.
class Client {
 public:
  // Gets each snapshot of a job that is being waited for, on the thread that waits.
  using Watcher = std::function<void(const v1::Job&)>;

  // Connects only at the first call. Fails with kInvalidArgument.
  static absl::StatusOr<Client> Open(const ClientOptions& options = {});

  // Sends the files, waits, and writes all of the outputs or none. A job that did not succeed is a failure.
  absl::StatusOr<v1::Job> Run(const JobOrder& order, const Watcher& watcher = {}) const;

  // The two halves of Run. Submit returns once the server has the job, and another process may fetch it.
  absl::StatusOr<v1::Job> Submit(const JobOrder& order) const;
  absl::StatusOr<v1::Job> Fetch(const std::string& id, const JobOrder& order, const Watcher& watcher = {}) const;

  // The job as it is now, whatever its state.
  absl::StatusOr<v1::Job> Get(const std::string& id) const;
  absl::StatusOr<v1::Job> Cancel(const std::string& id) const;

 private:
  struct Link;

  explicit Client(std::shared_ptr<Link> link) : link_(std::move(link)) {}

  std::shared_ptr<Link> link_;  // Copies share it.
};

// The code of any failure above, and whether trying again can help.
v1::Error ErrorOf(const absl::Status& failure);

}  // namespace vix
