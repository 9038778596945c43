import type { Api } from "../api";
import { h } from "../dom";
import { problem } from "../shell/problem";
import { card, facts } from "../shell/tables";
import { bytes, duration, words } from "../shell/text";
import type { Job, Kind } from "../types";

/** All that is known of a job that has ended, as cards. */
export function detailsOf(api: Api, job: Job, kind: Kind | undefined, signal: AbortSignal): HTMLElement[] {
  const cards = [about(job), settings(job, kind), stages(job), log(api, job, signal), report(job)];
  return cards.filter((each) => each !== undefined);
}

function about(job: Job): HTMLElement {
  return card(
    "Job",
    facts([
      ["Id", h("code", {}, job.id)],
      ["Input", job.input],
      ["Label", job.label],
      ["Client", job.client],
      ["Submitted", new Date(job.submitted).toLocaleString()],
      ["Took", job.ended && duration((Date.parse(job.ended) - Date.parse(job.submitted)) / 1000)],
      ["Cache", job.cached ? "The result came from the cache" : job.cache_miss],
      ["Peak memory", job.peak_memory_bytes > 0 && bytes(job.peak_memory_bytes)],
      ["Error code", job.error && h("code", {}, job.error.code)],
    ]),
  );
}

function settings(job: Job, kind: Kind | undefined): HTMLElement {
  const rows = Object.entries(job.settings).map(([name, value]): [string, HTMLElement | false] => {
    const usual = kind?.settings.find((setting) => setting.name === name)?.default;
    const text = typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(", ");
    return [words(name), text !== "" && h(value === usual ? "span" : "mark", {}, text)];
  });
  return card("Settings", facts(rows));
}

function stages(job: Job): HTMLElement | undefined {
  const times = Object.entries(job.stages);
  if (times.length === 0) return undefined;
  const max = Math.max(...Object.values(job.stages));
  const bar = (value: number) =>
    h("div", { class: "row" }, h("progress", { value, max, "aria-hidden": "true" }), duration(value));
  return card("Stage times", facts(times.map(([name, seconds]) => [words(name), bar(seconds)])));
}

function log(api: Api, job: Job, signal: AbortSignal): HTMLElement {
  const element = card("Log");
  api.json<{ entries: { time: string; text: string }[] }>(`/v1/jobs/${job.id}/log`, { signal }).then(
    ({ entries }) =>
      element.append(facts(entries.map(({ time, text }) => [new Date(time).toLocaleTimeString(), text]))),
    (error: unknown) => element.append(problem(error)),
  );
  return element;
}

function report(job: Job): HTMLElement | undefined {
  return job.report ? card("Report", h("pre", { tabindex: 0 }, JSON.stringify(job.report, null, 2))) : undefined;
}
