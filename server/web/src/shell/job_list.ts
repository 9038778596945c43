import { VIEW_LABEL, type Api } from "../api";
import { h } from "../dom";
import type { JobHeading } from "../types";
import { baseName, count, moment, setText, words } from "./text";

const PAGE_SIZE = 50;
const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];

/** One page of the jobs, newest first. It is one stop for Tab; the arrow keys move within it. */
export class JobList {
  readonly element: HTMLElement;
  private readonly list = h("ul", { keydown: (event) => this.move(event as KeyboardEvent) });
  private readonly filter = h(
    "select",
    { "aria-label": "Show jobs that are", change: () => this.turn([]) },
    h("option", { value: "" }, "All"),
    ...STATES.map((state) => h("option", { value: state }, words(state))),
  );
  private readonly newer = h(
    "button",
    { click: () => this.pages.length && this.turn(this.pages.slice(0, -1)) },
    "Newer",
  );
  private readonly older = h("button", { click: () => this.next && this.turn([...this.pages, this.next]) }, "Older");
  private readonly range = h("span", { class: "muted" });
  private readonly pager = h("div", { class: "pager", hidden: true }, this.newer, this.range, this.older);
  private readonly empty = h("p", { class: "muted empty", hidden: true });
  private rows = new Map<string, HTMLElement>();
  /** The token of each page after the first, up to the one shown. */
  private pages: string[] = [];
  private next = "";
  private current?: string;

  constructor(
    private readonly api: Api,
    private readonly askForUpdate: () => void,
  ) {
    const head = h("div", { class: "head" }, h("h2", {}, "Jobs"), this.filter);
    this.element = h("nav", { class: "jobs", "aria-label": "Jobs" }, head, this.empty, this.list, this.pager);
  }

  async update(): Promise<void> {
    const pages = this.pages;
    const query = new URLSearchParams({ limit: String(PAGE_SIZE), not_label: VIEW_LABEL });
    if (this.filter.value) query.set("state", this.filter.value);
    if (pages.length > 0) query.set("page", pages.at(-1) ?? "");
    const { jobs, next } = await this.api.json<{ jobs: JobHeading[]; next: string | null }>(`/v1/jobs?${query}`);
    if (pages !== this.pages) return;
    this.next = next ?? "";
    this.showRows(jobs);
    const before = pages.length * PAGE_SIZE;
    setText(this.range, jobs.length > 0 ? `${count(before + 1)}–${count(before + jobs.length)}` : "");
    setText(this.empty, this.filter.value ? `No ${this.filter.value} jobs.` : "Your jobs will appear here.");
    this.empty.hidden = jobs.length > 0;
    this.pager.hidden = pages.length === 0 && !next;
    // A button that is truly disabled would lose the focus.
    this.newer.ariaDisabled = String(pages.length === 0);
    this.older.ariaDisabled = String(!next);
  }

  /** Marks the job whose page is open. */
  mark(id: string | undefined): void {
    this.current = id;
    const links = this.links();
    for (const link of links) link.ariaCurrent = link.dataset.id === id ? "page" : null;
    const stop = links.find((link) => link === document.activeElement) ?? links.find((link) => link.ariaCurrent);
    for (const link of links) link.tabIndex = link === (stop ?? links[0]) ? 0 : -1;
  }

  private turn(pages: string[]): void {
    this.pages = pages;
    this.next = "";
    this.list.scrollTop = 0;
    this.askForUpdate();
  }

  // Jobs never change their order, so a row that stays is never moved, and keeps the focus.
  private showRows(jobs: JobHeading[]): void {
    const focused = this.list.contains(document.activeElement);
    const rows = new Map(jobs.map((job) => [job.id, fill(this.rows.get(job.id) ?? newRow(job), job)]));
    for (const [id, row] of this.rows) if (!rows.has(id)) row.remove();
    let place = this.list.firstElementChild;
    for (const row of rows.values()) {
      if (row === place) place = row.nextElementSibling;
      else this.list.insertBefore(row, place);
    }
    this.rows = rows;
    if (focused && !this.list.contains(document.activeElement)) (this.links().at(-1) ?? this.filter).focus();
    this.mark(this.current);
  }

  private move(event: KeyboardEvent): void {
    const links = this.links();
    const at = links.indexOf(event.target as HTMLAnchorElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    links[to]?.focus();
    this.mark(this.current);
  }

  private links(): HTMLAnchorElement[] {
    return [...this.list.querySelectorAll("a")];
  }
}

function newRow(job: JobHeading): HTMLElement {
  const link = h(
    "a",
    { href: `#/jobs/${job.id}`, "data-id": job.id, title: job.input },
    h("span", { class: "name" }, baseName(job.input)),
    h("time", { datetime: job.submitted }, moment(job.submitted)),
    h("span", { class: "state" }),
  );
  return h("li", {}, link);
}

function fill(row: HTMLElement, job: JobHeading): HTMLElement {
  const state = row.querySelector<HTMLElement>(".state");
  if (!state) return row;
  const done = job.state === "running" && job.progress ? ` ${Math.round(job.progress.done * 100)}%` : "";
  state.dataset.state = job.state;
  setText(state, `${words(job.kind)} · ${job.state}${done}`);
  return row;
}
