#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/digest.h"
#include "storage/database.h"

namespace vix {

// What a blob is to a key. A result goes with any blob that is not an input. These numbers are stored.
enum class BlobPart : uint8_t { kInput = 0, kArtefact = 1, kScanned = 2 };

struct BlobRow {
  int64_t number = 0;
  Digest digest;
  int64_t used_ms = 0;  // Since 1970.
};

struct StoredTotals {
  int64_t jobs = 0;
  int64_t results = 0;
  int64_t blobs = 0;
  int64_t bytes = 0;
};

// The results, the blobs, and which key uses which blob. Jobs with one key use the same blobs, so a cache hit adds
// nothing here.
class CacheTable {
 public:
  explicit CacheTable(Database& database) : database_(database) {}

  absl::StatusOr<std::optional<std::string>> FindResult(const std::string& key);
  absl::Status PutResult(const std::string& key, const std::string& result);
  absl::Status DropResult(const std::string& key);

  // Lists the blob if it is not listed, and notes that it was used then, unless it was used later.
  absl::Status AddBlob(const Digest& digest, int64_t used_ms);
  // The same for one that is listed.
  absl::Status Touch(const Digest& digest, int64_t used_ms);
  // With the results that need it.
  absl::Status DropBlob(const BlobRow& blob);

  // Lists the blobs too.
  absl::Status AddUses(const std::string& key, std::span<const Digest> blobs, BlobPart part);
  // Forgets the key's uses if it has neither a job nor a result.
  absl::Status DropIdleUses(const std::string& key);
  absl::Status AddUpload(const Digest& digest, const std::string& client);

  absl::StatusOr<std::optional<BlobRow>> FindBlob(const Digest& digest);
  absl::StatusOr<std::vector<BlobRow>> BlobsOf(const std::string& key);
  // In order of last use, from the one that follows `after`.
  absl::StatusOr<std::vector<BlobRow>> LeastRecentlyUsed(const BlobRow& after, int limit);
  absl::StatusOr<std::vector<BlobRow>> BlobsAfter(int64_t number, int limit);

  absl::StatusOr<bool> HasJob(const std::string& key);
  absl::StatusOr<bool> IsUsedByJob(const BlobRow& blob);
  absl::StatusOr<bool> IsUsedByUnfinishedJob(const BlobRow& blob);
  // Whether it has been a job's input or artefact. One that has not is on its way to being so.
  absl::StatusOr<bool> IsClaimed(const BlobRow& blob);
  // Whether the client uploaded it, or has a job that uses it.
  absl::StatusOr<bool> IsOwnedBy(const Digest& digest, const std::string& client);

  absl::StatusOr<StoredTotals> Totals();

 private:
  absl::StatusOr<std::vector<BlobRow>> Select(const char* clauses,
                                              std::initializer_list<Database::Parameter> parameters);

  Database& database_;
};

}  // namespace vix
