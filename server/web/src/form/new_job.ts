import "./form.css";
import { h } from "../dom";
import { openJob, type PageContext } from "../shell/page";
import { problem } from "../shell/problem";
import { setText, words } from "../shell/text";
import type { Job, Kind } from "../types";
import type { Picked } from "./files";
import { FormPreview } from "./form_preview";
import { PRESENTATIONS } from "./presentation";
import { SettingsForm } from "./settings_form";
import { SourcePicker } from "./source_picker";

/** The page that makes a job: from new files, or from an earlier job's source and settings. */
export class NewJobPage {
  private readonly picker: SourcePicker;
  private readonly preview: FormPreview;
  private readonly help = h("p", { class: "help", id: "kind-help" });
  private readonly slot = h("div", { input: (event) => this.edited(event), change: (event) => this.edited(event) });
  private readonly trouble = h("div");
  private readonly button = h("button", { class: "primary" }, "Run");
  /** Each kind keeps what was set for it. */
  private readonly forms = new Map<Kind, SettingsForm>();
  private form?: SettingsForm;

  constructor(
    host: HTMLElement,
    private readonly context: PageContext,
    private readonly earlier?: Job,
  ) {
    const title = earlier ? "Run again" : "New job";
    document.title = `${title} · Vix`;
    this.preview = new FormPreview(context.api, context.signal);
    this.picker = new SourcePicker(context, (holder) => {
      this.trouble.replaceChildren();
      this.preview.setModel(holder);
      this.changed();
    });
    const submit = (event: Event) => {
      event.preventDefault();
      void this.submit();
    };
    const form = h(
      "form",
      { "aria-label": "Settings", submit },
      h("div", { class: "scroll" }, this.kindField(), this.slot),
      h("div", { class: "foot" }, this.trouble, this.button),
    );
    host.classList.add("new-job");
    host.append(h("div", { class: "model" }, h("h1", {}, title), this.picker.element, this.preview.element), form);
    if (earlier) this.picker.reuse(earlier);
  }

  take(files: Picked[]): void {
    this.picker.take(files).catch((error: unknown) => this.trouble.replaceChildren(problem(error)));
  }

  private kindField(): HTMLElement {
    const kinds = this.context.kinds.toSorted((a, b) => Number(a.name === "view") - Number(b.name === "view"));
    const options = kinds.map(({ name }) =>
      h("option", { value: name, selected: name === this.earlier?.kind }, PRESENTATIONS[name]?.title ?? words(name)),
    );
    const change = () => this.choose(kinds[select.selectedIndex]);
    const select = h("select", { id: "kind", "aria-describedby": "kind-help", change }, ...options);
    change();
    return h("div", { class: "field" }, h("label", { for: "kind" }, "Kind of job"), select, this.help);
  }

  private choose(kind: Kind | undefined): void {
    if (!kind) return;
    const earlier = this.earlier?.kind === kind.name ? this.earlier : undefined;
    this.form = this.forms.get(kind) ?? new SettingsForm(kind, this.context.run, earlier);
    this.forms.set(kind, this.form);
    const needed = new Intl.ListFormat("en", { type: "disjunction" }).format(kind.needs_any);
    setText(this.help, `${kind.help}.${needed && ` Choose at least one ${needed}.`}`);
    this.slot.replaceChildren(this.form.element);
    this.trouble.replaceChildren();
    this.changed();
  }

  // What is typed counts once it is whole, so that half a number starts no job.
  private edited({ type, target }: Event): void {
    const typed = (target as Element).matches("[type=text], [type=number], textarea");
    if (type === (typed ? "change" : "input")) this.changed();
  }

  private changed(): void {
    if (this.form) this.preview.follow(this.form);
  }

  private async submit(): Promise<void> {
    const { form, button } = this;
    if (!form || button.ariaDisabled) return;
    const { api, signal } = this.context;
    button.ariaDisabled = "true";
    this.trouble.replaceChildren();
    try {
      setText(button, "Sending…");
      const body = new FormData();
      for (const [name, value] of form.settings()) body.append(name, value);
      for (const format of form.chosenFormats()) body.append("format", format);
      body.append("input", await this.picker.input());
      const sent = (share: number) => setText(button, `Sending… ${Math.round(share * 100)}%`);
      openJob((await api.submit(form.kind.name, body, signal, sent)).id);
    } catch (error) {
      this.trouble.replaceChildren(problem(error));
    } finally {
      button.ariaDisabled = null;
      setText(button, "Run");
    }
  }
}
