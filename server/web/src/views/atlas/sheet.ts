// What one or all of the materials put in the plane.
import { Box2, Vector2, type Material } from "three";
import { flatCentre, flatCorner, type Layout, type Patch, type Triangle } from "./islands";

const MOST_ROWS = 512;
const MOST_SPANS = 4e6; // Bounds the work where every face covers the whole square.
const SHARED = 0.95; // Materials share a sheet if this much of what they cover alone is left when they lie together.
const UDIM_SIDE = 10;

export interface Tile {
  corner: Vector2;
  /** The first that has a triangle in it. */
  patch: Patch;
}

export interface Sheet {
  /** Null for all of them together. */
  material: Material | null;
  patches: Set<Patch>;
  tiles: Tile[];
  /** Around its tiles. */
  box: Box2;
  /** The area that at least one triangle covers. */
  covered: number;
}

/** Null outside the tiles that UDIM numbers. */
export function udimOf(point: Vector2): number | null {
  const [u, v] = [Math.floor(point.x), Math.floor(point.y)];
  return u >= 0 && u < UDIM_SIDE && v >= 0 && v < UDIM_SIDE ? 1001 + u + UDIM_SIDE * v : null;
}

/** All materials together, and each alone if there are several. The first is the one to show first. */
export function findSheets(layout: Layout): [Sheet, ...Sheet[]] {
  const all = sheetOf(null, layout.patches);
  const byMaterial = new Map<Material, Patch[]>(layout.patches.map((patch) => [patch.material, []]));
  if (byMaterial.size < 2) return [all];
  for (const patch of layout.patches) byMaterial.get(patch.material)!.push(patch);
  const each = [...byMaterial].map(([material, patches]) => sheetOf(material, patches));
  if (all.covered >= SHARED * each.reduce((sum, sheet) => sum + sheet.covered, 0)) return [all, ...each];
  const [fullest, ...others] = each.sort((a, b) => b.covered - a.covered);
  return [fullest!, ...others, all];
}

function sheetOf(material: Material | null, patches: Patch[]): Sheet {
  const triangles = patches.flatMap((patch) => patch.triangles);
  const tiles = new Map<string, Tile>();
  const box = new Box2();
  for (const triangle of triangles) {
    const corner = flatCentre(triangle).floor();
    const key = `${corner.x} ${corner.y}`;
    if (tiles.has(key)) continue;
    tiles.set(key, { corner, patch: triangle.patch });
    box.expandByPoint(corner).expandByPoint(corner.clone().addScalar(1));
  }
  if (box.isEmpty()) box.set(new Vector2(0, 0), new Vector2(1, 1));
  const area = triangles.reduce((sum, triangle) => sum + Math.abs(triangle.flatArea), 0);
  const covered = area * shareOnTop(triangles, box, area);
  return { material, patches: new Set(patches), tiles: [...tiles.values()], box, covered };
}

// The share of the triangles' area that lies in the box and under no other triangle, by counting layers on a grid.
function shareOnTop(triangles: Triangle[], box: Box2, area: number): number {
  const size = box.getSize(new Vector2());
  const cornersOf = (triangle: Triangle): Vector2[] =>
    [0, 1, 2].map((i) => flatCorner(triangle, i).sub(box.min).divide(size)).sort((a, b) => a.y - b.y);
  let [heights, spills] = [0, false];
  for (const corners of triangles.map(cornersOf)) {
    heights += Math.min(1, corners[2]!.y - corners[0]!.y);
    spills ||= corners.some(({ x, y }) => Math.min(x, y) < 0 || Math.max(x, y) > 1);
  }
  const side = Math.ceil(Math.min(MOST_ROWS, MOST_SPANS / heights));
  const steps = new Int32Array(side * (side + 1));
  for (const triangle of triangles) addSpans(cornersOf(triangle), side, steps);

  let [depth, layers, cells] = [0, 0, 0];
  for (const step of steps) {
    layers += depth += step;
    if (depth > 0) ++cells;
  }
  if (layers === 0) return 1;
  return spills ? (cells * size.x * size.y) / (side * side * area) : cells / layers;
}

// In each row, 1 where the triangle starts and -1 where it ends. Its corners come from the lowest to the highest.
function addSpans(corners: Vector2[], side: number, steps: Int32Array): void {
  const [low, middle, high] = corners as [Vector2, Vector2, Vector2];
  const cell = (share: number): number => Math.min(side, Math.max(0, Math.ceil(share * side - 0.5)));
  const cross = (a: Vector2, b: Vector2, y: number): number => cell(a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y));
  for (let row = cell(low.y); row < cell(high.y); ++row) {
    const y = (row + 0.5) / side;
    const ends = [cross(low, high, y), y < middle.y ? cross(low, middle, y) : cross(middle, high, y)];
    ++steps[row * (side + 1) + Math.min(...ends)]!;
    --steps[row * (side + 1) + Math.max(...ends)]!;
  }
}
