// VRM 1.0's humanoid roles: their order, their groups, and which hangs from which.

export interface Place {
  role: string;
  parent: string | null;
}

export interface RoleGroup {
  name: string;
  colour: string;
  places: Place[];
}

const JOINTS = ["Proximal", "Intermediate", "Distal"];
const FINGERS = {
  Thumb: ["Metacarpal", "Proximal", "Distal"],
  Index: JOINTS,
  Middle: JOINTS,
  Ring: JOINTS,
  Little: JOINTS,
};

function row(parent: string | null, side: string, names: string[]): Place[] {
  return names.map((name, i) => ({ role: side + name, parent: i === 0 ? parent : side + names[i - 1] }));
}

function limbs(side: string, title: string, [arm, fingers, leg]: [string, string, string]): RoleGroup[] {
  return [
    {
      name: `${title} arm`,
      colour: arm,
      places: row("upperChest", side, ["Shoulder", "UpperArm", "LowerArm", "Hand"]),
    },
    {
      name: `${title} fingers`,
      colour: fingers,
      places: Object.entries(FINGERS).flatMap(([finger, joints]) => row(`${side}Hand`, side + finger, joints)),
    },
    { name: `${title} leg`, colour: leg, places: row("hips", side, ["UpperLeg", "LowerLeg", "Foot", "Toes"]) },
  ];
}

/** The left is cool and the right is warm, so a swapped side shows at once. */
export const ROLE_GROUPS: RoleGroup[] = [
  { name: "Trunk", colour: "#f2d949", places: row(null, "", ["hips", "spine", "chest", "upperChest"]) },
  {
    name: "Head",
    colour: "#a6e05a",
    places: [
      ...row("upperChest", "", ["neck", "head"]),
      ...["leftEye", "rightEye", "jaw"].map((role) => ({ role, parent: "head" })),
    ],
  },
  ...limbs("left", "Left", ["#3fb6ff", "#a5ecff", "#5377ff"]),
  ...limbs("right", "Right", ["#ff9334", "#ffd0a1", "#f5503f"]),
];

const PARENTS = new Map(ROLE_GROUPS.flatMap(({ places }) => places.map(({ role, parent }) => [role, parent] as const)));

/** The nearest role above this one that the rig has. */
export function parentAmong(roles: object, role: string): string | null {
  let parent = PARENTS.get(role) ?? null;
  while (parent !== null && !(parent in roles)) parent = PARENTS.get(parent) ?? null;
  return parent;
}
