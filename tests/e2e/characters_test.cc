// The jobs on characters, through the real programs.
#include "tests/e2e/service_fixture.h"

namespace vix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Characters : public Service {
 protected:
  Characters() { programs_ = VIX_PROGRAMS; }
  void Sample(const Words& arguments) const { ASSERT_EQ(Start("vixsample", arguments).Wait().exit_code(), 0); }
};

TEST_F(Characters, AModelGetsItsSidecarBesideIt) {
  Sample({"in.glb", "--mannequin", "lizard"});
  const Finished run = Client({"submit", "rig", "in.glb", "-o", "out/hero 1.glb", "--sheet", "out/sheet.png"});
  ASSERT_EQ(run.exit_code(), 0) << run.err;
  EXPECT_THAT(scratch_.Files("out"), ElementsAre("hero 1.glb", "hero 1.rig.json", "sheet.png"));
  EXPECT_EQ(Json::parse(scratch_.Read("out/hero 1.rig.json"))["chains"][0]["class"], "tail");
}

TEST_F(Characters, AFitIsAFolderThatCanBeFetchedLater) {
  Sample({"in.glb", "--mannequin", "dwarf"});
  Sample({"ring.glb", "--item", "ring"});
  const Finished sent = Client({"submit", "fit", "in.glb", "--ring", "ring.glb", "-o", "out", "--detach", "--json"});
  ASSERT_EQ(sent.exit_code(), 0) << sent.err;
  EXPECT_EQ(Client({"fetch", sent.json().at("id"), "-o", "out.v2"}).exit_code(), 0);
  EXPECT_THAT(scratch_.Files("out.v2"), ElementsAre("report.json", "ring.glb", "sheet.png", "worn.glb"));

  const std::string ring = scratch_.Read("ring.glb");
  const Finished over_input = Client({"submit", "fit", "in.glb", "--ring", "ring.glb", "-o", "."});
  EXPECT_EQ(over_input.exit_code(), 2);
  EXPECT_TRUE(scratch_.Read("ring.glb") == ring);

  const Finished nothing = Client({"submit", "fit", "in.glb", "-o", "out"});
  EXPECT_EQ(nothing.exit_code(), 2);
  EXPECT_THAT(nothing.err, HasSubstr("needs --ring FILE or --necklace FILE or --weapon FILE"));
}

}  // namespace
}  // namespace vix
