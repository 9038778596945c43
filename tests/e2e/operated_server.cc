#include "tests/e2e/operated_server.h"

#include <csignal>

#include "proto/files.h"

namespace vix {

void OperatedServer::TearDown() {
  if (!server_) return;
  if (HasFailure()) std::cerr << server_->ErrorsSoFar();
  kill(server_->process.pid(), SIGTERM);
  EXPECT_EQ(server_->Wait().exit_code(), 0);
}

Finished OperatedServer::Verb(Words arguments) const {
  arguments.insert(arguments.end(), {"--data", "data", "--json"});
  return Start("vixserver", arguments).Wait();
}

void OperatedServer::Guard() {
  ASSERT_EQ(Verb({"init", "--host", "farm.example", "--out", "keys"}).exit_code(), 0);
  guarded_ = true;
}

std::string OperatedServer::NewToken(const std::string& name, const std::string& role) const {
  std::string token = Verb({"token", "add", name, "--role", role}).json().at("token");
  if (server_) {
    EXPECT_TRUE(Eventually([&] { return !absl::IsUnauthenticated(As(token)->GetQueue().status()); }));
  }
  return token;
}

void OperatedServer::Launch(const Words& flags, const std::string& data) {
  OperatedServer::TearDown();
  Words arguments = {"--data", data, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-format", "json"};
  if (guarded_) arguments.insert(arguments.end(), {"--tls", "--require-token"});
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  server_ = Start("vixserver", arguments);
  Eventually([&] { return !Logged("listening").empty() || server_->process.Poll().has_value(); });
  address_ = Logged("listening").at(0).at("address");
  http_ = Logged("serving HTTP").at(0).at("address");
  owner_ = Channel::Open(Address::OfSocket(scratch_ / data / "server.sock")).value();
}

std::vector<Json> OperatedServer::Logged(const std::string& event) const {
  std::vector<Json> entries;
  std::istringstream lines(server_ ? server_->ErrorsSoFar() : "");
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    if (Json entry = Json::parse(line); event.empty() || entry.at("event") == event)
      entries.push_back(std::move(entry));
  }
  return entries;
}

std::unique_ptr<Channel> OperatedServer::As(const std::string& token) const {
  const Credentials credentials = {.token = token, .authority = scratch_.Read("keys/certificate.pem")};
  return Channel::Open(Address::Parse(address_).value(), credentials).value();
}

Finished OperatedServer::Tool(const Words& command) const {
  Words words = {"/usr/bin/env", "-C", scratch_.path()};
  words.insert(words.end(), command.begin(), command.end());
  File out = File::InMemory("stdout").value();
  File err = File::InMemory("stderr").value();
  Process process = Process::Start(words, {nullptr, &out, &err}).value();
  return Running{std::move(process), std::move(out), std::move(err)}.Wait();
}

absl::Status OperatedServer::Send(Channel& channel, const std::string& bytes) {
  const File file = File::InMemory("upload").value();
  EXPECT_THAT(file.Write(bytes), IsOk());
  return channel.Upload(DigestOf(bytes), file, 0);
}

absl::StatusOr<std::string> OperatedServer::Receive(Channel& channel, const std::string& bytes,
                                                    const std::string& lease) {
  v1::DownloadRequest request;
  *request.mutable_digest() = ToProto(DigestOf(bytes));
  request.set_lease(lease);
  std::string received;
  absl::Status status = channel.Download(request, [&](std::string_view chunk) {
    received += chunk;
    return absl::OkStatus();
  });
  if (!status.ok()) return status;
  return received;
}

v1::SubmitRequest OperatedServer::RequestFor(const std::string& bytes) {
  v1::SubmitRequest submission;
  v1::JobRequest& request = *submission.mutable_request();
  request.mutable_settings()->mutable_retopo();
  request.mutable_source()->set_name("chair.obj");
  *request.mutable_source()->mutable_digest() = ToProto(DigestOf(bytes));
  request.add_formats("obj");
  return submission;
}

v1::Job OperatedServer::Accept(Channel& channel, const std::string& bytes, const std::string& batch) {
  v1::SubmitRequest request = RequestFor(bytes);
  request.set_batch_id(batch);
  v1::SubmitResponse response;
  EXPECT_TRUE(Eventually([&] {
    response = channel.Submit(request).value();
    if (response.needs().blobs_size() > 0) {
      EXPECT_THAT(Send(channel, bytes), IsOk());
    }
    return response.has_job();
  }));
  return response.job();
}

v1::Job OperatedServer::Await(Channel& channel, const std::string& id) {
  v1::Job last;
  EXPECT_THAT(channel.WatchJob(id, [&](const v1::Job& job) { last = job; }), IsOk());
  return last;
}

std::filesystem::path OperatedServer::BlobPath(const std::string& bytes) {
  const std::string hash = DigestOf(bytes).sha256;
  return std::filesystem::path("blobs") / hash.substr(0, 2) / (hash + "-" + std::to_string(bytes.size()));
}

}  // namespace vix
