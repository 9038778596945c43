// Has a Vix server turn a model into 1,000 quads with baked maps: the server of VIX_SERVER, or else a private one.

#include <vix/client.h>

#include <iostream>

namespace {

int Fail(const absl::Status& failure) {
  std::cerr << failure.message() << '\n';
  return 1;
}

void ShowStage(const vix::v1::Job& job) {
  if (job.has_progress()) std::cerr << job.progress().stage() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: submit INPUT OUTPUT\n";
    return 2;
  }
  const absl::StatusOr<vix::Client> client = vix::Client::Open();
  if (!client.ok()) return Fail(client.status());

  vix::JobOrder order = {.input = argv[1], .outputs = {argv[2]}};
  order.settings.mutable_retopo()->mutable_remesh()->set_quads(1000);
  const absl::StatusOr<vix::v1::Job> job = client->Run(order, ShowStage);
  if (!job.ok()) return Fail(job.status());
  std::cout << job->outcome().result().summary() << '\n';
}
