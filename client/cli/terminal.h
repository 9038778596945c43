#pragma once

#include <mutex>
#include <string>

#include "client/observer.h"

namespace vix {

// The client's two streams: results on standard output, and messages on standard error, where a terminal also gets a
// progress bar. Control characters, which a file or a model may have in its name, reach neither.
class Terminal final : public Observer {
 public:
  Terminal();

  // Each of these ends the line.
  void Print(const std::string& text);
  void Note(const std::string& text) override;

  void Step(const std::string& name) override;
  void Changed(const v1::Job& job) override;
  void ClearProgress();

  // Erases the progress bar and shows no more messages. Any thread may call it.
  void Close();

 private:
  void ShowProgress(const std::string& line);

  bool interactive_;
  std::recursive_mutex mutex_;  // Guards standard error and what follows.
  bool progress_shown_ = false;
  bool closed_ = false;
};

// "[########            ]  40% field"
std::string ProgressBar(const v1::Progress& progress);

}  // namespace vix
