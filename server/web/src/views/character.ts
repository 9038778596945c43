import * as THREE from "three";
import { h } from "../dom";
import { counted } from "../scene/legend";
import { loadResult, loadSource, type Model, resultIn } from "../scene/load";
import { fieldsOf } from "../scene/settings";
import { Viewport } from "../scene/viewport";
import "./character.css";
import { Figure } from "./character/figure";
import { chainGroups, type Mark, type MarkGroup, roleGroups, rowsOf, surfaceGroups } from "./character/marks";
import { type Sidecar, sidecarOf } from "./character/sidecar";
import { GltfNodes } from "./gltf_nodes";
import { Listbox, swatch } from "./listbox";
import type { View, ViewContext } from "./view";

const CHANGES = ["face_forward", "height", "grow_cloth", "spread_twist"];
const REACH = 12; // How near the pointer must come to a joint, in pixels.

/** The model that the sidecar describes. */
async function loadCharacter(context: ViewContext): Promise<Model> {
  const { api, job, signal } = context;
  if (resultIn(job, "glb") ?? resultIn(job, "vrm")) return loadResult(context);
  if (!CHANGES.some((name) => job.settings[name])) return loadSource(context);
  // The job changed the model and did not write it, so the source would lack its grown bones, or stand elsewhere.
  return loadResult({ ...context, job: await api.run("rig", { ...fieldsOf(context), format: "glb" }, signal) });
}

function turnToViewer(model: THREE.Object3D, { facing }: Sidecar): void {
  const axis = ([sign, name]: string) => new THREE.Vector3().setComponent("xyz".indexOf(name!), sign === "-" ? -1 : 1);
  const [up, forward] = [axis(facing.up ?? "+y"), axis(facing.forward ?? "+z")];
  const own = new THREE.Matrix4().makeBasis(up.clone().cross(forward), up, forward);
  if (up.dot(forward) === 0) model.setRotationFromMatrix(own.transpose());
  model.updateMatrixWorld(true);
}

function legendOf(label: string, groups: MarkGroup[]): HTMLElement {
  const keys = groups.flatMap(({ name, marks: [first] }) => (first ? h("span", {}, swatch(first.colour), name) : []));
  return h("div", { class: "legend character-legend", role: "group", "aria-label": label }, ...keys);
}

function summaryOf({ roles, chains, measurements: { height }, units, facing }: Sidecar): string {
  const grown = chains.filter((chain) => chain.grown).length;
  return [
    counted(Object.keys(roles).length, "role"),
    counted(chains.length, "chain") + (grown > 0 ? ` (${grown} grown)` : ""),
    height && `${(height * units.metres_per_unit).toFixed(2)} m tall`,
    facing.forward && `faces ${facing.forward}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The role or chain with a joint under the pointer, in the skeleton's pane. */
function markAt({ canvas, camera }: Viewport, marks: Mark[], { offsetX, offsetY }: MouseEvent): Mark | null {
  let nearest: { mark: Mark | null; distance: number } = { mark: null, distance: REACH };
  for (const mark of marks) {
    for (const joint of mark.joints) {
      const { x, y } = joint.clone().project(camera);
      const distance = Math.hypot(
        ((x + 1) * canvas.clientWidth) / 4 - offsetX,
        ((1 - y) * canvas.clientHeight) / 2 - offsetY,
      );
      if (distance < nearest.distance) nearest = { mark, distance };
    }
  }
  return nearest.mark;
}

function listOf(label: string, groups: MarkGroup[], point: (mark: Mark | null) => void): Listbox<Mark> {
  const list = new Listbox<Mark>(label, point);
  list.fill(rowsOf(groups));
  return list;
}

function show(host: HTMLElement, signal: AbortSignal, sidecar: Sidecar, model: Model): void {
  turnToViewer(model.scene, sidecar);
  const nodes = new GltfNodes(model);
  const bones = [...roleGroups(sidecar, nodes), ...chainGroups(sidecar, nodes)];
  const surfaces = surfaceGroups(sidecar, nodes);
  const marks = [...bones, ...surfaces].flatMap((group) => group.marks);

  const stage = h("div", { class: "character-stage" });
  const side = h("div", { class: "side character-side" });
  host.append(h("div", { class: "character-body" }, stage, side));
  const viewport = new Viewport(stage, signal, ["Roles and chains", "Surfaces"]);
  stage.append(
    h("div", { class: "character-legends" }, legendOf("Bone colours", bones), legendOf("Surface colours", surfaces)),
  );
  const figure = new Figure(model.scene, marks, viewport.scenes);
  viewport.frame(figure.box);

  const pointer = (pane: number, point: (mark: Mark | null) => void) => {
    let pointed: Mark | null = null;
    return (mark: Mark | null) => {
      if (mark === pointed) return;
      point((pointed = mark));
      viewport.caption(pane, mark?.caption ?? "");
      viewport.redraw();
    };
  };
  const boneList = listOf(
    "Roles and chains",
    bones,
    pointer(0, (mark) => figure.pointAtBones(mark)),
  );
  const surfaceList = listOf(
    "Surfaces",
    surfaces,
    pointer(1, (mark) => figure.pointAtSurface(mark)),
  );
  viewport.canvas.addEventListener(
    "pointermove",
    (event) => event.buttons || boneList.hover(markAt(viewport, marks, event)),
  );
  viewport.canvas.addEventListener("click", (event) => {
    const mark = markAt(viewport, marks, event);
    if (mark) boneList.select(mark);
  });

  side.append(h("p", {}, summaryOf(sidecar)));
  if (model.reducedFrom) {
    const text = `This is a reduced copy of ${counted(model.reducedFrom, "triangle")}, so some chains and surfaces may not show.`;
    side.append(h("p", { class: "warn" }, text));
  }
  side.append(h("h3", {}, "Roles and chains"), boneList.element, h("h3", {}, "Surfaces"), surfaceList.element);
}

export const characterView: View = {
  id: "character",
  title: "Character",
  suits: (job) => job.kind === "rig" && sidecarOf(job) !== undefined,
  async mount(host, context) {
    const { api, job, signal } = context;
    context.busy("Reading the character…");
    const [sidecar, model] = await Promise.all([
      api.artefact(job, sidecarOf(job)!.name, signal).then((response) => response.json() as Promise<Sidecar>),
      loadCharacter(context),
    ]);
    show(host, signal, sidecar, model);
    context.busy("");
  },
};
