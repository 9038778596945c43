import type { Job, JobError, SettingValue } from "./types";

/** Jobs with this label are the page's own, made to show something. The list of jobs leaves them out. */
export const VIEW_LABEL = "vix-web-view";

const RETRY_MS = 1000;
const NO_ANSWER: JobError = { code: "server_unavailable", message: "The server does not answer.", retryable: true };

export class ApiError extends Error {
  readonly code: string;
  readonly retryable: boolean;

  /** `status` is that of the HTTP answer, or 0 where there was none. */
  constructor(
    error: JobError,
    readonly status = 0,
  ) {
    super(error.message);
    this.code = error.code;
    this.retryable = error.retryable;
  }
}

export type Fields = Record<string, SettingValue | File | (SettingValue | File)[]>;

export class Api {
  constructor(private readonly token: string) {}

  /** Throws an ApiError unless the answer is a success. */
  async fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const response = await this.send(path, init);
    if (response.ok) return response;
    throw refusal(response.status, await response.json().catch(() => null));
  }

  async json<Value>(path: string, init: RequestInit = {}): Promise<Value> {
    return (await (await this.fetch(path, init)).json()) as Value;
  }

  artefact(job: Job, name: string, signal: AbortSignal): Promise<Response> {
    return this.fetch(`/v1/jobs/${job.id}/artefacts/${name.split("/").map(encodeURIComponent).join("/")}`, { signal });
  }

  /** Tells of each change until the job has ended, through lost connections. */
  async watch(id: string, signal: AbortSignal, changed: (job: Job) => void = () => undefined): Promise<Job> {
    for (;;) {
      try {
        for await (const job of events<Job>(await this.fetch(`/v1/jobs/${id}/events`, { signal }))) {
          changed(job);
          if (job.state !== "queued" && job.state !== "running") return job;
        }
      } catch (error) {
        if (signal.aborted || (error instanceof ApiError && !error.retryable)) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** Runs a job of the page's own, and cancels it if the signal comes first. Throws an ApiError unless it succeeds. */
  async run(kind: string, fields: Fields, signal: AbortSignal, changed?: (job: Job) => void): Promise<Job> {
    const body = new FormData();
    const all: Fields = { label: VIEW_LABEL, priority: 50, ...fields };
    for (const [name, given] of Object.entries(all)) {
      for (const value of [given].flat()) body.append(name, value instanceof File ? value : String(value));
    }
    let job = await this.json<Job>(`/v1/jobs/${kind}`, { method: "POST", body });
    try {
      if (job.state !== "succeeded") job = await this.watch(job.id, signal, changed);
    } catch (error) {
      if (signal.aborted) void this.fetch(`/v1/jobs/${job.id}/cancel`, { method: "POST" }).catch(() => undefined);
      throw error;
    }
    signal.throwIfAborted();
    if (job.error) throw new ApiError(job.error);
    return job;
  }

  /** Posts a job, telling what share of the form has been sent, which fetch can't. The job may already have failed. */
  submit(kind: string, form: FormData, signal: AbortSignal, sent: (share: number) => void): Promise<Job> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open("POST", `/v1/jobs/${kind}`);
      request.responseType = "json";
      if (this.token) request.setRequestHeader("Authorization", `Bearer ${this.token}`);
      request.upload.onprogress = (event) => sent(event.loaded / (event.total || 1));
      request.onerror = () => reject(new ApiError(NO_ANSWER));
      request.onabort = () => reject(signal.reason as Error);
      request.onload = () => {
        const job = request.response as Job | null;
        if (job?.id) resolve(job);
        else reject(refusal(request.status, job));
      };
      signal.addEventListener("abort", () => request.abort());
      request.send(form);
    });
  }

  private async send(path: string, init: RequestInit): Promise<Response> {
    try {
      return await fetch(path, { ...init, headers: this.token ? { Authorization: `Bearer ${this.token}` } : {} });
    } catch (error) {
      if (init.signal?.aborted) throw error;
      throw new ApiError(NO_ANSWER);
    }
  }
}

function refusal(status: number, body: unknown): ApiError {
  // With no error of Vix's own, the answer is a proxy's, and a 5xx means that the server is away.
  const unexplained = { code: "internal", message: `The server answered ${status}.`, retryable: false };
  return new ApiError((body as { error?: JobError } | null)?.error ?? (status > 500 ? NO_ANSWER : unexplained), status);
}

// EventSource can't send a token.
async function* events<Value>(response: Response): AsyncGenerator<Value> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (pending + read.value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6)) as Value;
  }
}
