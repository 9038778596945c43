#include "kernel/rig/motion/puppet.h"

#include "kernel/base/rejection.h"
#include "kernel/rig/loose_bones.h"
#include "kernel/scene/decompose.h"

namespace vix::rig {
namespace {

Quaternion UnitTurn(Quaternion turn) {
  const double length = std::sqrt(Square(turn[0]) + Square(turn[1]) + Square(turn[2]) + Square(turn[3]));
  if (length == 0) return kNoTurn;
  for (double& part : turn) part /= length;
  return turn;
}

// A node that plays a role, or a loose bone that goes with one.
struct PlayingNode {
  Role role = Role::kHips;
  int node = kNone;
  Vec3 joint;
  TransformParts parts;
  int carrier = kNone;  // The nearest player above it.
  Transform between;    // From its parent's space to the carrier's, or else to the world's.
  Transform parent;     // From its parent's space to the world's.
};

std::vector<PlayingNode> PlayersOf(const Scene& scene, const Character& character, const RoleMap& roles) {
  const Skeleton& skeleton = character.skeleton;
  std::vector<std::optional<Role>> followed(scene.nodes.size());
  for (const auto& [node, role] : LooseBones(scene, character, roles)) followed[node] = role;
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) followed[roles[role]] = role;
  }
  std::vector<PlayingNode> players;
  std::vector<int> nearest(scene.nodes.size(), kNone);  // The player at or above each node.
  std::vector<Transform> to_nearest(scene.nodes.size());
  for (const int node : skeleton.order) {
    PlayingNode player{.node = node, .joint = skeleton.At(node)};
    if (const int parent = skeleton.parents[node]; parent != kNone) {
      player.carrier = nearest[parent];
      player.between = to_nearest[parent];
      player.parent = skeleton.world[parent];
    }
    if (!followed[node]) {
      nearest[node] = player.carrier;
      to_nearest[node] = player.between * scene.nodes[node].transform;
      continue;
    }
    player.role = *followed[node];
    player.parts = PartsOf(scene.nodes[node]);
    nearest[node] = static_cast<int>(players.size());
    players.push_back(player);
  }
  return players;
}

}  // namespace

struct Puppet::Rest {
  RoleMap roles;
  BodyAxes axes;
  ByRole<Quaternion> to_t_pose;
  ByRole<Vec3> joints;
  ByRole<std::optional<Role>> above;
  ByRole<std::vector<Role>> branch;  // The role and all below it.
  std::vector<PlayingNode> players;
  std::vector<int> parents, order;
  std::vector<Transform> local;
  double rounding = 0;  // A joint that is off by less needs no translation of its own.
};

Puppet::Puppet(const Scene& scene, const Character& character, const RoleMap& roles) {
  const Skeleton& skeleton = character.skeleton;
  Rest rest{.roles = roles, .axes = MeasureAxes(skeleton, roles), .parents = skeleton.parents, .order = skeleton.order};
  rest.to_t_pose = TurnsToTPose(character, roles, rest.axes);
  Box extent;
  for (const Role role : kAllRoles) {
    const std::optional<Role> above = rest.above[role] = roles.Above(role);
    if (roles.Has(role)) extent.Add(skeleton.At(roles[role]));
    rest.joints[role] = roles.Has(role) ? skeleton.At(roles[role]) : above ? rest.joints[*above] : Vec3();
    for (std::optional<Role> top = role; top; top = ParentOf(*top)) rest.branch[*top].push_back(role);
  }
  rest.rounding = 2e-5 * extent.Diagonal();
  for (const Node& node : scene.nodes) rest.local.push_back(node.transform);
  rest.players = PlayersOf(scene, character, roles);
  rest_ = std::make_shared<const Rest>(std::move(rest));
}

const BodyAxes& Puppet::Axes() const { return rest_->axes; }
const RoleMap& Puppet::Roles() const { return rest_->roles; }
const Vec3& Puppet::RestAt(Role role) const { return rest_->joints[role]; }

Vec3 Puppet::At(Role role) const {
  Vec3 offset = shift_;
  while (const std::optional<Role> above = rest_->above[role]) {
    offset += Turned(turns_[*above], RestAt(role) - RestAt(*above));
    role = *above;
  }
  return RestAt(role) + offset;
}

double Puppet::LimbLength(Role upper) const {
  return Distance(RestAt(upper), RestAt(Next(upper))) + Distance(RestAt(Next(upper)), RestAt(Next(Next(upper))));
}

Quaternion Puppet::AttitudeOf(Role role) const {
  return ToBody(Axes(), Product(turns_[role], Inverse(rest_->to_t_pose[role])));
}

void Puppet::Turn(Role role, const Quaternion& by) {
  for (const Role below : rest_->branch[role]) turns_[below] = UnitTurn(Product(by, turns_[below]));
}

void Puppet::SetTurn(Role role, const Quaternion& from_rest) { Turn(role, Product(from_rest, Inverse(turns_[role]))); }

void Puppet::SetAttitude(Role role, const Quaternion& attitude) {
  SetTurn(role, Product(ToWorld(Axes(), attitude), rest_->to_t_pose[role]));
}

void Puppet::Aim(Role role, const Vec3& direction) {
  const Vec3 bone = At(Next(role)) - At(role);
  if (bone != Vec3() && direction != Vec3()) Turn(role, TurnBetween(bone, direction));
}

// Where the knee or elbow would go if it bent, at right angles to the upper bone.
Vec3 Puppet::JointPointing(Role upper) const {
  const bool leg = OnSide(upper, Side::kLeft) == Role::kLeftUpperLeg;
  return ToWorld(Axes(), Turned(AttitudeOf(upper), {0, 0, leg ? 1.0 : -1.0}));
}

double Puppet::Reach(Role upper, const Vec3& goal, const std::optional<Vec3>& pole) {
  const Role lower = Next(upper), end = Next(lower);
  const Vec3 root = At(upper), bone = At(lower) - root, line = Normalized(goal - root);
  const double a = Length(bone), b = Distance(At(lower), At(end));
  if (a == 0 || b == 0 || line == Vec3()) return Distance(At(end), goal);
  const Quaternion end_turn = turns_[end];
  Turn(upper, TurnBetween(At(end) - root, line));

  // The bend of a limb that is nearly straight says nothing, and may be the wrong way.
  const Vec3 as_it_was = Rejected(At(lower) - root + 0.15 * a * JointPointing(upper), line);
  Vec3 out = Normalized(pole && Length(Cross(*pole, line)) > 1e-6 * Length(*pole) ? Rejected(*pole, line) : as_it_was);
  if (out == Vec3()) out = Perpendicular(line);
  const double span = std::clamp(Distance(root, goal), std::abs(a - b), a + b);
  const double cosine = std::clamp((a * a + span * span - b * b) / (2 * a * span), -1.0, 1.0);
  const double sine = std::sqrt(1 - cosine * cosine);
  const Vec3 to_middle = cosine * line + sine * out;
  if (pole) {
    Turn(upper, TurnBetween(At(lower) - root, JointPointing(upper), to_middle, cosine * out - sine * line));
  } else {
    Aim(upper, to_middle);
  }
  Aim(lower, root + span * line - At(lower));
  SetTurn(end, end_turn);
  return Distance(At(end), goal);
}

NodePose Puppet::Nodes() const {
  NodePose pose;
  std::vector<Transform> world;
  world.reserve(rest_->players.size());
  for (const PlayingNode& player : rest_->players) {
    const bool carried = player.carrier != kNone;
    const Transform parent = carried ? world[player.carrier] * player.between : player.between;
    const Quaternion& carrier_turn = carried ? turns_[rest_->players[player.carrier].role] : kNoTurn;
    const Quaternion own = Product(Inverse(carrier_turn), turns_[player.role]);
    TransformParts parts = player.parts;
    parts.rotation = UnitTurn(Product(TurnWithin(player.parent, own), parts.rotation));
    if (const Vec3 joint = Carried(player.role, player.joint);
        Distance(parent.Point(parts.translation), joint) > rest_->rounding) {
      parts.translation = InverseOrIdentity(parent).Point(joint);
    }
    world.push_back(parent * Transform::FromParts(parts.translation, parts.rotation, parts.scale));
    pose.push_back({player.node, parts});
  }
  return pose;
}

std::vector<Transform> Puppet::World(const NodePose& pose) const {
  std::vector<Transform> world = rest_->local;
  for (const auto& [node, parts] : pose) {
    world[node] = Transform::FromParts(parts.translation, parts.rotation, parts.scale);
  }
  for (const int node : rest_->order) {
    if (rest_->parents[node] != kNone) world[node] = world[rest_->parents[node]] * world[node];
  }
  return world;
}

TransformParts PartsOf(const Node& node) { return node.parts ? *node.parts : PartsWithoutShear(node.transform); }

Quaternion TurnWithin(const Transform& frame, const Quaternion& turn) {
  const TransformParts parts = PartsWithoutShear(frame);
  const Vec3 axis = Turned(Inverse(parts.rotation), {turn[0], turn[1], turn[2]});
  const double flip = parts.scale.x < 0 ? -1 : 1;  // A mirror in x keeps only turns about x.
  return {axis.x, flip * axis.y, flip * axis.z, turn[3]};
}

}  // namespace vix::rig
