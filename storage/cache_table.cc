#include "storage/cache_table.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "storage/job_table.h"

namespace vix {
namespace {

using Row = Database::Row;

}  // namespace

absl::StatusOr<std::optional<std::string>> CacheTable::FindResult(const std::string& key) {
  VIX_ASSIGN_OR_RETURN(std::vector<std::string> results,
                       database_.Collect("SELECT result FROM results WHERE key = ?", {key}, Database::FirstColumn));
  return results.empty() ? std::nullopt : std::optional(std::move(results[0]));
}

absl::Status CacheTable::PutResult(const std::string& key, const std::string& result) {
  return database_.Execute("INSERT INTO results (key, result) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET result = ?2",
                           {key, Database::Bytes{result}});
}

absl::Status CacheTable::DropResult(const std::string& key) {
  VIX_RETURN_IF_ERROR(database_.Execute("DELETE FROM results WHERE key = ?", {key}));
  return DropIdleUses(key);
}

absl::Status CacheTable::AddBlob(const Digest& digest, int64_t used_ms) {
  return database_.Execute(
      "INSERT INTO blobs (sha256, size, used_ms) VALUES (?1, ?2, ?3) "
      "ON CONFLICT DO UPDATE SET used_ms = ?3 WHERE used_ms < ?3",
      {digest.sha256, digest.size, used_ms});
}

absl::Status CacheTable::Touch(const Digest& digest, int64_t used_ms) {
  return database_.Execute("UPDATE blobs SET used_ms = ?3 WHERE sha256 = ?1 AND size = ?2 AND used_ms < ?3",
                           {digest.sha256, digest.size, used_ms});
}

absl::Status CacheTable::DropBlob(const BlobRow& blob) {
  VIX_ASSIGN_OR_RETURN(
      const std::vector<std::string> keys,
      database_.Collect("SELECT key FROM uses WHERE blob = ? AND part > 0", {blob.number}, Database::FirstColumn));
  for (const std::string& key : keys) VIX_RETURN_IF_ERROR(DropResult(key));
  return database_.Execute("DELETE FROM blobs WHERE number = ?", {blob.number});
}

absl::Status CacheTable::AddUses(const std::string& key, std::span<const Digest> blobs, BlobPart part) {
  for (const Digest& digest : blobs) {
    VIX_RETURN_IF_ERROR(database_.Execute("INSERT OR IGNORE INTO blobs (sha256, size, used_ms) VALUES (?, ?, ?)",
                                          {digest.sha256, digest.size, NowUs() / 1000}));
    VIX_RETURN_IF_ERROR(
        database_.Execute("INSERT OR IGNORE INTO uses SELECT ?, number, ? FROM blobs WHERE sha256 = ? AND size = ?",
                          {key, static_cast<int64_t>(part), digest.sha256, digest.size}));
  }
  return absl::OkStatus();
}

absl::Status CacheTable::DropIdleUses(const std::string& key) {
  return database_.Execute(
      "DELETE FROM uses WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM jobs WHERE key = ?1) "
      "AND NOT EXISTS (SELECT 1 FROM results WHERE key = ?1)",
      {key});
}

absl::Status CacheTable::AddUpload(const Digest& digest, const std::string& client) {
  return database_.Execute("INSERT OR IGNORE INTO uploads SELECT number, ? FROM blobs WHERE sha256 = ? AND size = ?",
                           {client, digest.sha256, digest.size});
}

absl::StatusOr<std::optional<BlobRow>> CacheTable::FindBlob(const Digest& digest) {
  VIX_ASSIGN_OR_RETURN(std::vector<BlobRow> blobs,
                       Select("WHERE sha256 = ? AND size = ?", {digest.sha256, digest.size}));
  return blobs.empty() ? std::nullopt : std::optional(std::move(blobs[0]));
}

absl::StatusOr<std::vector<BlobRow>> CacheTable::BlobsOf(const std::string& key) {
  return Select("WHERE number IN (SELECT blob FROM uses WHERE key = ?)", {key});
}

absl::StatusOr<std::vector<BlobRow>> CacheTable::LeastRecentlyUsed(const BlobRow& after, int limit) {
  return Select("WHERE (used_ms, number) > (?, ?) ORDER BY used_ms, number LIMIT ?",
                {after.used_ms, after.number, int64_t{limit}});
}

absl::StatusOr<std::vector<BlobRow>> CacheTable::BlobsAfter(int64_t number, int limit) {
  return Select("WHERE number > ? ORDER BY number LIMIT ?", {number, int64_t{limit}});
}

absl::StatusOr<bool> CacheTable::HasJob(const std::string& key) {
  return database_.HasRow("SELECT 1 FROM jobs WHERE key = ?", {key});
}

// CROSS JOIN keeps SQLite from starting with the jobs, which are the more.
absl::StatusOr<bool> CacheTable::IsUsedByJob(const BlobRow& blob) {
  return database_.HasRow("SELECT 1 FROM uses CROSS JOIN jobs USING (key) WHERE blob = ?", {blob.number});
}

absl::StatusOr<bool> CacheTable::IsUsedByUnfinishedJob(const BlobRow& blob) {
  return database_.HasRow(
      "SELECT 1 FROM uses CROSS JOIN jobs INDEXED BY unfinished_keys USING (key) WHERE blob = ? AND ending = 0",
      {blob.number});
}

absl::StatusOr<bool> CacheTable::IsClaimed(const BlobRow& blob) {
  return database_.HasRow("SELECT 1 FROM uses WHERE blob = ? AND part < 2", {blob.number});
}

absl::StatusOr<bool> CacheTable::IsOwnedBy(const Digest& digest, const std::string& client) {
  VIX_ASSIGN_OR_RETURN(const std::optional<BlobRow> blob, FindBlob(digest));
  if (!blob) return false;
  return database_.HasRow(
      "SELECT 1 FROM uploads WHERE blob = ?1 AND client = ?2 UNION ALL "
      "SELECT 1 FROM uses CROSS JOIN jobs INDEXED BY jobs_by_key USING (key) WHERE blob = ?1 AND client = ?2",
      {blob->number, client});
}

absl::StatusOr<StoredTotals> CacheTable::Totals() {
  StoredTotals totals;
  VIX_RETURN_IF_ERROR(database_.Query("SELECT jobs, results, blobs, bytes FROM totals", {}, [&](const Row& row) {
    totals = {.jobs = row.Integer(0), .results = row.Integer(1), .blobs = row.Integer(2), .bytes = row.Integer(3)};
  }));
  return totals;
}

absl::StatusOr<std::vector<BlobRow>> CacheTable::Select(const char* clauses,
                                                        std::initializer_list<Database::Parameter> parameters) {
  const auto to_row = [](const Row& row) {
    return BlobRow{.number = row.Integer(0), .digest = {row.String(1), row.Integer(2)}, .used_ms = row.Integer(3)};
  };
  return database_.Collect(absl::StrCat("SELECT number, sha256, size, used_ms FROM blobs ", clauses), parameters,
                           to_row);
}

}  // namespace vix
