import * as THREE from "three";
import { h } from "../dom";
import { loadObj } from "../scene/obj";
import type { Polygons } from "../scene/polygons";
import { release } from "../scene/release";
import { bareRemesh, fieldsOf, makesQuads } from "../scene/settings";
import { Viewport } from "../scene/viewport";
import type { Job } from "../types";
import "./stages.css";
import { STAGES } from "./stages_list";
import type { View, ViewContext } from "./view";

const FOLDER = "stages/";
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const HALF_ONLY = ", on the half that is mirrored";

async function jobWithStages(context: ViewContext): Promise<Job> {
  if (context.job.artefacts.some(({ name }) => name.startsWith(FOLDER))) return context.job;
  context.busy("Running the remesher again, to draw its stages…");
  const fields = { ...bareRemesh(fieldsOf(context), context.kind), dump_stages: true };
  return context.api.run("retopo", fields, context.signal);
}

class Stepper {
  private readonly buttons = STAGES.map(({ title }, i) => this.button(`${i + 1} ${title}`, () => i));
  private readonly previous = this.button("← Previous", () => this.current - 1);
  private readonly next = this.button("Next →", () => this.current + 1);
  private readonly notes = h("div", { class: "legend stages-notes", "aria-live": "polite" });
  private readonly viewport: Viewport;
  private readonly files = new Map<string, Polygons>();
  private readonly job: Promise<Job>;
  private drawn = new THREE.Group();
  private framed = false;
  private current = 0;

  constructor(
    host: HTMLElement,
    private readonly context: ViewContext,
  ) {
    const steps = [this.previous, ...this.buttons, this.next];
    const toolbar = h("div", { class: "toolbar stages-steps", role: "group", "aria-label": "Stages" }, ...steps);
    host.append(toolbar);
    this.viewport = new Viewport(host, context.signal, [""]);
    host.append(this.notes);
    document.addEventListener("keydown", (event) => this.press(event), { signal: context.signal });
    // The tab that opened this view would keep the arrows for itself.
    if (document.activeElement?.role === "tab") this.buttons[0]?.focus();
    this.job = jobWithStages(context);
  }

  async show(index: number): Promise<void> {
    const stage = STAGES[index];
    if (!stage) return;
    this.select(index);
    const files = await Promise.all(stage.files.map((name) => this.file(name)));
    if (index !== this.current) return;
    const { objects, caption, legend } = stage.draw(...files);
    release(this.drawn);
    this.drawn = new THREE.Group().add(...objects);
    this.viewport.scenes[0]!.add(this.drawn);
    const isHalf = this.context.job.settings.symmetry !== undefined && index > 0 && index < STAGES.length - 1;
    this.viewport.caption(0, caption + (isHalf ? HALF_ONLY : ""), stage.title);
    this.notes.replaceChildren(h("p", {}, stage.sentence), h("div", { class: "scene-legend" }, ...legend));
    if (!this.framed) this.viewport.frameMeshes();
    this.framed = true;
    this.viewport.redraw();
    this.context.busy("");
  }

  private go(index: number): void {
    this.show(index).catch((error: unknown) => this.context.signal.aborted || this.context.fail(error));
  }

  private button(label: string, target: () => number): HTMLButtonElement {
    return h("button", { type: "button", click: () => this.go(target()) }, label);
  }

  // A disabled button would drop the keyboard's focus.
  private select(index: number): void {
    this.current = index;
    this.buttons.forEach((button, i) => (button.ariaCurrent = i === index ? "step" : null));
    this.previous.ariaDisabled = String(index === 0);
    this.next.ariaDisabled = String(index === STAGES.length - 1);
  }

  // Arrows step unless something else has a use for them, as the canvas has for turning the model.
  private press(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
    if (!step || modified || typing || event.defaultPrevented) return;
    event.preventDefault();
    this.go(this.current + step);
    if (this.buttons.some((button) => button === event.target)) this.buttons[this.current]?.focus();
  }

  private async file(name: string): Promise<Polygons> {
    const job = await this.job;
    if (!this.files.has(name)) {
      this.context.busy("Loading the stage…");
      this.files.set(name, await loadObj(await this.context.api.artefact(job, FOLDER + name, this.context.signal)));
    }
    return this.files.get(name)!;
  }
}

export const stagesView: View = {
  id: "stages",
  title: "Stages",
  suits: makesQuads,
  mount: (host, context) => new Stepper(host, context).show(0),
};
