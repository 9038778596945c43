import { h } from "../dom";
import { problem } from "../shell/problem";
import { setText } from "../shell/text";
import type { ViewContext } from "../views/view";

export interface Tab {
  id: string;
  title: string;
  mount(host: HTMLElement, context: Pick<ViewContext, "signal" | "busy" | "fail">): Promise<void>;
}

/** A tab list and its panel. The arrow keys move among tabs and Enter opens one, since opening may start a job. */
export class Tabs {
  readonly element: HTMLElement;
  private readonly buttons: HTMLElement[];
  private readonly panel = h("div", { role: "tabpanel", id: "tab-panel" });
  private shown = new AbortController();

  constructor(
    private readonly tabs: Tab[],
    signal: AbortSignal,
    opened: (id: string) => void,
  ) {
    this.buttons = tabs.map(({ id, title }) => {
      const click = () => {
        this.open(id);
        opened(id);
      };
      return h("button", { role: "tab", id: `tab-${id}`, "aria-controls": "tab-panel", click }, title);
    });
    const keydown = (event: Event) => this.move(event as KeyboardEvent);
    const list = h("div", { role: "tablist", "aria-label": "Views", keydown }, ...this.buttons);
    this.element = h("div", { class: "tabs" }, list, this.panel);
    signal.addEventListener("abort", () => this.shown.abort());
  }

  /** Opens the tab of this id, or else the first. */
  open(id: string | undefined): void {
    const tab = this.tabs.find((each) => each.id === id) ?? this.tabs[0];
    if (!tab) return;
    for (const button of this.buttons) {
      const selected = button.id === `tab-${tab.id}`;
      button.ariaSelected = String(selected);
      button.tabIndex = selected ? 0 : -1;
    }
    this.panel.setAttribute("aria-labelledby", `tab-${tab.id}`);
    this.shown.abort();
    this.shown = new AbortController();
    void this.mount(tab, this.shown.signal);
  }

  private async mount(tab: Tab, signal: AbortSignal): Promise<void> {
    const host = h("div", { class: "view" });
    const status = h("div", { class: "busy", role: "status" });
    const trouble = h("div", { class: "trouble" });
    this.panel.replaceChildren(host, status, trouble);
    const busy = (text: string) => {
      if (signal.aborted) return;
      setText(status, text);
      host.ariaBusy = String(text !== "");
      if (text) trouble.replaceChildren();
    };
    const fail = (error: unknown) => {
      busy("");
      trouble.replaceChildren(problem(error, h("button", { click: () => trouble.replaceChildren() }, "Dismiss")));
    };
    busy("Loading…");
    try {
      await tab.mount(host, { signal, busy, fail });
      busy("");
    } catch (error) {
      fail(error);
    }
  }

  private move(event: KeyboardEvent): void {
    const at = this.buttons.indexOf(event.target as HTMLElement);
    const to = { ArrowRight: (at + 1) % this.buttons.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.buttons.at(to)?.focus();
  }
}
