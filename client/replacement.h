#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "client/outputs.h"
#include "platform/file.h"

namespace vix {

// Whether the file is there already, with the bytes that writing it would give.
bool IsUpToDate(const OutputFile& file);

// Files that take their places together or not at all. A link is written through, and a file keeps its permissions.
// A failure to write has the code cannot_write.
class Replacement {
 public:
  // Hands an artefact's bytes to the sink, in order.
  using Source = absl::FunctionRef<absl::Status(ChunkSink sink)>;

  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { Discard(); }

  // Writes `file` under a passing name beside its own, making folders as needed and renaming what it refers to.
  absl::Status Add(const OutputFile& file, Source source);

  // Each of these leaves it empty, and ready for more.
  absl::Status Commit();
  void Discard();

  // For a thread that is about to end the process: discards all, and lets nothing more be written while the lock lasts.
  [[nodiscard]] std::unique_lock<std::mutex> Abandon();

 private:
  struct Draft {
    std::filesystem::path path;
    std::filesystem::path destination;
    bool replaces = false;

    std::filesystem::path Backup() const { return path.native() + ".old"; }
    absl::Status Place() const;
    void TakeBack() const;
  };

  absl::StatusOr<File> BeginDraft(const std::filesystem::path& output);
  void RemoveDrafts();

  std::mutex mutex_;
  std::vector<Draft> drafts_;
};

}  // namespace vix
