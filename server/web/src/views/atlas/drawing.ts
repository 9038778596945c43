// A layout as meshes, in the plane and in the world. Both have the same colours and textures.
import * as THREE from "three";
import { release } from "../../scene/release";
import { checker, colourOf, headlight, stripes, type Colouring } from "./colours";
import type { Island, Layout, Patch } from "./islands";
import type { Sheet, Tile } from "./sheet";
import { colourMapOf, turnedOver, type Part } from "./surface";

const BARE = "#7d848f";
const OUTLINE = "#0b0d10";
const BACKDROP = "#6b6b6b";
const OTHER_SHEET = 0.15; // How much light is left to a part that the plane does not show.
const RAISED = 0.5; // Where islands are stacked, one with a flipped triangle lies on top.
const MOST_BACKDROPS = 100;

interface Drawn {
  patch: Patch;
  flat: THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;
  solid: THREE.Mesh<THREE.BufferGeometry, THREE.MeshMatcapMaterial>;
}

export class Drawing {
  readonly plane = new THREE.Scene();
  readonly world = new THREE.Group();
  private readonly patterns = { checker: checker(), stripes: stripes(), headlight: headlight() };
  private readonly backdrops = new THREE.Group();
  private readonly highlight = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.55, depthTest: false, side: THREE.DoubleSide }),
  );
  private readonly drawn: Drawn[];
  private readonly patchOf = new Map<THREE.BufferGeometry, Patch>();

  constructor(layout: Layout) {
    this.drawn = layout.patches.map((patch) => ({ patch, flat: this.addFlat(patch), solid: this.addSolid(patch) }));
    for (const { patch, solid } of this.drawn) this.patchOf.set(solid.geometry, patch);
    for (const part of layout.bare) this.addSolid(part).material.color.set(BARE);
    this.plane.add(this.backdrops);
    this.world.add(this.highlight);
  }

  paint(colouring: Colouring, sheet: Sheet): void {
    for (const { patch, flat, solid } of this.drawn) {
      const { map, coordinates } = this.mapFor(patch, colouring);
      const colours = new THREE.BufferAttribute(cornerColours(patch, colouring), 3);
      const tint = colouring === "texture" ? (patch.material as THREE.MeshStandardMaterial).color : "white";
      for (const { geometry, material } of [flat, solid]) {
        geometry.dispose(); // Frees the attributes that are replaced.
        geometry.setAttribute("color", colours).setAttribute("uv", new THREE.BufferAttribute(coordinates, 2));
        material.setValues({ map, color: tint, vertexColors: true });
        material.needsUpdate = true;
      }
      flat.visible = sheet.patches.has(patch);
      if (!flat.visible) solid.material.color.multiplyScalar(OTHER_SHEET);
    }
    [...this.backdrops.children].forEach(release);
    if (colouring === "texture") for (const tile of sheet.tiles.slice(0, MOST_BACKDROPS)) this.addBackdrop(tile);
  }

  /** Shows an island in the world, through whatever hides it. */
  point(island: Island | null): void {
    const corners = new Float32Array(9 * (island?.triangles.length ?? 0));
    island?.triangles.forEach(({ patch, index }, i) =>
      corners.set(patch.positions.subarray(9 * index, 9 * index + 9), 9 * i),
    );
    this.highlight.geometry.dispose();
    this.highlight.geometry = new THREE.BufferGeometry().setAttribute(
      "position",
      new THREE.BufferAttribute(corners, 3),
    );
  }

  islandAlong(ray: THREE.Raycaster): Island | null {
    const hit = ray.intersectObjects(this.world.children.filter((child) => child !== this.highlight))[0];
    return (hit && this.patchOf.get((hit.object as THREE.Mesh).geometry)?.triangles[hit.faceIndex!]?.island) ?? null;
  }

  dispose(): void {
    for (const root of [this.plane, this.world]) release(root);
    for (const texture of Object.values(this.patterns)) texture.dispose();
    for (const { patch } of this.drawn) colourMapOf(patch.material)?.dispose();
  }

  private mapFor(patch: Patch, colouring: Colouring): { map: THREE.Texture | null; coordinates: Float32Array } {
    if (colouring === "checker") return { map: this.patterns.checker, coordinates: patch.coordinates };
    if (colouring === "texture") {
      const map = colourMapOf(patch.material);
      if (map) map.channel = 0; // The coordinates that it reads are the only ones that these meshes have.
      return { map, coordinates: patch.mapCoordinates ?? patch.coordinates };
    }
    const mirrored = (i: number): boolean => patch.triangles[Math.floor(i / 6)]!.island.mirrored;
    return { map: this.patterns.stripes, coordinates: patch.coordinates.map((value, i) => (mirrored(i) ? value : 0)) };
  }

  private addFlat(patch: Patch): Drawn["flat"] {
    const mesh = new THREE.Mesh(inPlane(patch.coordinates), new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }));
    for (const { island, index } of patch.triangles) {
      if (island.flipped.length === 0) continue;
      for (const corner of [0, 1, 2]) mesh.geometry.getAttribute("position").setZ(3 * index + corner, RAISED);
    }
    const outline = new THREE.LineSegments(
      inPlane(patch.outline),
      new THREE.LineBasicMaterial({ color: OUTLINE, depthTest: false }),
    );
    [mesh.renderOrder, outline.renderOrder] = [1, 2];
    this.plane.add(mesh.add(outline));
    return mesh;
  }

  private addSolid(part: Part): Drawn["solid"] {
    const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(part.positions, 3));
    const material = new THREE.MeshMatcapMaterial({
      matcap: this.patterns.headlight,
      flatShading: true,
      side: THREE.DoubleSide,
      toneMapped: false,
    });
    const meshes = part.instances.map((matrix) =>
      Object.assign(new THREE.Mesh(geometry, material), {
        matrix,
        matrixAutoUpdate: false,
        matrixWorldNeedsUpdate: true,
      }),
    );
    for (const mesh of meshes) this.world.add(mesh);
    return meshes[0]!;
  }

  private addBackdrop({ corner: { x, y }, patch }: Tile): void {
    const map = colourMapOf(patch.material);
    if (!map || !patch.mapFollowsAtlas) return;
    const corners = new Float32Array([x, y, x + 1, y, x + 1, y + 1, x, y, x + 1, y + 1, x, y + 1]);
    const geometry = inPlane(corners).setAttribute("uv", new THREE.BufferAttribute(turnedOver(corners), 2));
    this.backdrops.add(
      new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ depthTest: false, map, color: BACKDROP })),
    );
  }
}

function inPlane(coordinates: ArrayLike<number>): THREE.BufferGeometry {
  const positions = new Float32Array(1.5 * coordinates.length).map((_, i) =>
    i % 3 === 2 ? 0 : coordinates[i - Math.floor(i / 3)]!,
  );
  return new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
}

function cornerColours(patch: Patch, colouring: Colouring): Float32Array {
  const colours = new Float32Array(patch.positions.length);
  const known = new Map<Island, THREE.Color>();
  for (const { island, index } of patch.triangles) {
    if (!known.has(island)) known.set(island, colourOf(island, colouring));
    for (let corner = 0; corner < 3; ++corner) known.get(island)!.toArray(colours, 9 * index + 3 * corner);
  }
  return colours;
}
