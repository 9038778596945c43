import { type Api, ApiError, VIEW_LABEL } from "../api";
import { baseName } from "../shell/text";
import type { Job, JobHeading } from "../types";

const LONGEST_PAGE = 1000;

async function* allJobs(api: Api): AsyncGenerator<JobHeading> {
  const query = new URLSearchParams({ limit: String(LONGEST_PAGE) });
  for (;;) {
    const { jobs, next } = await api.json<{ jobs: JobHeading[]; next: string | null }>(`/v1/jobs?${query}`);
    yield* jobs;
    if (!next) return;
    query.set("page", next);
  }
}

async function forget(api: Api, id: string): Promise<void> {
  try {
    await api.fetch(`/v1/jobs/${id}`, { method: "DELETE" });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "not_found")) throw error;
  }
}

/**
 * Deletes a job, and the page's own jobs on its source and its results, which would keep those on the server. They are
 * known by their inputs' names. Where another model has the same name, its views are only made again.
 */
export async function deleteJob(api: Api, job: Job): Promise<void> {
  await forget(api, job.id); // First, so that no view can start from it.
  const names = new Set([job.input, ...job.artefacts.map(({ name }) => name)].map(baseName));
  const views = [];
  for await (const { id, label, client, input } of allJobs(api)) {
    if (label === VIEW_LABEL && client === job.client && names.has(baseName(input))) views.push(id);
  }
  for (const id of views) await forget(api, id);
}
