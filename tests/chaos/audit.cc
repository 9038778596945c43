#include "tests/chaos/audit.h"

#include <sqlite3.h>

#include <fstream>

namespace vix::chaos {
namespace {

std::multiset<std::string> ListAll(Channel& server) {
  std::multiset<std::string> ids;
  v1::ListJobsRequest request;
  do {
    const v1::ListJobsResponse page = server.ListJobs(request).value();
    for (const v1::Job& job : page.jobs()) ids.insert(job.id());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return ids;
}

// A batch that the server can't show comes out empty, and so disagrees with its jobs.
StoredBatch ReadBatch(Channel& server, const std::string& id) {
  StoredBatch batch;
  v1::WatchBatchRequest request;
  request.set_id(id);
  const auto take = [&](const v1::BatchNews& news) {
    batch.counts = news.batch();
    for (const v1::Job& job : news.ended()) batch.ended.push_back(job.id());
    return news.more();
  };
  server.WatchBatch(request, take).IgnoreError();
  return batch;
}

}  // namespace

void Audit(Channel& server, History& history) {
  for (Submission& submission : history.submissions) {
    if (const absl::StatusOr<v1::Job> job = server.GetJob(submission.id); job.ok()) submission.stored = *job;
    submission.log = server.GetLog(submission.id).value_or(v1::Log());
    if (!submission.batch_id.empty() && !history.batches.contains(submission.batch_id)) {
      history.batches[submission.batch_id] = ReadBatch(server, submission.batch_id);
    }
  }
  history.listed = ListAll(server);
  history.queue = server.GetQueue().value();
  history.verification = server.VerifyCache().value();
  history.second_verification = server.VerifyCache().value();
}

std::multiset<std::string> LoggedEndings(const std::filesystem::path& log) {
  constexpr std::string_view kJobField = R"("job":")";
  std::multiset<std::string> ids;
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const size_t field = line.find(kJobField);
    if (field == std::string::npos || line.find(R"("job ended")") == std::string::npos) continue;
    const size_t start = field + kJobField.size();
    ids.insert(line.substr(start, line.find('"', start) - start));
  }
  return ids;
}

std::vector<std::string> IndexFaults(const std::filesystem::path& database) {
  std::vector<std::string> faults;
  const auto take = [](void* list, int /*columns*/, char** values, char** /*names*/) {
    if (std::string_view(values[0]) != "ok") static_cast<std::vector<std::string>*>(list)->emplace_back(values[0]);
    return 0;
  };
  sqlite3* connection = nullptr;
  if (sqlite3_open_v2(database.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr) != SQLITE_OK ||
      sqlite3_exec(connection, "PRAGMA integrity_check; PRAGMA foreign_key_check", take, &faults, nullptr) !=
          SQLITE_OK) {
    faults.emplace_back(sqlite3_errmsg(connection));
  }
  sqlite3_close(connection);
  return faults;
}

}  // namespace vix::chaos
