// What the page reads of a rig sidecar (docs/rig.schema.json).
import type { Artefact, Job } from "../../types";

export interface Role {
  bone: string;
  node: number;
  by: string;
  position: [number, number, number];
}

export interface Chain {
  class: string;
  bones: string[];
  nodes: number[];
  grown: boolean;
  by: string;
}

export interface Surface {
  mesh: string;
  primitive: number;
  material: string;
  node: number;
  /** One that is skipped has none. */
  class?: string;
  by: string;
}

export interface Sidecar {
  units: { metres_per_unit: number };
  facing: { forward: string | null; up: string | null };
  measurements: { height: number | null };
  roles: Record<string, Role>;
  chains: Chain[];
  surfaces: Surface[];
  skipped: Surface[];
}

const GROUNDS: Record<string, string> = {
  user: "from your corrections",
  vrm: "from the VRM's own data",
  name: "by name",
  bones: "by the bones that move it",
  flags: "by its material's flags",
  shape: "by shape",
  colour: "guessed from its colour",
  grown: "grown by Vix",
  unknown: "nothing tells",
};

export function howFound(by: string): string {
  return GROUNDS[by] ?? by;
}

export function sidecarOf(job: Job): Artefact | undefined {
  return job.artefacts.find(({ name }) => name === "vix-result.rig.json" || name === "vix-result.json");
}
