import { h } from "../dom";
import { baseName } from "../shell/text";
import type { Setting } from "../types";
import type { Control, Entry, Labelling } from "./controls";
import { modelsAmong } from "./files";

/** One value of a setting that is a file. */
export interface FileValue {
  name: string;
  /** A file to send, a built-in name, or an earlier job's file as `job:ID/@SETTING`. */
  value: File | string;
  /** For a setting of parts: those after the file, with colons between. */
  rest?: string;
  /** Files that a model may refer to. */
  others?: File[];
}

/** A list of files and built-in names, which holds at most one unless the setting repeats. */
export function fileControl(setting: Setting, labelling: Labelling, title: string, start: FileValue[]): Control {
  let values = start;
  const list = h("ul", { class: "chosen" });
  const set = (next: FileValue[]) => {
    values = setting.repeated ? next : next.slice(-1);
    list.replaceChildren(...values.map((value) => row(setting, value, () => remove(value))));
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const remove = (gone: FileValue) => {
    set(values.filter((value) => value !== gone));
    for (const select of names?.querySelectorAll("select") ?? []) select.value = "";
    button.focus();
  };
  const input = h("input", { type: "file", hidden: true, multiple: setting.repeated || setting.model });
  input.addEventListener("change", () => {
    set([...values, ...valuesOf(setting, [...(input.files ?? [])])]);
    input.value = "";
  });
  const button = h("button", { ...labelling, type: "button", click: () => input.click() }, "Choose a file");
  const names = setting.built_in && builtIn(setting, title, (name) => set([...values, { name, value: name }]));
  set(start);
  return {
    element: h("div", {}, h("div", { class: "row" }, names, button, input), list),
    on: () => values.length > 0,
    entries: () => values.flatMap((value) => entriesOf(setting, value)),
  };
}

function valuesOf(setting: Setting, files: File[]): FileValue[] {
  const [first] = modelsAmong(files.map(({ name }) => name));
  const model = setting.model && files.find(({ name }) => name === first);
  if (model) return [{ name: model.name, value: model, others: files.filter((file) => file !== model) }];
  return files.map((file) => ({ name: file.name, value: file }));
}

function entriesOf({ name }: Setting, { value, rest, others = [] }: FileValue): Entry[] {
  const companions = others.map((file): Entry => ["file", file]);
  if (!rest) return [[name, value], ...companions];
  if (typeof value === "string") return [[name, `${value}:${rest}`]];
  return [
    ["file", value],
    [name, `${value.name}:${rest}`],
  ];
}

// Where the setting repeats, a button adds the name, since the arrow keys change a closed list at each step.
function builtIn(setting: Setting, title: string, add: (name: string) => void): HTMLElement {
  const take = () => select.value && add(select.value);
  const select = h(
    "select",
    { "aria-label": `Built-in ${title.toLowerCase()}`, change: () => setting.repeated || take() },
    h("option", { value: "" }, "Built in…"),
    ...(setting.built_in ?? []).map((name) => h("option", {}, name)),
  );
  const button = h(
    "button",
    { type: "button", "aria-label": `Add the built-in ${title.toLowerCase()}`, click: take },
    "Add",
  );
  return h("div", { class: "row grow" }, select, setting.repeated && button);
}

function row(setting: Setting, value: FileValue, remove: () => void): HTMLElement {
  const name = baseName(value.name);
  const restTitle = /\[:(.*)\]/.exec(setting.placeholder ?? "")?.[1]?.toLowerCase() ?? "options";
  const rest = h("input", {
    type: "text",
    value: value.rest,
    placeholder: restTitle,
    "aria-label": `The ${restTitle} of ${name}`,
    input: () => (value.rest = rest.value.trim()),
  });
  return h(
    "li",
    { class: "row" },
    h("span", { class: "grow" }, name, value.others?.length ? ` and ${value.others.length} more` : ""),
    setting.type === "parts" && rest,
    h("button", { type: "button", "aria-label": `Remove ${name}`, click: remove }, "×"),
  );
}
