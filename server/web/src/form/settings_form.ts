import { h } from "../dom";
import { count, setText, words } from "../shell/text";
import type { Job, Kind, Setting, SettingValue } from "../types";
import { checkbox, choice, number, text, type Control, type Entry, type Labelling } from "./controls";
import { fileControl, type FileValue } from "./file_control";
import { GROUP_TITLES, HINTS, PRESENTATIONS } from "./presentation";

interface Field {
  setting: Setting;
  control: Control;
  element: HTMLFieldSetElement;
}

/** A kind's settings and formats, made from their description by the server. */
export class SettingsForm {
  readonly element = h("div", { class: "settings" });
  /** Whether the user has changed anything. */
  touched = false;
  private readonly fields = new Map<string, Field>();
  private readonly groups: { badge: HTMLElement; fields: Field[] }[] = [];
  private readonly formats: HTMLInputElement[];

  /** It starts from the settings of `earlier`, if that is given. */
  constructor(
    readonly kind: Kind,
    run: Setting[],
    earlier?: Job,
  ) {
    for (const setting of [...kind.settings, ...run.map((each) => ({ ...each, group: "run" }))]) {
      this.fields.set(setting.name, newField(setting, kind, earlier));
    }
    const { main = [], formats = ["glb"] } = PRESENTATIONS[kind.name] ?? {};
    const required = kind.settings.filter((setting) => setting.required).map(({ name }) => name);
    const first = [...new Set([...required, ...kind.needs_any, ...main])].flatMap(
      (name) => this.fields.get(name) ?? [],
    );
    const wanted = (earlier?.formats ?? formats).filter((format) => kind.formats.includes(format));
    this.formats = kind.formats.map((value, index) =>
      h("input", { type: "checkbox", value, checked: wanted.length > 0 ? wanted.includes(value) : index === 0 }),
    );
    this.element.append(...first.map(({ element }) => element), this.formatsField());
    const folded = [...this.fields.values()].filter((field) => !first.includes(field));
    const groups = Map.groupBy(folded, ({ setting }) => setting.group || "");
    const place = (name: string) => ["", "run"].indexOf(name);
    for (const [name, fields] of [...groups].sort(([a], [b]) => place(a) - place(b))) this.addGroup(name, fields);
    this.refresh();
    this.element.addEventListener("input", () => {
      this.touched = true;
      this.refresh();
    });
  }

  /** The settings that differ from their defaults. */
  settings(): Entry[] {
    return [...this.fields.values()].flatMap((field) => this.entriesOf(field));
  }

  chosenFormats(): string[] {
    return this.formats.filter(({ checked }) => checked).map(({ value }) => value);
  }

  /** Whether the kind has this setting, and its needs are met. */
  applies(name: string): boolean {
    const field = this.fields.get(name);
    const needs = field?.setting.needs;
    if (!needs) return field !== undefined;
    return this.applies(needs) && Boolean(this.fields.get(needs)?.control.on());
  }

  private entriesOf({ setting, control }: Field): Entry[] {
    return this.applies(setting.name) ? control.entries() : [];
  }

  private refresh(): void {
    for (const [name, field] of this.fields) field.element.disabled = !this.applies(name);
    for (const { badge, fields } of this.groups) {
      const changed = fields.filter((field) => this.entriesOf(field).length > 0).length;
      setText(badge, changed > 0 ? `${changed} set` : "");
    }
    this.formats[0]?.setCustomValidity(this.chosenFormats().length > 0 ? "" : "Choose at least one format.");
  }

  private formatsField(): HTMLElement {
    return h(
      "fieldset",
      { class: "field", hidden: this.formats.length < 2 },
      h("legend", {}, "Formats"),
      h("div", { class: "row formats" }, ...this.formats.map((box) => h("label", {}, box, box.value.toUpperCase()))),
    );
  }

  private addGroup(name: string, fields: Field[]): void {
    const badge = h("span", { class: "badge" });
    const summary = h("summary", {}, GROUP_TITLES[name] ?? words(name), badge);
    const group = h("details", {}, summary, ...fields.map(({ element }) => element));
    // The browser can point at a wrong value only where it can be seen.
    group.addEventListener("invalid", () => (group.open = true), { capture: true });
    this.element.append(group);
    this.groups.push({ badge, fields });
  }
}

function newField(setting: Setting, kind: Kind, earlier?: Job): Field {
  const id = `setting-${setting.name}`;
  const given = earlier ? earlier.settings[setting.name] : PRESENTATIONS[kind.name]?.start?.[setting.name];
  const start = [given ?? setting.default ?? []].flat();
  const control = newControl(setting, { id, "aria-describedby": `${id}-help` }, start, earlier);
  const label = h("label", { for: id }, words(setting.name), setting.required && " (required)");
  const element = h(
    "fieldset",
    { class: "field", role: "none" },
    ...(setting.type === "boolean" ? [h("div", { class: "row" }, control.element, label)] : [label, control.element]),
    h(
      "p",
      { class: "help", id: `${id}-help` },
      `${helpOf(setting)} ${HINTS[setting.name] ?? ""}`,
      setting.needs && h("span", { class: "needs" }, ` Needs “${words(setting.needs)}”.`),
    ),
  );
  return { setting, control, element };
}

function newControl(setting: Setting, labelling: Labelling, start: SettingValue[], earlier?: Job): Control {
  switch (setting.type) {
    case "boolean":
      return checkbox(setting, labelling, start[0]);
    case "choice":
      return choice(setting, labelling, start[0]);
    case "integer":
    case "number":
      return number(setting, labelling, words(setting.name), start[0]);
    case "file":
    case "parts":
      return fileControl(setting, labelling, words(setting.name), earlier ? filesOf(earlier, setting, start) : []);
    default:
      return text(setting, labelling, start);
  }
}

function filesOf(job: Job, setting: Setting, values: SettingValue[]): FileValue[] {
  return values.map(String).map((given, index) => {
    if (setting.built_in?.includes(given)) return { name: given, value: given };
    const [, name = given, rest] = (setting.type === "parts" && /^(.*):([^:]*)$/.exec(given)) || [];
    return { name, rest, value: `job:${job.id}/@${setting.name}${setting.repeated ? `/${index}` : ""}` };
  });
}

function helpOf({ help, min, max, type, default: usual }: Setting): string {
  const figure = (value: number) => (Number.isInteger(value) ? count(value) : String(value));
  const range = min !== undefined && max !== undefined ? `${figure(min)} to ${figure(max)}` : "";
  const fallback =
    type === "boolean" || usual === undefined ? "" : `default ${typeof usual === "number" ? figure(usual) : usual}`;
  const limits = [range, fallback].filter(Boolean).join("; ");
  return limits ? `${help} (${limits}).` : `${help}.`;
}
