// One model's atlas, in the plane and in the world, with its figures.
import * as THREE from "three";
import { type Child, h } from "../../dom";
import { counted } from "../../scene/legend";
import type { Model } from "../../scene/load";
import { Viewport } from "../../scene/viewport";
import { Listbox } from "../listbox";
import { type Colouring, COLOURINGS } from "./colours";
import { Drawing } from "./drawing";
import { findLayout, type Island, islandAt, type Layout } from "./islands";
import { describe, figures, islandRows, legend, materialName } from "./panel";
import { Plane } from "./plane";
import { findSheets, type Sheet } from "./sheet";
import { gatherParts } from "./surface";

const BUTTON_ZOOM = 1.6;
const CLICK_SLOP = 4;
const HINT = "Point at an island, or choose one in the list, for its numbers.";

function fill(element: HTMLElement, children: Child[]): void {
  element.replaceChildren(...h("div", {}, ...children).childNodes);
}

export class Display {
  readonly controls: HTMLElement[];
  private readonly colouring = h("select", { "aria-label": "Colour by", change: () => this.paint() });
  private readonly material = h("select", {
    class: "atlas-material",
    "aria-label": "Material",
    change: () => this.paint(),
  });
  private readonly materialLabel = h("label", { hidden: true }, "Material ", this.material);
  private readonly notice = h("p", { class: "atlas-notice", role: "status" });
  private readonly figures = h("div", { class: "atlas-summary" });
  private readonly legend = h("div", { class: "legend atlas-legend" });
  private readonly details = h("p", { class: "atlas-details", role: "status" });
  private readonly list = new Listbox<Island>("Islands", (island, selected) => this.point(island, selected));
  private readonly plane: Plane;
  private readonly viewport: Viewport;
  private shown: { layout: Layout; sheets: Sheet[]; drawing: Drawing; box: THREE.Box3 } | null = null;
  private pointed: Island | null = null;

  constructor(host: HTMLElement, signal: AbortSignal) {
    this.colouring.append(...Object.entries(COLOURINGS).map(([value, name]) => h("option", { value }, name)));
    this.controls = [h("label", {}, "Colour by ", this.colouring), this.materialLabel];
    const flat = h("div", { class: "atlas-plane" });
    const panes = h("div", { class: "atlas-panes" }, flat);
    const pictures = h("div", { class: "atlas-pictures" }, panes, this.legend);
    const side = h("div", { class: "side atlas-side" }, this.figures, this.list.element, this.details);
    host.append(h("div", { class: "atlas-body" }, pictures, side));

    this.viewport = new Viewport(panes, signal, [""]); // First, since it explains a browser without WebGL.
    this.plane = new Plane(flat, signal, {
      hover: (point) => this.list.hover(point && this.islandAt(point)),
      pick: (point) => this.list.select(this.islandAt(point)),
    });
    flat.append(this.notice, this.zoomButtons());
    this.pickInWorld();
    signal.addEventListener("abort", () => this.shown?.drawing.dispose());
  }

  show(model: Model): void {
    // A reduced copy's coordinates are not the model's, so they would only mislead.
    const parts = gatherParts(model.scene).map((part) => (model.reducedFrom ? { ...part, coordinates: null } : part));
    const layout = findLayout(parts);
    const [sheets, drawing] = [findSheets(layout), new Drawing(layout)];
    const box = new THREE.Box3().setFromObject(drawing.world);
    if (!this.shown || !sameBox(box, this.shown.box)) this.viewport.frame(box);
    this.shown?.drawing.dispose();
    this.shown = { layout, sheets, drawing, box };
    this.viewport.scenes[0]!.add(drawing.world);

    const names = sheets.map(({ material }) => (material ? materialName(material) : "All together"));
    this.material.replaceChildren(...names.map((name) => h("option", {}, name)));
    this.materialLabel.hidden = sheets.length < 2;
    this.notice.textContent = noticeOf(model, layout);
    this.details.textContent = layout.islands.length > 0 ? HINT : "";
    this.paint();
    this.list.fill(islandRows(layout));
  }

  private sheet(): Sheet | undefined {
    return this.shown?.sheets[this.material.selectedIndex];
  }

  private paint(): void {
    const sheet = this.sheet();
    if (!this.shown || !sheet) return;
    const { layout, drawing } = this.shown;
    const colouring = this.colouring.value as Colouring;
    drawing.paint(colouring, sheet);
    this.plane.show(drawing.plane, sheet, layout.islands);
    this.viewport.redraw();
    fill(this.legend, legend(colouring, sheet));
    fill(this.figures, layout.islands.length > 0 ? figures(layout, sheet) : []);
  }

  private point(island: Island | null, selected: boolean): void {
    if (!this.shown) return;
    if (island && selected) this.reveal(island, this.shown.sheets);
    if (island === this.pointed) return;
    this.pointed = island;
    this.plane.mark(island);
    this.shown.drawing.point(island);
    this.viewport.redraw();
    fill(this.details, island ? describe(island, this.shown.layout) : [HINT]);
  }

  private reveal(island: Island, sheets: Sheet[]): void {
    const holds = (sheet?: Sheet): boolean => island.triangles.some(({ patch }) => sheet?.patches.has(patch));
    if (!holds(this.sheet())) {
      this.material.selectedIndex = sheets.findIndex((sheet) => sheet.material && holds(sheet));
      this.paint();
    }
    this.plane.reveal(island);
  }

  private islandAt(point: THREE.Vector2): Island | null {
    const sheet = this.sheet();
    return this.shown && sheet ? islandAt(this.shown.layout, point, (patch) => sheet.patches.has(patch)) : null;
  }

  private pickInWorld(): void {
    const { canvas, camera } = this.viewport;
    const down = new THREE.Vector2();
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => down.set(offsetX, offsetY));
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      if (Math.hypot(x - down.x, y - down.y) > CLICK_SLOP) return;
      const ray = new THREE.Raycaster();
      ray.setFromCamera(new THREE.Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight), camera);
      this.list.select(this.shown?.drawing.islandAlong(ray) ?? null);
    });
  }

  private zoomButtons(): HTMLElement {
    const button = (text: string, name: string, click: () => void) =>
      h("button", { type: "button", "aria-label": name, click }, text);
    return h(
      "div",
      { class: "atlas-zoom" },
      button("−", "Zoom out", () => this.plane.zoomBy(1 / BUTTON_ZOOM)),
      button("+", "Zoom in", () => this.plane.zoomBy(BUTTON_ZOOM)),
      button("Fit", "Fit the atlas", () => this.plane.fit()),
    );
  }
}

function sameBox(one: THREE.Box3, other: THREE.Box3): boolean {
  return one.min.distanceTo(other.min) + one.max.distanceTo(other.max) < 0.01 * one.min.distanceTo(one.max);
}

function noticeOf({ reducedFrom }: Model, { patches }: Layout): string {
  if (reducedFrom) {
    return (
      `With ${counted(reducedFrom, "triangle")}, this mesh is too large to draw its atlas here. ` +
      "The setting “atlas picture” has the server draw it."
    );
  }
  return patches.length === 0 ? "This mesh has no texture coordinates. Chart, Flatten and Pack make them." : "";
}
