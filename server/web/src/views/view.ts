import type { Api } from "../api";
import type { Job, Kind } from "../types";

export interface ViewContext {
  api: Api;
  /** It has succeeded. */
  job: Job;
  kind: Kind;
  /** Aborted when the view is left: stop all work, and free what it holds. */
  signal: AbortSignal;
  /** Says what the view is waiting for, over it. An empty text ends that. */
  busy(text: string): void;
  /** Says what went wrong, over it. */
  fail(error: unknown): void;
  /** Goes to another job. */
  open(id: string): void;
}

/** One tab of a job's page. */
export interface View {
  id: string;
  title: string;
  suits(job: Job): boolean;
  /** Fills `host`, which is a flex column as large as the tab. It resolves once there is something to see. */
  mount(host: HTMLElement, context: ViewContext): Promise<void>;
}
