#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/asset_settings.h"
#include "client/model_tree.h"
#include "client/references.h"

namespace vix {

// What a job on a model turned out to depend on, whether or not it succeeded.
struct Footprint {
  std::vector<std::string> references;       // As the scan named them, the missing ones too.
  std::vector<std::filesystem::path> files;  // Those that its settings name.
  bool may_pass = false;                     // It failed for a reason that is not in its files.
};

// Tells which models need their job run, by looking at their files from time to time. Looking, unlike notification,
// also works on network shares, and can miss no event.
class ChangeTracker {
 public:
  using Clock = std::chrono::steady_clock;

  // A model's files must look the same for this long, as a copy may pause.
  static constexpr std::chrono::milliseconds kSettleTime{1000};
  // Some programs hold a file open long after they have written it.
  static constexpr std::chrono::seconds kLongestWaitForWriter{60};
  static constexpr std::chrono::seconds kRetryTime{30};

  ChangeTracker(SettingsSources settings, Roots roots) : settings_(std::move(settings)), roots_(std::move(roots)) {}

  // Those of `models` that are new or have changed since their last run, and have settled.
  std::vector<TreeModel> Due(const std::vector<TreeModel>& models, Clock::time_point now);

  // Call these around the run of a model that is due. Begin returns false if it has changed again meanwhile.
  bool Begin(const TreeModel& model);
  void End(const TreeModel& model, Footprint footprint, Clock::time_point now);

 private:
  struct Stamp {
    std::filesystem::path path;
    uint64_t inode = 0;
    int64_t size = 0;
    int64_t changed_ns = 0;  // Unlike the modification time, no copy can preserve it.

    friend bool operator==(const Stamp&, const Stamp&) = default;
  };
  // By a file's part in the job. One that is absent has an empty stamp.
  using Stamps = std::map<std::string, Stamp>;

  struct Record {
    Footprint footprint;
    Stamps seen;
    Clock::time_point seen_since;
    std::optional<Stamps> done;  // As they were for the last run.
    Clock::time_point done_at;
  };

  static Stamp StampOf(const std::filesystem::path& path);
  Stamps Look(const TreeModel& model, const Footprint& footprint, Spellings& spellings) const;

  SettingsSources settings_;
  Roots roots_;
  std::map<std::string, Record> records_;
  int64_t begun_ns_ = 0;
};

}  // namespace vix
