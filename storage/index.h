#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "platform/file.h"
#include "storage/batch_table.h"
#include "storage/cache_table.h"
#include "storage/checkpointer.h"
#include "storage/job_table.h"

namespace vix {

// The server's database. Any thread may call.
//
// A commit does not wait for the disk, so that no lock is held meanwhile: whoever must promise that a change is on disk
// calls Sync afterwards, and those who call together share one wait.
class Index {
 public:
  // A file beside the index holds some of the disk back. When the disk is full, it is given up for the changes that end
  // work or free room, and those that would add work are refused until it can be had again.
  enum class Need : uint8_t { kOrdinary, kVital };

  // The tables, for one thread while this object lives.
  class Tables {
   public:
    JobTable& jobs() const { return index_.jobs_; }
    BatchTable& batches() const { return index_.batches_; }
    CacheTable& cache() const { return index_.cache_; }

    // What an administrator has stopped: the queue, or a worker.
    absl::StatusOr<std::vector<std::string>> Holds() const;
    absl::Status SetHold(const std::string& name, bool held) const;

    // Commits all that `body` does, or nothing. It may run twice.
    absl::Status Transact(Need need, absl::FunctionRef<absl::Status()> body) const;

   private:
    friend class Index;
    explicit Tables(Index& index) : index_(index), lock_(index.mutex_) {}

    Index& index_;
    std::unique_lock<std::mutex> lock_;
  };

  static absl::StatusOr<std::unique_ptr<Index>> Open(const std::filesystem::path& path);

  Tables Lock() { return Tables(*this); }
  // Returns once every commit so far is on disk.
  absl::Status Sync();
  // Rises with each commit.
  int64_t commits() const { return commits_; }

  // Holds the reserve back again, if it was given up and there is room.
  void RenewReserve();

  // What SQLite finds wrong. It reads the whole file, and holds nobody up.
  absl::StatusOr<std::vector<std::string>> Faults() const;

 private:
  Index(std::filesystem::path path, Database database, Database second_connection, File log)
      : path_(std::move(path)),
        database_(std::move(database)),
        log_(std::move(log)),
        checkpointer_(std::move(second_connection), mutex_) {}

  const std::filesystem::path path_;
  std::mutex mutex_;
  Database database_;
  JobTable jobs_{database_};
  BatchTable batches_{database_};
  CacheTable cache_{database_};
  std::atomic<bool> has_reserve_ = false;

  const File log_;  // SQLite's write-ahead log.
  std::atomic<int64_t> commits_ = 0;
  std::mutex sync_mutex_;
  std::condition_variable sync_ended_;
  bool syncing_ = false;
  int64_t synced_commits_ = 0;
  Checkpointer checkpointer_;
};

}  // namespace vix
