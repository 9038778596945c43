import { h } from "../dom";
import "./legend.css";
import type { Model } from "./load";
import { triangleCount } from "./polygons";

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** How many triangles a model has, and whether all are shown. */
export function sizeOf(model: Model): string {
  const shown = triangleCount(model.scene);
  if (!model.reducedFrom) return counted(shown, "triangle");
  return `Reduced copy of ${counted(model.reducedFrom, "triangle")}, showing ${shown.toLocaleString("en")}`;
}

/** One entry of a legend. */
export function key(colour: string, label: string, count: number, shape: "dot" | "line" = "dot"): HTMLElement {
  const swatch = h("i", { class: shape });
  swatch.style.background = colour;
  return h("span", { class: "scene-key" }, swatch, `${label}: ${count.toLocaleString("en")}`);
}
