#include "server/http/form.h"

#include <random>

#include "proto/errors.h"
#include "server/http/archive.h"
#include "server/http/bundle.h"
#include "server/http/guard.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix::http {
namespace {

using enum absl::StatusCode;

class Forms : public testing::Test {
 protected:
  // In chunks of up to `most` bytes.
  absl::Status Read(std::string_view body, size_t most = 4096) {
    form_ = {};
    FormReader reader("XyZ", spool_, form_);
    for (size_t count = 0; !body.empty(); body.remove_prefix(count)) {
      count = std::min<size_t>(body.size(), 1 + random_() % most);
      if (absl::Status read = reader.Read(body.substr(0, count)); !read.ok()) return read;
    }
    return reader.Finish();
  }

  std::string Contents(const Piece& piece) const {
    std::string bytes;
    const auto take = [&](std::string_view chunk) {
      bytes += chunk;
      return absl::OkStatus();
    };
    EXPECT_THAT(spool_.file().Read({piece.offset, piece.digest.size}, take), IsOk());
    EXPECT_EQ(DigestOf(bytes), piece.digest);
    return bytes;
  }

  static std::string Part(const std::string& disposition, const std::string& body) {
    return "--XyZ\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + body + "\r\n";
  }

  Scratch scratch_;
  Spool spool_ = Spool::In(scratch_.path(), 1 << 20).value();
  Form form_;
  std::mt19937 random_{11};
};

TEST_F(Forms, AreReadAlikeWhereverTheirBytesAreSplit) {
  const std::vector<std::string> nearly = {"\r\n", "\r\n--", "\r\n--Xy", "--XyZ ", "\r", std::string(1, '\0'), "x"};
  for (int round = 0; round < 200; ++round) {
    std::string contents;
    for (size_t count = random_() % 12; count > 0; --count) contents += nearly[random_() % nearly.size()] + ".";
    const std::string body =
        Part("name=quads", "20") + Part(R"(filename="a;b%22.obj"; name="input")", contents) + "--XyZ--\r\n";
    ASSERT_THAT(Read(body, 1 + round % 40), IsOk());
    ASSERT_THAT(form_.fields, testing::ElementsAre(std::pair<std::string, std::string>("quads", "20")));
    ASSERT_EQ(form_.files.at(0).name, "a;b\".obj");
    ASSERT_EQ(Contents(form_.files.at(0).piece), contents);
  }
}

TEST_F(Forms, AreRefusedWhenCutShortOrPastALimit) {
  EXPECT_THAT(Read(Part("name=a", "1")), Fails(kInvalidArgument, "last boundary"));
  EXPECT_THAT(Read(Part("filename=a", "1")), Fails(kInvalidArgument, "no name"));
  EXPECT_THAT(Read(Part("name=" + std::string(1 << 20, 'n'), "")), Fails(kInvalidArgument, "8 KiB"));
  EXPECT_THAT(Read(Part("name=a", std::string(5 << 20, 'v'))), Fails(kInvalidArgument, "4 MiB"));
  EXPECT_EQ(ToError(Read(Part("name=a; filename=b", std::string(2 << 20, 'f')))).code(), v1::ERROR_CODE_TOO_LARGE);
}

TEST_F(Forms, AZipGivesBackItsFiles) {
  std::vector<PostedFile> files;
  for (const char* contents : {"first", "", "third"}) {
    ASSERT_THAT(spool_.Append(contents), IsOk());
    files.push_back({.name = std::string("模/") + contents + ".txt", .piece = spool_.Cut()});
  }
  ASSERT_THAT(spool_.Append(Zip(files, spool_, scratch_.path())->ReadTail(9999).value()), IsOk());
  const std::vector<PostedFile> unpacked = Unzip({.piece = spool_.Cut()}, spool_).value();
  ASSERT_EQ(unpacked.size(), 3);
  EXPECT_EQ(unpacked[2].name, "模/third.txt");
  EXPECT_EQ(Contents(unpacked[1].piece) + Contents(unpacked[2].piece), "third");
  EXPECT_EQ(ToError(Unzip(files[0], spool_).status()).code(), v1::ERROR_CODE_BAD_INPUT);
}

TEST(Bundle, FindsFilesAsPeopleSaveThem) {
  Bundle bundle;
  for (const char* name :
       {"a/wood.png", "kit/b/wood.png", "kit/b/Wood.png", "kit/My Tex.PNG", "kit/chair.mtl", "kit/chair.skin"})
    bundle.Add({name});
  const auto find = [&](const char* reference) {
    const BundledFile* file = bundle.Find("kit/chair.obj", reference);
    return file == nullptr ? "" : file->name;
  };
  EXPECT_EQ(find("b/Wood.png"), "kit/b/Wood.png");
  EXPECT_EQ(find("../a/wood.png"), "a/wood.png");
  EXPECT_EQ(find(R"(C:\Users\me\A\WOOD.png)"), "a/wood.png");
  EXPECT_EQ(find("my%20tex.png"), "kit/My Tex.PNG");
  EXPECT_EQ(find("old name.mtl"), "kit/chair.mtl");
  EXPECT_EQ(find("vix-source.skin"), "kit/chair.skin");
  EXPECT_EQ(find("/etc/hostname"), "");
}

TEST(Guard, KnowsTheServersOwnPagesFromOthers) {
  const std::vector<std::string> proxy = {"https://vix.example.com"};
  for (const char* host : {"localhost:7701", "127.0.0.1", "[::1]:80", "VIX.example.com"})
    EXPECT_THAT(CheckHost({host}, false, proxy), IsOk());
  for (const char* host : {"", "example.com", "localhost.example.com:7701", "127.0.0.1.example.com", "unix:x"}) {
    EXPECT_THAT(CheckHost({host}, false, proxy), Fails(kPermissionDenied, "--http-origin")) << host;
  }
  for (const char* origin : {"", "http://localhost:7701", "https://vix.example.com"})
    EXPECT_THAT(CheckOrigin({"localhost:7701", origin}, false, proxy), IsOk());
  for (const char* origin : {"null", "http://localhost:8000", "http://vix.example.com"}) {
    EXPECT_THAT(CheckOrigin({"localhost:7701", origin}, false, proxy), Fails(kPermissionDenied, origin));
  }
  EXPECT_THAT(CheckOrigin({"localhost:7701", "", "cross-site"}, false, proxy), Fails(kPermissionDenied, "other sites"));
}

}  // namespace
}  // namespace vix::http
