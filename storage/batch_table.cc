#include "storage/batch_table.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"

namespace vix {

absl::Status BatchTable::Add(const BatchRow& batch) {
  return database_.Execute("INSERT OR IGNORE INTO batches (id, client, name, created_ms, size) VALUES (?, ?, ?, ?, ?)",
                           {batch.id, batch.client, batch.name, batch.created_ms, batch.size});
}

absl::Status BatchTable::SetStopped(const std::string& id, bool stopped) {
  return database_.Execute("UPDATE batches SET stopped = ? WHERE id = ?", {int64_t{stopped}, id});
}

absl::Status BatchTable::DeleteEmptyBefore(int64_t created_ms) {
  return database_.Execute(
      "DELETE FROM batches WHERE created_ms < ? AND unfinished + succeeded + failed + cancelled = 0", {created_ms});
}

absl::StatusOr<std::optional<BatchRow>> BatchTable::Find(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(std::vector<BatchRow> batches, Select("WHERE id = ?", {id}));
  return batches.empty() ? std::nullopt : std::optional(std::move(batches[0]));
}

absl::StatusOr<std::vector<BatchRow>> BatchTable::Newest(const std::optional<std::string>& client, int limit) {
  return Select("WHERE ?1 IS NULL OR client = ?1 ORDER BY number DESC LIMIT ?2",
                {client ? Database::Parameter(*client) : nullptr, int64_t{limit}});
}

absl::StatusOr<std::vector<BatchRow>> BatchTable::Select(const char* clauses,
                                                         std::initializer_list<Database::Parameter> parameters) {
  const auto to_row = [](const Database::Row& row) {
    return BatchRow{.id = row.String(0),
                    .client = row.String(1),
                    .name = row.String(2),
                    .created_ms = row.Integer(3),
                    .size = row.Integer(4),
                    .stopped = row.Integer(5) != 0,
                    .unfinished = row.Integer(6),
                    .succeeded = row.Integer(7),
                    .failed = row.Integer(8),
                    .cancelled = row.Integer(9),
                    .cached = row.Integer(10)};
  };
  return database_.Collect(absl::StrCat("SELECT id, client, name, created_ms, size, stopped, unfinished, succeeded, "
                                        "failed, cancelled, cached FROM batches ",
                                        clauses),
                           parameters, to_row);
}

}  // namespace vix
