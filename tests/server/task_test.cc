#include "server/task.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/settings/value.h"
#include "tests/server/requests.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;

std::string Key(v1::JobRequest request) {
  for (v1::File* file : NamedFiles(request)) {
    if (!file->has_digest()) *file->mutable_digest() = ToProto(DigestOf(file->name()));
  }
  return KeyOf(JobTask(CompleteRequest(request).value()));
}

v1::JobRequest RequestOf(const JobKind& kind) {
  v1::JobRequest request = BareRequest();
  pb::Message& settings = kind.Select(*request.mutable_settings());
  for (const Setting& setting : kind.Settings()) {
    const bool needed =
        setting.options().required() || std::ranges::count(kind.options().needs_any(), setting.name()) > 0;
    EXPECT_TRUE(!needed || SetFromText(setting, "given.json", settings).ok());
  }
  request.set_formats(0, kind.options().formats(0));
  return request;
}

// Allowed values other than the default.
std::vector<std::string> OtherValues(const Setting& setting) {
  std::vector<std::string> candidates = absl::StrSplit(Placeholder(setting), '|');
  candidates.insert(candidates.end(), {"true", "false", "1,2,3", "Walk:1", absl::StrCat(setting.options().min()),
                                       absl::StrCat(static_cast<int64_t>(setting.options().max()))});
  for (int i = 1; setting.field->enum_type() != nullptr && i < setting.field->enum_type()->value_count(); ++i) {
    candidates.push_back(ChoiceName(*setting.field->enum_type()->value(i)));
  }
  const pb::Message& prototype =
      *pb::MessageFactory::generated_factory()->GetPrototype(setting.field->containing_type());
  const std::unique_ptr<pb::Message> holder(prototype.New());
  std::erase_if(candidates, [&](const std::string& text) {
    return text == setting.options().default_value() || !SetFromText({.field = setting.field}, text, *holder).ok();
  });
  return candidates;
}

// With whatever other setting this one needs.
v1::JobRequest RequestFor(const JobKind& kind, const Setting& setting) {
  v1::JobRequest request = RequestOf(kind);
  for (std::optional<Setting> needed = setting.Needed(); needed; needed = needed->Needed()) {
    EXPECT_THAT(SetFromText(*needed, OtherValues(*needed).at(0), kind.Select(*request.mutable_settings())), IsOk());
  }
  return request;
}

TEST(Key, ChangesWithEverySettingOfEveryKind) {
  for (const JobKind& kind : JobKinds()) {
    for (const Setting& setting : kind.Settings()) {
      const std::vector<std::string> values = OtherValues(setting);
      const bool has_one_choice =
          setting.field->enum_type() != nullptr && setting.field->enum_type()->value_count() == 2;
      EXPECT_TRUE(!values.empty() || has_one_choice) << "This test can't vary " << setting.Flag();
      for (const std::string& value : values) {
        v1::JobRequest request = RequestFor(kind, setting);
        ASSERT_THAT(SetFromText(setting, value, kind.Select(*request.mutable_settings())), IsOk());
        EXPECT_EQ(Key(request) == Key(RequestFor(kind, setting)), setting.options().unkeyed())
            << setting.Flag() << " " << value;
      }
    }
  }
}

TEST(Key, IsTheSameWithADefaultSpelledOut) {
  for (const JobKind& kind : JobKinds()) {
    for (const Setting& setting : kind.Settings()) {
      if (setting.options().default_value().empty()) continue;
      v1::JobRequest request = RequestFor(kind, setting);
      ASSERT_THAT(SetFromText(setting, setting.options().default_value(), kind.Select(*request.mutable_settings())),
                  IsOk());
      EXPECT_EQ(Key(request), Key(RequestFor(kind, setting))) << setting.Flag();
    }
  }
}

TEST(Key, IgnoresHowAJobIsRunAndWhatItsFileIsCalled) {
  v1::JobRequest request = BareRequest();
  for (const Setting& setting : SettingsOf(*v1::RunSettings::descriptor())) {
    ASSERT_THAT(SetFromText(setting, OtherValues(setting).at(0), *request.mutable_run()), IsOk());
  }
  request.mutable_source()->set_name("elsewhere/TABLE.OBJ");
  request.add_warnings("A note.");
  request.add_formats("obj");
  EXPECT_EQ(Key(request), Key(BareRequest()));
}

TEST(Key, CoversTheSourceItsDependenciesTheFormatsAndTheBuild) {
  std::set<std::string> keys = {Key(BareRequest()), KeyOf(ScanTask(CompletedRequest()))};
  const auto is_new = [&](const v1::JobRequest& request) { return keys.insert(Key(request)).second; };
  EXPECT_TRUE(is_new(BareRequest("another mesh")));

  v1::JobRequest request = BareRequest();
  request.add_formats("glb");
  EXPECT_TRUE(is_new(request));
  request.mutable_source()->set_name("chair.dae");
  EXPECT_TRUE(is_new(request));
  v1::Dependency& dependency = *request.add_dependencies();
  dependency.set_name("chair.mtl");
  EXPECT_TRUE(is_new(request));
  *dependency.mutable_digest() = ToProto(DigestOf("red"));
  EXPECT_TRUE(is_new(request));
  *dependency.mutable_digest() = ToProto(DigestOf("blue"));
  EXPECT_TRUE(is_new(request));
  dependency.set_name("table.mtl");
  EXPECT_TRUE(is_new(request));
  dependency.set_model(1);
  EXPECT_TRUE(is_new(request));

  v1::Task task = JobTask(CompletedRequest());
  task.set_results_id("another build");
  EXPECT_FALSE(keys.contains(KeyOf(task)));
}

TEST(Names, AreHiddenFromATaskAndRestoredInItsOutcome) {
  v1::Job job;
  *job.mutable_request() = CompletedRequest();
  job.mutable_request()->mutable_source()->set_name(R"(my "chair".obj)");
  const v1::Task task = JobTask(job.request());
  EXPECT_THAT(task.SerializeAsString(), testing::Not(testing::HasSubstr("chair")));

  v1::Result& result = *job.mutable_outcome()->mutable_result();
  result.add_warnings(task.request().source().name() + " wobbles.");
  result.set_report_json(R"({"of":")" + task.request().source().name() + R"("})");
  RestoreNames(job);
  EXPECT_EQ(result.warnings(0), R"(my "chair".obj wobbles.)");
  EXPECT_EQ(result.report_json(), R"({"of":"my \"chair\".obj"})");
}

TEST(Request, IsRefusedWithItsFault) {
  const auto completed = [](const auto& change) {
    v1::JobRequest request = BareRequest();
    change(request);
    return CompleteRequest(request).status();
  };
  using Request = v1::JobRequest;
  EXPECT_THAT(completed([](Request& r) { r.clear_settings(); }), Fails(kInvalidArgument, "retopo"));
  EXPECT_THAT(completed([](Request& r) { r.add_formats("fbx"); }), Fails(kInvalidArgument, "obj, glb, gltf"));
  EXPECT_THAT(completed([](Request& r) { r.clear_source(); }), Fails(kInvalidArgument, "name"));
  EXPECT_THAT(completed([](Request& r) { r.mutable_run()->set_deadline(0); }), Fails(kInvalidArgument, "--deadline"));
  EXPECT_THAT(completed([](Request& r) { r.add_dependencies()->mutable_digest()->set_sha256("../index.sqlite"); }),
              Fails(kInvalidArgument, "digest"));
}

}  // namespace
}  // namespace vix
