import type { Fields } from "../api";
import type { Job, Kind, Setting, SettingValue } from "../types";
import type { ViewContext } from "../views/view";

// What follows the file's name in a setting of several parts, such as a guide's strength.
const LAST_PART = /:[-+.\de]+$/;

function fileOfJob(job: Job, setting: Setting, value: SettingValue, index: number): SettingValue {
  const text = String(value);
  if (setting.built_in?.includes(text)) return text;
  const rest = setting.type === "parts" ? (LAST_PART.exec(text)?.[0] ?? "") : "";
  return `job:${job.id}/@${setting.name}${setting.repeated ? `/${index}` : ""}${rest}`;
}

/** The job's own input and settings, to run it again with changes. No file is sent twice. */
export function fieldsOf({ job, kind }: ViewContext): Fields {
  const fields: Fields = { input: `job:${job.id}` };
  for (const setting of kind.settings) {
    const given = job.settings[setting.name];
    if (given === undefined) continue;
    const isFile = setting.type === "file" || setting.type === "parts";
    fields[setting.name] = isFile ? [given].flat().map((value, i) => fileOfJob(job, setting, value, i)) : given;
  }
  return fields;
}

/** The input, and those of the fields that belong to the groups. */
function ofGroups(fields: Fields, kind: Kind, groups: string[]): Fields {
  const wanted = kind.settings.filter((setting) => groups.includes(setting.group) && !setting.output);
  const names = new Set(["input", "file", ...wanted.map((setting) => setting.name)]);
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.has(name)));
}

/** Fields that put the source where the job does. */
export function placedSource(fields: Fields, kind: Kind): Fields {
  return ofGroups(fields, kind, ["placement"]);
}

/** Fields for a retopo job that makes the same mesh as these do, as an OBJ, and spends no time on anything else. */
export function bareRemesh(fields: Fields, kind: Kind): Fields {
  return { ...ofGroups(fields, kind, ["placement", "remesh"]), unwrap: "never", format: "obj" };
}

export function remeshes(job: Job): boolean {
  return job.kind === "retopo" || job.settings.retopo === true;
}

export function makesQuads(job: Job): boolean {
  return remeshes(job) && job.settings.triangles === undefined;
}
