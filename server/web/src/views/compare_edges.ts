import { loadObj } from "../scene/obj";
import { type Model, resultIn } from "../scene/load";
import { faceCount, type Polygons, trianglesOf } from "../scene/polygons";
import { bareRemesh, fieldsOf, makesQuads, placedSource, remeshes } from "../scene/settings";
import type { Job } from "../types";
import type { ViewContext } from "./view";

const ONLY_TRIANGLES = /\.(glb|gltf|vrm|stl)$/i;

// A job whose OBJ has the result's polygons, unless those can only be the triangles that are shown.
async function jobWithPolygons(context: ViewContext, result: Model): Promise<Job | null> {
  const { api, job, kind, signal } = context;
  const keepsPolygons = !remeshes(job) && job.kind !== "view" && !ONLY_TRIANGLES.test(job.input);
  if (result.reducedFrom || !(makesQuads(job) || keepsPolygons)) return null;
  if (resultIn(job, "obj")) return job;
  if (makesQuads(job)) return api.run("retopo", bareRemesh(fieldsOf(context), kind), signal);
  return api.run("import", { ...placedSource(fieldsOf(context), kind), format: "obj" }, signal);
}

/** The result's faces as they were made. glTF cuts them into triangles, so quads must come from an OBJ. */
export async function loadFaces(context: ViewContext, result: Model): Promise<Polygons> {
  const job = await jobWithPolygons(context, result);
  const faces = job && (await loadObj(await context.api.artefact(job, "vix-result.obj", context.signal)));
  return faces && faces.corners.length > 3 * faceCount(faces) ? faces : trianglesOf(result.scene);
}
