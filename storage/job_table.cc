#include "storage/job_table.h"

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

using Bytes = Database::Bytes;
using Parameter = Database::Parameter;

constexpr char kColumns[] =
    "id, key, client, batch, priority, label, lineage, miss, scanned, created_ms, attempts, cached, request, ending, "
    "ended_us, outcome";

JobRow ToRow(const Database::Row& row) {
  return {.number = row.Integer(0),
          .id = row.String(1),
          .key = row.String(2),
          .client = row.String(3),
          .batch = row.String(4),
          .priority = static_cast<int>(row.Integer(5)),
          .label = row.String(6),
          .lineage = row.Integer(7),
          .miss = row.String(8),
          .scanned = row.Integer(9) != 0,
          .created_ms = row.Integer(10),
          .attempts = static_cast<int>(row.Integer(11)),
          .cached = row.Integer(12) != 0,
          .request = row.String(13),
          .ending = static_cast<JobEnding>(row.Integer(14)),
          .ended_us = row.Integer(15),
          .outcome = row.String(16)};
}

// Spelled as the partial indexes are, or SQLite would not use them.
const char* Condition(std::optional<JobEnding> ending) {
  if (!ending) return "";
  switch (*ending) {
    case JobEnding::kNone:
      return " AND ending = 0";
    case JobEnding::kSucceeded:
      return " AND ending = 1";
    case JobEnding::kFailed:
      return " AND ending > 1 AND ending = 2";
    case JobEnding::kCancelled:
      return " AND ending > 1 AND ending = 3";
  }
  return "";
}

}  // namespace

int64_t NowUs() { return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1); }

absl::Status JobTable::Add(const JobRow& job) {
  const bool ended = job.ending != JobEnding::kNone;
  VIX_ASSIGN_OR_RETURN(const int64_t now, NextMoment());
  return database_.Execute(
      absl::StrCat("INSERT INTO jobs (", kColumns, ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
      {job.id, job.key, job.client, job.batch.empty() ? nullptr : Parameter(job.batch), int64_t{job.priority},
       job.label, job.lineage, job.miss, int64_t{job.scanned}, job.created_ms, int64_t{job.attempts},
       int64_t{job.cached}, Bytes{job.request}, static_cast<int64_t>(job.ending), ended ? Parameter(now) : nullptr,
       ended ? Parameter(Bytes{job.outcome}) : nullptr});
}

absl::Status JobTable::CountAttempt(const std::string& id) {
  return database_.Execute("UPDATE jobs SET attempts = attempts + 1 WHERE id = ?", {id});
}

absl::Status JobTable::End(const std::string& id, JobEnding ending, const std::string& outcome) {
  VIX_ASSIGN_OR_RETURN(const int64_t now, NextMoment());
  return database_.Execute("UPDATE jobs SET ending = ?, ended_us = ?, outcome = ?, cached = 0 WHERE id = ?",
                           {static_cast<int64_t>(ending), now, Bytes{outcome}, id});
}

absl::Status JobTable::Reopen(const std::string& id) {
  return database_.Execute(
      "UPDATE jobs SET ending = 0, ended_us = NULL, outcome = NULL, cached = 0, attempts = 0 WHERE id = ?", {id});
}

absl::Status JobTable::Rekey(const std::string& id, const std::string& key) {
  return database_.Execute("UPDATE jobs SET key = ? WHERE id = ?", {key, id});
}

absl::Status JobTable::Delete(const std::string& id) {
  return database_.Execute("DELETE FROM jobs WHERE id = ?", {id});
}

absl::StatusOr<std::optional<JobRow>> JobTable::Find(const std::string& id) { return SelectOne("WHERE id = ?", {id}); }

absl::StatusOr<std::optional<JobRow>> JobTable::LastOfLineage(int64_t lineage) {
  return SelectOne("WHERE lineage = ? ORDER BY number DESC LIMIT 1", {lineage});
}

absl::StatusOr<std::vector<JobRow>> JobTable::Newest(const JobFilter& filter, int limit) {
  return Select(absl::StrCat("WHERE number < ?1", filter.client ? " AND client = ?2" : "",
                             filter.batch ? " AND batch = ?3" : "", Condition(filter.ending),
                             filter.not_label ? " AND label <> ?4" : "", " ORDER BY number DESC LIMIT ?5"),
                {filter.before, filter.client.value_or(""), filter.batch.value_or(""), filter.not_label.value_or(""),
                 int64_t{limit}});
}

absl::StatusOr<std::vector<JobRow>> JobTable::UnfinishedAfter(int64_t number, int limit) {
  return Select("WHERE ending = 0 AND number > ? ORDER BY number LIMIT ?", {number, int64_t{limit}});
}

absl::StatusOr<std::vector<JobRow>> JobTable::OfBatchAfter(const std::string& batch, int64_t number, int limit) {
  return Select("WHERE batch = ? AND number > ? ORDER BY number LIMIT ?", {batch, number, int64_t{limit}});
}

absl::StatusOr<std::vector<JobRow>> JobTable::EndedInBatchAfter(const std::string& batch, int64_t ended_us, int limit) {
  return Select("WHERE batch = ? AND ended_us > ? ORDER BY ended_us LIMIT ?", {batch, ended_us, int64_t{limit}});
}

absl::StatusOr<std::vector<JobRow>> JobTable::EndedBefore(int64_t ended_us, int limit) {
  return Select("WHERE ended_us < ? ORDER BY ended_us LIMIT ?", {ended_us, int64_t{limit}});
}

absl::Status JobTable::AddEvent(const std::string& id, const std::string& text) {
  VIX_ASSIGN_OR_RETURN(const int64_t now, NextMoment());
  return database_.Execute("INSERT OR IGNORE INTO events SELECT number, ?, ? FROM jobs WHERE id = ?", {now, text, id});
}

absl::StatusOr<std::vector<JobEvent>> JobTable::Events(const std::string& id) {
  return database_.Collect("SELECT time_us, text FROM events JOIN jobs ON job = number WHERE id = ? ORDER BY time_us",
                           {id}, [](const Database::Row& row) { return JobEvent{row.Integer(0), row.String(1)}; });
}

absl::StatusOr<std::vector<JobRow>> JobTable::Select(const std::string& clauses,
                                                     std::initializer_list<Parameter> parameters) {
  return database_.Collect(absl::StrCat("SELECT number, ", kColumns, " FROM jobs ", clauses), parameters, ToRow);
}

absl::StatusOr<std::optional<JobRow>> JobTable::SelectOne(const std::string& clauses,
                                                          std::initializer_list<Parameter> parameters) {
  VIX_ASSIGN_OR_RETURN(std::vector<JobRow> jobs, Select(clauses, parameters));
  return jobs.empty() ? std::nullopt : std::optional(std::move(jobs[0]));
}

absl::StatusOr<int64_t> JobTable::NextMoment() {
  if (last_moment_ == 0) {
    VIX_ASSIGN_OR_RETURN(const std::optional<int64_t> stored,
                         database_.QueryInteger("SELECT max(ended_us) FROM jobs WHERE ended_us IS NOT NULL"));
    last_moment_ = stored.value_or(0);
  }
  return last_moment_ = std::max(NowUs(), last_moment_ + 1);
}

}  // namespace vix
