#include "worker/runner/fork_server.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "platform/message_socket.h"
#include "platform/process.h"
#include "worker/runner/protocol.h"
#include "worker/runner/sandbox.h"

namespace vix {
namespace {

namespace protocol = runner_protocol;

bool IsSocket(int descriptor) {
  struct stat facts = {};
  return fstat(descriptor, &facts) == 0 && S_ISSOCK(facts.st_mode);
}

// When the host runs out of memory, a runner should go and not the server. Not every host allows asking for that.
void VolunteerForOomKill() {
  const absl::StatusOr<File> score = File::Open("/proc/self/oom_score_adj", O_WRONLY);
  if (score.ok()) score->Write("1000").IgnoreError();
}

// Its signal comes at `most`, and SIGKILL soon after if that is ignored. A lower limit that the host has set stays.
void Limit(__rlimit_resource resource, int64_t most) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, most);
  limit.rlim_max = std::min<rlim_t>(limit.rlim_max, most + 1);
  setrlimit(resource, &limit);
}

// Makes files[i] descriptor i, which also closes the worker's socket. They ascend from 3, so none is overwritten early.
void Place(const std::vector<File>& files) {
  const int count = static_cast<int>(files.size());
  for (int i = 0; i < count; ++i) dup2(files[i].descriptor(), i);
  for (const File& file : files) {
    if (file.descriptor() >= count) close(file.descriptor());
  }
}

[[noreturn]] void BeRunner(pid_t server, const protocol::Request& request, const std::vector<File>& files,
                           Sandbox& sandbox, absl::FunctionRef<void()> task) {
  DieWithParent();
  if (getppid() != server) _exit(1);
  Place(files);
  Limit(RLIMIT_CPU, request.cpu_seconds);
  Limit(RLIMIT_FSIZE, request.file_bytes);
  if (const absl::Status entered = sandbox.Enter(); !entered.ok()) {
    std::cerr << entered.message() << '\n';
    _exit(1);
  }
  task();
  std::fflush(stdout);
  _exit(0);  // The libraries' destructors would only cost time.
}

protocol::Ended Await(pid_t runner) {
  int status = 0;
  rusage usage = {};
  TEMP_FAILURE_RETRY(wait4(runner, &status, 0, &usage));
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .peak_memory_bytes = int64_t{usage.ru_maxrss} * 1024};
}

}  // namespace

int ServeForks(absl::FunctionRef<void()> warm_up, absl::FunctionRef<void()> task,
               const std::vector<std::filesystem::path>& writable) {
  if (!IsSocket(STDIN_FILENO)) {
    std::cerr << "vixworker starts this program. To run a job, use vixclient.\n";
    return 2;
  }
  // Slurm and systemd send it to every process of a worker, which then wants to finish its job.
  std::signal(SIGTERM, SIG_IGN);
  DieWithParent();  // A worker that died before this has closed the socket.
  VolunteerForOomKill();
  warm_up();
  Sandbox sandbox = Sandbox::Prepare(writable);

  const pid_t self = getpid();
  const MessageSocket worker(File(STDIN_FILENO, "the worker's socket"));
  worker.Send(sandbox.description());
  while (std::optional<MessageSocket::Message> message = worker.Receive()) {
    const std::optional<protocol::Request> request = protocol::Parse<protocol::Request>(message->bytes);
    if (!request || message->files.size() < protocol::kFirstWhole) break;
    const pid_t runner = fork();
    if (runner == 0) BeRunner(self, *request, message->files, sandbox, task);
    worker.Send(protocol::BytesOf(protocol::Started{.pid = runner, .error = runner < 0 ? errno : 0}));
    message.reset();
    if (runner > 0) worker.Send(protocol::BytesOf(Await(runner)));
  }
  _exit(0);  // LeakSanitizer's check at exit needs what the sandbox has taken.
}

}  // namespace vix
