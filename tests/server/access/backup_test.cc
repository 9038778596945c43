#include "storage/backup.h"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <thread>

#include "storage/database.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

class Backups : public testing::Test {
 protected:
  Backups() { scratch_.Write("data/tls/key.pem", "key"); }

  Database OpenIndex(const std::string& folder) const {
    constexpr std::array<const char*, 1> kSchema = {"CREATE TABLE names (bytes TEXT)"};
    return Database::Open(scratch_ / folder / "index.sqlite", kSchema).value();
  }

  static fs::path PathOf(const std::string& bytes) {
    const std::string hash = DigestOf(bytes).sha256;
    return fs::path("blobs") / hash.substr(0, 2) / (hash + "-" + std::to_string(bytes.size()));
  }

  // As a server does it: first the blob, whole, and then the row.
  void Store(Database& index, const std::string& bytes) const {
    scratch_.Write("data/blobs/incoming/part", bytes);
    fs::create_directories((scratch_ / "data" / PathOf(bytes)).parent_path());
    fs::rename(scratch_ / "data/blobs/incoming/part", scratch_ / "data" / PathOf(bytes));
    EXPECT_THAT(index.Execute("INSERT INTO names VALUES (?)", {bytes}), IsOk());
  }

  // How many rows the backup has, each of which must have its blob.
  int CountRestored() const {
    int rows = 0;
    const auto check = [&](const Database::Row& row) {
      ++rows;
      EXPECT_EQ(scratch_.Read("copy" / PathOf(row.String(0))), row.String(0));
    };
    EXPECT_THAT(OpenIndex("copy").Query("SELECT bytes FROM names", {}, check), IsOk());
    return rows;
  }

  absl::StatusOr<BackupSummary> Copy(const std::string& to = "copy", const std::string& from = "data") const {
    return BackUp(scratch_ / from, scratch_ / to, {"tokens.json", "tls/key.pem"});
  }

  Scratch scratch_;
};

TEST_F(Backups, EveryRowHasItsBlobWhileMoreArrive) {
  Database index = OpenIndex("data");
  std::atomic<int> stored = 0;
  const std::jthread writer([&](const std::stop_token& stop) {
    for (; !stop.stop_requested() && stored < 2000; ++stored) Store(index, std::to_string(stored));
  });
  for (int round = 0; round < 3; ++round) {
    const int before = stored;
    ASSERT_THAT(Copy(), IsOk());
    EXPECT_GE(CountRestored(), before);
  }
  EXPECT_EQ(scratch_.Read("copy/tls/key.pem"), "key");
}

TEST_F(Backups, ARepeatCopiesWhatIsNewAndDropsWhatIsGone) {
  Database index = OpenIndex("data");
  for (const char* bytes : {"kept", "deleted"}) Store(index, bytes);
  scratch_.Write("data/tokens.json", "{}");
  EXPECT_EQ(Copy().value().copied_blobs, 2);
  EXPECT_EQ(fs::hard_link_count(scratch_ / "copy" / PathOf("kept")), 1);

  for (const char* bytes : {"added", "damaged"}) Store(index, bytes);
  scratch_.Write("data" / PathOf("damaged"), "dAmaged");
  fs::remove(scratch_ / "data" / PathOf("deleted"));
  fs::remove(scratch_ / "data/tokens.json");
  const BackupSummary summary = Copy().value();
  EXPECT_EQ(summary.blobs, 2);
  EXPECT_EQ(summary.copied_bytes, 5);
  EXPECT_EQ(summary.damaged_blobs, 1);
  EXPECT_THAT(scratch_.Files("copy"), testing::UnorderedElementsAre("backup.source", "index.sqlite", "tls/key.pem",
                                                                    PathOf("kept").native(), PathOf("added").native()));
}

TEST_F(Backups, AFailureLeavesTheEarlierBackupOrNone) {
  Database index = OpenIndex("data");
  Store(index, "first");
  ASSERT_THAT(Copy(), IsOk());
  const std::set<std::string> before = scratch_.Files("copy");
  Store(index, "second");
  fs::create_directory(scratch_ / "data/tokens.json");  // The last thing to be copied can't be.

  EXPECT_FALSE(Copy().ok());
  EXPECT_EQ(scratch_.Files("copy"), before);
  EXPECT_EQ(CountRestored(), 1);
  EXPECT_THAT(CheckNoBackupUnderWay(scratch_ / "copy"), IsOk());
  EXPECT_FALSE(Copy("new").ok());
  EXPECT_THAT(CheckNoBackupUnderWay(scratch_ / "new"), Fails(kFailedPrecondition, "never finished"));

  scratch_.Write("broken/index.sqlite", std::string(8192, 'x'));
  EXPECT_THAT(Copy("new", "broken"), Fails(kInternal, "not a database"));
}

TEST_F(Backups, ItWaitsForEvictionAndExcludesAnotherBackup) {
  OpenIndex("data");
  File evicting = File::Open(scratch_ / "data/evict.lock", O_RDWR | O_CREAT).value();
  ASSERT_TRUE(evicting.TryLock());
  const std::jthread first([&] { EXPECT_THAT(Copy(), IsOk()); });
  while (scratch_.Read("copy/backup.source").empty()) std::this_thread::yield();
  EXPECT_THAT(Copy(), Fails(kFailedPrecondition, "another backup"));
  EXPECT_THAT(CheckNoBackupUnderWay(scratch_ / "copy"), Fails(kFailedPrecondition, "being written"));
  EXPECT_FALSE(scratch_.Has("copy/index.sqlite"));
  evicting = File();
}

TEST_F(Backups, OnlyAnEmptyFolderOrItsOwnBackupIsWrittenTo) {
  EXPECT_THAT(Copy(), Fails(kNotFound, "index.sqlite"));
  OpenIndex("data");
  scratch_.Write("home/notes.txt", "mine");
  OpenIndex("home");
  EXPECT_THAT(Copy("home"), Fails(kFailedPrecondition, "holds other files"));
  EXPECT_THAT(Copy("."), Fails(kFailedPrecondition, "holds other files"));
  EXPECT_THAT(Copy("data/copy"), Fails(kFailedPrecondition, "within the data folder"));
  ASSERT_THAT(Copy(), IsOk());
  EXPECT_THAT(Copy("copy", "home"), Fails(kFailedPrecondition, "another data folder"));
  scratch_.Write("copy/server.lock", "");
  EXPECT_THAT(Copy(), Fails(kFailedPrecondition, "a server's data folder"));
}

}  // namespace
}  // namespace vix
