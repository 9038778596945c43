// An atlas in words and figures.
import { type Child, h } from "../../dom";
import { counted } from "../../scene/legend";
import { type RowGroup, swatch } from "../listbox";
import { type Colouring, colourOf, FLIPPED, HEAT, HOTTEST } from "./colours";
import { flatCentre, type Island, type Layout } from "./islands";
import { type Sheet, udimOf } from "./sheet";
import { colourMapOf } from "./surface";

const MOST_ROWS = 500;

const percent = (share: number): string => `${(100 * share).toFixed(share < 0.001 ? 3 : 1)}%`;

export function materialName({ name }: { name: string }): string {
  return name || "No name";
}

function figure(name: string, value: string): HTMLElement {
  return h("div", {}, h("dt", {}, name), h("dd", {}, value));
}

export function figures({ islands }: Layout, sheet: Sheet): Child[] {
  const worst = islands.reduce((most, island) => Math.max(most, island.stretch), 1);
  const bad = islands.filter((island) => island.flipped.length > 0);
  const flipped = bad.reduce((sum, island) => sum + island.flipped.length, 0);
  const mirrored = islands.filter((island) => island.mirrored).length;
  const scope = [
    sheet.material && "for this material",
    sheet.tiles.length > 1 && `over ${sheet.tiles.length} tiles`,
  ].filter(Boolean);
  const has = (count: number): string => `${counted(count, "island")} ${count === 1 ? "has" : "have"}`;
  return [
    h(
      "dl",
      { class: "atlas-figures" },
      figure("Islands", islands.length.toLocaleString("en")),
      figure("Coverage", percent(sheet.covered / Math.max(1, sheet.tiles.length))),
      figure("Worst stretch", worst.toFixed(worst < 100 ? 3 : 0)),
    ),
    bad.length > 0
      ? h("p", { class: "bad" }, `${has(bad.length)} ${counted(flipped, "flipped triangle")}.`)
      : h("p", { class: "atlas-good" }, "No triangle is flipped."),
    mirrored > 0 && h("p", {}, `${counted(mirrored, "island")} ${mirrored === 1 ? "is" : "are"} mirrored as a whole.`),
    scope.length > 0 && h("p", { class: "muted" }, `Coverage is ${scope.join(", ")}.`),
  ];
}

export function legend(colouring: Colouring, sheet: Sheet): Child[] {
  const entry = (...children: Child[]): HTMLElement => h("span", { class: "atlas-key" }, ...children);
  const scale = h("span", { class: "atlas-scale" });
  scale.style.background = `linear-gradient(to right, ${HEAT.join()})`;
  return [
    colouring === "stretch" && entry("Stretch 1", scale, `${HOTTEST}+`),
    colouring === "texture" &&
      ![...sheet.patches].some(({ material }) => colourMapOf(material)) &&
      entry("No colour texture: these are the materials' plain colours."),
    colouring !== "texture" && entry(swatch(FLIPPED), "Has a flipped triangle"),
    entry(h("span", { class: "atlas-ring" }), colouring === "texture" ? "Flipped triangle" : "Where it is"),
    ["stretch", "island"].includes(colouring) && entry(h("span", { class: "atlas-stripes" }), "Mirrored"),
  ];
}

export function islandRows({ islands }: Layout): RowGroup<Island>[] {
  const rows = islands.slice(0, MOST_ROWS).map((island) => ({
    value: island,
    colour: colourOf(island, "stretch").getStyle(),
    title: `Island ${island.number}`,
    detail: [island.flipped.length > 0 && "flipped", island.mirrored && "mirrored", island.stretch.toFixed(3)]
      .filter(Boolean)
      .join(" · "),
  }));
  return [
    { heading: islands.length > MOST_ROWS ? `The worst ${MOST_ROWS} islands` : "Islands, the worst first", rows },
  ];
}

export function describe(island: Island, layout: Layout): Child[] {
  const first = island.triangles[0]!;
  const tile = udimOf(flatCentre(first));
  const facts = [
    `stretch ${island.stretch.toFixed(3)}`,
    counted(island.triangles.length, "triangle") +
      (island.flipped.length > 0 ? `, ${island.flipped.length} flipped` : ""),
    island.mirrored && "mirrored",
    layout.surfaceArea > 0 && `${percent(island.surfaceArea / layout.surfaceArea)} of the surface`,
    tile && `tile ${tile}`,
    first.patch.material.name && `material ${first.patch.material.name}`,
  ];
  return [h("strong", {}, `Island ${island.number}`), `: ${facts.filter(Boolean).join(" · ")}`];
}
