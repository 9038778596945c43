// What a fit or a garment job put on the body, and the main figures of its report for each.
import { counted } from "../../scene/legend";

type Figure = [name: string, value: string];

export interface Item {
  name: string;
  /** The names of its nodes. */
  pieces: string[];
  figures: Figure[];
}

interface Mounted {
  mount: { bone: string };
}

interface Clearance {
  clearance_mm: number | null;
  crossing_triangles: number;
  length_mm: number;
}

export interface Pose {
  pose: string;
  outfit_percent: number;
}

export interface Report {
  ring?: (Mounted & { least_clearance_mm: number | null; section_mm: { width: number; depth: number } }) | null;
  necklace?: { cord: Clearance; pendant: Mounted & Clearance } | null;
  weapon?:
    | (Mounted & {
        real_length_m: number;
        scale: number;
        aim_error_degrees: number;
        in_head_mm: number | null;
        in_trunk_mm: number | null;
        hands: { side: string; palm_gap_mm: number | null }[];
      })
    | null;
  garments?: { name: string; triangles: number }[];
  regions?: { nodes: Record<string, number[]>; hidden_by: Record<string, string[]> };
  poke_through?: Pose[];
}

const mm = (length: number | null): string => (typeof length === "number" ? `${length.toFixed(1)} mm` : "not measured");

function ringOf(ring: NonNullable<Report["ring"]>): Item {
  return {
    name: "Ring",
    pieces: ["ring"],
    figures: [
      ["Bone", ring.mount.bone],
      ["Finger", `${ring.section_mm.width.toFixed(1)} × ${mm(ring.section_mm.depth)}`],
      ["Least clearance", mm(ring.least_clearance_mm)],
    ],
  };
}

function necklaceOf({ cord, pendant }: NonNullable<Report["necklace"]>): Item {
  return {
    name: "Necklace",
    pieces: ["cord", "pendant"],
    figures: [
      ["Bone", pendant.mount.bone],
      ["Cord's length", mm(cord.length_mm)],
      ["Cord's clearance", mm(cord.clearance_mm)],
      ["Pendant's clearance", mm(pendant.clearance_mm)],
      ["Triangles in the body", String(cord.crossing_triangles + pendant.crossing_triangles)],
    ],
  };
}

function weaponOf(weapon: NonNullable<Report["weapon"]>): Item {
  return {
    name: "Weapon",
    pieces: ["weapon"],
    figures: [
      ["Bone", weapon.mount.bone],
      ["Real length", `${weapon.real_length_m.toFixed(2)} m`],
      ["Held at", `${Math.round(100 * weapon.scale)}% of that`],
      ["Aim is off by", `${weapon.aim_error_degrees.toFixed(1)}°`],
      ...weapon.hands.map(({ side, palm_gap_mm }): Figure => [`Gap to the ${side} palm`, mm(palm_gap_mm)]),
      ["Depth in the head", mm(weapon.in_head_mm)],
      ["Depth in the trunk", mm(weapon.in_trunk_mm)],
    ],
  };
}

export function itemsOf({ ring, necklace, weapon, garments = [], regions }: Report): Item[] {
  const clothes = garments.map(({ name, triangles }): Item => ({
    name,
    pieces: [name],
    figures: [
      [counted(triangles, "triangle"), `hides ${counted(regions?.hidden_by[name]?.length ?? 0, "body region")}`],
    ],
  }));
  return [ring && ringOf(ring), necklace && necklaceOf(necklace), weapon && weaponOf(weapon), ...clothes].flatMap(
    (item) => item ?? [],
  );
}
