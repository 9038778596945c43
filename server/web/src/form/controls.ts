// The control for each type of setting that is not a file.
import { h } from "../dom";
import type { Setting, SettingValue } from "../types";

/** A field of the form that is posted: its name and value. */
export type Entry = [name: string, value: string | File];

export interface Control {
  element: HTMLElement;
  /** Whether it meets another setting's need: it is not unset, false or 0. */
  on(): boolean;
  /** What to post; nothing while it has its default. */
  entries(): Entry[];
}

/** Attributes that tie a control's main input to its label and its help. */
export type Labelling = { id: string; "aria-describedby": string };

const SLIDER_STEPS = 200;
/** A slider over a wider range than this can't be set finely enough to be of use. */
const WIDEST_RATIO = 5000;

function entriesOf(setting: Setting, value: string): Entry[] {
  return value === "" || value === String(setting.default) ? [] : [[setting.name, value]];
}

export function checkbox(setting: Setting, labelling: Labelling, start?: SettingValue): Control {
  const input = h("input", { ...labelling, type: "checkbox", checked: start === true });
  return {
    element: input,
    on: () => input.checked,
    entries: () => (input.checked === Boolean(setting.default) ? [] : [[setting.name, String(input.checked)]]),
  };
}

export function choice(setting: Setting, labelling: Labelling, start?: SettingValue): Control {
  const select = h(
    "select",
    labelling,
    setting.default === undefined && h("option", { value: "" }, "Not set"),
    ...(setting.choices ?? []).map((name) => h("option", { selected: name === start }, name)),
  );
  return { element: select, on: () => select.value !== "", entries: () => entriesOf(setting, select.value) };
}

/** The server checks the pattern, which is in RE2's syntax and not the browser's. */
export function text(setting: Setting, labelling: Labelling, start: SettingValue[]): Control {
  const input = setting.repeated
    ? h("textarea", { ...labelling, rows: 2, placeholder: "One on each line" })
    : h("input", { ...labelling, type: "text", placeholder: setting.placeholder, spellcheck: "false" });
  input.value = start.join("\n");
  return {
    element: input,
    on: () => input.value.trim() !== "",
    entries: () => input.value.split("\n").flatMap((line) => entriesOf(setting, line.trim())),
  };
}

export function number(setting: Setting, labelling: Labelling, title: string, start?: SettingValue): Control {
  const input = h("input", {
    ...labelling,
    type: "number",
    min: setting.min,
    max: setting.max,
    step: setting.type === "integer" ? 1 : "any",
    value: start,
    placeholder: String(setting.default ?? "Not set"),
  });
  const scale = scaleOf(setting);
  const unit = setting.placeholder && h("span", { class: "muted" }, setting.placeholder.toLowerCase());
  return {
    element: h("div", { class: "row" }, scale && slider(input, scale, title), input, unit),
    on: () => Number(input.value || setting.default) > 0,
    entries: () => entriesOf(setting, input.value && String(input.valueAsNumber)),
  };
}

/** The values at which a setting's slider stops, if it suits one. */
function scaleOf({ min, max, type, default: usual }: Setting): number[] | undefined {
  if (min === undefined || max === undefined || usual === undefined) return undefined;
  const shares = Array.from({ length: SLIDER_STEPS + 1 }, (_, step) => step / SLIDER_STEPS);
  const isPowerOfTwo = (value: number) => value > 1 && Number.isInteger(Math.log2(value));
  let stops: number[];
  if (isPowerOfTwo(min) && isPowerOfTwo(max)) {
    stops = shares.map((share) => 2 ** Math.round(Math.log2(min * (max / min) ** share)));
  } else if (min > 0 && max / min >= 100) {
    if (max / min > WIDEST_RATIO) return undefined;
    stops = shares.map((share) => Number((min * (max / min) ** share).toPrecision(2)));
  } else {
    if (max - min > 360) return undefined;
    stops = shares.map((share) => Number((min + (max - min) * share).toFixed(max - min > 10 ? 0 : 2)));
  }
  if (type === "integer") stops = stops.map(Math.round);
  return [...new Set([...stops, Number(usual)])].filter((stop) => stop >= min && stop <= max).sort((a, b) => a - b);
}

function slider(input: HTMLInputElement, stops: number[], title: string): HTMLElement {
  const range = h("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": `${title} slider` });
  const follow = () => {
    const value = Number(input.value || input.placeholder);
    range.valueAsNumber = stops.findLastIndex((stop) => stop <= value);
    range.ariaValueText = String(value);
  };
  range.addEventListener("input", () => {
    range.ariaValueText = input.value = String(stops[range.valueAsNumber]);
  });
  input.addEventListener("input", follow);
  follow();
  return range;
}
