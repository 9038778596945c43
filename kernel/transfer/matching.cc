#include "kernel/transfer/matching.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"

namespace vix::transfer {
namespace {

// Lengths are in edges of the remeshed surface.
constexpr double kReach = 1.25;      // Of the longest, so that a sheet holds the neighbours' candidates.
constexpr double kCoverDepth = 0.6;  // What lies deeper under another sheet loses by its distance alone.
constexpr double kLift = 1e-3;       // Keeps a ray off the face that it starts from.
constexpr double kFar = 0.02;        // Of the diagonal. A match is too far when it is past both this and one edge.

// Prices. Facing at a right angle costs 1.
constexpr double kPerEdgeAway = 4, kCovered = 1, kDisagreement = 0.4;
constexpr double kOtherPart = 6, kOtherFusedPart = 0.1;

constexpr int kMostSheets = 6, kMostSweeps = 12;

// Faces near a vertex that are joined there, and the best point on them.
struct Sheet {
  std::vector<int> faces;  // Rising.
  Match match;
  double price = kInfinity;
};

bool Agree(const Sheet& a, const Sheet& b) {
  return std::ranges::binary_search(a.faces, b.match.face) || std::ranges::binary_search(b.faces, a.match.face);
}

class SheetFinder {
 public:
  SheetFinder(const Donor& donor, const Recipient& recipient)
      : donor_(donor), recipient_(recipient), nearest_(recipient.vertices.size()) {
    ParallelFor(nearest_.size(), [&](int v) { nearest_[v] = donor.tree().Closest(recipient.vertices[v].position); });
    FindPiecesInsideOut();
  }

  // The cheapest first.
  std::vector<Sheet> SheetsAt(int v) const {
    const Recipient::Vertex& vertex = recipient_.vertices[v];
    if (vertex.neighbours.empty() || nearest_[v].face == kNone) return {};
    if (vertex.mean_edge == 0) return {{.match = {nearest_[v].face, nearest_[v].position}, .price = 0}};
    std::vector<Sheet> sheets = Split(FacesNear(v));
    const bool outermost = !IsCovered(recipient_.tree, vertex.position, vertex);
    for (Sheet& sheet : sheets) {
      ChoosePoint(vertex, sheet);
      if (outermost && sheets.size() > 1 && IsCovered(donor_.tree(), sheet.match.position, vertex)) {
        sheet.price += kCovered;
      }
    }
    std::ranges::stable_sort(sheets, {}, &Sheet::price);
    if (sheets.size() > kMostSheets) sheets.resize(kMostSheets);
    return sheets;
  }

 private:
  // The remesher turns such a piece over, so most vertices near it face the other way.
  void FindPiecesInsideOut() {
    const TriangleMesh& soup = donor_.soup();
    DisjointSets pieces(soup.positions.size());
    for (const auto& face : soup.faces) {
      for (const int vertex : face) pieces.Join(donor_.Place(vertex), face[0]);
    }
    std::vector<double> votes(soup.positions.size());
    for (int v = 0; v < nearest_.size(); ++v) {
      const int face = nearest_[v].face;
      if (face == kNone) continue;
      votes[pieces.Find(soup.faces[face][0])] += Dot(Normalized(soup.AreaVector(face)), recipient_.vertices[v].normal);
    }
    for (const auto& face : soup.faces) inside_out_.push_back(votes[pieces.Find(face[0])] < 0);
  }

  std::vector<int> FacesNear(int v) const {
    const Recipient::Vertex& vertex = recipient_.vertices[v];
    const double reach = kReach * vertex.longest_edge + nearest_[v].distance;
    const Vec3 corner{reach, reach, reach};
    std::vector<int> faces;
    donor_.tree().ForEachNear({vertex.position - corner, vertex.position + corner}, [&](int face) {
      const auto within = [&](const Vec3& point) { return SquaredLength(point - vertex.position) <= Square(reach); };
      if (face == nearest_[v].face || within(donor_.soup().Corner(face, 0)) ||
          within(donor_.ClosestOn(face, vertex.position))) {
        faces.push_back(face);
      }
    });
    std::ranges::sort(faces);
    return faces;
  }

  std::vector<Sheet> Split(const std::vector<int>& faces) const {
    std::vector<std::pair<int, int>> corners;
    for (int i = 0; i < faces.size(); ++i) {
      for (const int vertex : donor_.soup().faces[faces[i]]) corners.emplace_back(donor_.Place(vertex), i);
    }
    std::ranges::sort(corners);
    DisjointSets joined(faces.size());
    for (size_t i = 1; i < corners.size(); ++i) {
      if (corners[i - 1].first == corners[i].first) joined.Join(corners[i - 1].second, corners[i].second);
    }
    std::vector<Sheet> sheets;
    std::vector<size_t> sheet_of(faces.size());
    for (int i = 0; i < faces.size(); ++i) {
      if (joined.Find(i) == i) {
        sheet_of[i] = sheets.size();
        sheets.emplace_back();
      }
      sheets[sheet_of[joined.Find(i)]].faces.push_back(faces[i]);
    }
    return sheets;
  }

  void ChoosePoint(const Recipient::Vertex& vertex, Sheet& sheet) const {
    const double far = std::max(vertex.mean_edge, kFar * donor_.diagonal());
    for (const int face : sheet.faces) {
      const Vec3 point = donor_.ClosestOn(face, vertex.position);
      const double distance = Distance(point, vertex.position);
      double price = kPerEdgeAway * distance / vertex.mean_edge;
      if (price >= sheet.price) continue;
      const double facing =
          (inside_out_[face] ? -1 : 1) * Dot(Normalized(donor_.soup().AreaVector(face)), vertex.normal);
      // Only a face that is turned well away pays much, or the point would slide off to where the normals match.
      price += Square(1 - facing);
      if (!std::ranges::binary_search(vertex.parts, donor_.PartOf(face))) {
        price += vertex.among_parts ? kOtherFusedPart : kOtherPart;
      }
      if (price >= sheet.price) continue;
      sheet.price = price;
      sheet.match = {.face = face, .position = point, .trusted = facing > 0 && distance <= far};
    }
  }

  // Whether another layer lies just outside the point.
  static bool IsCovered(const TriangleTree& tree, const Vec3& point, const Recipient::Vertex& vertex) {
    if (vertex.normal == Vec3{}) return false;
    return tree.AnyHit(point + kLift * vertex.mean_edge * vertex.normal, vertex.normal, kCoverDepth * vertex.mean_edge);
  }

  const Donor& donor_;
  const Recipient& recipient_;
  std::vector<SurfacePoint> nearest_;
  std::vector<bool> inside_out_;  // For each face of the donor.
};

// Each vertex's choice is the first of its sheets.
class Choices {
 public:
  Choices(const Recipient& recipient, std::vector<std::vector<Sheet>> sheets)
      : recipient_(recipient), sheets_(std::move(sheets)) {}

  void Settle() {
    bool changed = true;
    for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
      changed = false;
      for (int v = 0; v < sheets_.size(); ++v) {
        if (sheets_[v].size() < 2) continue;
        const auto best = std::ranges::min_element(
            sheets_[v], {}, [&](const Sheet& sheet) { return sheet.price - kDisagreement * Support(v, sheet); });
        if (best == sheets_[v].begin()) continue;
        std::iter_swap(best, sheets_[v].begin());
        changed = true;
      }
    }
  }

  Matching Result() const {
    Matching matching{.matches = std::vector<Match>(sheets_.size())};
    for (int v = 0; v < sheets_.size(); ++v) {
      if (sheets_[v].empty()) continue;
      Match& match = matching.matches[v] = sheets_[v].front().match;
      match.trusted = match.trusted && !IsOutlier(v);
      for (const int w : recipient_.vertices[v].neighbours) {
        if (w < v && match.trusted && matching.matches[w].trusted && !Agree(sheets_[v].front(), sheets_[w].front())) {
          matching.gaps.push_back({w, v});
        }
      }
    }
    return matching;
  }

 private:
  int Support(int v, const Sheet& sheet) const {
    const auto agrees = [&](int w) { return Agree(sheet, sheets_[w].front()); };
    return static_cast<int>(std::ranges::count_if(recipient_.vertices[v].neighbours, agrees));
  }

  // Where the source is all small pieces, such as hair, no vertex has support, and none is worse than the rest.
  bool IsOutlier(int v) const {
    const std::vector<int>& neighbours = recipient_.vertices[v].neighbours;
    const auto is_supported = [&](int w) { return Support(w, sheets_[w].front()) >= 2; };
    return Support(v, sheets_[v].front()) == 0 &&
           2 * std::ranges::count_if(neighbours, is_supported) > std::ssize(neighbours);
  }

  const Recipient& recipient_;
  std::vector<std::vector<Sheet>> sheets_;
};

}  // namespace

Matching MatchVertices(const Donor& donor, const Recipient& recipient) {
  const SheetFinder finder(donor, recipient);
  std::vector<std::vector<Sheet>> sheets(recipient.vertices.size());
  ParallelFor(sheets.size(), [&](int v) { sheets[v] = finder.SheetsAt(v); }, 64);
  Choices choices(recipient, std::move(sheets));
  choices.Settle();
  return choices.Result();
}

}  // namespace vix::transfer
