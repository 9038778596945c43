#include "storage/index.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

using Bytes = Database::Bytes;

// Append only: users' files have run the earlier ones. docs/storage.md describes the result.
constexpr std::array kMigrations = {
    R"sql(
      CREATE TABLE jobs (
        number     INTEGER PRIMARY KEY,
        id         TEXT    NOT NULL UNIQUE,
        key        TEXT    NOT NULL,
        created_ms INTEGER NOT NULL,
        attempts   INTEGER NOT NULL,
        cached     INTEGER NOT NULL,
        request    BLOB    NOT NULL,
        outcome    BLOB
      ) STRICT;
      CREATE INDEX unfinished_jobs ON jobs (number) WHERE outcome IS NULL;
      CREATE TABLE results (
        key    TEXT PRIMARY KEY,
        result BLOB NOT NULL
      ) STRICT
    )sql",
};

}  // namespace

absl::StatusOr<std::unique_ptr<Index>> Index::Open(const std::filesystem::path& path) {
  VIX_ASSIGN_OR_RETURN(Database database, Database::Open(path, kMigrations));
  return std::make_unique<Index>(std::move(database));
}

absl::Status Index::AddJob(const JobRow& job) {
  const std::lock_guard lock(mutex_);
  return database_.Execute(
      "INSERT INTO jobs (id, key, created_ms, attempts, cached, request, outcome) VALUES (?, ?, ?, ?, ?, ?, ?)",
      {job.id, job.key, job.created_ms, int64_t{job.attempts}, int64_t{job.cached}, Bytes{job.request},
       job.outcome ? Database::Parameter(Bytes{*job.outcome}) : nullptr});
}

absl::StatusOr<std::optional<JobRow>> Index::FindJob(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(std::vector<JobRow> jobs, SelectJobs("WHERE id = ?", {id}));
  return jobs.empty() ? std::nullopt : std::optional(std::move(jobs[0]));
}

absl::StatusOr<std::vector<JobRow>> Index::UnfinishedJobs() {
  return SelectJobs("WHERE outcome IS NULL ORDER BY number", {});
}

absl::StatusOr<std::vector<JobRow>> Index::JobsBefore(int64_t before, int limit) {
  return SelectJobs("WHERE number < ? ORDER BY number DESC LIMIT ?", {before, int64_t{limit}});
}

absl::Status Index::CountAttempt(std::span<const std::string> ids) {
  const std::lock_guard lock(mutex_);
  return database_.Transact([&] {
    for (const std::string& id : ids) {
      VIX_RETURN_IF_ERROR(database_.Execute("UPDATE jobs SET attempts = attempts + 1 WHERE id = ?", {id}));
    }
    return absl::OkStatus();
  });
}

absl::Status Index::Finish(std::span<const std::string> ids, const std::string& key, const std::string& outcome,
                           const std::optional<std::string>& result) {
  const std::lock_guard lock(mutex_);
  return database_.Transact([&] {
    for (const std::string& id : ids) {
      VIX_RETURN_IF_ERROR(
          database_.Execute("UPDATE jobs SET key = ?, outcome = ? WHERE id = ?", {key, Bytes{outcome}, id}));
    }
    if (!result) return absl::OkStatus();
    return database_.Execute("INSERT OR REPLACE INTO results (key, result) VALUES (?, ?)", {key, Bytes{*result}});
  });
}

absl::Status Index::Reopen(const std::string& id) {
  const std::lock_guard lock(mutex_);
  return database_.Execute("UPDATE jobs SET outcome = NULL, cached = 0, attempts = 0 WHERE id = ?", {id});
}

absl::StatusOr<std::optional<std::string>> Index::FindResult(const std::string& key) {
  const std::lock_guard lock(mutex_);
  std::optional<std::string> result;
  VIX_RETURN_IF_ERROR(database_.Query("SELECT result FROM results WHERE key = ?", {key},
                                      [&](const Database::Row& row) { result = row.String(0); }));
  return result;
}

absl::Status Index::DropResult(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return database_.Execute("DELETE FROM results WHERE key = ?", {key});
}

absl::StatusOr<std::vector<JobRow>> Index::SelectJobs(const char* clauses,
                                                      std::initializer_list<Database::Parameter> parameters) {
  const std::lock_guard lock(mutex_);
  std::vector<JobRow> jobs;
  const auto take = [&](const Database::Row& row) {
    jobs.push_back({.number = row.Integer(0),
                    .id = row.String(1),
                    .key = row.String(2),
                    .created_ms = row.Integer(3),
                    .attempts = static_cast<int>(row.Integer(4)),
                    .cached = row.Integer(5) != 0,
                    .request = row.String(6),
                    .outcome = row.IsNull(7) ? std::nullopt : std::optional(row.String(7))});
  };
  VIX_RETURN_IF_ERROR(database_.Query(
      absl::StrCat("SELECT number, id, key, created_ms, attempts, cached, request, outcome FROM jobs ", clauses),
      parameters, take));
  return jobs;
}

}  // namespace vix
