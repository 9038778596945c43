#pragma once

#include <sys/types.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "platform/process.h"
#include "proto/rpc/channel.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Finished {
  Ending ending;
  std::string out;
  std::string err;

  int exit_code() const { return ending.signal == 0 ? ending.exit_code : -1; }
  Json json() const { return Json::parse(out); }
};

struct Running {
  Process process;
  File out;
  File err;

  std::string ErrorsSoFar() const;
  Finished Wait();
};

// Whether `condition` comes to hold, within a time that only a hang would pass.
bool Eventually(const std::function<bool()>& condition);
bool IsAlive(pid_t pid);

// Runs the real programs in a scratch folder, with a private server of the test's own. Unless a test changes
// `programs_`, jobs go to the runner in tests/scripted_runner.
class Service : public testing::Test {
 protected:
  void TearDown() override;

  Running Start(const std::string& program, const Words& arguments) const;
  Finished Client(const Words& arguments) const { return Start("vixclient", arguments).Wait(); }

  // `submit retopo INPUT -o out/result.glb --json` and then `more`.
  Running StartSubmit(const std::string& input, const Words& more = {}) const;
  Finished Submit(const std::string& input, const Words& more = {}) const { return StartSubmit(input, more).Wait(); }
  // Returns the job's id.
  std::string Detach(const std::string& input) const;
  Finished Fetch(const std::string& id) const { return Client({"fetch", id, "-o", "out/result.glb", "--json"}); }
  std::string Result() const { return scratch_.Read("out/result.glb"); }

  // Writes an input whose job logs each of its runs and then waits for OpenGate. Returns its contents.
  std::string WriteGated(const std::string& name) const;
  void OpenGate() const { scratch_.Write("gate", ""); }
  // The runners of gated jobs so far, once there are `count`.
  std::vector<pid_t> AwaitRuns(size_t count) const;

  // To the private server, which this does not start.
  std::unique_ptr<Channel> Connect() const;
  // 0 if none answers.
  pid_t ServerPid() const;

  Scratch scratch_;
  // deploy/sanitize.sh names a folder whose server is instrumented.
  std::filesystem::path programs_ =
      std::getenv("VIX_TEST_PROGRAMS") ? std::getenv("VIX_TEST_PROGRAMS") : VIX_SCRIPTED_PROGRAMS;
  std::filesystem::path home_ = scratch_ / "home";
};

}  // namespace vix
