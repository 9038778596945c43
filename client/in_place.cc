#include "client/in_place.h"

#include <sys/stat.h>
#include <unistd.h>

#include "storage/blob_store.h"

namespace vix {
namespace {

constexpr int64_t kSmallestWorthIt = int64_t{1} << 20;

std::optional<BlobStore> StoreFor(const Connection& connection, const Digest& digest) {
  const std::optional<PrivateServer>& server = connection.private_server();
  if (!server || digest.size < kSmallestWorthIt || !digest.IsWellFormed()) return std::nullopt;
  const std::filesystem::path folder = server->home() / "blobs";
  // What root made in another user's store, that user's server could not remove.
  if (struct stat facts = {}; stat(folder.c_str(), &facts) != 0 || facts.st_uid != geteuid()) return std::nullopt;
  absl::StatusOr<BlobStore> store = BlobStore::Open(folder);
  return store.ok() ? std::optional(*std::move(store)) : std::nullopt;
}

}  // namespace

bool StoreInPlace(const Connection& connection, const Digest& digest, const File& file) {
  const std::optional<BlobStore> store = StoreFor(connection, digest);
  return store && store->Put(digest, file, 0).ok();
}

std::optional<File> OpenInPlace(const Connection& connection, const Digest& digest) {
  const std::optional<BlobStore> store = StoreFor(connection, digest);
  if (!store) return std::nullopt;
  absl::StatusOr<File> blob = store->OpenVerified(digest);
  return blob.ok() ? std::optional(*std::move(blob)) : std::nullopt;
}

}  // namespace vix
