import type * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { h } from "../dom";
import { loadResult } from "../scene/load";
import { Viewport } from "../scene/viewport";
import type { Job } from "../types";
import type { View, ViewContext } from "./view";
import "./wearing.css";
import { type Item, itemsOf, type Pose, type Report } from "./wearing/items";
import { Player } from "./wearing/player";
import { Wardrobe } from "./wearing/wardrobe";

const FOLDER = "vix-result/";
const DRESSED: Record<string, string> = { fit: "worn.glb", garment: "outfit.glb" };
const POKE_WARNING = 0.5; // The percentage from which the job warns.
const CLOSE_UP_ROOM = 0.025; // Around an item, as a share of the body's diagonal.

function loadFile(context: ViewContext, file: string): Promise<GLTF> {
  const artefacts = context.job.artefacts.filter(({ name }) => name === FOLDER + file);
  return loadResult({ ...context, job: { ...context.job, artefacts } });
}

/** Stops at the moment of the setting `pose`, or else at rest. */
function poseAsFitted(player: Player, job: Job, clips: THREE.AnimationClip[]): void {
  const [, clip, seconds = 0] = /^(.*):([^:]*)$/s.exec(String(job.settings.pose ?? "")) ?? [];
  const named = clips.findIndex(({ name }) => name === clip);
  player.play(false);
  player.start(named >= 0 ? named : Number(clip), Number(seconds));
}

function startPose(player: Player, job: Job, clips: THREE.AnimationClip[]): void {
  if (job.settings.pose && !job.settings.weapon) return poseAsFitted(player, job, clips);
  // The job's own clips come after the body's.
  const own = clips.findLastIndex(({ name }) => name.startsWith(job.kind === "fit" ? "hold" : "walk"));
  player.start(Math.max(0, own), 0);
}

function figureList(figures: [name: string, value: string | HTMLElement][]): HTMLElement {
  return h("dl", {}, ...figures.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

function itemSection(item: Item, wear: (on: boolean) => void, look: () => void): HTMLElement {
  const box: HTMLInputElement = h("input", { type: "checkbox", checked: true, change: () => wear(box.checked) });
  const button = h(
    "button",
    { type: "button", "aria-label": `Look closer at ${item.name}`, click: look },
    "Look closer",
  );
  return h("section", {}, h("header", {}, h("label", {}, box, item.name), button), figureList(item.figures));
}

function pokeSection(poses: Pose[]): HTMLElement {
  const share = (percent: number) => h("span", { class: percent >= POKE_WARNING && "warn" }, `${percent.toFixed(2)}%`);
  return h(
    "section",
    {},
    h("header", {}, "What pokes through the whole outfit"),
    figureList(poses.map(({ pose, outfit_percent }) => [pose, share(outfit_percent)])),
  );
}

/** A button that lays the job's sheet over the stage, and takes it away. */
function sheetButton(stage: HTMLElement, context: ViewContext): HTMLElement {
  const { api, job, signal } = context;
  const image = h("img", { alt: "The job's sheet: each item close up, from several sides" });
  const sheet = h(
    "div",
    { class: "wearing-sheet", hidden: true, tabindex: 0, role: "group", "aria-label": "Sheet" },
    image,
  );
  stage.append(sheet);
  signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  const toggle = async () => {
    sheet.hidden = !sheet.hidden;
    button.textContent = sheet.hidden ? "Show the sheet" : "Show the model";
    if (!image.src)
      image.src = URL.createObjectURL(await (await api.artefact(job, `${FOLDER}sheet.png`, signal)).blob());
  };
  const click = () => void toggle().catch((error) => signal.aborted || context.fail(error));
  const button = h("button", { type: "button", click }, "Show the sheet");
  return button;
}

function show(host: HTMLElement, context: ViewContext, model: GLTF): void {
  const report = (context.job.report ?? {}) as Report;
  const items = itemsOf(report);
  const toolbar = h("div", { class: "toolbar wearing-toolbar" });
  const stage = h("div", { class: "wearing-stage" });
  const side = h("div", { class: "side wearing-side" });
  host.append(toolbar, h("div", { class: "wearing-body" }, stage, side));

  const viewport = new Viewport(stage, context.signal, [""]);
  const wardrobe = new Wardrobe(model, items, report.regions, (file) => loadFile(context, file));
  viewport.scenes[0]!.add(wardrobe.root);
  const whole = wardrobe.boxOf(null);
  const player = new Player(model, viewport, () => wardrobe.follow());
  startPose(player, context.job, model.animations);
  viewport.frame(whole.union(wardrobe.boxOf(null)));

  const wear = async (item: Item, on: boolean) => {
    context.busy("Reading the whole body and garments…");
    await wardrobe.wear(item, on);
    context.busy("");
    viewport.redraw();
  };
  const fail = (error: unknown) => context.signal.aborted || context.fail(error);
  const look = (item: Item) => {
    // A held weapon would be in the way.
    if (report.weapon && !item.pieces.includes("weapon")) poseAsFitted(player, context.job, model.animations);
    else player.play(false);
    viewport.frame(wardrobe.boxOf(item).expandByScalar(CLOSE_UP_ROOM * whole.min.distanceTo(whole.max)));
  };
  const wholeButton = h("button", { type: "button", click: () => viewport.frame(whole) }, "Whole body");
  toolbar.append(...player.controls, h("span", { class: "wearing-views" }, wholeButton, sheetButton(stage, context)));
  side.append(
    ...items.map((item) =>
      itemSection(
        item,
        (on) => void wear(item, on).catch(fail),
        () => look(item),
      ),
    ),
  );
  if (report.poke_through) side.append(pokeSection(report.poke_through));
}

export const wearingView: View = {
  id: "wearing",
  title: "Worn",
  suits: (job) => job.artefacts.some(({ name }) => name === FOLDER + DRESSED[job.kind]),
  async mount(host, context) {
    context.busy("Reading the dressed body…");
    show(host, context, await loadFile(context, DRESSED[context.job.kind]!));
    context.busy("");
  },
};
