// Finds and measures islands by the rules of kernel/uv/islands.cc, so that the page agrees with a job's report.
import { Box2, Vector2, Vector3 } from "three";
import type { Part } from "./surface";

const SAME_COORDINATE = 1e-6; // Text formats often hold six decimals.
const NO_AREA = 1e-4; // Of the mean triangle's. Floats can't place the corners of a smaller one.

export interface Triangle {
  patch: Patch;
  /** Its place in the patch. */
  index: number;
  island: Island;
  surfaceArea: number;
  /** Positive if it is counter-clockwise. */
  flatArea: number;
  /** At the layout's own scale. */
  squaredStretch: number;
}

export class Island {
  /** From 1, the largest first. */
  number = 0;
  readonly triangles: Triangle[] = [];
  /** Those that are turned against most of its area, or have none. */
  readonly flipped: Triangle[] = [];
  /** u and v of both ends of each edge on its border. */
  readonly outline: number[] = [];
  readonly box = new Box2();
  surfaceArea = 0;
  mirrored = false;
  /** The L2 stretch of Sander et al. 2001 at its own scale, without its flipped triangles. 1 is none. */
  stretch = 1;
}

/** A part that has coordinates. */
export interface Patch extends Part {
  coordinates: Float32Array;
  triangles: Triangle[];
  /** As an island's. */
  outline: number[];
}

export interface Layout {
  patches: Patch[];
  /** The parts without coordinates. */
  bare: Part[];
  /** Those with a flipped triangle first, and then the most stretched. */
  islands: Island[];
  surfaceArea: number;
}

export function findLayout(parts: Part[]): Layout {
  const patches = parts.flatMap((part): Patch[] =>
    part.coordinates ? [{ ...part, coordinates: part.coordinates, triangles: [], outline: [] }] : [],
  );
  const { corners, count } = weld(patches);
  const rootOf = connect(corners, count);
  const islandAt = new Map<number, Island>();
  const triangles: Triangle[] = [];
  for (const patch of patches) {
    for (let index = 0; 6 * index < patch.coordinates.length; ++index) {
      const root = rootOf(corners[3 * triangles.length]!);
      if (!islandAt.has(root)) islandAt.set(root, new Island());
      const triangle = mapTriangle(patch, index, islandAt.get(root)!);
      for (const list of [triangles, patch.triangles, triangle.island.triangles]) list.push(triangle);
    }
  }
  traceOutlines(triangles, corners, count);

  const islands = [...islandAt.values()];
  const surfaceArea = triangles.reduce((sum, triangle) => sum + triangle.surfaceArea, 0);
  for (const island of islands) measure(island, (NO_AREA * surfaceArea) / triangles.length);
  islands.sort((a, b) => b.surfaceArea - a.surfaceArea).forEach((island, i) => (island.number = i + 1));
  islands.sort((a, b) => Math.sign(b.flipped.length) - Math.sign(a.flipped.length) || b.stretch - a.stretch);
  return { patches, bare: parts.filter((part) => !part.coordinates), islands, surfaceArea };
}

export function flatCorner({ patch, index }: Triangle, corner: number, target = new Vector2()): Vector2 {
  return target.fromArray(patch.coordinates, 6 * index + 2 * (corner % 3));
}

export function flatCentre(triangle: Triangle): Vector2 {
  return flatCorner(triangle, 0).add(flatCorner(triangle, 1)).add(flatCorner(triangle, 2)).divideScalar(3);
}

/** The smallest island under the point, since a larger one can be pointed at elsewhere. */
export function islandAt(layout: Layout, point: Vector2, shown: (patch: Patch) => boolean): Island | null {
  const [a, b] = [new Vector2(), new Vector2()];
  const side = (triangle: Triangle, i: number): number =>
    flatCorner(triangle, i, a)
      .sub(point)
      .cross(flatCorner(triangle, i + 1, b).sub(point)) * triangle.flatArea;
  const covers = (triangle: Triangle): boolean =>
    shown(triangle.patch) && triangle.flatArea !== 0 && [0, 1, 2].every((i) => side(triangle, i) >= 0);
  const under = layout.islands.filter((island) => island.box.containsPoint(point) && island.triangles.some(covers));
  return under.sort((one, other) => other.number - one.number)[0] ?? null;
}

// Corners with one position and one coordinate get one number, however the file indexes them.
function weld(patches: Patch[]): { corners: number[]; count: number } {
  const numbers = new Map<string, number>();
  const corners: number[] = [];
  for (const { positions, coordinates } of patches) {
    const bits = new Int32Array(positions.map((value) => value + 0).buffer); // Adding 0 makes -0 the same as 0.
    const steps = (i: number): number => Math.round(coordinates[i]! / SAME_COORDINATE);
    for (let i = 0; 2 * i < coordinates.length; ++i) {
      const key = [bits[3 * i], bits[3 * i + 1], bits[3 * i + 2], steps(2 * i), steps(2 * i + 1)].join();
      let number = numbers.get(key);
      if (number === undefined) numbers.set(key, (number = numbers.size));
      corners.push(number);
    }
  }
  return { corners, count: numbers.size };
}

function connect(corners: number[], count: number): (vertex: number) => number {
  const parents = new Uint32Array(count).map((_, i) => i);
  const rootOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]!]!;
    return vertex;
  };
  corners.forEach((vertex, i) => (parents[rootOf(vertex)] = rootOf(corners[i - (i % 3)]!)));
  return rootOf;
}

function mapTriangle(patch: Patch, index: number, island: Island): Triangle {
  const triangle = { patch, index, island, surfaceArea: 0, flatArea: 0, squaredStretch: 0 };
  const at = (corner: number): Vector3 => new Vector3().fromArray(patch.positions, 9 * index + 3 * corner);
  const [e1, e2] = [at(1).sub(at(0)), at(2).sub(at(0))];
  const [origin, d1, d2] = [flatCorner(triangle, 0), flatCorner(triangle, 1), flatCorner(triangle, 2)];
  island.box.expandByPoint(origin).expandByPoint(d1).expandByPoint(d2);
  const twice = d1.sub(origin).cross(d2.sub(origin));
  const sum = d2.lengthSq() * e1.lengthSq() - 2 * d1.dot(d2) * e1.dot(e2) + d1.lengthSq() * e2.lengthSq();
  triangle.surfaceArea = e1.cross(e2).length() / 2;
  triangle.flatArea = twice / 2;
  triangle.squaredStretch = twice === 0 ? 0 : sum / (2 * twice * twice);
  return triangle;
}

function traceOutlines(triangles: Triangle[], corners: number[], count: number): void {
  const unpaired = new Map<number, number>();
  corners.forEach((from, i) => {
    const to = corners[i % 3 === 2 ? i - 2 : i + 1]!;
    const edge = Math.min(from, to) * count + Math.max(from, to);
    if (from !== to && !unpaired.delete(edge)) unpaired.set(edge, i);
  });
  for (const i of unpaired.values()) {
    const triangle = triangles[Math.floor(i / 3)]!;
    const ends = [...flatCorner(triangle, i), ...flatCorner(triangle, i + 1)];
    triangle.island.outline.push(...ends);
    triangle.patch.outline.push(...ends);
  }
}

function measure(island: Island, noArea: number): void {
  const signedArea = island.triangles.reduce((sum, triangle) => sum + triangle.flatArea, 0);
  const sound = { surface: 0, flat: 0, stretch: 0 };
  for (const triangle of island.triangles) {
    island.surfaceArea += triangle.surfaceArea;
    if (triangle.surfaceArea <= noArea) continue;
    if (triangle.flatArea * signedArea <= 0) {
      island.flipped.push(triangle);
      continue;
    }
    sound.surface += triangle.surfaceArea;
    sound.flat += Math.abs(triangle.flatArea);
    sound.stretch += triangle.surfaceArea * triangle.squaredStretch;
  }
  island.mirrored = signedArea < 0;
  if (sound.surface > 0) island.stretch = Math.sqrt(sound.stretch * sound.flat) / sound.surface;
}
