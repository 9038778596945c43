import { LoadingManager, type MeshStandardMaterial } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Api, Fields } from "../api";
import type { Artefact, Job } from "../types";
import type { ViewContext } from "../views/view";
import { CLAY } from "./drawing";
import { meshesOf } from "./polygons";
import { fieldsOf, placedSource } from "./settings";

/** A model to show. If it is a lighter copy, `reducedFrom` counts the triangles of the real one. */
export type Model = GLTF & { reducedFrom?: number };

// A result past either of these is shown as a reduced copy. The remesher's largest has 400,000 triangles.
const MOST_BYTES = 128 * 2 ** 20;
const MOST_TRIANGLES = 600_000;
const NEEDS_DECODER = ["KHR_draco_mesh_compression", "KHR_texture_basisu"];
const JSON_CHUNK = 20; // Where its text starts in a GLB.

interface GltfJson {
  extensionsUsed?: string[];
  accessors?: { count: number }[];
  images?: { uri?: string }[];
  meshes?: { primitives: { indices?: number; attributes: { POSITION?: number } }[] }[];
  nodes?: { mesh?: number }[];
}

// glTF's default material is a rough metal. Vix bakes faces without a material as matt, and so they are shown.
function dullBareFaces({ scene, parser }: GLTF): void {
  for (const mesh of meshesOf(scene)) {
    const material = mesh.material as MeshStandardMaterial;
    if (parser.associations.get(material)?.materials !== undefined) continue;
    material.metalness = 0;
    if (!material.vertexColors) material.color.set(CLAY);
  }
}

async function parse(bytes: ArrayBuffer): Promise<GLTF> {
  // A model must not make the page ask for an address of its choosing.
  const manager = new LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : "data:,"));
  const gltf = await new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, "");
  dullBareFaces(gltf);
  return gltf;
}

function drawableAsItIs(glb: ArrayBuffer): boolean {
  const length = new DataView(glb).getUint32(JSON_CHUNK - 8, true);
  const json = JSON.parse(new TextDecoder().decode(new Uint8Array(glb, JSON_CHUNK, length))) as GltfJson;
  let corners = 0;
  for (const { mesh } of json.nodes ?? []) {
    for (const { indices, attributes } of json.meshes?.[mesh ?? -1]?.primitives ?? []) {
      corners += json.accessors?.[indices ?? attributes.POSITION ?? -1]?.count ?? 0;
    }
  }
  return (
    corners <= 3 * MOST_TRIANGLES &&
    !json.extensionsUsed?.some((name) => NEEDS_DECODER.includes(name)) &&
    !json.images?.some(({ uri }) => uri !== undefined && !uri.startsWith("data:"))
  );
}

/** The job's model in one format, if it made that. */
export function resultIn(job: Job, format: string): Artefact | undefined {
  return job.artefacts.find(({ name }) => name === `vix-result.${format}`);
}

function modelOf(job: Job): Artefact {
  const model =
    ["glb", "vrm", "gltf", "obj"].map((format) => resultIn(job, format)).find(Boolean) ??
    job.artefacts.find(({ name }) => /\.(glb|vrm)$/.test(name)); // In a folder.
  if (!model) throw new Error("This job made no model to show.");
  return model;
}

function reducedFrom(job: Job): number | undefined {
  return job.kind === "view" && job.report?.reduced ? Number(job.report.source_triangles) : undefined;
}

export async function loadGlb(response: Response): Promise<GLTF> {
  return parse(await response.arrayBuffer());
}

/** Any model that the server can read, as the view kind makes it from these fields. */
export async function loadView(api: Api, fields: Fields, signal: AbortSignal): Promise<Model> {
  const job = await api.run("view", fields, signal);
  const gltf = await loadGlb(await api.artefact(job, modelOf(job).name, signal));
  signal.throwIfAborted();
  return { ...gltf, reducedFrom: reducedFrom(job) };
}

/** The job's source, placed as the job placed it. */
export function loadSource(context: ViewContext): Promise<Model> {
  return loadView(context.api, placedSource(fieldsOf(context), context.kind), context.signal);
}

/** The job's result: the very file where the page can draw it, and else a copy. */
export async function loadResult({ api, job, signal }: ViewContext): Promise<Model> {
  const { name, size } = modelOf(job);
  if (/\.(glb|vrm)$/.test(name) && size <= MOST_BYTES) {
    const glb = await (await api.artefact(job, name, signal)).arrayBuffer();
    if (drawableAsItIs(glb)) {
      const gltf = await parse(glb);
      signal.throwIfAborted();
      return { ...gltf, reducedFrom: reducedFrom(job) };
    }
  }
  return loadView(api, { input: `job:${job.id}/${name}`, triangles: MOST_TRIANGLES, resolution: 2048 }, signal);
}
