#include "server/cli/preflight.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "server/access/certificate.h"
#include "server/access/token_file.h"
#include "server/cli/shell_word.h"

namespace vix {
namespace {

std::string InitCommand(const ServerOptions& options) {
  return absl::StrCat("\n  vixserver init --data ", ShellWord(options.data), " --host NAME --out FOLDER");
}

std::string WhyNeeded(const ServerOptions& options) {
  const Address& address = options.address.IsLocal() && options.http ? *options.http : options.address;
  if (address.IsLocal()) return "";
  return absl::StrCat("Other hosts can reach ", address.ToString(), ", so it needs TLS and tokens. ");
}

absl::Status CheckTls(const TlsFiles& files, const ServerOptions& options) {
  absl::Status fault = CheckCertificate(files).status();
  if (fault.ok() || files.key != TlsFilesIn(options.data).key) return fault;
  if (absl::IsNotFound(fault)) {
    return absl::FailedPreconditionError(
        absl::StrCat(WhyNeeded(options), fault.message(), " To make a certificate and tokens:", InitCommand(options)));
  }
  if (!absl::IsFailedPrecondition(fault)) return fault;
  return absl::FailedPreconditionError(
      absl::StrCat(fault.message(), " To make a new certificate:", InitCommand(options), " --renew"));
}

}  // namespace

absl::Status CheckCredentials(const ServerOptions& options) {
  if (options.tls) VIX_RETURN_IF_ERROR(CheckTls(*options.tls, options));
  if (!options.require_token) return absl::OkStatus();
  VIX_ASSIGN_OR_RETURN(const std::vector<TokenRecord> tokens, ListTokens(options.data));
  if (!tokens.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(WhyNeeded(options), options.data.native(), " has no tokens. To make them:", InitCommand(options)));
}

}  // namespace vix
