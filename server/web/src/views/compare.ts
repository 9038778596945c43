import * as THREE from "three";
import { h } from "../dom";
import { drawEdges } from "../scene/drawing";
import { drawIrregular } from "../scene/irregular";
import { counted, sizeOf } from "../scene/legend";
import { loadResult, loadSource, loadView, type Model } from "../scene/load";
import { faceCount, type Polygons, quadCount } from "../scene/polygons";
import { fieldsOf, remeshes } from "../scene/settings";
import { topologyOf } from "../scene/topology";
import { Viewport } from "../scene/viewport";
import "./compare.css";
import { type DistanceMap, loadDistance } from "./compare_distance";
import { loadFaces } from "./compare_edges";
import { type Look, Looks } from "./compare_looks";
import type { View, ViewContext } from "./view";

const KINDS = ["retopo", "import", "unwrap", "pack", "bake", "view"];
const RESULT = 1;
// With fewer quads than this share of the faces, nearly every vertex would count as irregular.
const MOSTLY = 0.8;

type Surface = Look | "distance";

function choice(input: HTMLInputElement, label: string): HTMLElement {
  return h("label", { class: "compare-choice" }, input, label);
}

function facesText(faces: Polygons): string {
  const quads = quadCount(faces);
  const others = faceCount(faces) - quads;
  return counted(quads, "quad") + (others > 0 ? ` and ${counted(others, "other face")}` : "");
}

// A bake's input is the result's own shape. What it must look like is the detailed model.
function loadOriginal(context: ViewContext): Promise<Model> {
  const { from } = fieldsOf(context);
  return from ? loadView(context.api, { input: from }, context.signal) : loadSource(context);
}

class Comparison {
  private readonly toolbar = h("div", { class: "toolbar" });
  private readonly legend = h("div", { class: "legend scene-legend compare-legend" });
  private readonly viewport: Viewport;
  private readonly looks: Looks[] = [];
  private result: THREE.Object3D = new THREE.Group();
  private surface: Surface = "all";
  private distance: DistanceMap | "loading" | null = null;

  constructor(
    host: HTMLElement,
    private readonly context: ViewContext,
  ) {
    // The viewport frees the materials that are in use, so the models' own go back first.
    context.signal.addEventListener("abort", () => this.looks.forEach((looks) => looks.show("all")));
    host.append(this.toolbar);
    const sourceTitle = context.job.kind === "bake" ? "Detailed source" : "Source";
    this.viewport = new Viewport(host, context.signal, [sourceTitle, "Result"]);
    host.append(this.legend);
  }

  async load(): Promise<void> {
    this.context.busy("Loading the models…");
    const [source, result] = await Promise.all([loadOriginal(this.context), loadResult(this.context)]);
    [source, result].forEach((model, pane) => {
      this.viewport.scenes[pane]!.add(model.scene);
      this.viewport.caption(pane, sizeOf(model));
      this.looks.push(new Looks(model.scene));
    });
    this.viewport.frameMeshes();
    this.result = result.scene;
    this.addSurfaceChoices();

    this.context.busy("Finding the result's edges…");
    this.addEdges(await loadFaces(this.context, result));
    this.context.busy("");
  }

  private addSurfaceChoices(): void {
    const option = (surface: Surface, label: string, disabled = false) => {
      const change = () => this.showSurface(surface);
      const checked = surface === this.surface;
      return choice(h("input", { type: "radio", name: "compare-surface", checked, disabled, change }), label);
    };
    this.toolbar.append(
      h(
        "div",
        { class: "compare-surfaces", role: "radiogroup", "aria-label": "Surface" },
        option("all", "All maps"),
        option("normal", "Normal map only", !this.looks[RESULT]?.hasNormalMap),
        option("none", "No maps"),
        remeshes(this.context.job) && option("distance", "Distance from source"),
      ),
    );
  }

  private addEdges(faces: Polygons): void {
    const topology = topologyOf(faces);
    const quads = quadCount(faces);
    const edges = drawEdges(faces, topology.edges);
    this.addSwitch(quads > 0 ? "Quad edges" : "Edges", remeshes(this.context.job), edges);
    if (quads > 0) this.viewport.caption(RESULT, facesText(faces));
    if (quads <= MOSTLY * faceCount(faces)) return;
    const { dots, legend } = drawIrregular(faces, topology);
    this.addSwitch("Irregular vertices", false, dots, legend);
  }

  private addSwitch(label: string, checked: boolean, object: THREE.Object3D, legend?: HTMLElement): void {
    const change = () => {
      object.visible = input.checked;
      if (legend) legend.hidden = !input.checked;
      this.viewport.redraw();
    };
    const input = h("input", { type: "checkbox", checked, change });
    this.toolbar.append(choice(input, label));
    this.viewport.scenes[RESULT]!.add(object);
    if (legend) this.legend.append(legend);
    change();
  }

  // Both sides lose their colours together, so that shape is compared with shape.
  private showSurface(surface: Surface): void {
    this.surface = surface;
    if (surface === "distance" && !this.distance) void this.fetchDistance();
    for (const looks of this.looks) looks.show(surface === "distance" ? "none" : surface);
    if (this.distance && this.distance !== "loading") {
      this.distance.surface.visible = surface === "distance";
      this.distance.legend.hidden = surface !== "distance";
      this.result.visible = surface !== "distance";
    }
    this.viewport.redraw();
  }

  private async fetchDistance(): Promise<void> {
    this.distance = "loading";
    this.context.busy("Measuring the distance from the source…");
    try {
      this.distance = await loadDistance(this.context);
      this.context.busy("");
      this.viewport.scenes[RESULT]!.add(this.distance.surface);
      this.legend.append(this.distance.legend);
      this.showSurface(this.surface);
    } catch (error) {
      this.distance = null;
      if (!this.context.signal.aborted) this.context.fail(error);
    }
  }
}

export const compareView: View = {
  id: "compare",
  title: "Compare",
  suits: (job) => KINDS.includes(job.kind),
  mount: (host, context) => new Comparison(host, context).load(),
};
