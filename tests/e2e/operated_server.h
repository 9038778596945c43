#pragma once

#include <optional>

#include "tests/e2e/service_fixture.h"

namespace vix {

// A server as an operator starts it, on 127.0.0.1, used through its RPCs alone.
class OperatedServer : public Service {
 protected:
  void TearDown() override;

  // Runs one of vixserver's verbs on the folder "data".
  Finished Verb(Words arguments) const;
  // Runs init, whose files go to "keys". From then on, the server has TLS and asks for tokens.
  void Guard();
  std::string NewToken(const std::string& name, const std::string& role) const;

  // Stops the server that runs, if any, and starts one that logs in JSON.
  void Launch(const Words& flags, const std::string& data = "data");
  // The entries of its log with this event, or all of them.
  std::vector<Json> Logged(const std::string& event = "") const;

  std::unique_ptr<Channel> As(const std::string& token) const;
  // Through the data folder's socket.
  Channel& Owner() const { return *owner_; }
  // Runs a program of the system's, found by PATH.
  Finished Tool(const Words& command) const;

  static absl::Status Send(Channel& channel, const std::string& bytes);
  static absl::StatusOr<std::string> Receive(Channel& channel, const std::string& bytes, const std::string& lease = "");
  // For a job whose source is `bytes`, and whose model is EchoOf(bytes).
  static v1::SubmitRequest RequestFor(const std::string& bytes);
  static std::string EchoOf(const std::string& bytes) { return "mtllib vix-result.mtl\n" + bytes; }
  // Supplies what the server needs until it accepts the job.
  static v1::Job Accept(Channel& channel, const std::string& bytes, const std::string& batch = "");
  static v1::Job Await(Channel& channel, const std::string& id);
  static v1::Job Make(Channel& channel, const std::string& bytes) {
    return Await(channel, Accept(channel, bytes).id());
  }

  static std::filesystem::path BlobPath(const std::string& bytes);
  bool IsStored(const std::string& bytes) const { return scratch_.Has("data" / BlobPath(bytes)); }

  std::optional<Running> server_;
  std::string address_;
  std::string http_;

 private:
  bool guarded_ = false;
  std::unique_ptr<Channel> owner_;
};

}  // namespace vix
