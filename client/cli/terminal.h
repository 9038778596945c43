#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "client/observer.h"

namespace vix {

// The client's two streams: results on standard output, and messages and progress on standard error. Control
// characters, which a file or a model may have in its name, reach neither. Any thread may call it.
class Terminal final : public Observer {
 public:
  Terminal();

  // Each of these ends the line.
  void Print(const std::string& text);
  void Note(const std::string& text) override;

  void Step(const std::string& name) override;
  void Changed(const v1::Job& job) override;

  // A terminal shows `block` in place of the last one. A log gets only `summary`, once a wait has grown long, and then
  // ever more rarely.
  void ShowProgress(const std::vector<std::string>& block, const std::string& summary = "");
  void ClearProgress();

  // Erases the progress and shows no more messages.
  void Close();

 private:
  std::string Erasure() const;
  void LogSparsely(const std::stop_token& stop);

  bool interactive_;
  std::recursive_mutex mutex_;  // Guards standard error and what follows.
  std::string shown_;
  std::string summary_;
  bool closed_ = false;
  std::jthread logger_;
};

// "[########            ]", for `done` from 0 to 1.
std::string Bar(double done);
// "[########            ]  40% field"
std::string ProgressBar(const v1::Progress& progress);

}  // namespace vix
