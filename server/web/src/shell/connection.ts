import { ApiError } from "../api";
import { h } from "../dom";
import { showSignIn } from "./sign_in";
import { messageOf, setText } from "./text";

/** Asks the server again and again, and tells the user when it is away or wants a token. */
export class Connection {
  readonly banner = h("div", { class: "banner", role: "alert" });
  private readonly session = new AbortController();
  /** Aborted when the server refuses the token. */
  readonly signal = this.session.signal;
  private readonly wakes = new EventTarget();

  constructor() {
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  /** Has every poll ask now. */
  refresh(): void {
    this.wakes.dispatchEvent(new Event("wake"));
  }

  /** Repeats a step, never two at once, with a rest between, and not while the tab is hidden. */
  async poll(restMs: number, signal: AbortSignal, step: () => Promise<void>): Promise<void> {
    while (!signal.aborted && !this.signal.aborted) {
      const woken = Promise.withResolvers<unknown>();
      this.wakes.addEventListener("wake", woken.resolve);
      await this.attempt(step, signal);
      const timer = setTimeout(woken.resolve, restMs);
      await woken.promise;
      clearTimeout(timer);
      this.wakes.removeEventListener("wake", woken.resolve);
      while (document.hidden) await new Promise((wake) => this.wakes.addEventListener("wake", wake, { once: true }));
    }
  }

  private async attempt(step: () => Promise<void>, signal: AbortSignal): Promise<void> {
    try {
      await step();
      setText(this.banner, "");
    } catch (error) {
      if (signal.aborted || this.signal.aborted) return;
      if (error instanceof ApiError && error.status === 401) {
        this.session.abort();
        showSignIn();
      } else if (error instanceof ApiError && error.code === "server_unavailable") {
        setText(this.banner, AWAY);
      } else {
        setText(this.banner, messageOf(error));
      }
    }
  }
}

const AWAY =
  "The server does not answer. Its jobs are safe, and this page keeps trying. " +
  "A private server stops when idle: run “vixclient ui” to start it again.";
