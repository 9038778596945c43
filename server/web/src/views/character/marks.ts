// The sidecar's answers, each placed on the model.
import * as THREE from "three";
import { counted } from "../../scene/legend";
import { words } from "../../shell/text";
import type { GltfNodes } from "../gltf_nodes";
import type { RowGroup } from "../listbox";
import { parentAmong, ROLE_GROUPS } from "./humanoid";
import { type Chain, howFound, type Sidecar, type Surface } from "./sidecar";

const CHAIN_COLOURS: Record<string, string> = { hair: "#b98aff", skirt: "#ff7ad1", tail: "#35d6a4", other: "#b08a5a" };
const CLASS_COLOURS: Record<string, string> = {
  body: "#e2ab84",
  face: "#f7dc6f",
  eye: "#4ee0f0",
  hair: "#b98aff",
  cloth: "#4f8fe8",
  accessory: "#62cc72",
  outline: "#3c4049",
  unknown: "#f5503f",
};
export const SKIPPED = "#7d848f";

export type Segment = [THREE.Vector3, THREE.Vector3];

/** A role, a chain or a surface. */
export interface Mark {
  colour: string;
  title: string;
  detail: string;
  /** All that is known of it, in a line. */
  caption: string;
  joints: THREE.Vector3[];
  bones: Segment[];
  primitive?: THREE.Object3D;
}

export interface MarkGroup {
  name: string;
  marks: Mark[];
}

const named = (name: string, node: number): string => name || `node ${node}`;
const placeOf = (object: THREE.Object3D): THREE.Vector3 => object.getWorldPosition(new THREE.Vector3());

function byClass<Entry>(entries: Entry[], classOf: (entry: Entry) => string): [string, Entry[]][] {
  const classes = [...new Set(entries.map(classOf))];
  return classes.map((name) => [name, entries.filter((entry) => classOf(entry) === name)]);
}

export function roleGroups({ roles }: Sidecar, nodes: GltfNodes): MarkGroup[] {
  const jointOf = (role: string): THREE.Vector3 => {
    const { node, bone, position } = roles[role]!;
    const object = nodes.find(node, bone);
    return object ? placeOf(object) : nodes.gltf.scene.localToWorld(new THREE.Vector3(...position));
  };
  const markOf = (role: string, colour: string): Mark => {
    const { bone, node, by } = roles[role]!;
    const children = Object.keys(roles).filter((other) => parentAmong(roles, other) === role);
    return {
      colour,
      title: role,
      detail: `${named(bone, node)} · ${howFound(by)}`,
      caption: `${role} is ${named(bone, node)}, ${howFound(by)}`,
      joints: [jointOf(role)],
      bones: children.map((child) => [jointOf(role), jointOf(child)]),
    };
  };
  return ROLE_GROUPS.map(({ name, colour, places }) => ({
    name,
    marks: places.filter(({ role }) => role in roles).map(({ role }) => markOf(role, colour)),
  }));
}

export function chainGroups({ chains }: Sidecar, nodes: GltfNodes): MarkGroup[] {
  const markOf = (chain: Chain): Mark => {
    const joints = chain.nodes.flatMap((node, i) => nodes.find(node, chain.bones[i] ?? "") ?? []).map(placeOf);
    const title = named(chain.bones[0] ?? "", chain.nodes[0] ?? 0);
    const detail = `${counted(chain.nodes.length, "bone")} · ${howFound(chain.grown ? "grown" : chain.by)}`;
    return {
      colour: CHAIN_COLOURS[chain.class] ?? SKIPPED,
      title,
      detail,
      caption: `${words(chain.class)} chain from ${title}: ${detail}`,
      joints,
      bones: joints.slice(1).map((joint, i) => [joints[i]!, joint]),
    };
  };
  const nameOf = (chain: Chain): string => `${words(chain.class)} chains${chain.grown ? ", grown" : ""}`;
  return byClass(chains, nameOf).map(([name, members]) => ({ name, marks: members.map(markOf) }));
}

export function surfaceGroups({ surfaces, skipped }: Sidecar, nodes: GltfNodes): MarkGroup[] {
  const firstShowing = new Map(
    nodes
      .entries()
      .reverse()
      .map(([node]) => [nodes.meshNameOf(node), node]),
  );
  const markOf = (surface: Surface): Mark => {
    const node = nodes.meshNameOf(surface.node) === surface.mesh ? surface.node : firstShowing.get(surface.mesh);
    const mesh = named(surface.mesh, surface.node);
    const material = surface.material || "no material name";
    return {
      colour: CLASS_COLOURS[surface.class ?? ""] ?? SKIPPED,
      title: surface.material || mesh,
      detail: `${surface.material ? `${mesh} · ` : ""}${howFound(surface.by)}`,
      caption: `Mesh ${mesh}, ${material}: ${surface.class ?? "skipped"}, ${howFound(surface.by)}`,
      joints: [],
      bones: [],
      primitive: nodes.primitivesOf(node ?? -1)[surface.primitive],
    };
  };
  const classes = byClass([...surfaces, ...skipped], (surface) => words(surface.class ?? "skipped"));
  return classes.map(([name, members]) => ({ name, marks: members.map(markOf) }));
}

export function rowsOf(groups: MarkGroup[]): RowGroup<Mark>[] {
  return groups.map(({ name, marks }) => ({ heading: name, rows: marks.map((mark) => ({ ...mark, value: mark })) }));
}
