// Zips, in and out.
#pragma once

#include <filesystem>
#include <vector>

#include "server/http/form.h"

namespace vix::http {

// Appends each file of the zip to the spool. They keep its `field`.
absl::StatusOr<std::vector<PostedFile>> Unzip(const PostedFile& zip, Spool& spool);

// A zip of files in the spool, which is the same for the same files. It is made in `folder`, and has no name there.
absl::StatusOr<File> Zip(const std::vector<PostedFile>& files, const Spool& spool, const std::filesystem::path& folder);

}  // namespace vix::http
