// Who gets in, and what each may see and do.
#include <grpcpp/create_channel.h>

#include <future>
#include <thread>

#include "proto/build_id.h"
#include "proto/files.h"
#include "tests/e2e/operated_server.h"
#include "vix/v1/service.grpc.pb.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::HasSubstr;
using testing::Not;

v1::Worker OfferOf(const std::string& build) {
  v1::Worker worker;
  worker.set_name("by-hand");
  worker.set_host("here");
  worker.set_build_id(build);
  worker.set_cores(1);
  worker.set_memory_bytes(int64_t{1} << 40);
  return worker;
}

// Hangs up once it has been welcomed.
absl::Status AttendBriefly(Channel& channel) {
  std::stop_source stop;
  absl::Status ended =
      channel.Attend(OfferOf("other"), [&](const v1::Order&) { stop.request_stop(); }, stop.get_token());
  return stop.stop_requested() ? absl::OkStatus() : ended;
}

class Access : public OperatedServer {
 protected:
  void SetUp() override { Guard(); }

  std::string TokenOf(const std::string& role) const {
    const std::string line = scratch_.Read("keys/" + role + ".token");
    return line.substr(0, line.size() - 1);
  }

  Words Remote(const std::string& role) const {
    return {"--server", address_, "--ca", "keys/certificate.pem", "--token-file", "keys/" + role + ".token"};
  }

  // One message of an upload, which Channel would not send.
  absl::StatusOr<v1::UploadState> UploadPart(const std::string& token, const Digest& digest, int64_t offset,
                                             const std::string& bytes) const {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    v1::Blobs::Stub stub(grpc::CreateCustomChannel(
        address_, grpc::SslCredentials({.pem_root_certs = scratch_.Read("keys/certificate.pem")}), arguments));
    grpc::ClientContext context;
    if (!token.empty()) context.AddMetadata(kTokenHeader, kTokenScheme + token);
    v1::UploadRequest request;
    *request.mutable_digest() = ToProto(digest);
    request.set_offset(offset);
    request.set_data(bytes);
    v1::UploadState state;
    const auto stream = stub.Upload(&context, &state);
    stream->WriteLast(request, {});
    const grpc::Status status = stream->Finish();
    if (status.ok()) return state;
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  }

  struct Rule {
    std::string rpc;
    std::string roles;  // The initials of those who may call it.
    std::function<absl::Status(Channel&)> call;
  };
  std::vector<Rule> RulesFor(const std::string& token) const;
};

std::vector<Access::Rule> Access::RulesFor(const std::string& token) const {
  return {{"Submit", "ca", [](Channel& c) { return c.Submit({}).status(); }},
          {"GetJob", "ca", [](Channel& c) { return c.GetJob("x").status(); }},
          {"WatchJob", "ca", [](Channel& c) { return c.WatchJob("x", [](const v1::Job&) {}); }},
          {"ListJobs", "ca", [](Channel& c) { return c.ListJobs({}).status(); }},
          {"CancelJob", "ca", [](Channel& c) { return c.CancelJob("x").status(); }},
          {"DeleteJob", "ca", [](Channel& c) { return c.DeleteJob("x").status(); }},
          {"GetLog", "ca", [](Channel& c) { return c.GetLog("x").status(); }},
          {"CreateBatch", "ca", [](Channel& c) { return c.CreateBatch({}).status(); }},
          {"GetBatch", "ca", [](Channel& c) { return c.GetBatch("x").status(); }},
          {"WatchBatch", "ca", [](Channel& c) { return c.WatchBatch({}, [](const v1::BatchNews&) { return false; }); }},
          {"ListBatches", "ca", [](Channel& c) { return c.ListBatches({}).status(); }},
          {"CancelBatch", "ca", [](Channel& c) { return c.CancelBatch("x").status(); }},
          {"RetryBatch", "ca", [](Channel& c) { return c.RetryBatch("x").status(); }},
          {"QueryUpload", "cwa", [](Channel& c) { return c.Upload({"no digest", 0}, File(), 0); }},
          {"Upload", "cwa", [this, token](Channel&) { return UploadPart(token, DigestOf("ab"), 0, "a").status(); }},
          {"Download", "ca", [](Channel& c) { return Receive(c, "absent").status(); }},
          {"GetServer", "cwma", [](Channel& c) { return c.GetServer().status(); }},
          {"ListWorkers", "cma", [](Channel& c) { return c.ListWorkers().status(); }},
          {"GetQueue", "cma", [](Channel& c) { return c.GetQueue().status(); }},
          {"GetCache", "cma", [](Channel& c) { return c.GetCache().status(); }},
          {"Attend", "w", AttendBriefly},
          {"Heartbeat", "w", [](Channel& c) { return c.Heartbeat({}, {}); }},
          {"Report", "w", [](Channel& c) { return c.Report({}, {}); }},
          {"Complete", "w", [](Channel& c) { return c.Complete({}, {}); }},
          {"PauseQueue", "a", [](Channel& c) { return c.PauseQueue(false).status(); }},
          {"DrainWorkers", "a", [](Channel& c) { return c.DrainWorkers({}).status(); }},
          {"VerifyCache", "a", [](Channel& c) { return c.VerifyCache().status(); }},
          {"PruneCache", "a", [](Channel& c) { return c.PruneCache({}).status(); }},
          {"Shutdown", "a", [](Channel& c) { return c.Shutdown(false); }}};
}

TEST_F(Access, AServerWithoutCredentialsRefusesToStart) {
  // The test holds the folder's lock, so nothing would listen even if the check were gone.
  scratch_.Write("new one/server.lock", "");
  const File lock = File::OpenToRead(scratch_ / "new one/server.lock").value();
  ASSERT_TRUE(lock.TryLock());
  const auto expect_refusal = [&](const std::string& flag, const std::string& why) {
    const Finished run = Start("vixserver", {"--data", "new one", flag, "0.0.0.0:0"}).Wait();
    EXPECT_EQ(run.exit_code(), 2);
    EXPECT_THAT(run.err, HasSubstr(why));
    EXPECT_THAT(run.err, HasSubstr("vixserver init --data 'new one' --host NAME --out FOLDER"));
  };
  expect_refusal("--listen", "certificate.pem");
  expect_refusal("--http", "certificate.pem");
  std::filesystem::copy(scratch_ / "data/tls", scratch_ / "new one/tls");
  expect_refusal("--listen", "has no tokens");
}

TEST_F(Access, ARemoteWorkerAndClientMeetOverTlsAndLeaveNoTokenBehind) {
  Launch({"--workers", "0"});
  const Running worker = Start("vixworker", Remote("worker"));
  const std::unique_ptr<Channel> client = As(TokenOf("client"));
  EXPECT_EQ(Make(*client, "mesh").client(), "client");
  EXPECT_EQ(Receive(*client, EchoOf("mesh")).value_or(""), EchoOf("mesh")) << worker.ErrorsSoFar();

  std::string written = server_->ErrorsSoFar() + worker.ErrorsSoFar();
  for (const std::string& file : scratch_.Files()) written += file.starts_with("keys/") ? "" : scratch_.Read(file);
  for (const char* role : {"client", "worker"}) EXPECT_EQ(written.find(TokenOf(role).substr(20)), std::string::npos);
}

TEST_F(Access, OnlyItsOwnCertificateOpensTheServer) {
  Launch({"--workers", "0"});
  ASSERT_EQ(Start("vixserver", {"init", "--data", "b", "--host", "b", "--out", "other"}).Wait().exit_code(), 0);
  const auto greet = [&](const std::string& address, const std::string& authority) {
    return Channel::Open(Address::Parse(address).value(), {TokenOf("client"), authority}).value()->GetServer();
  };
  const std::string own = scratch_.Read("keys/certificate.pem");
  const std::string other = scratch_.Read("other/certificate.pem");
  EXPECT_THAT(greet(address_, own), IsOk());
  EXPECT_THAT(greet(address_, other + own), IsOk());
  EXPECT_THAT(greet(address_, other), Fails(kUnavailable, "TLS failed"));
  EXPECT_THAT(greet(address_, ""), Fails(kUnavailable, ""));

  const std::string handshake = R"(import socket, ssl, sys
context = ssl.create_default_context(cafile="keys/certificate.pem")
context.verify_flags |= ssl.VERIFY_X509_STRICT
context.wrap_socket(socket.create_connection(sys.argv[1].split(":")), server_hostname=sys.argv[2]))";
  for (const char* name : {"farm.example", "localhost", "127.0.0.1"}) {
    EXPECT_EQ(Tool({"python3", "-c", handshake, http_, name}).exit_code(), 0) << name;
  }
  EXPECT_THAT(Tool({"python3", "-c", handshake, http_, "b"}).err, HasSubstr("mismatch"));
}

TEST_F(Access, ACertificateThatEndsSoonIsWarnedOf) {
  ASSERT_EQ(Verb({"init", "--host", "localhost", "--out", "keys", "--renew", "--days", "20"}).exit_code(), 0);
  Launch({"--workers", "0"});
  EXPECT_EQ(Logged("certificate expires soon").size(), 1);
}

TEST_F(Access, TheRulesCoverEveryRpc) {
  std::set<std::string> ruled;
  for (const Rule& rule : RulesFor("")) ruled.insert(rule.rpc);
  const google::protobuf::FileDescriptor* file = v1::SubmitRequest::descriptor()->file();
  for (int s = 0; s < file->service_count(); ++s) {
    for (int m = 0; m < file->service(s)->method_count(); ++m) {
      EXPECT_THAT(ruled, testing::Contains(file->service(s)->method(m)->name()));
    }
  }
}

TEST_F(Access, EachRoleMayCallOnlyItsRpcs) {
  Launch({"--workers", "0"});
  const std::string revoked = NewToken("gone", "admin");
  ASSERT_EQ(Verb({"token", "revoke", "gone"}).exit_code(), 0);
  ASSERT_TRUE(Eventually([&] { return !As(revoked)->GetQueue().ok(); }));
  for (const std::string& token : {std::string(), TokenOf("admin") + "0", DigestOf(TokenOf("admin")).sha256, revoked}) {
    const std::unique_ptr<Channel> channel = As(token);
    for (const Rule& rule : RulesFor(token)) EXPECT_EQ(rule.call(*channel).code(), kUnauthenticated) << rule.rpc;
  }
  // The last call of the last role stops the server.
  for (const std::string role : {"client", "worker", "monitor", "admin"}) {
    const std::unique_ptr<Channel> channel = As(TokenOf(role));
    for (const Rule& rule : RulesFor(TokenOf(role))) {
      const absl::Status status = rule.call(*channel);
      const bool may = rule.roles.find(role[0]) != std::string::npos;
      EXPECT_EQ(absl::IsPermissionDenied(status), !may) << role << " " << rule.rpc << ": " << status;
      EXPECT_THAT(status.code(), Not(testing::AnyOf(kUnauthenticated, kUnavailable))) << role << " " << rule.rpc;
    }
  }
  EXPECT_EQ(std::exchange(server_, std::nullopt)->Wait().exit_code(), 0);
}

TEST_F(Access, RevokingATokenEndsItsStreams) {
  Launch({"--workers", "0"});
  std::future<absl::Status> attending = std::async(std::launch::async, [&] {
    return As(TokenOf("worker"))->Attend(OfferOf(BuildId()), [](const v1::Order&) {}, {});
  });
  const std::unique_ptr<Channel> client = As(TokenOf("client"));
  v1::WatchBatchRequest watch;
  watch.set_id(client->CreateBatch({}).value().id());
  ASSERT_TRUE(Eventually([&] { return Owner().ListWorkers().value().workers_size() == 1; }));

  ASSERT_EQ(Verb({"token", "revoke", "worker"}).exit_code(), 0);
  EXPECT_EQ(attending.get().code(), kUnauthenticated);
  EXPECT_TRUE(Eventually([&] { return Owner().ListWorkers().value().workers_size() == 0; }));
  const auto revoke = [&](const v1::BatchNews&) { return Verb({"token", "revoke", "client"}).exit_code() >= 0; };
  EXPECT_EQ(client->WatchBatch(watch, revoke).code(), kUnauthenticated);
}

TEST_F(Access, AClientHasOnlyItsOwnJobsAndBatches) {
  Launch({"--workers", "1"});
  const std::unique_ptr<Channel> ana = As(NewToken("ana", "client"));
  const std::unique_ptr<Channel> bob = As(NewToken("bob", "client"));
  ASSERT_THAT(Owner().PauseQueue(true), IsOk());
  const std::string batch = ana->CreateBatch({}).value().id();
  const std::string id = Accept(*ana, "hers", batch).id();
  const std::string own = Accept(*bob, "his").id();

  v1::WatchBatchRequest watch;
  watch.set_id(batch);
  v1::SubmitRequest joining = RequestFor("his");
  joining.set_batch_id(batch);
  for (const absl::Status& status :
       {bob->GetJob(id).status(), bob->WatchJob(id, [](const v1::Job&) {}), bob->GetLog(id).status(),
        bob->CancelJob(id).status(), bob->DeleteJob(id).status(), bob->GetBatch(batch).status(),
        bob->WatchBatch(watch, [](const v1::BatchNews&) { return false; }), bob->CancelBatch(batch).status(),
        bob->RetryBatch(batch).status(), bob->Submit(joining).status()}) {
    EXPECT_EQ(status.code(), kNotFound) << status;
  }
  v1::SubmitRequest same_id = RequestFor("hers");
  same_id.set_job_id(id);
  EXPECT_FALSE(bob->Submit(same_id).value_or(v1::SubmitResponse()).has_job());
  v1::CreateBatchRequest same_batch;
  same_batch.set_id(batch);
  EXPECT_FALSE(bob->CreateBatch(same_batch).ok());
  v1::ListJobsRequest of_batch;
  of_batch.set_batch_id(batch);
  EXPECT_EQ(bob->ListJobs(of_batch).value_or(v1::ListJobsResponse()).jobs_size(), 0);
  EXPECT_THAT(bob->ListJobs({}).value().jobs(), testing::ElementsAre(testing::Property(&v1::Job::id, own)));
  EXPECT_EQ(bob->ListBatches({}).value().batches_size(), 0);
  EXPECT_EQ(As(TokenOf("admin"))->ListJobs({}).value().jobs_size(), 2);

  // The job is as it was, and belongs to the name, not to the token.
  ASSERT_EQ(Verb({"token", "revoke", "ana"}).exit_code(), 0);
  const std::unique_ptr<Channel> rotated = As(NewToken("ana", "client"));
  EXPECT_EQ(ana->GetJob(id).status().code(), kUnauthenticated);
  EXPECT_EQ(rotated->GetJob(id).value().state(), v1::JOB_STATE_QUEUED);
  EXPECT_EQ(rotated->CancelBatch(batch).value().cancelled(), 1);
}

TEST_F(Access, ADigestOpensNoBlobOfAnothers) {
  Launch({"--workers", "1"});
  const std::string his = NewToken("bob", "client");
  const std::unique_ptr<Channel> ana = As(TokenOf("client"));
  const std::unique_ptr<Channel> bob = As(his);
  const std::string secret = "an unreleased model";
  ASSERT_EQ(Make(*ana, secret).state(), v1::JOB_STATE_SUCCEEDED);
  for (const std::string& bytes : {secret, EchoOf(secret)}) {
    EXPECT_EQ(Receive(*ana, bytes).value(), bytes);
    EXPECT_THAT(Receive(*bob, bytes), Fails(kDataLoss, "missing"));
    EXPECT_FALSE(UploadPart(his, DigestOf(bytes), std::ssize(bytes), "").value_or(v1::UploadState()).complete());
    EXPECT_FALSE(UploadPart(his, DigestOf(bytes), 0, std::string(bytes.size(), '?')).ok());
    EXPECT_EQ(bob->Submit(RequestFor(bytes)).value().needs().blobs_size(), 1);
    EXPECT_THAT(Receive(*bob, bytes), Fails(kDataLoss, "missing"));
  }

  // Nor by ending an upload that she began.
  const std::string draft = "a draft.";
  ASSERT_EQ(UploadPart(TokenOf("client"), DigestOf(draft), 0, "a draft").value().offset(), 7);
  EXPECT_EQ(UploadPart(his, DigestOf(draft), 7, ".").status().code(), kAborted);
  EXPECT_TRUE(UploadPart(TokenOf("client"), DigestOf(draft), 7, ".").value().complete());
  EXPECT_THAT(Receive(*bob, draft), Fails(kDataLoss, "missing"));

  // Whoever has the bytes shares the cache.
  EXPECT_TRUE(Make(*bob, secret).cached());
  EXPECT_EQ(Receive(*bob, EchoOf(secret)).value(), EchoOf(secret));
}

TEST_F(Access, AWorkerReadsOnlyTheInputsOfItsLease) {
  Launch({"--workers", "0"});
  const std::unique_ptr<Channel> client = As(TokenOf("client"));
  const std::unique_ptr<Channel> worker = As(TokenOf("worker"));
  for (const char* bytes : {"leased", "other"}) ASSERT_THAT(Send(*client, bytes), IsOk());
  std::promise<std::string> leased;
  std::once_flag once;
  const auto obey = [&](const v1::Order& order) {
    if (order.has_task()) std::call_once(once, [&] { leased.set_value(order.lease()); });
  };
  std::jthread attending(
      [&](const std::stop_token& stop) { worker->Attend(OfferOf(BuildId()), obey, stop).IgnoreError(); });
  ASSERT_TRUE(Eventually([&] { return Owner().ListWorkers().value().workers_size() == 1; }));
  const std::jthread submitting([&] { client->Submit(RequestFor("leased")).IgnoreError(); });
  const std::string lease = leased.get_future().get();

  EXPECT_EQ(Receive(*worker, "leased", lease).value_or(""), "leased");
  EXPECT_FALSE(Receive(*worker, "other", lease).ok());
  EXPECT_FALSE(Receive(*worker, "leased").ok());
  EXPECT_FALSE(Receive(*worker, "leased", "guessed").ok());
  EXPECT_FALSE(Receive(*As(NewToken("bob", "client")), "leased", lease).ok());

  v1::CompleteRequest done;
  done.set_lease(lease);
  done.mutable_outcome()->mutable_result();
  EXPECT_EQ(client->Complete(done, {}).code(), kPermissionDenied);
  EXPECT_THAT(worker->Complete(done, {}), IsOk());
  EXPECT_FALSE(Receive(*worker, "leased", lease).ok());
}

TEST_F(Access, DeletingAJobRemovesTheBlobsThatNoOtherUses) {
  Launch({"--workers", "1"});
  const std::unique_ptr<Channel> ana = As(TokenOf("client"));
  const std::unique_ptr<Channel> bob = As(NewToken("bob", "client"));
  const std::string alone = Make(*ana, "alone").id();
  const std::string hers = Make(*ana, "both").id();
  const std::string his = Make(*bob, "both").id();

  EXPECT_EQ(ana->DeleteJob(alone).value().blobs(), 2);
  EXPECT_FALSE(IsStored("alone") || IsStored(EchoOf("alone")));
  EXPECT_EQ(ana->GetJob(alone).status().code(), kNotFound);
  EXPECT_EQ(ana->DeleteJob(hers).value().blobs(), 0);
  EXPECT_EQ(Receive(*bob, EchoOf("both")).value(), EchoOf("both"));
  ASSERT_THAT(bob->DeleteJob(his), IsOk());
  EXPECT_THAT(scratch_.Files("data/blobs"), testing::IsEmpty());
}

}  // namespace
}  // namespace vix
