// The API's JSON, as docs/http.md gives it.

export type JobState = "queued" | "running" | "succeeded" | "failed" | "cancelled";
export type SettingValue = string | number | boolean;

export interface JobError {
  code: string;
  message: string;
  retryable: boolean;
}

/** What a list shows of a job. */
export interface JobHeading {
  id: string;
  kind: string;
  state: JobState;
  cached: boolean;
  input: string;
  label: string;
  settings: Record<string, SettingValue | SettingValue[]>;
  submitted: string;
  ended: string | null;
  client: string;
  waiting: string | null;
  worker: string | null;
  cache_miss: string | null;
  progress?: { stage: string; done: number };
  error?: JobError;
}

export interface Artefact {
  name: string;
  sha256: string;
  size: number;
  url: string;
}

export interface Job extends JobHeading {
  formats: string[];
  artefacts: Artefact[];
  warnings: string[];
  summary: string;
  report: Record<string, unknown> | null;
  stages: Record<string, number>;
  peak_memory_bytes: number;
}

export interface Setting {
  name: string;
  help: string;
  group: string;
  type: "boolean" | "integer" | "number" | "string" | "choice" | "file" | "parts";
  default?: SettingValue;
  min?: number;
  max?: number;
  choices?: string[];
  pattern?: string;
  placeholder?: string;
  repeated?: boolean;
  required?: boolean;
  model?: boolean;
  needs?: string;
  output?: string;
  built_in?: string[];
}

export interface Kind {
  name: string;
  help: string;
  formats: string[];
  needs_any: string[];
  settings: Setting[];
}

export interface Kinds {
  kinds: Kind[];
  /** The settings of any job. */
  run: Setting[];
}

export interface Queue {
  queued: number;
  running: number;
  limit: number;
  paused: boolean;
}

export interface Worker {
  name: string;
  host: string;
  cores: number;
  memory_bytes: number;
  state: string;
  reason: string | null;
  jobs: string[];
  jobs_done: number;
}

export interface Cache {
  bytes: number;
  limit_bytes: number;
  disk_free_bytes: number;
  results: number;
  hits: number;
  misses: number;
}

export interface Server {
  version: string;
  build: string;
  upload_limit: number;
}
