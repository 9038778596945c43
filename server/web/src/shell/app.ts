import "./app.css";
import type { Api } from "../api";
import { h } from "../dom";
import { acceptDrops, type Picked } from "../form/files";
import { NewJobPage } from "../form/new_job";
import { JobPage } from "../job/job_page";
import type { Job, Kinds, Queue, Server } from "../types";
import { Connection } from "./connection";
import { JobList } from "./job_list";
import type { PageContext } from "./page";
import { problem } from "./problem";
import { showServer } from "./server_page";
import { count, setText } from "./text";

const POLL_MS = 2000;

export async function showApp(api: Api): Promise<void> {
  // A link with a token that is opened in this tab changes only the fragment.
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
  const connection = new Connection();
  document.body.replaceChildren(connection.banner);
  const met = new AbortController();
  await connection.poll(POLL_MS, met.signal, async () => {
    const [kinds, server] = await Promise.all([api.json<Kinds>("/v1/kinds"), api.json<Server>("/v1/server")]);
    met.abort();
    new App({ ...kinds, api, server, connection }).route();
  });
}

/** The frame around every page, and the choice of page by the address. */
class App {
  private readonly main = h("main", { tabindex: -1 });
  private readonly list: JobList;
  private page = new AbortController();
  private form?: NewJobPage;
  /** Files that were dropped on another page, on their way to the form. */
  private dropped?: Picked[];

  constructor(private readonly context: Omit<PageContext, "signal">) {
    const { api, connection } = context;
    this.list = new JobList(api, () => connection.refresh());
    const queue = h("a", { href: "#/server", class: "queue" }, "Server");
    const header = h(
      "header",
      {},
      h("span", { class: "brand" }, "Vix"),
      h("a", { href: "#/", class: "button" }, "New job"),
      queue,
    );
    document.body.replaceChildren(
      header,
      connection.banner,
      h("div", { class: "frame" }, this.list.element, this.main),
    );
    void connection.poll(POLL_MS, connection.signal, async () => {
      const [now] = await Promise.all([api.json<Queue>("/v1/queue"), this.list.update()]);
      setText(queue, `Server: ${describe(now)}`);
      queue.dataset.state = now.paused ? "queued" : now.running > 0 ? "running" : "succeeded";
    });
    addEventListener("hashchange", () => this.navigated(), { signal: connection.signal });
    connection.signal.addEventListener("abort", () => this.page.abort());
    acceptDrops(
      (files) => this.take(files),
      (error) => this.main.prepend(problem(error)),
    );
  }

  route(): void {
    this.page.abort();
    this.page = new AbortController();
    this.form = undefined;
    const context = { ...this.context, signal: this.page.signal };
    const host = h("div", { class: "page" });
    this.main.replaceChildren(host);
    const [, name, id, tab] = /^#\/(\w+)(?:\/([\w-]+)(?:\/([\w-]+))?)?/.exec(location.hash) ?? [];
    this.list.mark(name === "jobs" ? id : undefined);
    const show = async () => {
      if (name === "server") await showServer(host, context);
      else if (name === "jobs" && id) await new JobPage(host, context).show(id, tab);
      else await this.showForm(host, context, name === "again" ? id : undefined);
    };
    show().catch((error: unknown) => host.replaceChildren(problem(error)));
  }

  private navigated(): void {
    this.route();
    this.context.connection.refresh();
    if (!this.list.element.contains(document.activeElement)) this.main.focus();
    scrollTo(0, 0); // In a narrow window, the list is below the page.
  }

  private async showForm(host: HTMLElement, context: PageContext, again?: string): Promise<void> {
    const earlier = again ? await context.api.json<Job>(`/v1/jobs/${again}`, { signal: context.signal }) : undefined;
    this.form = new NewJobPage(host, context, earlier);
    if (this.dropped) this.form.take(this.dropped);
    this.dropped = undefined;
  }

  private take(files: Picked[]): void {
    if (this.form) return this.form.take(files);
    this.dropped = files;
    location.hash = "#/";
  }
}

function describe({ running, queued, paused }: Queue): string {
  const parts = [paused && "paused", running && `${count(running)} running`, queued && `${count(queued)} queued`];
  return parts.filter(Boolean).join(", ") || "idle";
}
