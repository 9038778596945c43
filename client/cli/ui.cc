#include "client/cli/ui.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/process.h"
#include "platform/small_file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// An opener that has not failed by then is taken to be the browser itself.
constexpr std::chrono::milliseconds kTimeToFail(500);

absl::StatusOr<Json> ReadEntrance(const PrivateServer& server) {
  const Json json = Json::parse(ReadSmallFile(server.home() / "http.json").value_or(""), nullptr, false);
  if (json.contains("url") && json.contains("token")) return Json{{"url", json["url"]}, {"token", json["token"]}};
  return absl::InternalError(
      absl::StrCat("The private server serves no web page. ", server.log().native(), " says why."));
}

// Any user of the host can read a command line, so the browser is given a private file that leads to the link.
absl::Status Browse(const fs::path& home, const std::string& link) {
  const fs::path path = home / "open.html";
  VIX_ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT | O_TRUNC));
  if (fchmod(file.descriptor(), S_IRUSR | S_IWUSR) != 0) return SystemError("protect", path);
  VIX_RETURN_IF_ERROR(file.Write(
      absl::StrCat(R"(<!doctype html><title>Vix</title><meta http-equiv="refresh" content="0;url=)", link, "\">\n")));

  const std::string chosen = EnvironmentVariable("BROWSER");
  const std::string opener = chosen.empty() ? "xdg-open" : chosen;
  VIX_ASSIGN_OR_RETURN(Process process,
                       Process::Start({"/usr/bin/env", "--", opener, path}, {nullptr, nullptr, nullptr}));
  std::optional<Ending> ending;
  for (const auto until = std::chrono::steady_clock::now() + kTimeToFail;
       !ending && std::chrono::steady_clock::now() < until; ending = process.Poll()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  process.Detach();
  if (!ending || (ending->signal == 0 && ending->exit_code == 0)) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(opener, " ended with ", ending->Describe(), "."));
}

}  // namespace

absl::StatusOr<ExitCode> OpenPage(Session& session) {
  const std::optional<PrivateServer>& server = session.connection.private_server();
  if (!server) {
    return absl::InvalidArgumentError(
        "ui opens the private server's page. Another server's is at the address of its --http.");
  }
  VIX_RETURN_IF_ERROR(session.connection.RequireOwnBuild());
  VIX_ASSIGN_OR_RETURN(const Json entrance, ReadEntrance(*server));
  if (session.invocation.json) {
    session.terminal.Print(entrance.dump(2));
    return kDone;
  }
  const std::string link = absl::StrCat(entrance.value("url", ""), "/#token=", entrance.value("token", ""));
  session.terminal.Print(link);
  if (const absl::Status opened = Browse(server->home(), link); !opened.ok()) {
    session.terminal.Note(absl::StrCat("No browser opened: ", opened.message(), " Open that link yourself."));
  }
  return kDone;
}

}  // namespace vix
