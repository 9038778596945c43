// The HTTP API as curl sees it.
#include <sys/stat.h>

#include <csignal>
#include <regex>

#include "absl/strings/str_cat.h"
#include "proto/settings/schema.h"
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Reply {
  int status = 0;
  std::string headers;
  std::string body;

  Json json() const { return Json::parse(body); }
  std::string code() const { return json().at("error").at("code"); }
};

class Http : public Service {
 protected:
  void Serve(const Words& more = {}, const std::string& workers = "1") {
    Words arguments = {"--data", "data", "--http", "127.0.0.1:0", "--workers", workers};
    arguments.insert(arguments.end(), more.begin(), more.end());
    server_ = Start("vixserver", arguments);
    const std::regex serving("serving HTTP address=(\\S+)[\\s\\S]*listening");
    std::string log;
    std::smatch found;
    ASSERT_TRUE(Eventually([&] { return std::regex_search(log = server_->ErrorsSoFar(), found, serving); }));
    url_ = "http://" + found[1].str();
    scratch_.Write("in.obj", "v 0 0 0\n");
  }

  Running StartCurl(const std::string& path, const Words& more) const {
    Words arguments = {"--silent", "--noproxy", "*", "--no-buffer", "--dump-header", "/dev/stderr", url_ + path};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return Start("/usr/bin/curl", arguments);
  }

  Reply Curl(const std::string& path, const Words& more = {}) const {
    const Finished run = StartCurl(path, more).Wait();
    const size_t last = run.err.rfind("HTTP/1.1 ");
    return {last == std::string::npos ? 0 : std::stoi(run.err.substr(last + 9)), run.err, run.out};
  }

  Reply Post(const Words& fields, const std::string& path = "/v1/jobs/retopo?wait=true") const {
    Words arguments;
    for (const std::string& field : fields) arguments.insert(arguments.end(), {"-F", field});
    return Curl(path, arguments);
  }

  static std::string PathOf(const Reply& job) { return "/v1/jobs/" + job.json().at("id").get<std::string>(); }

  // Python's zipfile, as a second reader and writer.
  void Zipfile(Words arguments) const {
    arguments.insert(arguments.begin(), {"-m", "zipfile"});
    ASSERT_EQ(Start("/usr/bin/python3", arguments).Wait().exit_code(), 0);
  }

  std::optional<Running> server_;
  std::string url_;
};

TEST_F(Http, APostGivesTheCommandLinesJsonAndSharesItsCache) {
  Serve();
  const Reply job = Post({"input=@in.obj", "quads=2000", "thumbnail=true"});
  EXPECT_EQ(job.status, 200);
  EXPECT_EQ(job.json().at("report").at("quads"), 2000);
  EXPECT_EQ(Curl(PathOf(job) + "/result").body, "v 0 0 0\n");
  EXPECT_EQ(Curl(job.json().at("artefacts").at(1).at("url")).body, "a picture");

  const Json same =
      Submit("in.obj", {"--quads", "2000", "--thumbnail", "t.png", "--server", "unix:data/server.sock"}).json();
  EXPECT_EQ(same.at("cached"), true);
  for (const auto& [key, value] : same.items()) EXPECT_TRUE(job.json().contains(key)) << key;
  EXPECT_EQ(
      Curl("/v1/jobs/retopo?name=x.obj&quads=2000&thumbnail=true", {"--data-binary", "@in.obj"}).json().at("cached"),
      true);
}

TEST_F(Http, AModelOfSeveralFilesGoesInAsPartsOrAZipAndComesOutAsAZip) {
  Serve();
  scratch_.Write("kit/my chair.obj", "mtllib chair.mtl\nusemtl wood\n");
  scratch_.Write("kit/chair.mtl", "newmtl wood\nmap_Kd maps/wood.png\n");
  scratch_.Write("kit/Maps/Wood.png", "grain");
  scratch_.Write("kit/notes.txt", "not for keeping");
  Zipfile({"-c", "kit.zip", "kit"});
  const Reply zipped = Post({"input=@kit.zip", "format=obj"});
  const Reply parts = Post({"input=@kit/my chair.obj", "file=@kit/chair.mtl", "file=@kit/Maps/Wood.png", "format=obj"});
  const Reply again = Post({"input=job:" + zipped.json().at("id").get<std::string>(), "format=obj"});
  EXPECT_EQ(parts.json().at("key"), zipped.json().at("key"));
  EXPECT_EQ(again.json().at("key"), zipped.json().at("key"));
  EXPECT_EQ(Curl("/v1/cache").json().at("blobs"), 5) << "Three inputs and two artefacts.";

  EXPECT_THAT(Curl(PathOf(zipped) + "/result", {"-o", "out.zip"}).headers, HasSubstr("my%20chair.zip"));
  Zipfile({"-e", "out.zip", "out"});
  EXPECT_THAT(scratch_.Read("out/my chair.obj"), testing::StartsWith("mtllib my chair.mtl\n"));
  EXPECT_THAT(scratch_.Read("out/my chair.obj"), HasSubstr("maps/wood.png=grain"));
  EXPECT_EQ(scratch_.Read("out/my chair.mtl"), "newmtl plain\n");
}

TEST_F(Http, FilesAmongTheSettingsAreParts) {
  Serve();
  scratch_.Write("eyes.obj", "l 1 2\n");
  const Reply first = Post({"input=@in.obj", "guide=eyes.obj:0.5", "file=@eyes.obj", "guide=@in.obj"});
  EXPECT_EQ(first.json().at("settings").at("guide"), Json({"eyes.obj:0.5", "in.obj:1.0"}));
  const std::string job = "job:" + first.json().at("id").get<std::string>();
  EXPECT_EQ(Post({"input=" + job, "guide=" + job + "/@guide:0.5", "guide=" + job + "/@guide/1"}).json().at("cached"),
            true);
  EXPECT_THAT(Post({"input=@in.obj", "guide=/etc/hostname"}).body, HasSubstr("The form has no file"));
}

TEST_F(Http, EachMistakeHasItsStatusAndItsCause) {
  Serve({"--http-upload-limit", "1MB"});
  scratch_.Write("bad.obj", "#! refuse\n");
  scratch_.Write("large.obj", std::string(3 << 20, '#'));
  Zipfile({"-c", "small.zip", "large.obj"});
  Zipfile({"-c", "two.zip", "in.obj", "bad.obj"});
  const std::vector<std::tuple<Reply, int, std::string>> cases = {
      {Post({"input=@in.obj", "quads=7"}), 400, "--quads"},
      {Post({"input=@in.obj", "qauds=700"}), 400, "no setting 'qauds'"},
      {Post({"input=in.obj"}), 400, "put @ before"},
      {Post({"input=@in.obj", "guides=@in.obj"}), 400, "'guides' is no field"},
      {Post({"input=@in.obj", "quads=700"}, "/v1/jobs/retopo?quads=800"), 400, "twice"},
      {Curl("/v1/jobs?label=x"), 400, "no parameter 'label'"},
      {Post({"quads=700"}), 400, "no model"},
      {Post({"input=@two.zip"}), 400, "several models"},
      {Post({"input=@in.obj"}, "/v1/jobs/remesh"), 404, "There are: retopo"},
      {Post({"input=@two.zip", "model=bad.obj"}), 422, "bad.obj is no good"},
      {Post({"input=@large.obj"}), 413, "--http-upload-limit"},
      {Post({"input=@small.zip"}), 413, "--http-upload-limit"},
      {Curl("/v1/jobs/retopo", {"-F", "input=@large.obj", "-H", "Transfer-Encoding: chunked"}), 413,
       "--http-upload-limit"},
      {Curl("/v1/jobs/absent/result"), 404, "no job 'absent'"},
      {Curl("/v1/jobs", {"-X", "PUT"}), 405, "method"}};
  for (const auto& [reply, status, cause] : cases) {
    EXPECT_EQ(reply.status, status) << cause;
    EXPECT_THAT(reply.body, HasSubstr(cause));
  }
  EXPECT_EQ(Curl("/v1/jobs").json().at("jobs").size(), 1);
  EXPECT_TRUE(std::filesystem::is_empty(scratch_ / "data/blobs/incoming"));
}

TEST_F(Http, AJobIsWatchedListedCancelledAndDeleted) {
  Serve({"--queue-limit", "1"});
  for (const char* name : {"a.obj", "b.obj", "c.obj"}) WriteGated(name);
  const Reply running = Post({"input=@a.obj", "wait=0.01"}, "/v1/jobs/retopo");
  const Reply queued = Post({"input=@b.obj", "label=mine"}, "/v1/jobs/retopo");
  EXPECT_EQ(running.status, 202);
  EXPECT_EQ(Post({"input=@c.obj"}).status, 429);
  EXPECT_EQ(Curl(PathOf(running) + "/result").status, 409);
  EXPECT_EQ(Curl("/v1/jobs?state=queued").json().at("jobs").at(0).at("input"), "b.obj");
  EXPECT_EQ(Curl("/v1/jobs?not_label=mine").json().at("jobs").size(), 1);
  EXPECT_EQ(Curl(PathOf(queued) + "/cancel", {"-X", "POST"}).json().at("state"), "cancelled");

  // More than the library's own pool of threads could serve.
  std::vector<Running> watchers;
  for (int i = 0; i < 12; ++i) watchers.push_back(StartCurl(PathOf(running) + "/events", {}));
  for (const Running& watcher : watchers) {
    ASSERT_TRUE(
        Eventually([&] { return watcher.out.ReadTail(9999)->find(R"("stage":"await")") != std::string::npos; }));
  }
  OpenGate();
  EXPECT_THAT(watchers.back().Wait().out, HasSubstr(R"("state":"succeeded")"));
  EXPECT_EQ(Curl(PathOf(running), {"-X", "DELETE"}).status, 200);
  EXPECT_EQ(Curl(PathOf(running)).status, 404);
}

TEST_F(Http, ALostResultIsMadeAgain) {
  Serve();
  const Reply job = Post({"input=@in.obj", "thumbnail=true"});
  const std::string sha256 = DigestOf("a picture").sha256;
  std::filesystem::remove(scratch_ / absl::StrCat("data/blobs/", sha256.substr(0, 2), "/", sha256, "-9"));
  EXPECT_EQ(Curl(PathOf(job) + "/artefacts/thumbnail.png").body, "a picture");
}

TEST_F(Http, ANameStaysTextInAHeaderAndInAZip) {
  Serve();
  const Reply job = Post({"input=@in.obj;filename=\"../x%0D%0ASet-Cookie: a=<b>.obj\"", "format=obj"});
  EXPECT_THAT(Curl(PathOf(job) + "/source").headers, Not(HasSubstr("\nSet-Cookie")));
  Curl(PathOf(job) + "/result?name=../../up", {"-o", "out.zip"});
  EXPECT_THAT(scratch_.Read("out.zip"), Not(HasSubstr("../")));
}

TEST_F(Http, AnotherSitesPageIsRefusedUnlessItsOriginIsNamed) {
  Serve({"--http-origin", "https://Vix.example.com/"});
  EXPECT_EQ(Curl("/v1/jobs/retopo", {"-F", "input=@in.obj", "-H", "Origin: https://example.org"}).status, 403);
  EXPECT_EQ(Curl("/v1/jobs", {"-H", "Host: example.org"}).status, 403);
  EXPECT_TRUE(Curl("/v1/jobs").json().at("jobs").empty());
  const Reply proxied = Curl("/v1/jobs", {"-H", "Host: vix.example.com", "-H", "Origin: https://vix.example.com"});
  EXPECT_EQ(proxied.status, 200);
  EXPECT_THAT(proxied.headers, HasSubstr("Access-Control-Allow-Origin: https://vix.example.com"));
}

TEST_F(Http, AClientsTokenReachesOnlyItsOwnJobs) {
  std::map<std::string, std::string> header;
  for (const char* name : {"ana", "ben"}) {
    const Json made =
        Start("vixserver", {"token", "add", name, "--role", "client", "--data", "data", "--json"}).Wait().json();
    header[name] = "Authorization: Bearer " + made.at("token").get<std::string>();
  }
  Serve({"--require-token"});
  EXPECT_EQ(Post({"input=@in.obj"}).status, 401);
  const Reply job = Curl("/v1/jobs/retopo?wait=true", {"-F", "input=@in.obj", "-H", header["ana"]});
  for (const char* route : {"", "/result", "/source", "/events", "/log", "/artefacts/vix-result.glb"}) {
    EXPECT_EQ(Curl(PathOf(job) + route, {"-H", header["ana"]}).status, 200) << route;
    EXPECT_EQ(Curl(PathOf(job) + route, {"-H", header["ben"]}).status, 404) << route;
  }
  EXPECT_EQ(Curl("/v1/jobs/retopo", {"-F", "input=job:" + job.json().at("id").get<std::string>(), "-H", header["ben"]})
                .status,
            404);
}

TEST_F(Http, ThePrivateServersPortNeedsATokenThatOnlyItsOwnerCanRead) {
  const Json entrance = Client({"ui", "--json"}).json();
  url_ = entrance.at("url");
  EXPECT_EQ(Curl("/v1/jobs").code(), "not_allowed");
  EXPECT_EQ(Curl("/v1/jobs", {"--oauth2-bearer", "vix_owner_0"}).status, 401);
  EXPECT_EQ(Curl("/v1/jobs", {"--oauth2-bearer", entrance.at("token")}).status, 200);
  EXPECT_THAT(Curl("/").headers, HasSubstr("Content-Security-Policy"));
  struct stat facts = {};
  stat((home_ / "http.json").c_str(), &facts);
  EXPECT_EQ(facts.st_mode & ACCESSPERMS, 0600);

  scratch_.Write("browser", "#!/bin/sh\necho \"$@\" > \"$0.arguments\"\n");
  std::filesystem::permissions(scratch_ / "browser", std::filesystem::perms::owner_all);
  Start("/usr/bin/env", {"BROWSER=" + (scratch_ / "browser").native(), programs_ / "vixclient", "ui"}).Wait();
  ASSERT_TRUE(Eventually([&] { return scratch_.Read("browser.arguments").ends_with("open.html\n"); }));
  EXPECT_THAT(scratch_.Read(home_ / "open.html"),
              HasSubstr(url_ + "/#token=" + entrance.at("token").get<std::string>()));
}

TEST_F(Http, TheOpenApiDocumentHasEachSettingAndItsRoutesAnswer) {
  Serve();
  const Json paths = Curl("/v1/openapi.json").json().at("paths");
  for (const JobKind& kind : JobKinds()) {
    const Json& form =
        paths.at("/v1/jobs/" + kind.name()).at("post").at("requestBody").at("content").at("multipart/form-data");
    for (const Setting& setting : kind.Settings())
      EXPECT_TRUE(form.at("schema").at("properties").contains(setting.name()));
  }
  for (const auto& [path, methods] : paths.items()) {
    if (methods.contains("get") && path.find('{') == std::string::npos) {
      EXPECT_EQ(Curl(path).status, 200) << path;
    }
  }
}

TEST_F(Http, AStalledUploadIsCutWhenTheServerStops) {
  Serve();
  Running curl =
      StartCurl("/v1/jobs/retopo", {"-H", "Content-Type: multipart/form-data; boundary=x", "-H", "Content-Length: 999",
                                    "-H", "Expect: 100-continue", "--data-binary", "--x"});
  ASSERT_TRUE(Eventually([&] { return curl.ErrorsSoFar().starts_with("HTTP/1.1 100"); }));
  kill(server_->process.pid(), SIGTERM);
  EXPECT_EQ(server_->Wait().exit_code(), 0);
  // Had the server waited for its timeout, it would have answered.
  EXPECT_THAT(curl.Wait().err, Not(HasSubstr("HTTP/1.1 4")));
}

TEST_F(Http, AScannerGetsANewSourceAcceptedAndRunsNoJob) {
  Serve({"--scanner"}, /*workers=*/"0");
  const Json job = Post({"input=@in.obj"}, "/v1/jobs/retopo").json();
  EXPECT_EQ(job.at("state"), "queued");
  EXPECT_THAT(job.at("waiting"), HasSubstr("It only scans."));
}

}  // namespace
}  // namespace vix
