#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "example_settings.pb.h"
#include "proto/files.h"
#include "proto/settings/complete.h"
#include "proto/settings/json.h"
#include "proto/settings/plane.h"
#include "proto/settings/value.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using enum absl::StatusCode;

absl::Status Set(example::Settings& settings, const std::string& flag, const std::string& text) {
  for (const Setting& setting : SettingsOf(*example::Settings::descriptor())) {
    if (setting.Flag() == flag) return SetFromText(setting, text, settings);
  }
  return absl::NotFoundError(flag);
}

absl::Status Try(const std::string& flag, const std::string& text) {
  example::Settings settings;
  return Set(settings, flag, text);
}

std::string Canonical(example::Settings settings) {
  EXPECT_THAT(CompleteSettings(settings), IsOk());
  return CanonicalSettings(settings);
}

TEST(Settings, GetTheirDefaultsInsideGroupsAndPartsToo) {
  example::Settings settings;
  settings.add_guide()->mutable_file()->set_name("spine.obj");
  ASSERT_THAT(CompleteSettings(settings), IsOk());
  EXPECT_EQ(
      SettingsToJson(settings).dump(),
      R"({"keep_seams":false,"weight":0.5,"fill":"when-missing","guide":["spine.obj:1.0"],"resolution":2048,"threads":0})");
}

TEST(Settings, RefuseAWrongValueAndNameWhatIsAllowed) {
  EXPECT_THAT(Try("--resolution", "15"), Fails(kInvalidArgument, "a whole number from 16 to 16384, not '15'"));
  EXPECT_THAT(Try("--fill", "often"), Fails(kInvalidArgument, "one of never, when-missing"));
  EXPECT_THAT(Try("--symmetry", "w"), Fails(kInvalidArgument, "x|y|z|A,B,C,D"));
  EXPECT_THAT(Try("--keep-seams", "2"), Fails(kInvalidArgument, "true or false"));
  EXPECT_THAT(Try("--guide", "a.obj:11"), Fails(kInvalidArgument, "STRENGTH is a number from 0 to 10"));
  EXPECT_THAT(Try("--guide", ""), Fails(kInvalidArgument, "FILE[:STRENGTH]"));
  for (const char* text : {"", "1e3", "16.5", "64px", "99999999999"})
    EXPECT_FALSE(Try("--resolution", text).ok()) << text;
  for (const char* text : {"nan", "inf", "0,5", "-0.1"}) EXPECT_FALSE(Try("--weight", text).ok()) << text;
  EXPECT_FALSE(Try("--fill", "unspecified").ok());
  EXPECT_THAT(Try("--symmetry", "1,0,0,-2.5"), IsOk());
}

TEST(Settings, ThatCameOverTheWireAreCheckedAlike) {
  const auto completed = [](const auto& change) {
    example::Settings settings;
    change(settings);
    return CompleteSettings(settings);
  };
  using Example = example::Settings;
  EXPECT_THAT(completed([](Example& s) { s.set_weight(NAN); }), Fails(kInvalidArgument, "--weight"));
  EXPECT_THAT(completed([](Example& s) { s.set_fill(static_cast<example::FillMode>(9)); }),
              Fails(kInvalidArgument, "--fill"));
  EXPECT_THAT(completed([](Example& s) { s.mutable_atlas()->set_resolution(0); }),
              Fails(kInvalidArgument, "--resolution"));
  EXPECT_THAT(completed([](Example& s) { s.add_guide()->set_strength(1); }), Fails(kInvalidArgument, "--guide"));
  EXPECT_THAT(completed([](Example& s) { Example::GetReflection()->MutableUnknownFields(&s)->AddVarint(99, 1); }),
              Fails(kInvalidArgument, "no field 99"));
}

TEST(Settings, TakeASuffixFromAFileOnlyIfItReadsAsOne) {
  example::Settings settings;
  for (const char* text : {"a.obj:2.5", "b:c.obj", "d:1:3"}) ASSERT_THAT(Set(settings, "--guide", text), IsOk());
  std::vector<std::string> names;
  for (const v1::File* file : FilesIn(settings)) names.push_back(file->name());
  EXPECT_THAT(names, testing::ElementsAre("a.obj", "b:c.obj", "d:1"));
  EXPECT_EQ(settings.guide(0).strength(), 2.5);
  EXPECT_FALSE(settings.guide(1).has_strength());
}

TEST(Settings, TakeAPlaneAtAnyScaleIfItHasANormal) {
  using Numbers = std::array<double, 4>;
  EXPECT_EQ(ParsePlane("y"), (Numbers{0, 1, 0, 0}));
  EXPECT_EQ(ParsePlane("-2, 1, 0, 5"), (Numbers{-1, 0.5, 0, 2.5}));
  EXPECT_EQ(ParsePlane("0,0,1e-300,0"), ParsePlane("z"));
  for (const char* text : {"", "w", "xy", "1,0,0", "1,0,0,0,0", "1,,0,0", "0,0,0,1", "-0,0.0,0e5,0", "nan,1,0,0",
                           "1,inf,0,0", "1,0,0,1e99"}) {
    EXPECT_THAT(Try("--mirror", text), Fails(kInvalidArgument, "Ax + By + Cz + D = 0")) << text;
  }
}

TEST(Settings, ThatNeedAnotherAreRefusedWithoutItAndGetTheirDefaultWithIt) {
  example::Settings settings;
  settings.set_blend(2);
  EXPECT_THAT(CompleteSettings(settings), Fails(kInvalidArgument, "--blend does nothing without --mirror"));
  settings.clear_blend();
  ASSERT_THAT(CompleteSettings(settings), IsOk());
  EXPECT_FALSE(settings.has_blend());
  settings.set_mirror("x");
  ASSERT_THAT(CompleteSettings(settings), IsOk());
  EXPECT_EQ(settings.blend(), 2);
}

TEST(Settings, SurviveJson) {
  const Json given = Json::parse(
      R"({"keep_seams":true,"weight":0.1,"fill":"never","symmetry":"x","guide":["a:2.0","b"],"resolution":64})");
  example::Settings settings;
  ASSERT_THAT(SettingsFromJson(given, settings), IsOk());
  EXPECT_EQ(settings.atlas().resolution(), 64);
  EXPECT_EQ(SettingsToJson(settings), given);
}

TEST(Settings, RefuseWrongJson) {
  example::Settings settings;
  EXPECT_THAT(SettingsFromJson({{"wieght", 1}}, settings), Fails(kInvalidArgument, "weight"));
  EXPECT_THAT(SettingsFromJson(Json::parse(R"({"weight": [1]})"), settings), Fails(kInvalidArgument, "a number"));
  EXPECT_THAT(SettingsFromJson(Json::array(), settings), Fails(kInvalidArgument, "object"));
}

TEST(CanonicalSettings, HoldAFilesContentsAndNotItsName) {
  const auto with_guide = [](const std::string& text, const std::string& contents) {
    example::Settings settings;
    EXPECT_THAT(Set(settings, "--guide", text), IsOk());
    *FilesIn(settings)[0]->mutable_digest() = ToProto(DigestOf(contents));
    return Canonical(settings);
  };
  EXPECT_EQ(with_guide("a.obj", "curve"), with_guide("b.obj:1", "curve"));
  EXPECT_NE(with_guide("a.obj", "curve"), with_guide("a.obj", "other"));
  EXPECT_NE(with_guide("a.obj", "curve"), with_guide("a.obj:2", "curve"));
}

TEST(CanonicalSettings, TellNumbersApartExactly) {
  const auto with_weight = [](double weight) {
    example::Settings settings;
    settings.set_weight(weight);
    return Canonical(settings);
  };
  EXPECT_NE(with_weight(0.5), with_weight(std::nextafter(0.5, 1.0)));
  EXPECT_EQ(with_weight(0.0), with_weight(-0.0));
}

TEST(JobKinds, AreFullyDescribed) {
  for (const JobKind& kind : JobKinds()) {
    EXPECT_FALSE(kind.options().help().empty() || kind.options().formats().empty() ||
                 kind.options().examples().empty());
    v1::Settings settings;
    for (const Setting& setting : kind.Settings()) {
      const auto& any = kind.options().needs_any();
      if (!setting.options().required() && (any.empty() || any[0] != setting.name())) continue;
      EXPECT_THAT(CompleteSettings(kind.Select(settings)), Fails(absl::StatusCode::kInvalidArgument, setting.Flag()));
      EXPECT_THAT(SetFromText(setting, "given.json", kind.Select(settings)), IsOk());
    }
    EXPECT_THAT(CompleteSettings(kind.Select(settings)), IsOk())
        << "A default of " << kind.name() << " is not allowed.";

    std::set<std::string> flags = {"--output", "--detach", "--server", "--json", "--help"};
    for (const auto& group : {kind.Settings(), SettingsOf(*v1::RunSettings::descriptor())}) {
      for (const Setting& setting : group) {
        EXPECT_TRUE(flags.insert(setting.Flag()).second) << setting.Flag() << " is taken.";
        EXPECT_FALSE(setting.options().help().empty()) << setting.Flag();
        EXPECT_TRUE(setting.field->is_repeated() || setting.field->has_presence())
            << setting.Flag() << " must be optional.";
      }
    }
  }
}

}  // namespace
}  // namespace vix
