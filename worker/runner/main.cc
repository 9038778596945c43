#include <iostream>
#include <string_view>

#include "proto/build_id.h"
#include "worker/jobs/bake.h"
#include "worker/jobs/fit.h"
#include "worker/jobs/garment.h"
#include "worker/jobs/import.h"
#include "worker/jobs/retopo.h"
#include "worker/jobs/rig.h"
#include "worker/jobs/unwrap.h"
#include "worker/jobs/view.h"
#include "worker/runner/runner.h"

namespace vix {
namespace {

absl::StatusOr<JobResult> RunJob(const v1::Settings& settings, const JobInput& input, Progress& progress) {
  switch (settings.job_case()) {
    case v1::Settings::kRetopo:
      return RunRetopo(settings.retopo(), input, progress);
    case v1::Settings::kUnwrap:
      return RunUnwrap(settings.unwrap(), input, progress);
    case v1::Settings::kPack:
      return RunPack(settings.pack(), input, progress);
    case v1::Settings::kBake:
      return RunBake(settings.bake(), input, progress);
    case v1::Settings::kImport:
      return RunImport(settings.import(), input, progress);
    case v1::Settings::kRig:
      return RunRig(settings.rig(), input, progress);
    case v1::Settings::kFit:
      return RunFit(settings.fit(), input, progress);
    case v1::Settings::kGarment:
      return RunGarment(settings.garment(), input, progress);
    case v1::Settings::kView:
      return RunView(settings.view(), input, progress);
    case v1::Settings::JOB_NOT_SET:
      break;
  }
  return absl::InternalError("The settings name no kind of job.");
}

}  // namespace
}  // namespace vix

int main(int argc, char** argv) {
  if (argc == 1) return vix::RunTasks(vix::RunJob);
  const std::string_view flag = argc == 2 ? argv[1] : "";
  if (flag == "--version") {
    std::cout << "vixrunner " << vix::Version() << ", build " << vix::BuildId() << '\n';
    return 0;
  }
  const bool asked = flag == "--help";
  (asked ? std::cout : std::cerr) << "vixrunner runs jobs for vixworker, which starts it. It takes only --version.\n";
  return asked ? 0 : 2;
}
