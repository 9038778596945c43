// The jobs of a run, and what each must give.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "platform/digest.h"
#include "tests/chaos/dice.h"
#include "tests/chaos/harness/calls.h"

namespace vix::chaos {

// A request, which several jobs may make.
struct Recipe {
  std::shared_ptr<const harness::Model> model;
  int quads = 0;
  std::string format;

  std::vector<Digest> inputs;
  // By name. Empty if the runner must refuse the source.
  std::map<std::string, Digest> artefacts;
};

struct PlannedJob {
  std::string name;
  Recipe recipe;
  int priority = 0;
  bool cancel = false;
};

// Jobs that one client submits before it waits for any.
struct Group {
  std::string batch_id;  // Empty unless they form a batch.
  std::vector<PlannedJob> jobs;
};

std::vector<Group> PlanJobs(int count, Dice& dice);

}  // namespace vix::chaos
