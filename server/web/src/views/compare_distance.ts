import * as THREE from "three";
import { h } from "../dom";
import { clay } from "../scene/drawing";
import { loadGlb } from "../scene/load";
import { meshesOf } from "../scene/polygons";
import { bareRemesh, fieldsOf } from "../scene/settings";
import type { ViewContext } from "./view";

const ARTEFACT = "distance.glb";
const ATTRIBUTE = "_distance"; // GLTFLoader gives names in lower case.
// From inside the source to outside it. Blue and red stay apart for the colour-blind.
const RAMP = ["#1d46c4", "#74a9e8", "#e6e6e6", "#f29a62", "#c4161c"];
// The scale holds this share of the vertices, so that a few far ones don't wash out the rest.
const WITHIN_SCALE = 0.99;
const LEAST_PERCENT = 0.001;

export interface DistanceMap {
  surface: THREE.Object3D;
  legend: HTMLElement;
}

function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Number((unit * ([1, 2, 5].find((step) => step * unit >= value) ?? 10)).toPrecision(1));
}

function rampTexture(): THREE.Texture {
  const bytes = RAMP.flatMap((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255));
  const texture = new THREE.DataTexture(new Uint8Array(bytes), RAMP.length, 1);
  texture.setValues({ colorSpace: THREE.SRGBColorSpace, magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter });
  texture.needsUpdate = true;
  return texture;
}

// Looking the colour up for each pixel keeps a triangle that crosses zero from blending blue with red.
function paint(mesh: THREE.Mesh, percents: Float32Array, limit: number, map: THREE.Texture): void {
  const coordinates = new Float32Array(2 * percents.length);
  const span = 1 - 1 / RAMP.length; // From the first texel's centre to the last's.
  percents.forEach((percent, i) => (coordinates[2 * i] = 0.5 + (span * percent) / (2 * limit)));
  mesh.geometry.setAttribute("uv", new THREE.BufferAttribute(coordinates, 2));
  mesh.material = clay({ color: "#ddd", map, roughness: 1, flatShading: !mesh.geometry.hasAttribute("normal") });
}

function percentsOf(mesh: THREE.Mesh): Float32Array {
  const shares = mesh.geometry.getAttribute(ATTRIBUTE);
  return new Float32Array(shares.count).map((_, i) => 100 * shares.getX(i));
}

function legendOf(limit: number, farthest: number): HTMLElement {
  const ramp = h("span", { class: "compare-ramp" });
  ramp.style.background = `linear-gradient(to right, ${RAMP.join()})`;
  return h(
    "span",
    { class: "scene-legend" },
    h("span", {}, "Distance from the source, in % of its diagonal"),
    h("span", { class: "scene-key" }, `${limit} % inside`, ramp, `${limit} % outside`),
    h("span", {}, `Farthest: ${Number(farthest.toPrecision(2))} %`),
  );
}

/** The result of a remeshing job, coloured by its distance from the full source. */
export async function loadDistance(context: ViewContext): Promise<DistanceMap> {
  const { api, kind, signal } = context;
  const job = context.job.artefacts.some(({ name }) => name === ARTEFACT)
    ? context.job
    : await api.run("retopo", { ...bareRemesh(fieldsOf(context), kind), distance_model: true }, signal);
  const { scene: surface } = await loadGlb(await api.artefact(job, ARTEFACT, signal));
  const meshes = meshesOf(surface);
  const percents = meshes.map(percentsOf);
  const sizes = new Float32Array(percents.flatMap((each) => [...each])).map(Math.abs).sort();
  const limit = roundedUp(Math.max(sizes[Math.floor(WITHIN_SCALE * sizes.length)] ?? 0, LEAST_PERCENT));
  const ramp = rampTexture();
  meshes.forEach((mesh, i) => paint(mesh, percents[i]!, limit, ramp));
  return { surface, legend: legendOf(limit, sizes.at(-1) ?? 0) };
}
