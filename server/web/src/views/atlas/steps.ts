// Charting, flattening and packing. Each is one unwrap job, which runs the steps before it too.
import type { Fields } from "../../api";
import { h } from "../../dom";
import { Downloads } from "../../job/downloads";
import { resultIn } from "../../scene/load";
import { remeshes } from "../../scene/settings";
import type { Job } from "../../types";
import type { ViewContext } from "../view";

export const STEPS = [
  { until: "charts", name: "Chart", title: "Charted", help: "Choose the seams" },
  { until: "flat", name: "Flatten", title: "Flattened", help: "Choose the seams, and lay the islands flat" },
  { until: "packed", name: "Pack", title: "Packed", help: "Choose the seams, lay the islands flat, and pack them" },
] as const;
export type Step = (typeof STEPS)[number];

export type Mesh = "result" | "source";

const ATLAS_SETTINGS = ["resolution", "texture_format", "margin", "density", "udim", "turns", "per_material"];
const MODEL_FORMATS = ["glb", "vrm", "gltf", "obj"];

export function modelFormatsOf(job: Job): string[] {
  return MODEL_FORMATS.filter((format) => resultIn(job, format));
}

export function stepFields(job: Job, mesh: Mesh, { until }: Step): Fields {
  const formats = modelFormatsOf(job);
  // Only an OBJ holds quads, whose edge loops the seams follow.
  const best = remeshes(job) && formats.includes("obj") ? "obj" : formats[0]!;
  const fields: Fields = {
    input: mesh === "source" ? `job:${job.id}` : `job:${job.id}/${resultIn(job, best)!.name}`,
    format: until === "packed" ? [...new Set([...formats, "glb"])] : "glb",
    until,
  };
  for (const name of ATLAS_SETTINGS) {
    const value = job.settings[name];
    if (value !== undefined && value !== false) fields[name] = value;
  }
  return fields;
}

export class StepButtons {
  readonly element: HTMLElement;
  private readonly buttons: HTMLButtonElement[];
  readonly afterwards = h("div", { class: "atlas-afterwards", role: "group", "aria-label": "The packed model" });

  constructor(
    private readonly context: ViewContext,
    run: (step: Step) => void,
  ) {
    this.buttons = STEPS.map((step) => h("button", { type: "button", title: step.help, click: () => run(step) }));
    this.element = h(
      "div",
      { class: "atlas-steps", role: "group", "aria-label": "Unwrap anew" },
      h("span", { class: "muted" }, "Unwrap anew"),
      ...this.buttons,
    );
    this.show(0, null);
  }

  /** The first `done` steps are done, and that of `current` is in view. */
  show(done: number, current: Step | null): void {
    STEPS.forEach((step, i) => {
      const button = this.buttons[i]!;
      button.replaceChildren(h("span", { class: "atlas-step-mark" }, i < done ? "✓" : String(i + 1)), step.name);
      button.ariaLabel = i < done ? `${step.name}, done` : step.name;
      button.ariaCurrent = step === current ? "step" : null;
      button.classList.toggle("done", i < done);
    });
    this.afterwards.replaceChildren();
  }

  /** Offers a packed result, which these fields made. */
  offer(packed: Job, fields: Fields): void {
    const { context } = this;
    const fail = (error: unknown) => void (context.signal.aborted || context.fail(error));
    // Without the page's own label it joins the list of jobs, straight from the cache.
    const keep = async () =>
      context.open((await context.api.run("unwrap", { ...fields, label: "" }, context.signal)).id);
    const downloads = new Downloads(context.api, { ...packed, input: context.job.input }, fail).results();
    this.afterwards.replaceChildren(
      h("span", { class: "muted" }, "The packed model"),
      h("button", { type: "button", click: () => void keep().catch(fail) }, "Open as a job"),
      ...downloads,
    );
  }
}
