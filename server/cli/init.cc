#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "platform/small_file.h"
#include "server/access/certificate.h"
#include "server/access/private_file.h"
#include "server/access/token_file.h"
#include "server/cli/shell_word.h"
#include "server/cli/verbs.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

struct Handout {
  Role role;
  const char* to_whom;
};
constexpr std::array<Handout, 4> kHandouts = {{{Role::kClient, "whoever submits jobs"},
                                               {Role::kWorker, "the workers"},
                                               {Role::kAdmin, "whoever runs the farm"},
                                               {Role::kMonitor, "Prometheus"}}};

bool Exists(const fs::path& path) {
  std::error_code ignored;  // Writing it will tell.
  return fs::exists(fs::symlink_status(path, ignored));
}

bool Holds(const fs::path& path, const std::string& text) {
  const absl::StatusOr<std::string> held = ReadSmallFile(path);
  return held.ok() && *held == text;
}

fs::path TokenPath(const fs::path& out, Role role) { return out / (TokenRoleName(role) + ".token"); }

absl::Status InTheWay(const fs::path& path) {
  return absl::FailedPreconditionError(
      absl::StrCat(path.native(), " is in the way. Remove it, or give another --out."));
}

// The certificate to hand out. It has a key only if it is new.
absl::StatusOr<CertificateAndKey> ChooseCertificate(const ServerCommand& command) {
  // Made in any case, since that checks the hosts.
  VIX_ASSIGN_OR_RETURN(CertificateAndKey made, MakeCertificate(command.hosts, std::chrono::days(command.days)));
  const TlsFiles files = TlsFilesIn(command.options.data);
  if (command.renew || (!Exists(files.certificate) && !Exists(files.key))) return made;
  const absl::StatusOr<CheckedCertificate> kept = CheckCertificate(files, command.hosts);
  if (kept.ok()) return CertificateAndKey{.certificate = kept->pem};
  return absl::FailedPreconditionError(absl::StrCat(
      kept.status().message(), " Add --renew to replace the certificate. Everyone will then need the new one."));
}

absl::Status Install(const CertificateAndKey& made, const TlsFiles& files) {
  VIX_RETURN_IF_ERROR(MakePrivateFolder(files.key.parent_path()));
  VIX_RETURN_IF_ERROR(WritePrivateFile(files.key, made.key));
  return WritePrivateFile(files.certificate, made.certificate);
}

// All or none, so that init can be run again.
absl::Status HandOutTokens(const fs::path& data, const fs::path& out) {
  for (size_t i = 0; i < kHandouts.size(); ++i) {
    const Role role = kHandouts[i].role;
    const absl::StatusOr<std::string> token = AddToken(data, TokenRoleName(role), role);
    absl::Status written = token.ok() ? WritePrivateFile(TokenPath(out, role), *token + "\n") : token.status();
    if (written.ok()) continue;
    for (size_t made = 0; made < i + (token.ok() ? 1 : 0); ++made) {
      RevokeToken(data, TokenRoleName(kHandouts[made].role)).IgnoreError();
      std::error_code ignored;
      fs::remove(TokenPath(out, kHandouts[made].role), ignored);
    }
    return written;
  }
  return absl::OkStatus();
}

std::string NextCommands(const ServerCommand& command) {
  const std::string& host = command.hosts.front();
  const bool is_ipv6 = absl::StrContains(host, ':');
  const std::string server = ShellWord((is_ipv6 && !host.starts_with('[') ? "[" + host + "]" : host) + ":7700");
  const std::string data = ShellWord(command.options.data);
  return absl::StrFormat(
      "\nThen, here:\n  vixserver --data %1$s --listen %2$s\n"
      "On each worker:\n  vixworker --server %3$s --ca certificate.pem --token-file worker.token\n"
      "On a client:\n  vixclient workers --server %3$s --ca certificate.pem --token-file client.token\n"
      "Those who share a token see each other's jobs. For one of their own:\n"
      "  vixserver token add NAME --role client --data %1$s\n",
      data, is_ipv6 ? "'[::]:7700'" : "0.0.0.0:7700", server);
}

VerbOutput Describe(const ServerCommand& command, bool made_certificate, bool made_tokens) {
  const fs::path& out = command.destination;
  const char* certificate = !made_certificate ? "Kept the certificate"
                            : command.renew   ? "Made a new certificate, which a server takes up when it next starts,"
                                              : "Made a certificate";
  VerbOutput output = {.text = absl::StrCat(certificate, " and ", made_tokens ? "made four tokens" : "kept the tokens",
                                            ". From ", out.native(), ", copy:\n  certificate.pem  to everyone\n"),
                       .json = {{"certificate", (out / "certificate.pem").native()},
                                {"new_certificate", made_certificate},
                                {"tokens", nlohmann::ordered_json::object()}}};
  if (made_tokens) {
    for (const auto& [role, to_whom] : kHandouts) {
      absl::StrAppendFormat(&output.text, "  %-15s  to %s\n", TokenPath("", role).native(), to_whom);
      output.json["tokens"][TokenRoleName(role)] = TokenPath(out, role).native();
    }
  }
  output.text += NextCommands(command);
  return output;
}

}  // namespace

absl::StatusOr<VerbOutput> RunInit(const ServerCommand& command) {
  const fs::path& data = command.options.data;
  const fs::path& out = command.destination;
  const fs::path copy = out / "certificate.pem";
  VIX_ASSIGN_OR_RETURN(const CertificateAndKey chosen, ChooseCertificate(command));
  VIX_ASSIGN_OR_RETURN(const std::vector<TokenRecord> tokens, ListTokens(data));
  if (Exists(copy) && !command.renew && !Holds(copy, chosen.certificate)) return InTheWay(copy);
  for (const Handout& handout : kHandouts) {
    if (tokens.empty() && Exists(TokenPath(out, handout.role))) return InTheWay(TokenPath(out, handout.role));
  }

  VIX_RETURN_IF_ERROR(MakePrivateFolder(out));
  VIX_RETURN_IF_ERROR(MakePrivateFolder(data));
  if (!chosen.key.empty()) VIX_RETURN_IF_ERROR(Install(chosen, TlsFilesIn(data)));
  VIX_RETURN_IF_ERROR(WritePrivateFile(copy, chosen.certificate));
  if (tokens.empty()) VIX_RETURN_IF_ERROR(HandOutTokens(data, out));
  return Describe(command, !chosen.key.empty(), tokens.empty());
}

}  // namespace vix
