import { h } from "../dom";
import "./listbox.css";

const PAGE = 10;

export interface Row<Value> {
  value: Value;
  colour: string;
  title: string;
  detail: string;
}

export interface RowGroup<Value> {
  heading: string;
  rows: Row<Value>[];
}

export function swatch(colour: string): HTMLElement {
  const element = h("span", { class: "listbox-swatch" });
  element.style.background = colour;
  return element;
}

let rowsMade = 0;

/** A list that points at things in a picture: the one under the pointer, or else the one that is selected. */
export class Listbox<Value> {
  readonly element: HTMLElement;
  private options = new Map<Value, HTMLElement>();
  private selected: Value | null = null;

  constructor(
    label: string,
    private readonly pointed: (value: Value | null, selected: boolean) => void,
  ) {
    this.element = h("div", {
      class: "listbox",
      role: "listbox",
      tabindex: 0,
      "aria-label": label,
      keydown: (event) => this.press(event as KeyboardEvent),
      pointerleave: () => this.hover(null),
    });
  }

  fill(groups: RowGroup<Value>[]): void {
    this.options = new Map();
    const filled = groups.filter(({ rows }) => rows.length > 0);
    this.element.replaceChildren(...filled.map((group) => this.groupOf(group)));
    this.select(null);
  }

  /** The value need not be listed. */
  select(value: Value | null): void {
    this.optionOf(this.selected)?.setAttribute("aria-selected", "false");
    this.selected = value;
    const option = this.optionOf(value);
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    if (option) this.element.setAttribute("aria-activedescendant", option.id);
    else this.element.removeAttribute("aria-activedescendant");
    this.pointed(value, true);
  }

  hover(value: Value | null): void {
    this.pointed(value ?? this.selected, false);
  }

  private optionOf(value: Value | null): HTMLElement | undefined {
    return value === null ? undefined : this.options.get(value);
  }

  private groupOf({ heading, rows }: RowGroup<Value>): HTMLElement {
    const title = h("div", { class: "listbox-heading", "aria-hidden": "true" }, heading);
    return h("div", { role: "group", "aria-label": heading }, title, ...rows.map((row) => this.rowOf(row)));
  }

  private rowOf({ value, colour, title, detail }: Row<Value>): HTMLElement {
    const option = h(
      "div",
      {
        id: `listbox-row-${++rowsMade}`,
        role: "option",
        "aria-selected": "false",
        click: () => this.select(value),
        // Not pointerenter, which also comes when the keyboard scrolls the list under a resting pointer.
        pointermove: () => this.hover(value),
      },
      swatch(colour),
      h("span", {}, title),
      " ",
      h("span", { class: "listbox-detail" }, detail),
    );
    this.options.set(value, option);
    return option;
  }

  private press(event: KeyboardEvent): void {
    const values = [...this.options.keys()];
    const at = this.selected === null ? -1 : values.indexOf(this.selected);
    const last = values.length - 1;
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + PAGE, PageUp: at - PAGE, Home: 0, End: last };
    const to = moves[event.key as keyof typeof moves] as number | undefined;
    if (to !== undefined) this.select(values[Math.max(0, Math.min(last, to))] ?? null);
    else if (event.key === "Escape") this.select(null);
    else return;
    event.preventDefault();
  }
}
