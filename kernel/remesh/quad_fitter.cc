#include "kernel/remesh/quad_fitter.h"

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/fan_triangles.h"

namespace vix {
namespace {

constexpr double kGauss = 0.2113248654;  // The first of two points that integrate a cubic over [0, 1].
// Contacts lie a little outside those points, or nothing would hold a vertex from standing out.
constexpr double kInset = 0.16;
constexpr double kSearchReach = 1.5;     // In quads.
constexpr double kLandmarkSlack = 0.06;  // In quads. Nearer landmarks are served by the quads' own contacts.
constexpr double kEvening = 0.1;         // How far a side's length is drawn toward the even size.
// Weights, where all the contacts of an ordinary quad have 1 together.
constexpr double kLandmarkWeight = 0.2, kSourceWeight = 25, kMostUrgency = 5;
constexpr double kOvershoot = 1.5;  // Gauss-Seidel converges faster with it.
constexpr int kSweepsPerRound = 3;

constexpr QuadBlend Blend(double u, double v) { return {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v}; }

constexpr std::array kContactBlends{Blend(kInset, kInset), Blend(1 - kInset, kInset), Blend(1 - kInset, 1 - kInset),
                                    Blend(kInset, 1 - kInset)};

}  // namespace

QuadBlend NearestBlend(const QuadCorners& p, const Vec3& point) {
  const auto along = [&](const Vec3& from, const Vec3& to) {
    return from == to ? 0.5 : std::clamp(Dot(point - from, to - from) / SquaredLength(to - from), 0.0, 1.0);
  };
  double u = 0.5, v = 0.5;
  for (int step = 0; step < 3; ++step) {
    u = along(Lerp(p[0], p[3], v), Lerp(p[1], p[2], v));
    v = along(Lerp(p[0], p[1], u), Lerp(p[3], p[2], u));
  }
  return Blend(u, v);
}

QuadFitter::Quad& QuadFitter::quad(int f) {
  if (f >= quads_.size()) quads_.resize(mesh_.FaceSlots());
  return quads_[f];
}

QuadCorners QuadFitter::Positions(const std::array<int, 4>& vertices) const {
  const auto [a, b, c, d] = vertices;
  return {mesh_.Position(a), mesh_.Position(b), mesh_.Position(c), mesh_.Position(d)};
}

// A side should be as long as those that continue it, so that rows are evenly spaced.
double QuadFitter::SideLength(int h) const {
  const double own = SquaredLength(mesh_.Vector(h));
  const double opposite = SquaredLength(mesh_.Vector(mesh_.Next(mesh_.Next(h))));
  const int ahead = mesh_.Next(h), behind = mesh_.Previous(h);
  const double next = mesh_.OnCurve(ahead) ? own : SquaredLength(mesh_.Vector(mesh_.Next(Twin(ahead))));
  const double previous = mesh_.OnCurve(behind) ? own : SquaredLength(mesh_.Vector(mesh_.Previous(Twin(behind))));
  const double mean = (1.5 * (std::sqrt(next) + std::sqrt(previous)) + std::sqrt(opposite)) / 4;
  // A rim or a tip is short for a reason, and is hardly stretched.
  return std::min(mean + kEvening * (surface_.quad_size - mean), (1 + kEvening) * mean + 1e-4 * surface_.quad_size);
}

// Three quads can only all be square at a spike, so round a pole they should be alike instead.
Vec2 QuadFitter::CornerTurn(int h) const {
  if (mesh_.Turn(mesh_.Turn(mesh_.Turn(mesh_.Turn(h)))) == h) return {0, 1};
  const IndexList spokes = mesh_.Spokes(mesh_.From(h));
  if (std::ranges::any_of(spokes, [&](int spoke) { return mesh_.OnCurve(spoke); })) return {0, 1};
  double sum = 0;
  for (const int spoke : spokes) sum += mesh_.CornerAngle(spoke);
  const double angle = std::clamp(sum / static_cast<double>(spokes.size()), Radians(65), Radians(120));
  return {-Cos(angle), Sin(angle)};
}

double QuadFitter::Urgency(double distance) const {
  return std::min(1 + Square(Square(distance / surface_.far)), kMostUrgency);
}

void QuadFitter::AimAtCurve(int side, int h, const QuadCorners& p, QuadTarget& target) const {
  // An inner curve is aimed at from both sides, a border from one.
  const double weight = std::max(0.3, Length(mesh_.Vector(h)) / surface_.quad_size) * (mesh_.IsBorder(h) ? 2 : 1);
  for (const double t : {kGauss, 1 - kGauss}) {
    Contact contact{.weight = weight};
    contact.blend[side] = 1 - t;
    contact.blend[(side + 1) % 4] = t;
    const Curve::Point nearest = surface_.curves[mesh_.Curve(h)].Closest(Blended(p, contact.blend));
    contact.point = nearest.position;
    contact.normal = Normalized(Cross(nearest.tangent, target.facing));
    target.Add(contact);
    contact.normal = Cross(nearest.tangent, contact.normal);
    target.Add(contact);
  }
}

// A stand-in spans the source's gaps. Where that takes a quad noticeably far, it is drawn back.
void QuadFitter::AimAtSource(const QuadCorners& p, double weight, QuadTarget& target) const {
  const double allowed = surface_.far;
  const int diagonal = NearerDiagonal(p, kNone);
  QuadBlend middle{};
  middle[diagonal] = middle[diagonal + 2] = 0.5;
  for (const auto& blend : {middle, Blend(0.1, 0.1), Blend(0.9, 0.1), Blend(0.9, 0.9), Blend(0.1, 0.9), Blend(0.5, 0.1),
                            Blend(0.9, 0.5), Blend(0.5, 0.9), Blend(0.1, 0.5)}) {
    const Vec3 point = Blended(p, blend), gap = point - surface_.nearest_source(point);
    if (Length(gap) <= allowed) continue;
    target.Add({blend, point - gap + allowed * Normalized(gap), Normalized(gap), kSourceWeight * weight});
  }
}

void QuadFitter::Aim(int f) {
  Quad& state = quad(f);
  state.corners = mesh_.Corners<4>(mesh_.Side(f));
  const QuadCorners p = Positions(state.corners);
  QuadTarget& target = state.target;
  target.Start(p[0], surface_.quad_size);
  const Vec3 area = 0.5 * Cross(p[2] - p[0], p[3] - p[1]), own = Normalized(area);
  const Vec3 facing = Dot(own, mesh_.Facing(f)) > 0.3 ? own : mesh_.Facing(f);
  const double weight = (0.3 + 0.7 * Length(area) / Square(surface_.quad_size)) / 4;
  Vec3 normals;
  for (int i = 0; i < 4; ++i) {
    const QuadBlend& blend = kContactBlends[i];
    int& hint = state.nearest_faces[i];
    if (hint == kNone) hint = state.nearest_faces[(i + 3) & 3];
    const Vec3 point = Blended(p, blend);
    const std::optional<SurfacePoint> facing_point =
        surface_.tree.ClosestFacing(point, facing, kSearchReach * surface_.quad_size, hint);
    const SurfacePoint nearest = facing_point ? *facing_point : surface_.tree.Closest(point, hint);
    hint = nearest.face;
    const Vec3 normal = Normalized(surface_.tree.mesh().AreaVector(nearest.face));
    // Off the edge of a face, the distance grows along the way to it.
    const bool off = nearest.distance > 1e-4 * surface_.quad_size;
    target.Add({blend, nearest.position, off ? (point - nearest.position) / nearest.distance : normal,
                weight * Urgency(nearest.distance)});
    normals += normal;
  }
  target.facing = Normalized(normals + 1e-3 * facing);
  mesh_.SetFacing(f, target.facing);

  for (int side = 0; const int h : mesh_.Loop<4>(mesh_.Side(f))) {
    target.side_length[side] = SideLength(h);
    target.turn[side] = CornerTurn(h);
    if (mesh_.OnCurve(h)) AimAtCurve(side, h, p, target);
    ++side;
  }
  if (surface_.nearest_source) AimAtSource(p, weight, target);
  if (state.landmark == kNone) return;
  const Vec3& landmark = surface_.landmarks[state.landmark].position;
  const QuadBlend blend = NearestBlend(p, landmark);
  const Vec3 gap = Blended(p, blend) - landmark;
  target.Add({blend, landmark, Normalized(gap), kLandmarkWeight * Urgency(Length(gap))});
}

// Whether the quads round a vertex would be sound with it at `position`.
bool QuadFitter::IsSoundAt(int v, const Vec3& position) const {
  return std::ranges::all_of(mesh_.Spokes(v), [&](int h) {
    if (mesh_.Face(h) == kNone) return true;
    QuadCorners p = Positions(mesh_.Corners<4>(h));
    p[0] = position;
    return Soundness(p, quads_[mesh_.Face(h)].target.facing) >= kSound;
  });
}

void QuadFitter::Relax(int v) {
  if (mesh_.Pinned(v)) return;
  const Vec3 start = mesh_.Position(v);
  const IndexList spokes = mesh_.Spokes(v);
  VertexEnergy around;
  bool on_border = false;
  for (const int h : spokes) {
    if (mesh_.Face(h) == kNone) {
      on_border = true;
      continue;
    }
    const Quad& quad = quads_[mesh_.Face(h)];
    const auto& [a, b, c, d] = quad.corners;
    around.Add(Positions(quad.corners), quad.target, int{b == v} + 2 * int{c == v} + 3 * int{d == v});
  }
  VertexEquations equations;
  double energy = around.Linearize(equations);
  const int axis = surface_.mirror_axis;
  const bool on_mirror = axis != kNone && start[axis] == 0 && on_border;
  if (on_mirror) {
    Vec3 normal;
    normal[axis] = 1;
    equations.Add(FourVec3s::All(normal), FourFloats{}, FourFloats{1e4});
  }

  // A quad below kSound has at least the first energy, so most moves need no check.
  constexpr double kSurelySound = 0.55, kTangled = 12;
  const auto try_move = [&](const Vec3& move) {
    Vec3 position = start + move;
    if (axis != kNone)
      position[axis] = on_mirror ? 0 : std::max(position[axis], start[axis] / 2 + 1e-4 * surface_.quad_size);
    const auto [sum, worst_shape] = around.At((position - start) / surface_.quad_size);
    if (!(sum < energy)) return false;
    if (worst_shape > kSurelySound && !IsSoundAt(v, position) && IsSoundAt(v, start)) return false;
    energy = sum;
    mesh_.SetPosition(v, position);
    return true;
  };

  constexpr double kLongestMove = 0.5;  // In quads.
  Vec3 move = kOvershoot * equations.Move();
  move = surface_.quad_size * (SquaredLength(move) > Square(kLongestMove) ? kLongestMove * Normalized(move) : move);
  const bool tangled = energy > kTangled;
  if (!try_move(move) && !try_move(0.4 * move) && tangled) try_move(0.1 * move);
  if (!tangled) return;
  // No small move unfolds a quad.
  Vec3 to_centroid;
  for (const int h : spokes) to_centroid += (mesh_.Position(mesh_.To(h)) - start) / static_cast<double>(spokes.size());
  try_move(to_centroid);
}

// Vertices that share no quad, and so can move at once.
std::vector<std::vector<int>> QuadFitter::IndependentSets() const {
  std::vector<std::vector<int>> sets;
  std::vector<absl::InlinedVector<int, 4>> sets_of_face(mesh_.FaceSlots());
  for (int v = 0; v < mesh_.VertexSlots(); ++v) {
    if (!mesh_.HasVertex(v)) continue;
    IndexList faces, taken;
    for (const int h : mesh_.Spokes(v)) {
      if (mesh_.Face(h) != kNone) faces.push_back(mesh_.Face(h));
    }
    for (const int f : faces) taken.insert(taken.end(), sets_of_face[f].begin(), sets_of_face[f].end());
    int set = 0;
    while (std::ranges::find(taken, set) != taken.end()) ++set;
    if (set == sets.size()) sets.emplace_back();
    sets[set].push_back(v);
    for (const int f : faces) sets_of_face[f].push_back(set);
  }
  return sets;
}

// Contacts alone would let a tip or a ridge sink into the shape, as the quads that remain are all near the surface.
void QuadFitter::AssignLandmarks() {
  std::vector<int> quad_of_pair;
  for (int f = 0; f < mesh_.FaceSlots(); ++f) {
    if (!mesh_.HasFace(f)) continue;
    quad_of_pair.push_back(f);
    quads_[f].landmark = kNone;
  }
  const TriangleTree tree(FanTriangles(mesh_.ToFaces<4>()));
  std::vector<SurfacePoint> nearest(surface_.landmarks.size());
  ParallelFor(nearest.size(), [&](int i) {
    const Landmark& landmark = surface_.landmarks[i];
    const double reach = 3 * surface_.quad_size;
    nearest[i] = (landmark.normal == Vec3{} ? tree.ClosestWithin(landmark.position, reach)
                                            : tree.ClosestFacing(landmark.position, landmark.normal, reach))
                     .value_or(SurfacePoint{});
  });
  std::vector<double> farthest(mesh_.FaceSlots(), kLandmarkSlack * surface_.quad_size);
  for (int i = 0; i < nearest.size(); ++i) {
    if (nearest[i].face == kNone) continue;
    const int f = quad_of_pair[nearest[i].face / 2];
    if (nearest[i].distance <= farthest[f]) continue;
    farthest[f] = nearest[i].distance;
    quads_[f].landmark = i;
  }
}

void QuadFitter::Fit(int rounds) {
  constexpr int kRoundsPerAssignment = 4;
  quads_.resize(mesh_.FaceSlots());
  const std::vector<std::vector<int>> sets = IndependentSets();
  for (int round = 0; round < rounds; ++round) {
    if (round % kRoundsPerAssignment == 1) AssignLandmarks();
    ParallelFor(
        mesh_.FaceSlots(),
        [&](int f) {
          if (mesh_.HasFace(f)) Aim(f);
        },
        64);
    for (int sweep = 0; sweep < kSweepsPerRound; ++sweep) {
      for (const std::vector<int>& set : sets) ParallelFor(set.size(), [&](int i) { Relax(set[i]); }, 64);
    }
  }
}

// The corner that it starts at: 0 or 1.
int QuadFitter::NearerDiagonal(const QuadCorners& p, int hint_face) const {
  const auto distance = [&](int from) {
    const Vec3 middle = Lerp(p[from], p[from + 2], 0.5);
    // A diagonal in the mirror would cut off a triangle that lies on its own image.
    if (surface_.mirror_axis != kNone && middle[surface_.mirror_axis] == 0) return kInfinity;
    return surface_.nearest_source ? Distance(middle, surface_.nearest_source(middle))
                                   : surface_.tree.Closest(middle, hint_face).distance;
  };
  return distance(1) < distance(0) ? 1 : 0;
}

void QuadFitter::ChooseDiagonals() {
  ParallelFor(mesh_.FaceSlots(), [&](int f) {
    if (!mesh_.HasFace(f) || NearerDiagonal(Corners(f), quads_[f].nearest_faces[0]) == 0) return;
    mesh_.SetFirstSide(mesh_.Next(mesh_.Side(f)));
  });
}

}  // namespace vix
