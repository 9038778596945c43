import * as THREE from "three";
import { type Api, ApiError, type Fields } from "../api";
import { h } from "../dom";
import type { Job, Kind } from "../types";
import { drawEdges, drawFaces } from "./drawing";
import { counted, sizeOf } from "./legend";
import { loadView } from "./load";
import { loadObj } from "./obj";
import { quadCount } from "./polygons";
import "./preview.css";
import { release } from "./release";
import { bareRemesh, placedSource } from "./settings";
import { topologyOf } from "./topology";
import { Viewport } from "./viewport";

const SOURCE = 0;
const QUADS = 1;
const PATIENCE_MS = 3000;

// Equal for fields that ask for the same job.
function keyOf(fields: Fields): string {
  return JSON.stringify(fields, (_, value: unknown) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );
}

function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof ApiError && error.code === "too_few_quads" ? `The count is too low. ${message}` : message;
}

/**
 * A source beside a quick remeshing of it, which follows a form. One job runs at a time, and is mostly left to finish, so
 * that answers come while a slider is still moving. The next job takes the latest fields.
 */
export class LivePreview {
  private readonly status = h("p", { class: "preview-status", role: "status" });
  private readonly root = h("div", { class: "preview" });
  private readonly viewport: Viewport | null = null;
  /** What each pane shows, and the key of the fields that made it. */
  private readonly shown: ({ key: string; object: THREE.Object3D } | undefined)[] = [];
  private retopo: Kind | undefined;
  private latest: Fields | null = null;
  private working = false;

  constructor(
    host: HTMLElement,
    private readonly api: Api,
    private readonly signal: AbortSignal,
  ) {
    host.append(this.root);
    signal.addEventListener("abort", () => this.root.remove(), { once: true });
    try {
      this.viewport = new Viewport(this.root, signal, ["Source", "Preview"]);
      this.viewport.showPanes(1);
    } catch (error) {
      this.say(messageOf(error), true);
    }
    this.root.append(this.status);
  }

  /** Takes retopo's fields. Unless they ask for quads, the source is shown alone. */
  update(fields: Fields): void {
    this.latest = { ...fields };
    if (this.viewport && !this.working) void this.work(this.viewport);
  }

  private async work(viewport: Viewport): Promise<void> {
    this.working = true;
    this.root.ariaBusy = "true";
    while (this.latest && !this.signal.aborted) {
      const fields = this.latest;
      this.latest = null;
      try {
        await this.show(viewport, fields);
      } catch (error) {
        this.clear(viewport, QUADS);
        this.say(messageOf(error), true);
      }
    }
    this.working = false;
    this.root.ariaBusy = "false";
  }

  private async show(viewport: Viewport, fields: Fields): Promise<void> {
    const wantsQuads = fields.quads !== undefined && fields.triangles === undefined;
    viewport.showPanes(wantsQuads ? 2 : 1);
    const retopo = (this.retopo ??= await this.fetchKind());
    await this.showSource(viewport, placedSource(fields, retopo));
    if (this.latest) return; // It moved on while the source loaded.
    if (wantsQuads) await this.showQuads(viewport, { ...bareRemesh(fields, retopo), preview: true });
    this.say(wantsQuads ? "A quick preview. The job itself takes more care, and its edge loops may differ." : "");
  }

  private async fetchKind(): Promise<Kind> {
    const { kinds } = await this.api.json<{ kinds: Kind[] }>("/v1/kinds", { signal: this.signal });
    return kinds.find(({ name }) => name === "retopo")!;
  }

  private async showSource(viewport: Viewport, fields: Fields): Promise<void> {
    if (this.shown[SOURCE]?.key === keyOf(fields)) return;
    this.say("Reading the model…");
    this.clear(viewport, SOURCE);
    this.clear(viewport, QUADS);
    const source = await loadView(this.api, fields, this.signal);
    this.put(viewport, SOURCE, fields, source.scene, sizeOf(source));
    viewport.frameMeshes();
  }

  private async showQuads(viewport: Viewport, fields: Fields): Promise<void> {
    if (this.shown[QUADS]?.key === keyOf(fields)) return;
    this.say(`Trying ${counted(Number(fields.quads), "quad")}…`);
    const job = await this.remesh(fields);
    if (!job) return;
    const quads = await loadObj(await this.api.artefact(job, "vix-result.obj", this.signal));
    const object = new THREE.Group().add(drawFaces(quads), drawEdges(quads, topologyOf(quads).edges));
    const caption = `${counted(quadCount(quads), "quad")}, for ${Number(fields.quads).toLocaleString("en")} asked`;
    this.put(viewport, QUADS, fields, object, caption);
  }

  // A slider that has passed over a huge count must not wait for it. Then there is no job.
  private async remesh(fields: Fields): Promise<Job | null> {
    const overtaken = new AbortController();
    const check = () => Number(this.latest?.quads) < Number(fields.quads) / 2 && overtaken.abort();
    const timer = setInterval(check, PATIENCE_MS);
    try {
      return await this.api.run("retopo", fields, AbortSignal.any([this.signal, overtaken.signal]));
    } catch (error) {
      if (overtaken.signal.aborted) return null;
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  private put(viewport: Viewport, pane: number, fields: Fields, object: THREE.Object3D, caption: string): void {
    this.clear(viewport, pane);
    this.shown[pane] = { key: keyOf(fields), object };
    viewport.scenes[pane]!.add(object);
    viewport.caption(pane, caption);
  }

  private clear(viewport: Viewport, pane: number): void {
    if (this.shown[pane]) release(this.shown[pane].object);
    this.shown[pane] = undefined;
    viewport.caption(pane, "");
    viewport.redraw();
  }

  private say(text: string, failed = false): void {
    this.status.textContent = text;
    this.status.classList.toggle("failed", failed);
  }
}
