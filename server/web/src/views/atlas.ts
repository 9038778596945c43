import { h } from "../dom";
import { loadResult, loadSource, type Model } from "../scene/load";
import type { Job } from "../types";
import "./atlas.css";
import { Display } from "./atlas/display";
import { type Mesh, modelFormatsOf, type Step, StepButtons, stepFields, STEPS } from "./atlas/steps";
import type { View, ViewContext } from "./view";

const OWN_ATLASES: Record<Mesh, string> = { result: "Result", source: "Source" };

class AtlasPage {
  private readonly choice = h("select", { "aria-label": "Atlas of", change: () => this.choose() });
  private readonly stage = h("option", { hidden: true });
  private readonly steps: StepButtons;
  private readonly display: Display;
  private readonly done: Record<Mesh, number> = { result: 0, source: 0 };
  private mesh: Mesh = "result";
  private step: Step | null = null;
  private latest = new AbortController();

  constructor(
    host: HTMLElement,
    private readonly context: ViewContext,
  ) {
    this.choice.append(...Object.entries(OWN_ATLASES).map(([value, name]) => h("option", { value }, name)), this.stage);
    this.steps = new StepButtons(context, (step) => this.start(this.mesh, step));
    const toolbar = host.appendChild(h("div", { class: "toolbar" }));
    host.append(this.steps.afterwards);
    this.display = new Display(host, context.signal);
    toolbar.append(h("label", {}, "Atlas of ", this.choice), ...this.display.controls, this.steps.element);
  }

  /** Shows a mesh's own atlas, or what a step makes of it. What was asked for before is dropped. */
  async open(mesh: Mesh, step: Step | null): Promise<void> {
    this.latest.abort();
    this.latest = new AbortController();
    const context = { ...this.context, signal: AbortSignal.any([this.context.signal, this.latest.signal]) };
    try {
      context.busy(step ? `${step.help}…` : `Reading the ${mesh}…`);
      const made = step && (await this.run(context, mesh, step));
      this.display.show(await load(made ? { ...context, job: made } : context, made ? "result" : mesh));
      [this.mesh, this.step] = [mesh, step];
      if (step) this.done[mesh] = Math.max(this.done[mesh], STEPS.indexOf(step) + 1);
      this.steps.show(this.done[mesh], step);
      if (made && step.until === "packed") this.steps.offer(made, stepFields(context.job, mesh, step));
    } catch (error) {
      if (!context.signal.aborted) throw error;
    } finally {
      if (!context.signal.aborted) this.settle();
    }
  }

  private run({ api, job, signal }: ViewContext, mesh: Mesh, step: Step): Promise<Job> {
    return api.run("unwrap", stepFields(job, mesh, step), signal, ({ progress, waiting }) => {
      if (signal.aborted) return;
      this.context.busy(
        progress ? `Unwrapping: ${progress.stage}, ${Math.round(100 * progress.done)}%` : (waiting ?? "Unwrapping…"),
      );
    });
  }

  private start(mesh: Mesh, step: Step | null): void {
    this.open(mesh, step).catch((error) => this.context.fail(error));
  }

  private choose(): void {
    if (!this.stage.selected) this.start(this.choice.value as Mesh, null);
  }

  // The choice names what is in view, even after a failure.
  private settle(): void {
    this.context.busy("");
    this.stage.hidden = this.stage.disabled = !this.step;
    this.stage.text = this.step ? `${this.step.title} ${this.mesh}` : "";
    this.choice.value = this.step ? this.stage.value : this.mesh;
  }
}

function load(context: ViewContext, mesh: Mesh): Promise<Model> {
  return mesh === "source" ? loadSource(context) : loadResult(context);
}

export const atlasView: View = {
  id: "atlas",
  title: "Atlas",
  suits: (job) => modelFormatsOf(job).length > 0,
  mount: async (host, context) => new AtlasPage(host, context).open("result", null),
};
