#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace vix {

// A SQLite database in WAL mode. A commit outlasts the process when it returns, and a power cut once the log has been
// synced. For one thread at a time. A full disk is kResourceExhausted, and a repeated unique value kAlreadyExists.
class Database {
 public:
  struct Bytes {
    std::string_view data;
  };
  // Values reach SQLite only as parameters, never as part of a statement.
  using Parameter = std::variant<std::nullptr_t, int64_t, std::string_view, Bytes>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    bool IsNull(int column) const;
    int64_t Integer(int column) const;
    std::string String(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  static std::string FirstColumn(const Row& row) { return row.String(0); }

  // migrations[i] is the script that takes the schema from version i to i + 1. Runs those that the file lacks, each
  // whole or not at all, and refuses a file of a later version.
  static absl::StatusOr<Database> Open(const std::filesystem::path& path, std::span<const char* const> migrations);

  absl::Status Execute(const std::string& sql, std::initializer_list<Parameter> parameters = {});
  absl::Status Query(const std::string& sql, std::initializer_list<Parameter> parameters,
                     absl::FunctionRef<void(const Row&)> take);
  // The first column of the first row, if there is a row and that is not NULL.
  absl::StatusOr<std::optional<int64_t>> QueryInteger(const std::string& sql,
                                                      std::initializer_list<Parameter> parameters = {});
  absl::StatusOr<bool> HasRow(const std::string& sql, std::initializer_list<Parameter> parameters);
  // What `convert` makes of each row.
  template <typename Convert, typename Value = std::invoke_result_t<Convert, const Row&>>
  absl::StatusOr<std::vector<Value>> Collect(const std::string& sql, std::initializer_list<Parameter> parameters,
                                             const Convert& convert) {
    std::vector<Value> values;
    absl::Status status = Query(sql, parameters, [&](const Row& row) { values.push_back(convert(row)); });
    if (!status.ok()) return status;
    return values;
  }

  // Commits what `body` does, unless it fails.
  absl::Status Transact(absl::FunctionRef<absl::Status()> body);

  // Copies what it can of the log into the file, without waiting for any other connection. Once all is copied, the log
  // starts again from its top.
  absl::Status Checkpoint();
  // Syncs the database's own file, which a checkpoint that commits overtake does not.
  absl::Status SyncFile();

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::Status Check(int code) const;
  absl::Status RunScript(const std::string& sql);
  absl::Status Migrate(std::span<const char* const> migrations);
  absl::StatusOr<sqlite3_stmt*> Prepare(const std::string& sql);

  std::string path_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace vix
