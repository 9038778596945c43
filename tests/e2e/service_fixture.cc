#include "tests/e2e/service_fixture.h"

#include <chrono>
#include <thread>

namespace vix {
namespace {

constexpr int64_t kMostOutput = int64_t{1} << 20;

}  // namespace

std::string Running::ErrorsSoFar() const { return err.ReadTail(kMostOutput).value(); }

Finished Running::Wait() {
  if (!Eventually([&] { return process.Poll().has_value(); }))
    throw std::runtime_error("A program hung: " + ErrorsSoFar());
  return {process.Wait(), out.ReadTail(kMostOutput).value(), ErrorsSoFar()};
}

bool Eventually(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return true;
}

// A process that has ended has no memory, even while nobody has reaped it.
bool IsAlive(pid_t pid) { return PeakMemory(pid) > 0; }

void Service::TearDown() {
  if (HasFailure()) std::cerr << scratch_.Read(home_ / "server.log");
  EXPECT_EQ(Client({"shutdown"}).exit_code(), 0);
}

Running Service::Start(const std::string& program, const Words& arguments) const {
  Words command = {"/usr/bin/env",     "-C", scratch_.path(), "-u", "VIX_SERVER", "VIX_HOME=" + home_.native(),
                   programs_ / program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  File out = File::InMemory("stdout").value();
  File err = File::InMemory("stderr").value();
  Process process = Process::Start(command, {nullptr, &out, &err}).value();
  return {std::move(process), std::move(out), std::move(err)};
}

Running Service::StartSubmit(const std::string& input, const Words& more) const {
  Words arguments = {"submit", "retopo", input, "-o", "out/result.glb", "--json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return Start("vixclient", arguments);
}

std::string Service::Detach(const std::string& input) const { return Submit(input, {"--detach"}).json().at("id"); }

std::string Service::WriteGated(const std::string& name) const {
  std::string script =
      "#! log " + (scratch_ / "runs").native() + "\n#! await " + (scratch_ / "gate").native() + "\n" + name;
  scratch_.Write(name, script);
  return script;
}

std::vector<pid_t> Service::AwaitRuns(size_t count) const {
  std::vector<pid_t> runners;
  const bool reached = Eventually([&] {
    std::istringstream lines(scratch_.Read("runs"));
    runners.assign(std::istream_iterator<pid_t>(lines), {});
    return runners.size() >= count;
  });
  if (!reached) throw std::runtime_error("A job never started.");
  return runners;
}

std::unique_ptr<Channel> Service::Connect() const {
  return Channel::Open(Address::OfSocket(home_ / "server.sock")).value();
}

pid_t Service::ServerPid() const {
  return scratch_.Has(home_) ? Connect()->GetServer().value_or(v1::Server()).pid() : 0;
}

}  // namespace vix
