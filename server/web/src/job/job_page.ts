import "./job.css";
import { h } from "../dom";
import { openJob, type PageContext } from "../shell/page";
import { problem } from "../shell/problem";
import { baseName, setText, words } from "../shell/text";
import type { Job } from "../types";
import { VIEWS } from "../views";
import { deleteJob } from "./deletion";
import { detailsOf } from "./details";
import { Downloads } from "./downloads";
import { Tabs, type Tab } from "./tabs";

/** A job, as it runs and once it has ended. */
export class JobPage {
  private readonly name = h("h1");
  private readonly state = h("span", { class: "state", role: "status" });
  private readonly actions = h("div", { class: "row actions" });
  private readonly trouble = h("div", { class: "notes" });
  private readonly body = h("div", { class: "body" });
  private readonly fail = (error: unknown) => this.trouble.replaceChildren(problem(error));

  constructor(
    private readonly host: HTMLElement,
    private readonly context: PageContext,
  ) {}

  async show(id: string, tab: string | undefined): Promise<void> {
    const { api, signal, connection } = this.context;
    let job = await api.json<Job>(`/v1/jobs/${id}`, { signal });
    this.host.classList.add("job");
    const title = h("div", { class: "title" }, this.name, this.state);
    this.host.append(h("div", { class: "heading" }, title, this.actions), this.trouble, this.body);
    if (job.state === "queued" || job.state === "running") {
      job = await this.follow(job);
      connection.refresh();
    }
    const focused = this.host.contains(document.activeElement);
    this.showHeading(job);
    this.showEnded(job, tab);
    if (focused) this.host.closest("main")?.focus();
  }

  private showHeading(job: Job): void {
    setText(this.name, baseName(job.input));
    setText(this.state, `${words(job.kind)} · ${job.state}${job.cached ? ", from the cache" : ""}`);
    this.state.dataset.state = job.state;
    document.title = `${baseName(job.input)} · ${job.state} · Vix`;
  }

  private follow(first: Job): Promise<Job> {
    const { api, signal } = this.context;
    const stage = h("strong");
    const bar = h("progress", { "aria-label": "Progress" });
    const note = h("p", { class: "muted" });
    const cancel = () => void api.fetch(`/v1/jobs/${first.id}/cancel`, { method: "POST" }).catch(this.fail);
    this.body.append(h("div", { class: "card running" }, stage, bar, note, h("button", { click: cancel }, "Cancel")));
    const changed = (job: Job) => {
      this.showHeading(job);
      const queued = job.state === "queued";
      setText(stage, queued ? "Waiting" : words(job.progress?.stage || "starting"));
      if (job.progress && !queued) bar.value = job.progress.done;
      else bar.removeAttribute("value");
      const where = job.worker ? `${Math.round((job.progress?.done ?? 0) * 100)}%, on ${job.worker}` : "";
      setText(note, queued ? words(job.waiting ?? "") : where);
    };
    changed(first);
    return api.watch(first.id, signal, changed);
  }

  private showEnded(job: Job, tab: string | undefined): void {
    const downloads = job.state === "succeeded" ? new Downloads(this.context.api, job, this.fail) : undefined;
    const again = h("a", { class: downloads ? "button" : "button primary", href: `#/again/${job.id}` }, "Run again…");
    this.actions.replaceChildren(
      ...(downloads?.results() ?? []),
      again,
      h("button", { click: () => this.askToDelete(job) }, "Delete"),
    );
    const notes = h(
      "div",
      { class: "notes" },
      job.error ? problem(job.error) : summary(job.summary),
      warnings(job.warnings),
    );
    const tabs = new Tabs(this.tabsOf(job, downloads), this.context.signal, (id) =>
      history.replaceState(null, "", `#/jobs/${job.id}/${id}`),
    );
    this.body.replaceChildren(notes, tabs.element);
    tabs.open(tab);
  }

  private tabsOf(job: Job, downloads: Downloads | undefined): Tab[] {
    const { api, kinds } = this.context;
    const kind = kinds.find(({ name }) => name === job.kind);
    const details = cardsTab("details", (signal) => detailsOf(api, job, kind, signal));
    if (!downloads || !kind) return [details];
    const views = VIEWS.filter((view) => view.suits(job)).map((view): Tab => ({
      id: view.id,
      title: view.title,
      mount: (host, context) => view.mount(host, { ...context, api, job, kind, open: openJob }),
    }));
    return [...views, cardsTab("files", () => [downloads.files()]), details];
  }

  private askToDelete(job: Job): void {
    const { api } = this.context;
    const remove = () => void deleteJob(api, job).then(() => location.replace("#/"), this.fail);
    const dialog = h(
      "dialog",
      { class: "card", "aria-label": "Delete this job?", close: () => dialog.remove() },
      h("h2", {}, "Delete this job?"),
      h("p", {}, "Its result can no longer be downloaded. This can't be undone."),
      h(
        "form",
        { method: "dialog", class: "row" },
        h("button", {}, "Keep it"),
        h("button", { class: "danger", click: remove }, "Delete it"),
      ),
    );
    this.host.append(dialog);
    dialog.showModal();
  }
}

function cardsTab(id: string, cards: (signal: AbortSignal) => HTMLElement[]): Tab {
  return {
    id,
    title: words(id),
    mount: (host, { signal }) => Promise.resolve(host.append(h("div", { class: "cards" }, ...cards(signal)))),
  };
}

// Both are folded, to leave the room to the model.
function summary(text: string): HTMLElement | false {
  const [first, ...rest] = text.split("\n").filter(Boolean);
  if (first === undefined) return false;
  if (rest.length === 0) return h("p", { class: "summary" }, first);
  // One that does not start with a sentence starts with a table, aligned by spaces.
  if (!first.endsWith(".")) return folded("summary", "Summary", h("pre", { tabindex: 0 }, text));
  return folded("summary", first, list(rest));
}

function warnings(sentences: string[]): HTMLElement | false {
  const title = sentences.length === 1 ? "1 warning" : `${sentences.length} warnings`;
  return sentences.length > 0 && folded("warnings", title, list(sentences));
}

function list(lines: string[]): HTMLElement {
  return h("ul", {}, ...lines.map((line) => h("li", {}, line)));
}

function folded(name: string, title: string, content: HTMLElement): HTMLElement {
  return h("details", { class: name }, h("summary", {}, title), content);
}
