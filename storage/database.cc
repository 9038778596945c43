#include "storage/database.h"

#include <sqlite3.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

// Only the server writes, but an operator may have the file open.
constexpr int kBusyTimeoutMs = 5000;

// A commit makes a checkpoint itself only if the Checkpointer has fallen far behind.
constexpr char kSettings[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000; "
    "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16384";

struct Bind {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, NeverNull(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Database::Bytes bytes) const {
    return sqlite3_bind_blob64(statement, index, NeverNull(bytes.data), bytes.data.size(), SQLITE_STATIC);
  }

  // SQLite takes a null pointer for NULL.
  static const char* NeverNull(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }
};

}  // namespace

bool Database::Row::IsNull(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }

int64_t Database::Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Database::Row::String(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes == nullptr ? "" : std::string(bytes, sqlite3_column_bytes(statement_, column));
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path, std::span<const char* const> migrations) {
  Database database;
  database.path_ = path;
  sqlite3* connection = nullptr;
  const int opened = sqlite3_open_v2(path.c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database.connection_.reset(connection);
  VIX_RETURN_IF_ERROR(database.Check(opened));
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  VIX_RETURN_IF_ERROR(database.RunScript(kSettings));
  VIX_RETURN_IF_ERROR(database.Migrate(migrations));
  return database;
}

absl::Status Database::Execute(const std::string& sql, std::initializer_list<Parameter> parameters) {
  return Query(sql, parameters, [](const Row&) {});
}

absl::Status Database::Query(const std::string& sql, std::initializer_list<Parameter> parameters,
                             absl::FunctionRef<void(const Row&)> take) {
  VIX_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
  const absl::Cleanup reset = [&] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  int index = 0;
  for (const Parameter& parameter : parameters)
    VIX_RETURN_IF_ERROR(Check(std::visit(Bind{statement, ++index}, parameter)));
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) take(Row(statement));
  return Check(code);
}

absl::StatusOr<std::optional<int64_t>> Database::QueryInteger(const std::string& sql,
                                                              std::initializer_list<Parameter> parameters) {
  std::optional<int64_t> value;
  VIX_RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
    if (!value && !row.IsNull(0)) value = row.Integer(0);
  }));
  return value;
}

absl::StatusOr<bool> Database::HasRow(const std::string& sql, std::initializer_list<Parameter> parameters) {
  VIX_ASSIGN_OR_RETURN(const std::optional<int64_t> found,
                       QueryInteger(absl::StrCat("SELECT EXISTS (", sql, ")"), parameters));
  return found == 1;
}

absl::Status Database::Transact(absl::FunctionRef<absl::Status()> body) {
  VIX_RETURN_IF_ERROR(Execute("BEGIN IMMEDIATE"));
  absl::Status status = body();
  if (status.ok()) status = Execute("COMMIT");
  // Some errors have rolled back already, and then this fails harmlessly.
  if (!status.ok()) Execute("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::Checkpoint() { return Execute("PRAGMA wal_checkpoint(PASSIVE)"); }

// Through SQLite's own descriptor, as closing another would undo its locks.
absl::Status Database::SyncFile() {
  sqlite3_file* file = nullptr;
  VIX_RETURN_IF_ERROR(
      Check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file))));
  return Check(file->pMethods->xSync(file, SQLITE_SYNC_NORMAL));
}

absl::Status Database::Check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const std::string message = absl::StrCat(path_, ": ", sqlite3_errmsg(connection_.get()), ".");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return absl::InternalError(message + " Delete it to start afresh, without the jobs and results that it lists.");
  }
  const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(connection_.get()) : 0;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
    return absl::ResourceExhaustedError(absl::StrCat("Can't write ", path_, ": the disk is full."));
  }
  if (sqlite3_extended_errcode(connection_.get()) == SQLITE_CONSTRAINT_UNIQUE) return absl::AlreadyExistsError(message);
  return absl::InternalError(message);
}

absl::Status Database::RunScript(const std::string& sql) {
  return Check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Migrate(std::span<const char* const> migrations) {
  int64_t version = 0;
  VIX_RETURN_IF_ERROR(Query("PRAGMA user_version", {}, [&](const Row& row) { version = row.Integer(0); }));
  if (version < 0 || version > std::ssize(migrations)) {
    return absl::FailedPreconditionError(absl::StrCat(path_, " has schema version ", version,
                                                      ", and this build knows only up to ", migrations.size(),
                                                      ". Use a newer Vix, or another data folder."));
  }
  for (; version < std::ssize(migrations); ++version) {
    VIX_RETURN_IF_ERROR(Transact(
        [&] { return RunScript(absl::StrCat(migrations[version], "; PRAGMA user_version = ", version + 1)); }));
  }
  return absl::OkStatus();
}

absl::StatusOr<sqlite3_stmt*> Database::Prepare(const std::string& sql) {
  auto& cached = statements_[sql];
  if (!cached) {
    sqlite3_stmt* statement = nullptr;
    VIX_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr)));
    cached.reset(statement);
  }
  return cached.get();
}

}  // namespace vix
