#include "storage/index.h"

#include <array>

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
  const std::vector<std::string> hostile = {"'); DROP TABLE jobs; --"};
  const std::string binary("a\0\xFF", 3);
  {
    const auto index = Index::Open(scratch / "db").value();
    ASSERT_THAT(index->AddJob({.id = hostile[0], .request = binary}), IsOk());
    ASSERT_THAT(index->AddJob({.id = "waiting"}), IsOk());
    ASSERT_THAT(index->CountAttempt(hostile), IsOk());
    ASSERT_THAT(index->Finish(hostile, "key", "", binary), IsOk());
  }
  const auto index = Index::Open(scratch / "db").value();
  const JobRow job = index->FindJob(hostile[0])->value_or(JobRow());
  EXPECT_EQ(job.request, binary);
  EXPECT_EQ(job.attempts, 1);
  EXPECT_EQ(job.outcome, "");
  EXPECT_EQ(index->FindResult("key").value(), binary);
  EXPECT_THAT(index->UnfinishedJobs().value(), testing::ElementsAre(testing::Field(&JobRow::id, "waiting")));
}

}  // namespace
}  // namespace vix
