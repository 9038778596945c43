// The atlas in 2D: u to the right and v up, with axes, zoom and pan.
import * as THREE from "three";
import { h } from "../../dom";
import { flatCentre, type Island } from "./islands";
import { drawAxes, drawMarks, drawTileNumbers, drawTiles, type Paper } from "./paper";
import type { Sheet } from "./sheet";

const GUTTER = { left: 52, right: 12, top: 26, bottom: 40 }; // Pixels around the plot, for the axes.
const ZOOM_RANGE = [0.25, 20000] as const;
const KEY_ZOOM = 1.4;
const KEY_PAN = 48;
const CLICK_SLOP = 4;
const MOST_RINGS = 5000;
const MOST_TILES = 400;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export interface Pointing {
  hover(point: THREE.Vector2 | null): void;
  pick(point: THREE.Vector2): void;
}

export class Plane {
  readonly canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Atlas, with v = 0 at the bottom. Arrow keys pan, plus and minus zoom, and 0 fits it.",
  });
  private readonly renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
  private readonly pen = this.canvas.getContext("2d")!;
  private shown: { scene: THREE.Scene; sheet: Sheet; flipped: THREE.Vector2[] } | null = null;
  private marked: Island | null = null;
  private readonly centre = new THREE.Vector2();
  private zoom = 1;
  private frame = 0;
  /** Whether the renderer's picture is out of date, and not only what is drawn over it. */
  private stale = true;

  constructor(host: HTMLElement, signal: AbortSignal, pointing: Pointing) {
    host.append(this.canvas);
    const sizes = new ResizeObserver(() => this.redraw());
    sizes.observe(host);
    this.followPointer(pointing);
    this.canvas.addEventListener("keydown", (event) => this.followKey(event));
    signal.addEventListener("abort", () => {
      this.shown = null;
      sizes.disconnect();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  show(scene: THREE.Scene, sheet: Sheet, islands: Island[]): void {
    const flipped = islands.flatMap((island) => island.flipped).filter(({ patch }) => sheet.patches.has(patch));
    const moved = sheet !== this.shown?.sheet;
    this.shown = { scene, sheet, flipped: flipped.slice(0, MOST_RINGS).map(flatCentre) };
    if (moved) this.fit();
    else this.redraw();
  }

  mark(island: Island | null): void {
    this.marked = island;
    this.redraw(false);
  }

  fit(): void {
    this.shown?.sheet.box.getCenter(this.centre);
    this.zoom = 1;
    this.redraw();
  }

  /** Pans to an island that is out of sight. */
  reveal(island: Island): void {
    if (this.window().intersectsBox(island.box)) return;
    island.box.getCenter(this.centre);
    this.redraw();
  }

  zoomBy(factor: number, about = this.centre.clone()): void {
    const zoom = THREE.MathUtils.clamp(this.zoom * factor, ...ZOOM_RANGE);
    this.centre.lerp(about, 1 - this.zoom / zoom);
    this.zoom = zoom;
    this.redraw();
  }

  private panBy(x: number, y: number): void {
    this.centre.add(new THREE.Vector2(-x, y).divideScalar(this.scale()));
    this.redraw();
  }

  private followPointer(pointing: Pointing): void {
    let drag: { last: PointerEvent; distance: number } | null = null;
    this.canvas.addEventListener("pointerdown", (event) => {
      drag = { last: event, distance: 0 };
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!drag) return pointing.hover(this.pointAt(event));
      const [x, y] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
      drag = { last: event, distance: drag.distance + Math.hypot(x, y) };
      this.panBy(x, y);
    });
    this.canvas.addEventListener("pointerup", (event) => {
      if (drag && drag.distance < CLICK_SLOP) pointing.pick(this.pointAt(event));
    });
    this.canvas.addEventListener("lostpointercapture", () => (drag = null));
    this.canvas.addEventListener("pointerleave", () => pointing.hover(null));
    this.canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 32 * event.deltaY;
        this.zoomBy(KEY_ZOOM ** (-pixels / 150), this.pointAt(event));
      },
      { passive: false },
    );
  }

  private followKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) this.panBy(KEY_PAN * arrow[0], KEY_PAN * arrow[1]);
    else if (event.key === "+" || event.key === "=") this.zoomBy(KEY_ZOOM);
    else if (event.key === "-") this.zoomBy(1 / KEY_ZOOM);
    else if (event.key === "0" || event.key === "Home") this.fit();
    else return;
    event.preventDefault();
  }

  private plot(): THREE.Vector2 {
    const { clientWidth, clientHeight } = this.canvas;
    return new THREE.Vector2(clientWidth - GUTTER.left - GUTTER.right, clientHeight - GUTTER.top - GUTTER.bottom).max(
      new THREE.Vector2(1, 1),
    );
  }

  /** Pixels for each unit of u or v. */
  private scale(): number {
    const fits = this.plot().divide(this.shown?.sheet.box.getSize(new THREE.Vector2()) ?? new THREE.Vector2(1, 1));
    return 0.98 * this.zoom * Math.min(fits.x, fits.y);
  }

  /** The part of the plane that the plot shows. */
  private window(): THREE.Box2 {
    return new THREE.Box2().setFromCenterAndSize(this.centre, this.plot().divideScalar(this.scale()));
  }

  private pointAt({ offsetX, offsetY }: MouseEvent): THREE.Vector2 {
    const [{ min, max }, scale] = [this.window(), this.scale()];
    return new THREE.Vector2(min.x + (offsetX - GUTTER.left) / scale, max.y - (offsetY - GUTTER.top) / scale);
  }

  private redraw(stale = true): void {
    this.stale ||= stale;
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    if (!this.shown) return;
    const { pen, canvas } = this;
    const [plot, window, scale] = [this.plot(), this.window(), this.scale()];
    const style = getComputedStyle(canvas);
    const paper: Paper = {
      pen,
      scale,
      x: (u) => GUTTER.left + (u - window.min.x) * scale,
      y: (v) => GUTTER.top + (window.max.y - v) * scale,
      ink: (name) => style.getPropertyValue(`--${name}`),
    };
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;

    const tiles = this.shown.sheet.tiles.slice(0, MOST_TILES).map((tile) => tile.corner);
    pen.save();
    pen.rect(GUTTER.left, GUTTER.top, plot.x, plot.y);
    pen.clip();
    drawTiles(paper, tiles);
    pen.drawImage(this.picture(this.shown.scene), GUTTER.left, GUTTER.top, plot.x, plot.y);
    drawTileNumbers(paper, tiles);
    drawMarks(paper, this.shown.flipped, this.marked);
    pen.restore();
    drawAxes(paper, window.clone().intersect(this.shown.sheet.box));
  }

  private picture(scene: THREE.Scene): HTMLCanvasElement {
    if (this.stale) {
      const [{ min, max }, plot] = [this.window(), this.plot()];
      this.renderer.setDrawingBufferSize(plot.x, plot.y, devicePixelRatio);
      this.renderer.render(scene, new THREE.OrthographicCamera(min.x, max.x, max.y, min.y, -1, 1));
      this.stale = false;
    }
    return this.renderer.domElement;
  }
}
