import * as THREE from "three";
import type { Island } from "./islands";

export const COLOURINGS = { stretch: "Stretch", island: "Island", texture: "Texture", checker: "Checker" };
export type Colouring = keyof typeof COLOURINGS;

/** From no stretch to HOTTEST, as the atlas picture has it. Nothing here, and no island's own hue, is near FLIPPED. */
export const HEAT = ["#3568d4", "#2fb5b0", "#8fd35a", "#f7e03c"];
export const HOTTEST = 1.2;
export const FLIPPED = "#ff2450";

const GOLDEN_STEP = 0.618034; // Keeps the hues of islands with near numbers apart.
const PATTERN_TEXELS = 64;

export function colourOf(island: Island, colouring: Colouring): THREE.Color {
  if (colouring === "texture") return new THREE.Color("white");
  if (island.flipped.length > 0) return new THREE.Color(FLIPPED);
  if (colouring === "checker") return new THREE.Color("white");
  if (colouring === "stretch") return heatOf(island.stretch);
  const hue = 0.11 + 0.68 * ((island.number * GOLDEN_STEP) % 1);
  return new THREE.Color().setHSL(hue, 0.6, 0.45 + 0.1 * (island.number % 3), THREE.SRGBColorSpace);
}

function heatOf(stretch: number): THREE.Color {
  const place = THREE.MathUtils.clamp((stretch - 1) / (HOTTEST - 1), 0, 1) * (HEAT.length - 1);
  const below = Math.min(Math.floor(place), HEAT.length - 2);
  return new THREE.Color(HEAT[below]).lerp(new THREE.Color(HEAT[below + 1]), place - below);
}

/** `light` gives a grey from 0 to 1, for x and y from 0 to 1. */
function pattern(repeats: number, light: (x: number, y: number) => number): THREE.Texture {
  const at = (texel: number): number => (Math.floor(texel) + 0.5) / PATTERN_TEXELS;
  const bytes = new Uint8Array(4 * PATTERN_TEXELS ** 2).map((_, i) =>
    i % 4 === 3 ? 255 : 255 * light(at((i >> 2) % PATTERN_TEXELS), at((i >> 2) / PATTERN_TEXELS)),
  );
  const texture = new THREE.DataTexture(bytes, PATTERN_TEXELS, PATTERN_TEXELS);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.setScalar(repeats);
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.magFilter = THREE.LinearFilter;
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

export const checker = (): THREE.Texture => pattern(16, (x, y) => (x < 0.5 === y < 0.5 ? 0.8 : 0.12));

/** It is white around the origin. */
export const stripes = (): THREE.Texture => pattern(48, (x, y) => (Math.abs(((x + y) % 1) - 0.5) < 0.14 ? 0.3 : 1));

/** Shading that leaves the colour of a face toward the eye as it is in the plane. */
export const headlight = (): THREE.Texture =>
  pattern(1, (x, y) => 0.22 + 0.78 * Math.max(0, 1 - 3.4 * ((x - 0.47) ** 2 + (y - 0.54) ** 2)));
