#include "client/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_format.h"
#include "platform/text.h"

namespace vix {
namespace {

constexpr int kBarWidth = 30;
constexpr char kEraseLine[] = "\r\033[K";

bool IsInteractive() {
  const char* kind = secure_getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

// A line that wrapped could not be erased.
size_t LongestLine() {
  winsize window = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col - 1 : 79;
}

}  // namespace

Terminal::Terminal() : interactive_(IsInteractive()) {}

void Terminal::Print(const std::string& text) {
  ClearProgress();
  std::cout << WithoutControls(text) << '\n' << std::flush;
}

void Terminal::Note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  ClearProgress();
  if (!closed_) std::cerr << WithoutControls(text) + '\n';
}

void Terminal::Step(const std::string& name) { ShowProgress(name + "..."); }

void Terminal::Changed(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_QUEUED) ShowProgress("job " + job.id() + " is waiting for a worker...");
  if (job.state() == v1::JOB_STATE_RUNNING) ShowProgress(ProgressBar(job.progress()));
}

void Terminal::ClearProgress() {
  const std::lock_guard lock(mutex_);
  if (progress_shown_) std::cerr << kEraseLine;
  progress_shown_ = false;
}

void Terminal::Close() {
  const std::lock_guard lock(mutex_);
  ClearProgress();
  closed_ = true;
}

void Terminal::ShowProgress(const std::string& line) {
  const std::lock_guard lock(mutex_);
  if (!interactive_ || closed_) return;
  std::cerr << kEraseLine + WithoutControls(line.substr(0, LongestLine()));
  progress_shown_ = true;
}

std::string ProgressBar(const v1::Progress& progress) {
  const double done = progress.done() > 0 ? std::min(progress.done(), 1.0) : 0;
  return absl::StrFormat("[%-*s] %3.0f%% %s", kBarWidth, std::string(static_cast<size_t>(done * kBarWidth), '#'),
                         done * 100, progress.stage());
}

}  // namespace vix
