#include "storage/blob_store.h"

#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using testing::IsEmpty;

class BlobStoreTest : public testing::Test {
 protected:
  BlobUpload Begin(int64_t offset, std::string_view bytes) {
    BlobUpload upload = store_.BeginUpload(digest_, offset).value();
    EXPECT_THAT(upload.Append(bytes), IsOk());
    return upload;
  }

  std::string Stored() { return store_.OpenVerified(digest_).value().ReadTail(100).value(); }

  Scratch scratch_;
  BlobStore store_ = BlobStore::Open(scratch_.path()).value();
  Digest digest_ = DigestOf("hello world");
};

TEST_F(BlobStoreTest, HasABlobOnlyOnceItIsCommitted) {
  BlobUpload upload = Begin(0, "hello world");
  EXPECT_FALSE(store_.Has(digest_));
  EXPECT_THAT(store_.OpenVerified(digest_), Fails(kDataLoss, "missing"));
  ASSERT_THAT(std::move(upload).Commit(), IsOk());
  EXPECT_TRUE(store_.Has(digest_));
  EXPECT_EQ(Stored(), "hello world");
}

TEST_F(BlobStoreTest, ResumesAnUploadAfterARestart) {
  Begin(0, "hello");
  store_ = BlobStore::Open(scratch_.path()).value();
  EXPECT_EQ(store_.ResumeOffset(digest_), 5);
  EXPECT_THAT(store_.BeginUpload(digest_, 6), Fails(kAborted, "resume"));
  ASSERT_THAT(Begin(5, " world").Commit(), IsOk());
  EXPECT_EQ(Stored(), "hello world");
}

TEST_F(BlobStoreTest, DiscardsBytesThatDoNotMatchTheDigest) {
  EXPECT_THAT(Begin(0, "hello World").Commit(), Fails(kDataLoss, "digest"));
  EXPECT_THAT(scratch_.Files(), IsEmpty());
  EXPECT_THAT(Begin(0, "hello world").Append("!"), Fails(kInvalidArgument, "longer"));
}

TEST_F(BlobStoreTest, KeepsTwoUploadsOfOneBlobApart) {
  BlobUpload stalled = Begin(0, "HELLO");
  EXPECT_EQ(store_.ResumeOffset(digest_), 0);
  ASSERT_THAT(Begin(0, "hello world").Commit(), IsOk());
  ASSERT_THAT(stalled.Append(" WORLD"), IsOk());
  EXPECT_THAT(std::move(stalled).Commit(), Fails(kDataLoss, "digest"));
  EXPECT_EQ(Stored(), "hello world");
}

TEST_F(BlobStoreTest, FindsAndRemovesADamagedBlob) {
  for (const char* damaged : {"hello worle", "hello", "hello world!"}) {
    ASSERT_THAT(Begin(0, "hello world").Commit(), IsOk());
    scratch_.Write(*scratch_.Files().begin(), damaged);
    EXPECT_THAT(store_.OpenVerified(digest_), Fails(kDataLoss, "damaged"));
    EXPECT_THAT(scratch_.Files(), IsEmpty());
  }
}

TEST_F(BlobStoreTest, FindsDamageToALargeBlobThatItHasJustChecked) {
  std::string bytes(size_t{9} << 20, 'x');
  digest_ = DigestOf(bytes);
  const File source = File::InMemory("source").value();
  ASSERT_THAT(source.Write("skip" + bytes), IsOk());
  ASSERT_THAT(store_.Put(digest_, source, 4), IsOk());
  ASSERT_THAT(store_.OpenVerified(digest_), IsOk());
  bytes[12345] = 'y';
  scratch_.Write(*scratch_.Files().begin(), bytes);
  EXPECT_THAT(store_.OpenVerified(digest_), Fails(kDataLoss, "damaged"));
  EXPECT_THAT(store_.Put(digest_, source, 3), Fails(kDataLoss, "digest"));
}

TEST_F(BlobStoreTest, SweepsUploadsAbandonedLongAgo) {
  Begin(0, "hello");
  std::filesystem::last_write_time(scratch_ / *scratch_.Files().begin(),
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(48));
  ASSERT_THAT(BlobStore::Open(scratch_.path()), IsOk());
  EXPECT_THAT(scratch_.Files(), IsEmpty());
}

TEST_F(BlobStoreTest, PutsALargeBlobFromInsideAFileOnlyIfItMatches) {
  std::string bytes;
  for (int i = 0; bytes.size() < 9'000'000; ++i) bytes += std::to_string(i);
  const Digest digest = DigestOf(bytes);
  const File file = File::InMemory("blobs").value();
  ASSERT_THAT(file.Write("pad" + bytes + "pad"), IsOk());
  EXPECT_THAT(store_.Put(digest, file, 2), Fails(kDataLoss, "does not match"));
  EXPECT_THAT(store_.Put(digest, file, 7), Fails(kDataLoss, "shorter"));
  EXPECT_THAT(scratch_.Files(), IsEmpty());
  ASSERT_THAT(store_.Put(digest, file, 3), IsOk());
  EXPECT_TRUE(scratch_.Read(*scratch_.Files().begin()) == bytes);
}

}  // namespace
}  // namespace vix
