import * as THREE from "three";
import { h } from "../dom";
import { drawDots } from "./drawing";
import { counted, key } from "./legend";
import type { Polygons } from "./polygons";
import { irregularOf, type Topology } from "./topology";

// Red and blue mean what they do in the remesher's own drawings.
export const RED = "#f0402e";
export const BLUE = "#2f7bff";

const SORTS = [
  ["fewer", RED, "3 edges or fewer"],
  ["five", BLUE, "5 edges"],
  ["more", "#c552ff", "6 or more"],
] as const;
const BORDER = "#ffc21a";

/** A dot on each irregular vertex of a quad mesh, and the legend that counts them. */
export function drawIrregular(quads: Polygons, topology: Topology): { dots: THREE.Group; legend: HTMLElement } {
  const found = irregularOf(topology);
  const dots = new THREE.Group().add(drawDots(quads, found.border, BORDER));
  for (const [sort, colour] of SORTS) dots.add(drawDots(quads, found[sort], colour));
  const inner = SORTS.reduce((sum, [sort]) => sum + found[sort].length, 0);
  const legend = h(
    "span",
    { class: "scene-legend" },
    h("span", {}, counted(inner, "irregular vertex", "irregular vertices")),
    ...SORTS.map(([sort, colour, label]) => key(colour, label, found[sort].length)),
    found.border.length > 0 && key(BORDER, "Also, corners of open borders", found.border.length),
  );
  return { dots, legend };
}
