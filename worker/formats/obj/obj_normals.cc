#include "worker/formats/obj/obj_normals.h"

#include <map>

namespace vix {
namespace {

bool Usable(int normal, const ObjStatements& file) { return normal != kNone && file.normals[normal] != StoredNormal{}; }

struct Survey {
  bool smooth = false;                   // Some face is in a smoothing group.
  bool present = false, absent = false;  // Some corner has a usable normal, or lacks one.
};

Survey SurveyNormals(std::span<const ObjRun> runs, const ObjStatements& file) {
  bool smooth = false, present = false, absent = false;
  for (const ObjRun& run : runs) {
    smooth = smooth || (!run.smoothing.empty() && run.end.face > run.begin.face);
    if (file.normals.empty()) continue;
    run.ForEachCorner(&ObjStretch::normals, [&](int, int normal) { (Usable(normal, file) ? present : absent) = true; });
  }
  return {smooth, present, absent};
}

// Spells out each corner's index, with kNone for all that need a normal.
void ListUsable(ObjStretch& stretch, const ObjStatements& file) {
  const std::span<const int> vertices = stretch.faces.Corners();
  std::vector<int> indices(vertices.size());
  for (int corner = 0; corner < indices.size(); ++corner) {
    const int normal = stretch.normals.At(corner, vertices[corner]);
    indices[corner] = Usable(normal, file) ? normal : kNone;
  }
  stretch.normals = {.indices = std::move(indices)};
}

class NormalMaker {
 public:
  explicit NormalMaker(ObjStatements& file) : file_(file), made_(file.positions.size(), kNone) {}

  void MakeFlat(std::span<const ObjRun* const> runs) {
    ForEachFace(runs, [&](std::span<const int> vertices, std::span<int> normals) {
      if (std::ranges::count(normals, kNone) == 0) return;
      std::ranges::replace(normals, kNone, static_cast<int>(file_.normals.size()));
      file_.normals.push_back(UnitOrAny(PolygonAreaVector(vertices, file_.positions)));
    });
  }

  void MakeSmooth(std::span<const ObjRun* const> runs) {
    const int first = static_cast<int>(file_.normals.size());
    std::vector<Vec3> sums;
    ForEachFace(runs, [&](std::span<const int> vertices, std::span<int> normals) {
      if (std::ranges::count(normals, kNone) == 0) return;
      const Vec3 area = PolygonAreaVector(vertices, file_.positions);
      for (size_t i = 0; i < vertices.size(); ++i) {
        if (normals[i] != kNone) continue;
        int& made = made_[vertices[i]];
        if (made < first) {
          made = first + static_cast<int>(sums.size());
          sums.emplace_back();
        }
        normals[i] = made;
        sums[made - first] += area;
      }
    });
    for (const Vec3& sum : sums) file_.normals.push_back(UnitOrAny(sum));
  }

 private:
  template <typename Visit>
  void ForEachFace(std::span<const ObjRun* const> runs, const Visit& visit) {
    for (const ObjRun* run : runs) {
      ObjStretch& stretch = file_.stretches[run->stretch - file_.stretches.data()];
      for (int face = run->begin.face; face < run->end.face; ++face) {
        const std::span<const int> vertices = stretch.faces[face];
        visit(vertices, std::span(stretch.normals.indices).subspan(stretch.faces.Start(face), vertices.size()));
      }
    }
  }

  ObjStatements& file_;
  std::vector<int> made_;  // The latest normal made for each vertex.
};

}  // namespace

void CompleteNormals(std::span<const ObjRun> runs, ObjStatements& file) {
  const Survey survey = SurveyNormals(runs, file);
  if (survey.present && !survey.absent) return;
  if (!survey.present && !survey.smooth) {
    file.normals = {};
    return;
  }
  for (ObjStretch& stretch : file.stretches) ListUsable(stretch, file);
  std::map<std::string_view, std::vector<const ObjRun*>> groups;
  for (const ObjRun& run : runs) groups[run.smoothing].push_back(&run);
  NormalMaker maker(file);
  for (const auto& [name, members] : groups) name.empty() ? maker.MakeFlat(members) : maker.MakeSmooth(members);
}

}  // namespace vix
