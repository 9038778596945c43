#include "worker/jobs/rig/styles.h"

#include "worker/formats/json_field.h"

namespace vix::rig {
namespace {

constexpr int kVersion = 1;
constexpr double kWidestOutline = 1000;

void Restyle(const JsonField& given, SurfaceStyle& style) {
  given.RefuseOtherKeys({"outline_mm", "shading", "shadow_edge"});
  style.outline_mm = given["outline_mm"].Number(style.outline_mm);
  if (style.outline_mm < 0 || style.outline_mm > kWidestOutline) given["outline_mm"].Fail("it should be 0 to 1000");
  style.shadow_edge = given["shadow_edge"].Number(style.shadow_edge);
  if (style.shadow_edge < 0 || style.shadow_edge > 1) given["shadow_edge"].Fail("it should be 0 to 1");
  if (given["shading"]) style.shading = given["shading"].Text();
}

}  // namespace

SurfaceStyles DefaultStyles() {
  return {{{5, "soft", 0.2},
           {2, "soft", 0.4},    // A wide line would swallow the nose and lips.
           {0, "unlit", 0},     // Eyes lie just inside the face, where a line would show through.
           {1, "strand", 0.1},  // Strands would fuse.
           {7, "hard", 0.04},
           {9, "hard", 0.02},
           {0, "unlit", 0},  // It is a line already.
           {5, "soft", 0.2}}};
}

absl::StatusOr<SurfaceStyles> ReadStyles(const InputFile& file) {
  SurfaceStyles styles = DefaultStyles();
  const absl::Status read = ReadUserJson(file.bytes, kVersion, [&](const JsonField& root) {
    // A sidecar has its styles under a key.
    const JsonField classes = root["styles"] ? root["styles"] : root;
    std::vector<std::string> keys(kSurfaceWords.begin(), kSurfaceWords.end());
    keys.emplace_back("version");
    classes.RefuseOtherKeys(keys);
    for (size_t i = 0; i < styles.size(); ++i) Restyle(classes[kSurfaceWords[i]], styles[i]);
  });
  if (!read.ok()) return file.Refuse(read);
  return styles;
}

}  // namespace vix::rig
