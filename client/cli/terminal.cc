#include "client/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "platform/environment.h"
#include "platform/pause.h"
#include "platform/text.h"

namespace vix {
namespace {

constexpr int kBarWidth = 30;
constexpr char kEraseLine[] = "\r\033[K";
constexpr char kEraseLineAbove[] = "\033[A\033[K";
constexpr std::chrono::seconds kFirstSummary(2);
constexpr std::chrono::seconds kRarestSummary(60);

bool IsInteractive() { return isatty(STDERR_FILENO) == 1 && EnvironmentVariable("TERM") != "dumb"; }

double Clamped(double done) { return done > 0 ? std::min(done, 1.0) : 0; }

winsize Window() {
  winsize window = {};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && window.ws_row > 0;
  return known ? window : winsize{.ws_row = 24, .ws_col = 80};
}

// A line that wrapped could not be erased. No character is wider than it has bytes.
std::string Fitted(std::string line, size_t columns) {
  size_t end = std::min(line.size(), columns - 1);
  while (end > 0 && (line[end] & 0xC0) == 0x80) --end;
  line.resize(end);
  std::ranges::replace(line, '\n', '?');
  return WithoutControls(std::move(line));
}

}  // namespace

Terminal::Terminal() : interactive_(IsInteractive()) {}

void Terminal::Print(const std::string& text) {
  const std::lock_guard lock(mutex_);
  ClearProgress();
  std::cout << WithoutControls(text) << '\n' << std::flush;
}

void Terminal::Note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  ClearProgress();
  if (!closed_) std::cerr << WithoutControls(text) + '\n';
}

void Terminal::Step(const std::string& name) { ShowProgress({name + "..."}); }

void Terminal::Changed(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_RUNNING) ShowProgress({ProgressBar(job.progress())});
  if (job.state() != v1::JOB_STATE_QUEUED) return;
  const std::string line = "Job " + job.id() + " waits. " + job.waiting();
  ShowProgress({line}, line);
}

void Terminal::ClearProgress() {
  const std::lock_guard lock(mutex_);
  std::cerr << Erasure();
  shown_.clear();
  summary_.clear();
}

void Terminal::Close() {
  const std::lock_guard lock(mutex_);
  ClearProgress();
  closed_ = true;
}

void Terminal::ShowProgress(const std::vector<std::string>& block, const std::string& summary) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  if (!interactive_) {
    summary_ = summary;
    if (!summary.empty() && !logger_.joinable())
      logger_ = std::jthread([this](const std::stop_token& stop) { LogSparsely(stop); });
    return;
  }
  const winsize window = Window();
  std::string text;
  for (size_t i = 0; i < std::min<size_t>(block.size(), window.ws_row); ++i)
    text += (i > 0 ? "\n" : "") + Fitted(block[i], window.ws_col);
  if (text == shown_) return;
  std::cerr << Erasure() + text;
  shown_ = std::move(text);
}

std::string Terminal::Erasure() const {
  std::string codes = shown_.empty() ? "" : kEraseLine;
  for (auto lines = std::ranges::count(shown_, '\n'); lines > 0; --lines) codes += kEraseLineAbove;
  return codes;
}

void Terminal::LogSparsely(const std::stop_token& stop) {
  std::string last;
  for (std::chrono::seconds pause = kFirstSummary; Pause(pause, stop);) {
    const std::lock_guard lock(mutex_);
    if (summary_.empty() || summary_ == last) continue;
    std::cerr << WithoutControls(last = summary_) + '\n';
    pause = std::min(pause * 2, kRarestSummary);
  }
}

std::string Bar(double done) {
  return absl::StrFormat("[%-*s]", kBarWidth, std::string(static_cast<size_t>(Clamped(done) * kBarWidth), '#'));
}

std::string ProgressBar(const v1::Progress& progress) {
  return absl::StrFormat("%s %3.0f%% %s", Bar(progress.done()), Clamped(progress.done()) * 100, progress.stage());
}

}  // namespace vix
