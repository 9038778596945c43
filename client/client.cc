#include "client/client.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/dial.h"
#include "client/fetch.h"
#include "client/submission.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

// A library has no terminal for notes.
class Relay : public Observer {
 public:
  explicit Relay(Client::Watcher watcher = {}) : watcher_(std::move(watcher)) {}

  void Note(const std::string&) override {}
  void Step(const std::string&) override {}
  void Changed(const v1::Job& job) override {
    if (watcher_) watcher_(job);
  }

 private:
  Client::Watcher watcher_;
};

// An order, as the server and the writer of files each need it.
struct Errand {
  v1::JobRequest request;
  Outputs outputs;
};

absl::Status AskForExtras(const JobOrder& order, const JobKind& kind, Errand& errand) {
  const std::vector<Setting> settings = kind.Settings();
  for (const auto& [name, path] : order.extras) {
    const auto setting = std::ranges::find(settings, name, &Setting::name);
    if (setting == settings.end() || setting->options().output().empty())
      return absl::InvalidArgumentError(absl::StrCat(kind.name(), " has no setting '", name, "' that writes a file."));
    VIX_RETURN_IF_ERROR(SetFromText(*setting, "true", kind.Select(*errand.request.mutable_settings())));
    errand.outputs.extras[setting->options().output()] = path;
  }
  return absl::OkStatus();
}

absl::StatusOr<Errand> ErrandFor(const JobOrder& order) {
  const std::optional<JobKind> kind = KindOf(order.settings);
  if (!kind) return absl::InvalidArgumentError("The settings name no kind of job. Call mutable_retopo() or the like.");
  if (order.input.empty() || order.outputs.empty())
    return absl::InvalidArgumentError("An order needs an input, and at least one output.");
  Errand errand = {.outputs = {.models = order.outputs}};
  *errand.request.mutable_settings() = order.settings;
  *errand.request.mutable_run() = order.run;
  errand.request.mutable_source()->set_name(order.input);
  const auto& formats = kind->options().formats();
  for (const std::filesystem::path& path : order.outputs)
    errand.request.add_formats(WritesFolder(formats) ? std::string(kFolderFormat) : ExtensionOf(path));
  VIX_RETURN_IF_ERROR(AskForExtras(order, *kind, errand));
  for (const v1::File* file : NamedFiles(errand.request)) errand.outputs.inputs.emplace_back(file->name());
  VIX_RETURN_IF_ERROR(CheckOutputs(errand.outputs, {formats.begin(), formats.end()}));
  return errand;
}

// Adds the files that the model refers to to the errand's inputs.
absl::StatusOr<v1::Job> Send(Connection& connection, const JobOrder& order, Errand& errand) {
  Roots roots;
  std::ranges::transform(order.roots, std::back_inserter(roots), [](const auto& root) { return Resolved(root); });
  InputFiles files;
  const Filing filing = {.priority = order.priority, .label = LabelFor(order.outputs.front())};
  VIX_ASSIGN_OR_RETURN(Submission submission, Submission::Prepare(errand.request, std::move(roots), filing, files));
  Relay unheard;
  VIX_ASSIGN_OR_RETURN(v1::Job job, submission.Send(connection, unheard));
  std::ranges::copy(submission.paths(), std::back_inserter(errand.outputs.inputs));
  return job;
}

absl::StatusOr<v1::Job> Collect(Connection& connection, v1::Job job, const Outputs& outputs,
                                const Client::Watcher& watcher) {
  Relay relay(watcher);
  Replacement replacement;
  VIX_RETURN_IF_ERROR(Fetch(connection, job, outputs, replacement, relay).status());
  if (job.outcome().has_error()) return Failure(job.outcome().error().code(), job.outcome().error().message());
  return job;
}

}  // namespace

struct Client::Link {
  Relay unheard;
  std::unique_ptr<Connection> connection;
};

absl::StatusOr<Client> Client::Open(const ClientOptions& options) {
  auto link = std::make_shared<Link>();
  VIX_ASSIGN_OR_RETURN(link->connection, Dial(options.server, options.token_file, options.ca_file, link->unheard));
  return Client(std::move(link));
}

absl::StatusOr<v1::Job> Client::Run(const JobOrder& order, const Watcher& watcher) const {
  VIX_ASSIGN_OR_RETURN(Errand errand, ErrandFor(order));
  VIX_ASSIGN_OR_RETURN(v1::Job job, Send(*link_->connection, order, errand));
  return Collect(*link_->connection, std::move(job), errand.outputs, watcher);
}

absl::StatusOr<v1::Job> Client::Submit(const JobOrder& order) const {
  VIX_ASSIGN_OR_RETURN(Errand errand, ErrandFor(order));
  return Send(*link_->connection, order, errand);
}

absl::StatusOr<v1::Job> Client::Fetch(const std::string& id, const JobOrder& order, const Watcher& watcher) const {
  VIX_ASSIGN_OR_RETURN(Errand errand, ErrandFor(order));
  VIX_ASSIGN_OR_RETURN(v1::Job job, Get(id));
  std::ranges::copy(FindInputs(errand.outputs, job.request()), std::back_inserter(errand.outputs.inputs));
  const auto& formats = job.request().formats();
  VIX_RETURN_IF_ERROR(CheckOutputs(errand.outputs, {formats.begin(), formats.end()}));
  return Collect(*link_->connection, std::move(job), errand.outputs, watcher);
}

absl::StatusOr<v1::Job> Client::Get(const std::string& id) const {
  return link_->connection->Call([&](Channel& channel) { return channel.GetJob(id); });
}

absl::StatusOr<v1::Job> Client::Cancel(const std::string& id) const {
  return link_->connection->Call([&](Channel& channel) { return channel.CancelJob(id); });
}

v1::Error ErrorOf(const absl::Status& failure) { return ToError(failure); }

}  // namespace vix
