import { ApiError, VIEW_LABEL } from "../api";
import { h } from "../dom";
import type { PageContext } from "../shell/page";
import { problem } from "../shell/problem";
import { bytes, setText } from "../shell/text";
import type { Job } from "../types";
import { pickedIn, type Picked } from "./files";
import { sourcesIn, type Source } from "./source";

/** Chooses the model, and sends it at once as a `view` job, whose id then stands for it. */
export class SourcePicker {
  readonly element: HTMLElement;
  private readonly name = h("strong", {}, "Drop a model here");
  private readonly note = h(
    "span",
    { class: "muted", role: "status" },
    "GLB, glTF, FBX, OBJ, VRM, PLY, STL and more. If it has textures, drop them too, or its folder, or a zip.",
  );
  private readonly progress = h("progress", { "aria-label": "Upload", hidden: true });
  private readonly more = h("div", { class: "more" });
  private source?: Source;
  private sent?: Promise<Job>;
  private sending = new AbortController();

  /** `changed` gets the job that holds the model, or nothing while there is none. */
  constructor(
    private readonly context: PageContext,
    private readonly changed: (holder?: Job) => void,
  ) {
    const buttons = h(
      "div",
      { class: "row" },
      ...this.chooser("Choose files", false),
      ...this.chooser("Choose a folder", true),
    );
    this.element = h("div", { class: "drop" }, this.name, this.note, this.progress, this.more, buttons);
    context.signal.addEventListener("abort", () => this.sending.abort());
  }

  /** Uses an earlier job's source. */
  reuse(job: Job): void {
    this.show(job.input, "Already on the server");
    this.sent = Promise.resolve(job);
    this.changed(job);
  }

  async take(files: Picked[]): Promise<void> {
    if (files.length === 0) return;
    const sources = await sourcesIn(files);
    this.forget();
    this.more.replaceChildren();
    if (sources.length === 0)
      return this.show("No model among these files", "Drop one such as a GLB, an FBX or an OBJ");
    if (sources.length === 1) return this.choose(sources[0]);
    this.show(`${sources.length} models`, "Which one do you mean?");
    const which = h(
      "select",
      { "aria-label": "Which model", change: () => this.choose(sources[which.selectedIndex - 1]) },
      h("option", { disabled: true, selected: true }, "Choose a model…"),
      ...sources.map(({ name }) => h("option", {}, name)),
    );
    this.more.append(which);
    which.focus();
  }

  /** The model as the API names it, once it has been sent. It sends it again if that failed. */
  async input(): Promise<string> {
    const sent = this.sent ?? (this.source && this.send(this.source));
    if (!sent) throw new ApiError({ code: "no_model", message: "Drop a model, or choose one.", retryable: false });
    return `job:${(await sent).id}`;
  }

  private choose(source: Source | undefined): void {
    this.forget();
    this.source = source;
    // The failure is shown where the model is.
    if (source) this.send(source).catch(() => undefined);
  }

  private forget(): void {
    this.sending.abort();
    this.sending = new AbortController();
    this.source = this.sent = undefined;
    this.progress.hidden = true;
    this.changed();
  }

  private async send(source: Source): Promise<Job> {
    const { signal } = this.sending;
    this.more.querySelector(".problem")?.remove();
    this.show(source.name, `Sending ${bytes(source.size)}…`);
    this.progress.value = 0;
    this.progress.hidden = false;
    try {
      const job = await (this.sent = this.post(source, signal));
      this.show(source.name, bytes(source.size));
      this.changed(job);
      return job;
    } catch (error) {
      if (signal.aborted) throw error;
      this.sent = undefined;
      this.show(source.name, "Not sent");
      this.more.append(problem(error));
      throw error;
    } finally {
      if (!signal.aborted) this.progress.hidden = true;
    }
  }

  private async post(source: Source, signal: AbortSignal): Promise<Job> {
    const { api, server } = this.context;
    // A browser that is cut off in mid-upload shows a lost connection, and not the server's reason.
    if (source.size > server.upload_limit) {
      const message = `This is ${bytes(source.size)}, and the server takes up to ${bytes(server.upload_limit)}.`;
      throw new ApiError({ code: "too_large", message, retryable: false });
    }
    const form = new FormData();
    form.append("label", VIEW_LABEL);
    form.append("priority", "50");
    source.addTo(form);
    return api.submit("view", form, signal, (share) => (this.progress.value = share));
  }

  private show(name: string, note: string): void {
    setText(this.name, name);
    setText(this.note, note);
  }

  private chooser(title: string, folder: boolean): HTMLElement[] {
    const change = () => {
      this.take(pickedIn(input)).catch((error: unknown) => this.more.replaceChildren(problem(error)));
      input.value = "";
    };
    const input = h("input", { type: "file", multiple: true, webkitdirectory: folder, hidden: true, change });
    return [h("button", { type: "button", click: () => input.click() }, title), input];
  }
}
