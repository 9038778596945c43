import type { Api } from "../api";
import type { Kinds, Server } from "../types";
import type { Connection } from "./connection";

/** What each page of the app is given. */
export interface PageContext extends Kinds {
  api: Api;
  server: Server;
  connection: Connection;
  /** Aborted when the page is left. */
  signal: AbortSignal;
}

export function openJob(id: string): void {
  location.hash = `#/jobs/${id}`;
}
