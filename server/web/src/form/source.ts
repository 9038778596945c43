import { modelsAmong, type Picked } from "./files";
import { pathsInZip } from "./zip";

/** A model among the user's files, with whatever it may refer to. */
export interface Source {
  name: string;
  size: number;
  addTo(form: FormData): void;
}

/** Each model among the files, or in a zip among them. */
export async function sourcesIn(files: Picked[]): Promise<Source[]> {
  const zips = files.filter(({ path }) => /\.zip$/i.test(path));
  const models = new Set(modelsAmong(files.map(({ path }) => path)));
  const rest = files.filter((picked) => !models.has(picked.path) && !zips.includes(picked));
  const sources = files.filter(({ path }) => models.has(path)).map((model) => source(model, rest));
  for (const zip of zips) {
    const inside = modelsAmong(await pathsInZip(zip.file));
    sources.push(...(inside.length > 0 ? inside.map((model) => source(zip, rest, model)) : [source(zip, rest)]));
  }
  return sources.sort((a, b) => a.name.localeCompare(b.name));
}

function source(input: Picked, others: Picked[], model?: string): Source {
  return {
    name: model ?? input.path,
    size: others.reduce((sum, { file }) => sum + file.size, input.file.size),
    addTo(form) {
      form.append("input", input.file, input.path);
      if (model) form.append("model", model);
      for (const { file, path } of others) form.append("file", file, path);
    },
  };
}
