#include "tests/e2e/slurm_cluster.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace vix {
namespace {

constexpr int64_t kMostOutput = int64_t{1} << 20;

constexpr char kConfiguration[] = R"(ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.sock
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
KillWait=1
MessageTimeout=60
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs={cores} RealMemory=65536
PartitionName=render Nodes=node Default=YES State=UP
)";

// A free loopback port, which stays out of other tests' hands while this lives. Slurm may bind it meanwhile, as both
// allow reuse and this never listens.
struct Port {
  Port() {
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int on = 1;
    const int descriptor = holder.descriptor();
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 || bind(descriptor, name, size) != 0 ||
        getsockname(descriptor, name, &size) != 0) {
      throw std::runtime_error("No port is free.");
    }
    number = ntohs(address.sin_port);
  }

  File holder{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a port"};
  int number = 0;
};

std::string ShortHostName() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  gethostname(name.data(), HOST_NAME_MAX);
  const std::string whole = name.data();
  return whole.substr(0, whole.find('.'));
}

}  // namespace

SlurmCluster::SlurmCluster(int cores) {
  const Port controller;
  const Port node;
  folder_.Write("slurm.conf",
                absl::StrReplaceAll(kConfiguration, {{"{host}", ShortHostName()},
                                                     {"{controller_port}", absl::StrCat(controller.number)},
                                                     {"{node_port}", absl::StrCat(node.number)},
                                                     {"{folder}", folder_.path().native()},
                                                     {"{user}", getpwuid(geteuid())->pw_name},
                                                     {"{cores}", absl::StrCat(cores)}}));
  setenv("SLURM_CONF", (folder_ / "slurm.conf").c_str(), 1);

  folder_.Write("munge.key", RandomId() + RandomId());
  const auto path = [&](const char* flag, const char* name) { return flag + (folder_ / name).native(); };
  StartDaemon("munged", {"--foreground", "--force", path("--socket=", "munge.sock"), path("--key-file=", "munge.key"),
                         path("--pid-file=", "munge.pid"), path("--seed-file=", "munge.seed")});
  Await([&] { return folder_.Has("munge.sock"); });
  StartDaemon("slurmctld", {"-D"});
  StartDaemon("slurmd", {"-D", "-N", "node"});
  Await([&] { return Run("sinfo", {"--noheader", "--format=%T"}) == Words{"idle"}; });
}

SlurmCluster::~SlurmCluster() {
  // A job's slurmstepd would outlive the daemons, and wait for them.
  if (Words jobs = Jobs(); !jobs.empty()) Run("scancel", jobs);
  EXPECT_TRUE(Eventually([&] { return Jobs().empty(); }));
  if (testing::Test::HasFailure()) std::cerr << folder_.Read("daemons.log");
  daemons_.clear();
  unsetenv("SLURM_CONF");
}

Words SlurmCluster::Run(const std::string& program, const Words& arguments) const {
  Words command = {"/usr/bin/" + program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const File out = File::InMemory("stdout").value();
  Process::Start(command, {nullptr, &out, &log_}).value().Wait();
  return absl::StrSplit(out.ReadTail(kMostOutput).value(), absl::ByAnyChar(" \n"), absl::SkipEmpty());
}

Words SlurmCluster::Jobs(const std::string& states) const {
  // Tests call this in a loop, and the daemons need the cores.
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  return Run("squeue", {"--noheader", "--format=%i", "--sort=i", "--states=" + states});
}

void SlurmCluster::StartDaemon(const std::string& program, Words arguments) {
  // It ends with the test even if that is killed.
  arguments.insert(arguments.begin(), {"/usr/bin/setpriv", "--pdeathsig=KILL", "/usr/sbin/" + program});
  daemons_.push_back(Process::Start(arguments, {nullptr, &log_, &log_}).value());
}

void SlurmCluster::Await(const std::function<bool()>& condition) {
  const auto has_failed = [&] {
    return std::ranges::any_of(daemons_, [](Process& daemon) { return daemon.Poll().has_value(); });
  };
  if (Eventually([&] { return has_failed() || condition(); }) && !has_failed()) return;
  throw std::runtime_error("Slurm did not start. Its packages are in tests/packages.txt.\n" +
                           folder_.Read("daemons.log"));
}

}  // namespace vix
