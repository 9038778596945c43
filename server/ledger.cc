#include "server/ledger.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "server/job_rows.h"

namespace vix {
namespace {

using enum Index::Need;

constexpr size_t kLongestShownId = 64;

// The job's old key may be left with nothing.
absl::Status MoveToKey(const Index::Tables& tables, const v1::Job& job) {
  VIX_ASSIGN_OR_RETURN(const std::optional<JobRow> row, tables.jobs().Find(job.id()));
  if (!row) return NoSuchJob(job.id());
  if (row->key == job.key()) return absl::OkStatus();
  VIX_RETURN_IF_ERROR(tables.jobs().Rekey(job.id(), job.key()));
  return tables.cache().DropIdleUses(row->key);
}

absl::Status CacheResult(const Index::Tables& tables, const std::string& key, const v1::Result& result) {
  std::vector<Digest> artefacts;
  for (const v1::Artefact& artefact : result.artefacts()) artefacts.push_back(FromProto(artefact.digest()));
  for (const Digest& artefact : artefacts) VIX_RETURN_IF_ERROR(tables.cache().AddBlob(artefact, NowUs() / 1000));
  VIX_RETURN_IF_ERROR(tables.cache().AddUses(key, artefacts, BlobPart::kArtefact));
  return tables.cache().PutResult(key, result.SerializeAsString());
}

}  // namespace

absl::Status NoSuchJob(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("There is no job '", id.substr(0, kLongestShownId), "'."));
}

absl::Status Ledger::Add(const v1::Job& job) {
  const JobRow row = ToRow(job);
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kOrdinary, [&] {
    VIX_RETURN_IF_ERROR(tables.jobs().Add(row));
    return ClaimInputs(tables, row.key, job.request());
  });
}

absl::Status Ledger::Reopen(const v1::Job& job, const std::string& why) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kOrdinary, [&] {
    VIX_RETURN_IF_ERROR(MoveToKey(tables, job));
    VIX_RETURN_IF_ERROR(tables.jobs().Reopen(job.id()));
    VIX_RETURN_IF_ERROR(tables.jobs().AddEvent(job.id(), why));
    return ClaimInputs(tables, job.key(), job.request());
  });
}

absl::Status Ledger::Rekey(std::span<const v1::Job> jobs) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kVital, [&] {
    for (const v1::Job& job : jobs) {
      VIX_RETURN_IF_ERROR(MoveToKey(tables, job));
      VIX_RETURN_IF_ERROR(tables.cache().AddUses(job.key(), InputsOf(job.request()), BlobPart::kInput));
    }
    return absl::OkStatus();
  });
}

absl::Status Ledger::Note(std::span<const std::string> ids, const std::string& text) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kOrdinary, [&] {
    for (const std::string& id : ids) VIX_RETURN_IF_ERROR(tables.jobs().AddEvent(id, text));
    return absl::OkStatus();
  });
}

absl::Status Ledger::CountAttempt(std::span<const std::string> ids, const std::string& note) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kVital, [&] {
    for (const std::string& id : ids) {
      VIX_RETURN_IF_ERROR(tables.jobs().CountAttempt(id));
      VIX_RETURN_IF_ERROR(tables.jobs().AddEvent(id, note));
    }
    return absl::OkStatus();
  });
}

absl::Status Ledger::Finish(std::span<const std::string> ids, const std::string& key, const v1::Outcome& outcome) {
  const std::string bytes = outcome.SerializeAsString();
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kVital, [&] {
    for (const std::string& id : ids) VIX_RETURN_IF_ERROR(tables.jobs().End(id, EndingOf(outcome), bytes));
    return outcome.has_result() ? CacheResult(tables, key, outcome.result()) : absl::OkStatus();
  });
}

absl::Status Ledger::CacheScan(const std::string& key, const v1::JobRequest& request, const v1::Result& result) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kOrdinary, [&] {
    VIX_RETURN_IF_ERROR(tables.cache().AddUses(key, InputsOf(request), BlobPart::kScanned));
    return CacheResult(tables, key, result);
  });
}

absl::StatusOr<v1::Job> Ledger::Find(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(const std::optional<JobRow> row, index_.Lock().jobs().Find(id));
  if (!row) return NoSuchJob(id);
  return ToJob(*row);
}

absl::StatusOr<std::optional<v1::Job>> Ledger::Predecessor(const v1::Job& job) {
  const int64_t lineage = LineageOf(job);
  VIX_ASSIGN_OR_RETURN(const std::optional<JobRow> row, index_.Lock().jobs().LastOfLineage(lineage));
  return row && row->client == job.client() ? std::optional(ToJob(*row)) : std::nullopt;
}

absl::StatusOr<std::optional<v1::Outcome>> Ledger::FindResult(const std::string& key) {
  VIX_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, index_.Lock().cache().FindResult(key));
  v1::Outcome outcome;
  if (!bytes || !outcome.mutable_result()->ParseFromString(*bytes)) return std::nullopt;
  return outcome;
}

absl::Status Ledger::DropResult(const std::string& key) {
  const Index::Tables tables = index_.Lock();
  return tables.Transact(kVital, [&] { return tables.cache().DropResult(key); });
}

// Blobs are removed only under the index's lock, so one that is here now is here when its use is committed.
absl::Status Ledger::ClaimInputs(const Index::Tables& tables, const std::string& key,
                                 const v1::JobRequest& request) const {
  const std::vector<Digest> inputs = InputsOf(request);
  if (!std::ranges::all_of(inputs, [&](const Digest& input) { return blobs_.Has(input); })) {
    return absl::AbortedError("An input has left the cache.");
  }
  return tables.cache().AddUses(key, inputs, BlobPart::kInput);
}

}  // namespace vix
