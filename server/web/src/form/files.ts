// Getting files from the user, with their paths.

export interface Picked {
  path: string;
  file: File;
}

const USUAL_MODEL = /\.(glb|gltf|vrm|obj|fbx|ply|stl)$/i;
const NO_MODEL = /\.(png|jpe?g|webp|tga|bmp|tiff?|exr|hdr|dds|ktx2?|psd|mtl|bin|txt|md|json|pdf|zip)$/i;
const LITTER = /(^|\/)(\.[^/]|__MACOSX\/)|\/$/;

/** The models in the usual formats; failing those, whatever may be one, since the server reads dozens more. */
export function modelsAmong(paths: string[]): string[] {
  const possible = paths.filter((path) => !LITTER.test(path) && !NO_MODEL.test(path));
  const usual = possible.filter((path) => USUAL_MODEL.test(path));
  return usual.length > 0 ? usual : possible;
}

export function pickedIn(input: HTMLInputElement): Picked[] {
  return [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Takes files and folders that are dropped anywhere on the page, but for on a file input, which takes its own. */
export function acceptDrops(take: (files: Picked[]) => void, fail: (error: unknown) => void): void {
  const ours = (event: DragEvent) =>
    Boolean(event.dataTransfer?.types.includes("Files")) &&
    !(event.target instanceof HTMLInputElement && event.target.type === "file");
  const light = (on: boolean) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => light(ours(event)) && event.preventDefault());
  addEventListener("dragleave", (event) => event.relatedTarget ?? light(false));
  addEventListener("drop", (event) => {
    light(false);
    if (!event.dataTransfer || !ours(event)) return;
    event.preventDefault();
    droppedIn(event.dataTransfer).then(take, fail);
  });
}

async function droppedIn(transfer: DataTransfer): Promise<Picked[]> {
  // The items can be read only until the event returns.
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(folder: FileSystemEntry): Promise<Picked[]> {
  const files: Picked[] = [];
  const pending = [folder];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    if (entry.isFile) {
      const leaf = entry as FileSystemFileEntry;
      files.push({ path: leaf.fullPath.slice(1), file: await new Promise(leaf.file.bind(leaf)) });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const read = () => new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    for (let some = await read(); some.length > 0; some = await read()) {
      pending.push(...some.filter(({ name }) => !name.startsWith(".")));
    }
  }
  return files;
}
