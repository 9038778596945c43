import * as THREE from "three";
import { h } from "../dom";
import { Lighting } from "./lighting";
import { Orbit } from "./orbit";
import { someVertices } from "./polygons";
import { release } from "./release";
import "./viewport.css";

const MOUSE_HINT = "Drag to turn, right-drag to move, scroll to zoom";
const KEY_HINT = "Arrows turn, Shift and arrows move, + and − zoom, Home resets";
const MOST_PIXEL_RATIO = 2;
const MARGIN = 1.2; // Leaves room to turn a model, and for the captions.

function makeRenderer(canvas: HTMLCanvasElement): THREE.WebGLRenderer {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
  if (!context) {
    throw new Error(
      "This browser can't draw models, as it has no WebGL 2. Turn on its hardware acceleration, or use another. " +
        "Jobs and downloads work without it.",
    );
  }
  const renderer = new THREE.WebGLRenderer({ canvas, context, alpha: true });
  renderer.toneMapping = THREE.NeutralToneMapping;
  return renderer;
}

/**
 * Lit scenes side by side on one canvas, under one camera. It draws only when something has changed, and frees all
 * that its scenes hold when the signal comes. Making one throws where there is no WebGL.
 */
export class Viewport {
  readonly scenes: THREE.Scene[];
  readonly camera = new THREE.PerspectiveCamera(30);
  readonly canvas = h("canvas", { tabindex: 0, role: "application" });

  private readonly renderer = makeRenderer(this.canvas);
  private readonly lighting: Lighting;
  private readonly orbit: Orbit;
  private readonly panes: HTMLElement[];
  private readonly captions: HTMLElement[];
  private step: ((seconds: number) => void) | null = null;
  private lastTime: number | null = null;
  private request: number | null = null;

  constructor(
    host: HTMLElement,
    private readonly signal: AbortSignal,
    paneTitles: string[],
  ) {
    this.scenes = paneTitles.map(() => new THREE.Scene());
    this.captions = paneTitles.map(() => h("div", { class: "viewport-caption" }));
    this.panes = paneTitles.map((title, i) =>
      h("div", { class: "viewport-pane" }, h("div", { class: "viewport-title" }, title), this.captions[i]),
    );
    this.canvas.ariaLabel = `${paneTitles.filter(Boolean).join(" and ") || "The model"} in 3D. ${KEY_HINT}.`;
    const root = h(
      "div",
      { class: "viewport" },
      this.canvas,
      h("div", { class: "viewport-panes" }, ...this.panes),
      h("div", { class: "viewport-hint mouse" }, MOUSE_HINT),
      h("div", { class: "viewport-hint keys" }, KEY_HINT),
      h("button", { type: "button", class: "viewport-reset", click: () => this.orbit.reset() }, "Reset view"),
    );
    host.append(root);

    this.lighting = new Lighting(this.renderer, this.scenes);
    this.orbit = new Orbit(this.camera, this.canvas, () => this.redraw());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.lighting.renew();
      this.redraw();
    });
    const sizes = new ResizeObserver(() => this.resize());
    sizes.observe(root);
    const close = () => {
      sizes.disconnect();
      root.remove();
      this.free();
    };
    if (signal.aborted) close();
    else signal.addEventListener("abort", close, { once: true });
  }

  /** Shows all of the box, and makes that the view to reset to. */
  frame(box: THREE.Box3): void {
    const { min, max } = box;
    const corner = (i: number) =>
      new THREE.Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);
    this.orbit.frame(box, [0, 1, 2, 3, 4, 5, 6, 7].map(corner), 1);
  }

  /** The same for the meshes that the scenes hold now. Few fill their box, so this shows them larger. */
  frameMeshes(): void {
    const points = this.scenes.flatMap((scene) => someVertices(scene));
    this.orbit.frame(new THREE.Box3().setFromPoints(points), points, MARGIN);
  }

  /** Draws at the next frame, however often it is asked. */
  redraw(): void {
    if (!this.signal.aborted) this.request ??= requestAnimationFrame((time) => this.tick(time));
  }

  /** Draws every frame until it is given null, calling `step` first with the seconds since the frame before. */
  animate(step: ((seconds: number) => void) | null): void {
    this.step = step;
    this.lastTime = null;
    this.redraw();
  }

  /** Sets the line under a pane's title, and the title too if one is given. */
  caption(pane: number, text: string, title?: string): void {
    if (title) this.panes[pane]?.firstElementChild?.replaceChildren(title);
    this.captions[pane]?.replaceChildren(text);
  }

  /** Shares the canvas among the first `count` panes, and hides the rest. */
  showPanes(count: number): void {
    if (count === this.shownScenes().length) return;
    this.panes.forEach((pane, i) => (pane.hidden = i >= count));
    this.resize();
  }

  private shownScenes(): THREE.Scene[] {
    return this.scenes.filter((_, i) => !this.panes[i]?.hidden);
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
    this.orbit.setAspect(width / this.shownScenes().length / height);
    this.draw(); // Resizing clears the canvas, which would flash until the next frame.
  }

  private tick(time: number): void {
    this.step?.((time - (this.lastTime ?? time)) / 1000);
    this.lastTime = time;
    this.request = null;
    this.draw();
    if (this.step) this.redraw();
  }

  private draw(): void {
    const scenes = this.shownScenes();
    const { x, y: height } = this.renderer.getSize(new THREE.Vector2());
    const width = Math.floor(x / scenes.length);
    this.orbit.fitDepth();
    this.lighting.follow(this.camera);
    this.renderer.setScissorTest(true);
    scenes.forEach((scene, i) => {
      this.renderer.setViewport(i * width, 0, width, height);
      this.renderer.setScissor(i * width, 0, width, height);
      this.renderer.render(scene, this.camera);
    });
    this.renderer.setScissorTest(false);
  }

  private free(): void {
    if (this.request !== null) cancelAnimationFrame(this.request);
    this.scenes.forEach(release);
    this.orbit.dispose();
    this.lighting.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // A browser allows few contexts, and would keep this one until it is collected.
  }
}
