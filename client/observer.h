#pragma once

#include <string>

#include "vix/v1/job.pb.h"

namespace vix {

// Hears what the client is waiting for.
class Observer {
 public:
  virtual ~Observer() = default;

  // Why something will take longer than usual, in a sentence.
  virtual void Note(const std::string& text) = 0;
  // The client's own work, such as "uploading".
  virtual void Step(const std::string& name) = 0;
  virtual void Changed(const v1::Job& job) = 0;
};

}  // namespace vix
