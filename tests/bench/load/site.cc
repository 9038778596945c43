#include "tests/bench/load/site.h"

#include <unistd.h>

#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace vix::load {
namespace {

namespace fs = std::filesystem;

harness::Words Joined(harness::Words words, const harness::Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace

Usage UsageOf(pid_t pid) {
  const fs::path folder = absl::StrCat("/proc/", pid);
  std::ifstream stat(folder / "stat");
  const std::vector<std::string> words(std::istream_iterator<std::string>(stat), {});
  // Numbered as in proc(5). No program here has a space in its name.
  const auto field = [&](int number) { return std::stoll(words.at(number - 1)); };
  return {.resident_bytes = field(24) * sysconf(_SC_PAGESIZE),
          .descriptors = static_cast<int>(std::distance(fs::directory_iterator(folder / "fd"), {})),
          .threads = static_cast<int>(field(20)),
          .cpu_seconds = static_cast<double>(field(14) + field(15) + field(16) + field(17)) / sysconf(_SC_CLK_TCK)};
}

Site::Site(const harness::Words& server_flags)
    : folder_(fs::temp_directory_path() / ("vix-load-" + RandomId())),
      server_(Joined({SiblingProgram("vixserver"), "--data", folder_ / "data", "--workers", "0"}, server_flags),
              folder_ / "server.log") {
  fs::create_directories(folder_);
  Restart();
}

Site::~Site() {
  workers_.clear();
  server_.Kill();
  std::error_code ignored;
  if (std::uncaught_exceptions() == 0) {
    fs::remove_all(folder_, ignored);
  } else {
    std::cerr << "The logs are in " << folder_.native() << ".\n";
  }
}

void Site::SetWorkers(int count, const harness::Words& flags) {
  workers_.clear();
  AwaitWorkers(0);
  for (int i = 0; i < count; ++i) {
    const std::string name = absl::StrCat("host-", i);
    const harness::Words command = {
        SiblingProgram("vixworker"), "--server", address().ToString(), "--host", name, "--cache", folder_ / name};
    workers_.emplace_back(Joined(command, flags), folder_ / "workers.log").Start();
  }
  AwaitWorkers(count);
}

void Site::AwaitWorkers(int count) const {
  const std::unique_ptr<Channel> server = Connect();
  harness::Await(absl::StrCat(count, " workers"),
                 [&] { return server->ListWorkers().value().workers_size() == count; });
}

void Site::Restart() {
  server_.Start();
  Connect();
}

std::unique_ptr<Channel> Site::Connect(const std::string& client) const { return harness::Connect(address(), client); }

int64_t Site::DataBytes() const {
  int64_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder_ / "data", gone), end; entry != end; entry.increment(gone)) {
    const uintmax_t size = entry->file_size(gone);
    if (!gone) bytes += static_cast<int64_t>(size);
  }
  return bytes;
}

}  // namespace vix::load
