#include "storage/index.h"

#include <algorithm>
#include <array>
#include <random>

#include "storage/disk.h"
#include "storage/schema.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;

std::string Ask(Database& database, const std::string& sql) {
  std::string answer;
  EXPECT_THAT(database.Query(sql, {}, [&](const Database::Row& row) { answer += row.String(0); }), IsOk());
  return answer;
}

constexpr std::array kScripts = {"CREATE TABLE t (a); INSERT INTO t VALUES ('kept')", "ALTER TABLE t ADD b DEFAULT '!'",
                                 "DELETE FROM t; NOT SQL"};

TEST(Database, RunsOnlyTheMigrationsThatAFileLacks) {
  const Scratch scratch;
  ASSERT_THAT(Database::Open(scratch / "db", std::span(kScripts).first(1)), IsOk());
  Database database = Database::Open(scratch / "db", std::span(kScripts).first(2)).value();
  EXPECT_EQ(Ask(database, "SELECT a || b FROM t"), "kept!");
  EXPECT_EQ(Ask(database, "PRAGMA journal_mode"), "wal");
}

TEST(Database, IsLeftAsItWasByAMigrationThatFails) {
  const Scratch scratch;
  EXPECT_THAT(Database::Open(scratch / "db", kScripts), Fails(kInternal, "syntax"));
  Database database = Database::Open(scratch / "db", std::span(kScripts).first(2)).value();
  EXPECT_EQ(Ask(database, "SELECT a FROM t"), "kept");
}

TEST(Database, RefusesANewerSchemaAndAFileOfAnotherKind) {
  const Scratch scratch;
  ASSERT_THAT(Database::Open(scratch / "db", std::span(kScripts).first(2)), IsOk());
  EXPECT_THAT(Database::Open(scratch / "db", std::span(kScripts).first(1)), Fails(kFailedPrecondition, "version 2"));
  scratch.Write("text", std::string(5000, 'x'));
  EXPECT_THAT(Database::Open(scratch / "text", kScripts), Fails(kInternal, "not a database"));
}

TEST(Database, CallsAFullDiskByItsName) {
  const Scratch scratch;
  Database database = Database::Open(scratch / "db", std::span(kScripts).first(1)).value();
  Ask(database, "PRAGMA max_page_count = 4");
  EXPECT_THAT(database.Transact([&] { return database.Execute("INSERT INTO t VALUES (zeroblob(100000))"); }),
              Fails(kResourceExhausted, "full"));
  EXPECT_THAT(database.Transact([&] { return database.Execute("DELETE FROM t"); }), IsOk());
}

TEST(Index, KeepsJobsAndResultsAcrossOpenings) {
  const Scratch scratch;
  const std::string hostile = "'); DROP TABLE jobs; --";
  const std::string binary("a\0\xFF", 3);
  {
    const auto index = Index::Open(scratch / "db").value();
    const Index::Tables tables = index->Lock();
    ASSERT_THAT(tables.jobs().Add({.id = hostile, .request = binary}), IsOk());
    ASSERT_THAT(tables.jobs().Add({.id = "waiting"}), IsOk());
    ASSERT_THAT(tables.jobs().Add({.id = "waiting"}), Fails(kAlreadyExists, "id"));
    ASSERT_THAT(tables.jobs().CountAttempt(hostile), IsOk());
    ASSERT_THAT(tables.jobs().End(hostile, JobEnding::kSucceeded, ""), IsOk());
    ASSERT_THAT(tables.cache().PutResult("key", binary), IsOk());
  }
  const auto index = Index::Open(scratch / "db").value();
  EXPECT_THAT(index->Faults().value(), testing::IsEmpty());
  const Index::Tables tables = index->Lock();
  const JobRow job = tables.jobs().Find(hostile)->value_or(JobRow());
  EXPECT_EQ(job.request, binary);
  EXPECT_EQ(job.attempts, 1);
  EXPECT_EQ(job.ending, JobEnding::kSucceeded);
  EXPECT_EQ(tables.cache().FindResult("key").value(), binary);
  EXPECT_THAT(tables.jobs().UnfinishedAfter(0, 9).value(),
              testing::ElementsAre(testing::Field(&JobRow::id, "waiting")));
}

TEST(Index, OpensTheFirstVersionWithItsJobs) {
  const Scratch scratch;
  ASSERT_THAT(
      Database::Open(scratch / "db", Migrations().first(1))
          ->Execute("INSERT INTO jobs VALUES (1, 'waits', 'k', 5, 1, 0, x'01', NULL), "
                    "(2, 'made', 'k', 6, 1, 0, x'02', x'0A00'), (3, 'failed', '', 7, 0, 0, x'03', x'12020804'), "
                    "(4, 'cancelled', 'k', 8, 0, 0, x'04', x'1202080C')"),
      IsOk());
  const auto index = Index::Open(scratch / "db").value();
  const Index::Tables tables = index->Lock();
  const auto row = [&](const char* id) { return tables.jobs().Find(id)->value_or(JobRow()); };
  EXPECT_EQ(row("waits").request, "\x01");
  EXPECT_EQ(row("waits").ending, JobEnding::kNone);
  EXPECT_EQ(row("made").ending, JobEnding::kSucceeded);
  EXPECT_EQ(row("failed").ending, JobEnding::kFailed);
  EXPECT_FALSE(row("failed").scanned);
  EXPECT_EQ(row("cancelled").ending, JobEnding::kCancelled);
  EXPECT_EQ(tables.cache().Totals()->jobs, 4);
}

TEST(Index, CountsABatchAsItsJobsStandAfterAnyChanges) {
  const Scratch scratch;
  const auto index = Index::Open(scratch / "db").value();
  const Index::Tables tables = index->Lock();
  JobTable& jobs = tables.jobs();
  ASSERT_THAT(tables.batches().Add({.id = "b"}), IsOk());
  std::mt19937 random(7);
  for (int step = 0; step < 500; ++step) {
    const std::string id = std::to_string(random() % 40);
    const auto ending = static_cast<JobEnding>(random() % 4);
    if (!jobs.Find(id)->has_value()) {
      ASSERT_THAT(jobs.Add({.id = id, .batch = "b", .cached = ending == JobEnding::kSucceeded, .ending = ending}),
                  IsOk());
    } else if (random() % 4 == 0) {
      ASSERT_THAT(jobs.Delete(id), IsOk());
    } else {
      ASSERT_THAT(ending == JobEnding::kNone ? jobs.Reopen(id) : jobs.End(id, ending, ""), IsOk());
    }
  }
  const BatchRow batch = tables.batches().Find("b")->value_or(BatchRow());
  const auto count = [&](JobEnding ending) { return jobs.Newest({.batch = "b", .ending = ending}, 99)->size(); };
  EXPECT_EQ(batch.unfinished, count(JobEnding::kNone));
  EXPECT_EQ(batch.succeeded, count(JobEnding::kSucceeded));
  EXPECT_EQ(batch.failed, count(JobEnding::kFailed));
  EXPECT_EQ(batch.cancelled, count(JobEnding::kCancelled));
  EXPECT_EQ(batch.cached, std::ranges::count(jobs.Newest({}, 99).value(), true, &JobRow::cached));
}

TEST(Disk, KnowsNetworkFileSystemsFromLocalOnes) {
  const Scratch scratch;
  EXPECT_EQ(NetworkFileSystem(0x6969), "NFS");
  EXPECT_EQ(NetworkFileSystem(0xFF534D42), "SMB");
  EXPECT_EQ(NetworkFileSystem(0xEF53), std::nullopt);
  EXPECT_THAT(RefuseNetworkDisk(scratch.path()), IsOk());
}

TEST(Index, MovesItsLogIntoItsFileUnasked) {
  const Scratch scratch;
  const std::unique_ptr<Index> index = Index::Open(scratch / "index").value();
  // Far fewer pages than would make a commit do it.
  for (int i = 0; i < 200; ++i) {
    const Index::Tables tables = index->Lock();
    const auto hold = [&] { return tables.SetHold("hold " + std::to_string(i), true); };
    ASSERT_THAT(tables.Transact(Index::Need::kVital, hold), IsOk());
  }
  const auto has_arrived = [&] { return scratch.Read("index").find("hold 99") != std::string::npos; };
  for (int tries = 0; tries < 6000 && !has_arrived(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(has_arrived());
  EXPECT_EQ(index->Lock().Holds().value().size(), 200);
}

}  // namespace
}  // namespace vix
