#include <fcntl.h>
#include <sys/stat.h>

#include "platform/address.h"
#include "platform/process.h"
#include "platform/small_file.h"
#include "platform/text.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;

TEST(Digest, MatchesThePublishedVector) {
  EXPECT_EQ(DigestOf("abc").sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Digest, OfAFileOfManyChunksIsThatOfItsBytes) {
  const Scratch scratch;
  const std::string bytes = std::string(700'000, 'a') + "end";
  scratch.Write("file", bytes);
  EXPECT_EQ(DigestOf(File::OpenToRead(scratch / "file").value()).value(), DigestOf(bytes));
}

TEST(Digest, ThatCouldLeaveAFolderIsNotWellFormed) {
  EXPECT_TRUE(DigestOf("").IsWellFormed());
  EXPECT_FALSE((Digest{"../" + std::string(61, 'a'), 1}).IsWellFormed());
  EXPECT_FALSE((Digest{std::string(64, 'a'), -1}).IsWellFormed());
}

TEST(File, RefusesToReadWhatMightBlock) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(File::OpenToRead(scratch / "pipe"), Fails(kInvalidArgument, "a pipe"));
  EXPECT_THAT(File::OpenToRead(scratch.path()), Fails(kInvalidArgument, "a folder"));
  EXPECT_THAT(File::OpenToRead(scratch / "absent"), Fails(kNotFound, "absent"));
}

TEST(File, TellsAFullDiskFromOtherFailures) {
  EXPECT_THAT(File::Open("/dev/full", O_WRONLY)->Write("x"), Fails(kResourceExhausted, "No space"));
}

TEST(Address, IsLocalOnlyOnLoopbackOrASocket) {
  for (const char* text : {"127.0.0.1:1", "127.9.9.9:0", "localhost:80", "[::1]:80", "unix:a.sock"}) {
    EXPECT_TRUE(Address::Parse(text)->IsLocal()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1"}) {
    EXPECT_FALSE(Address::Parse(text)->IsLocal()) << text;
  }
}

TEST(Address, RefusesOtherForms) {
  for (const char* text : {"", "host", ":80", "host:", "host:65536", "http://host:80", "unix:", "unix:folder/"}) {
    EXPECT_FALSE(Address::Parse(text).ok()) << text;
  }
}

TEST(Process, GetsItsArgumentsAsTextAndOnlyTheFilesHandedToIt) {
  const File output = File::InMemory("output").value();
  const File other(dup2(output.descriptor(), 9), "inheritable");
  Process child =
      Process::Start({"/bin/sh", "-c", R"(echo "$0"; test -e /dev/fd/9 || exit 7)", "$HOME; *"}, {nullptr, &output})
          .value();
  EXPECT_EQ(child.Wait().exit_code, 7);
  EXPECT_EQ(output.ReadTail(100).value(), "$HOME; *\n");
}

TEST(Process, ThatIsMissingIsNamed) {
  EXPECT_THAT(Process::Start({"/no/such/program"}, {}), Fails(kNotFound, "/no/such/program"));
}

TEST(Text, IsMadeFitForWhereItGoes) {
  EXPECT_EQ(ToUtf8("caf\xE9 箱"), "caf\uFFFD 箱");
  EXPECT_EQ(EscapeForJson("a\"b\\\n"), R"(a\"b\\\n)");
  EXPECT_EQ(WithoutControls("a\033[2J箱\n"), "a?[2J箱\n");
}

TEST(SmallFile, IsReadWholeOrRefusedWithItsLimit) {
  const Scratch scratch;
  scratch.Write("file", std::string(2048, 'a'));
  EXPECT_EQ(ReadSmallFile(scratch / "file", "A list", 2048).value(), std::string(2048, 'a'));
  EXPECT_THAT(ReadSmallFile(scratch / "file", "A list", 1024),
              Fails(kInvalidArgument, "2048 bytes. A list may have 1 KiB."));
  EXPECT_THAT(ReadSmallFile(scratch / "absent"), Fails(kNotFound, "absent"));
}

}  // namespace
}  // namespace vix
