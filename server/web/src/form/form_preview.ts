import type { Api, Fields } from "../api";
import { h } from "../dom";
import { LivePreview } from "../scene/preview";
import type { Job } from "../types";
import type { SettingsForm } from "./settings_form";

/** The chosen model beside the form; and its quads, from the first change of a setting. */
export class FormPreview {
  readonly element = h("section", { class: "stage", "aria-label": "Preview", hidden: true });
  private model?: { input: string; preview: LivePreview };
  private shown = new AbortController();

  constructor(
    private readonly api: Api,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.shown.abort());
  }

  /** `holder` is a job whose source is the model. */
  setModel(holder: Job | undefined): void {
    this.shown.abort();
    this.shown = new AbortController();
    this.element.hidden = !holder;
    this.model = holder && {
      input: `job:${holder.id}`,
      preview: new LivePreview(this.element, this.api, this.shown.signal),
    };
  }

  follow(form: SettingsForm): void {
    if (!this.model) return;
    const fields: Fields = { input: this.model.input };
    const quads = form.touched && form.applies("quads") && form.kind.settings.find(({ name }) => name === "quads");
    if (quads) fields.quads = quads.default ?? [];
    for (const [name, entries] of Map.groupBy(form.settings(), ([name]) => name)) {
      if (quads || name !== "file") fields[name] = entries.map(([, value]) => value);
    }
    this.model.preview.update(fields);
  }
}
