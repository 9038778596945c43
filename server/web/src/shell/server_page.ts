import { h } from "../dom";
import type { Cache, Queue, Worker } from "../types";
import type { PageContext } from "./page";
import { card, facts, table } from "./tables";
import { bytes, count, words } from "./text";

const POLL_MS = 2000;

/** The queue, the workers and the cache, until the page is left. */
export function showServer(host: HTMLElement, { api, server, connection, signal }: PageContext): Promise<void> {
  document.title = "Server · Vix";
  const cards = h("div", { class: "cards" });
  const about = h(
    "p",
    { class: "muted" },
    `Vix ${server.version}, taking uploads of up to ${bytes(server.upload_limit)}.`,
  );
  host.append(h("div", { class: "heading" }, h("h1", {}, "Server"), about), cards);
  return connection.poll(POLL_MS, signal, async () => {
    const [queue, { workers }, cache] = await Promise.all([
      api.json<Queue>("/v1/queue", { signal }),
      api.json<{ workers: Worker[] }>("/v1/workers", { signal }),
      api.json<Cache>("/v1/cache", { signal }),
    ]);
    [queueCard(queue), cacheCard(cache), workersCard(workers)].forEach((fresh, index) => {
      const shown = cards.children[index];
      if (!shown) cards.append(fresh);
      else if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);
    });
  });
}

function queueCard(queue: Queue): HTMLElement {
  return card(
    "Queue",
    queue.paused && h("p", { class: "warn" }, "Paused: it accepts jobs and starts none."),
    facts([
      ["Running", count(queue.running)],
      ["Queued", count(queue.queued)],
      ["Limit", queue.limit > 0 && count(queue.limit)],
    ]),
  );
}

function cacheCard(cache: Cache): HTMLElement {
  const asked = cache.hits + cache.misses;
  return card(
    "Cache",
    facts([
      ["Size", bytes(cache.bytes) + (cache.limit_bytes > 0 ? ` of ${bytes(cache.limit_bytes)}` : "")],
      ["Results", count(cache.results)],
      ["Hits", asked > 0 && `${count(cache.hits)} of ${count(asked)} (${Math.round((100 * cache.hits) / asked)}%)`],
      ["Free on disk", bytes(cache.disk_free_bytes)],
    ]),
  );
}

function workersCard(workers: Worker[]): HTMLElement {
  const rows = workers.map((worker) => [
    worker.name,
    worker.host,
    words(worker.state) + (worker.reason ? `: ${worker.reason}` : ""),
    count(worker.cores),
    bytes(worker.memory_bytes),
    count(worker.jobs_done),
  ]);
  const element = card(
    "Workers",
    rows.length > 0
      ? table(["Name", "Host", "State", "Cores", "Memory", "Jobs done"], rows)
      : h("p", { class: "warn" }, "No worker is connected. Jobs wait until one is."),
  );
  element.classList.add("wide");
  return element;
}
