#include "worker/supervisor/blob_cache.h"

#include <fcntl.h>

#include <random>
#include <thread>

#include "tests/support/scratch.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kBlobSize = 8192;

std::string BlobOf(char letter) { return std::string(kBlobSize, letter); }

class BlobCaching : public testing::Test {
 protected:
  // Checks the bytes, and returns whether they were at hand.
  static bool Hits(BlobCache& cache, const std::string& bytes) {
    bool fetched = false;
    const absl::StatusOr<File> blob = cache.Get(DigestOf(bytes), [&](ChunkSink sink) {
      fetched = true;
      absl::Status sent = sink(bytes.substr(0, bytes.size() / 2));
      return sent.ok() ? sink(bytes.substr(bytes.size() / 2)) : sent;
    });
    EXPECT_TRUE(blob.ok() && blob->ReadTail(1 << 20).value() == bytes) << blob.status();
    return !fetched;
  }

  int64_t BytesOfBlobs() const {
    int64_t bytes = 0;
    for (const std::string& name : scratch_.Files("cache"))
      bytes += name.size() > 64 ? fs::file_size(folder_ / name) : 0;
    return bytes;
  }

  Scratch scratch_;
  const fs::path folder_ = scratch_ / "cache";
  BlobCache cache_{folder_, 3 * kBlobSize};
};

TEST_F(BlobCaching, ABlobIsFetchedOnceForAllWorkersAndKeptPrivate) {
  BlobCache other(folder_, 3 * kBlobSize);
  for (const std::string& bytes : {BlobOf('a'), std::string()}) {
    EXPECT_FALSE(Hits(cache_, bytes));
    EXPECT_TRUE(Hits(cache_, bytes));
    EXPECT_TRUE(Hits(other, bytes));
  }
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  const File fresh = cache_.Get(DigestOf("new"), [](ChunkSink sink) { return sink("new"); }).value();
  EXPECT_FALSE(fresh.Write("x").ok());
}

TEST_F(BlobCaching, TheLeastRecentlyUsedGoesAndNoOtherFile) {
  scratch_.Write("cache/notes-1", "not a blob");
  for (const char letter : {'a', 'b', 'c', 'a', 'd'}) Hits(cache_, BlobOf(letter));
  for (const char letter : {'a', 'c', 'd'}) EXPECT_TRUE(Hits(cache_, BlobOf(letter))) << letter;
  EXPECT_FALSE(Hits(cache_, BlobOf('b')));
  EXPECT_EQ(BytesOfBlobs(), 3 * kBlobSize);
  EXPECT_TRUE(scratch_.Has("cache/notes-1"));
}

TEST_F(BlobCaching, ABlobLargerThanTheCacheEvictsNothing) {
  Hits(cache_, BlobOf('a'));
  for (int i = 0; i < 2; ++i) EXPECT_FALSE(Hits(cache_, std::string(4 * kBlobSize, 'x')));
  EXPECT_TRUE(Hits(cache_, BlobOf('a')));
}

TEST_F(BlobCaching, DamageOrDeletionCostsOneFetch) {
  Hits(cache_, BlobOf('a'));
  for (const std::string& name : scratch_.Files("cache")) scratch_.Write("cache/" + name, BlobOf('z'));
  EXPECT_FALSE(Hits(cache_, BlobOf('a')));
  EXPECT_TRUE(Hits(cache_, BlobOf('a')));
  fs::remove_all(folder_);
  EXPECT_FALSE(Hits(cache_, BlobOf('a')));
  EXPECT_TRUE(Hits(cache_, BlobOf('a')));
}

TEST_F(BlobCaching, AWrongOrBrokenDownloadFailsAndLeavesNothing) {
  BlobCache none({}, 0);
  for (BlobCache* cache : {&cache_, &none}) {
    for (const char* sent : {"wrong", "righ", "right and more"})
      EXPECT_TRUE(absl::IsDataLoss(cache->Get(DigestOf("right"), [&](ChunkSink sink) { return sink(sent); }).status()));
    EXPECT_TRUE(absl::IsUnavailable(
        cache->Get(DigestOf("right"), [](ChunkSink /*sink*/) { return absl::UnavailableError("cut"); }).status()));
  }
  EXPECT_EQ(scratch_.Files("cache"), std::set<std::string>{"vix-cache-size"});
}

TEST_F(BlobCaching, AFolderThatIsUnusableFullOrLockedIsBypassed) {
  scratch_.Write("cache", "a file");
  EXPECT_FALSE(Hits(cache_, BlobOf('a')));

  fs::remove(folder_);
  fs::create_directory(folder_);
  fs::create_symlink("/dev/full", folder_ / "vix-cache-size");
  EXPECT_FALSE(Hits(cache_, BlobOf('a')));

  fs::remove(folder_ / "vix-cache-size");
  {
    const File held = File::Open(folder_ / "vix-cache-size", O_RDWR | O_CREAT).value();
    ASSERT_TRUE(held.TryLock());
    EXPECT_FALSE(Hits(cache_, BlobOf('a')));
  }
  EXPECT_FALSE(Hits(cache_, BlobOf('a')));
  EXPECT_TRUE(Hits(cache_, BlobOf('a')));
}

TEST_F(BlobCaching, WorkersThatRaceGetTheRightBytesAndKeepToTheLimit) {
  std::vector<std::jthread> workers;
  for (int seed = 0; seed < 4; ++seed) {
    workers.emplace_back([this, seed] {
      BlobCache cache(folder_, 5 * kBlobSize);
      std::mt19937 random(seed);
      for (int i = 0; i < 300; ++i) Hits(cache, BlobOf(static_cast<char>('a' + random() % 12)));
    });
  }
  workers.clear();
  EXPECT_GT(BytesOfBlobs(), 0);
  EXPECT_LE(BytesOfBlobs(), 5 * kBlobSize);
}

}  // namespace
}  // namespace vix
