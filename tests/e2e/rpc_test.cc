// What a client written straight against the API relies on.
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "proto/files.h"
#include "tests/e2e/service_fixture.h"
#include "vix/v1/service.grpc.pb.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::HasSubstr;

class Rpc : public Service {
 protected:
  void SetUp() override { ASSERT_EQ(Client({"jobs"}).exit_code(), 0); }

  std::shared_ptr<grpc::Channel> RawChannel() const {
    return grpc::CreateChannel("unix:" + (home_ / "server.sock").native(), grpc::InsecureChannelCredentials());
  }

  // Sends one encoded message and returns the first answer, for services whose stubs Debian does not ship.
  std::string Exchange(const std::string& method, const std::string& request) const {
    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    const auto await = [&] {
      void* tag = nullptr;
      bool ok = false;
      queue.Next(&tag, &ok);
    };
    grpc::GenericStub stub(RawChannel());
    const auto call = stub.PrepareCall(&context, method, &queue);
    const grpc::Slice bytes(request);
    grpc::ByteBuffer answer;
    grpc::Status status;
    call->StartCall(&queue);
    await();
    call->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &queue);
    await();
    call->Read(&answer, &queue);
    await();
    call->Finish(&status, &queue);
    await();
    grpc::Slice whole;
    return status.ok() && answer.DumpToSingleSlice(&whole).ok() ? std::string(whole.begin(), whole.end()) : "";
  }

  // Uploads `start` and no more.
  v1::UploadState UploadStart(const Digest& digest, const std::string& start) const {
    grpc::ClientContext context;
    v1::UploadState state;
    v1::UploadRequest request;
    *request.mutable_digest() = ToProto(digest);
    request.set_data(start);
    v1::Blobs::Stub stub(RawChannel());
    const auto stream = stub.Upload(&context, &state);
    stream->WriteLast(request, {});
    EXPECT_TRUE(stream->Finish().ok());
    return state;
  }

  absl::Status Upload(const Digest& digest, const std::string& bytes) const {
    scratch_.Write("upload", bytes);
    return Connect()->Upload(digest, File::OpenToRead(scratch_ / "upload").value(), 0);
  }

  absl::StatusOr<std::string> Download(const Digest& digest, int64_t offset) const {
    v1::DownloadRequest request;
    *request.mutable_digest() = ToProto(digest);
    request.set_offset(offset);
    std::string bytes;
    absl::Status status = Connect()->Download(request, [&](std::string_view chunk) {
      bytes += chunk;
      return absl::OkStatus();
    });
    if (!status.ok()) return status;
    return bytes;
  }

  const Digest digest_ = DigestOf("hello world");
};

TEST_F(Rpc, HealthAndReflectionAnswer) {
  const std::string serving = "\x08\x01";
  const std::string list_services = "\x3A\x01*";
  EXPECT_EQ(Exchange("/grpc.health.v1.Health/Check", ""), serving);
  EXPECT_THAT(Exchange("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", list_services),
              HasSubstr("vix.v1.Jobs"));
}

// A smaller blob is sent whole, without asking what the server has.
std::string Padded(const std::string& start) { return start + std::string(100'000, '.'); }

TEST_F(Rpc, TransfersResume) {
  const Digest digest = DigestOf(Padded("hello world"));
  EXPECT_EQ(UploadStart(digest, "hello").offset(), 5);
  // This can match the digest only if its first five bytes are never sent.
  ASSERT_THAT(Upload(digest, Padded("????? world")), IsOk());
  EXPECT_EQ(Download(digest, 0).value(), Padded("hello world"));
  EXPECT_EQ(Download(digest, 6).value(), Padded("world"));
}

TEST_F(Rpc, AnUploadStartsOverIfWhatWasKeptIsDamaged) {
  for (const std::string& bytes : {std::string("hello world"), Padded("hello world")}) {
    UploadStart(DigestOf(bytes), "jello");
    ASSERT_THAT(Upload(DigestOf(bytes), bytes), IsOk());
    EXPECT_EQ(Download(DigestOf(bytes), 0).value(), bytes);
  }
}

TEST_F(Rpc, SendingABlobThatTheServerHasSucceeds) {
  const std::string bytes(16 << 20, 'x');
  ASSERT_THAT(Upload(DigestOf(bytes), bytes), IsOk());
  EXPECT_THAT(Connect()->UploadFrom(0, DigestOf(bytes), File::OpenToRead(scratch_ / "upload").value(), 0, {}), IsOk());
}

TEST_F(Rpc, WrongBlobsAndDigestsAreRefused) {
  EXPECT_THAT(Upload(digest_, "hello wurld"), Fails(kDataLoss, "digest"));
  EXPECT_THAT(Download(digest_, 0), Fails(kDataLoss, "missing"));
  EXPECT_THAT(Download(digest_, -1), Fails(kInvalidArgument, "offset"));
  EXPECT_THAT(Download({"../index.sqlite", 1}, 0), Fails(kInvalidArgument, "SHA-256"));
  EXPECT_THAT(Upload({"../index.sqlite", 1}, "x"), Fails(kInvalidArgument, "SHA-256"));
}

}  // namespace
}  // namespace vix
