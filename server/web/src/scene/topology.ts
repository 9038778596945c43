import type { Polygons } from "./polygons";

/** How faces meet, once vertices at one place are taken for one: files split them at seams. */
export interface Topology {
  /** Two vertices for each edge, and each edge once. */
  edges: Uint32Array;
  /** The number of edges at each vertex; 0 for one that another stands for. */
  valences: Uint32Array;
  /** 1 for each vertex that has an edge with only one face. */
  onBorder: Uint8Array;
}

// For each vertex, the first that has its position.
function weld(positions: Float64Array): Uint32Array {
  const count = positions.length / 3;
  const words = new Uint32Array(positions.map((value) => value + 0).buffer); // Adding 0 turns -0 into 0.
  const table = new Int32Array(2 * count + 1).fill(-1);
  const same = (a: number, b: number) => [0, 1, 2].every((axis) => positions[3 * a + axis] === positions[3 * b + axis]);
  return new Uint32Array(count).map((_, vertex) => {
    let hash = 0;
    for (let i = 6 * vertex; i < 6 * vertex + 6; ++i) hash = Math.imul(hash ^ (hash >>> 15) ^ words[i]!, 0x9e3779b1);
    let slot = (hash >>> 0) % table.length;
    while (table[slot]! >= 0 && !same(table[slot]!, vertex)) slot = (slot + 1) % table.length;
    if (table[slot]! < 0) table[slot] = vertex;
    return table[slot]!;
  });
}

// Each side of each face as one number, lesser vertex * count + greater, so that those of one edge sort together.
function sortedSides({ positions, corners, starts }: Polygons): Float64Array {
  const welded = weld(positions);
  const sides = new Float64Array(corners.length);
  let used = 0;
  for (let face = 1; face < starts.length; ++face) {
    const end = starts[face]!;
    for (let corner = starts[face - 1]!, before = end - 1; corner < end; before = corner++) {
      const from = welded[corners[before]!]!;
      const to = welded[corners[corner]!]!;
      if (from !== to) sides[used++] = Math.min(from, to) * welded.length + Math.max(from, to);
    }
  }
  return sides.subarray(0, used).sort();
}

export function topologyOf(polygons: Polygons): Topology {
  const count = polygons.positions.length / 3;
  const sides = sortedSides(polygons);
  const edges: number[] = [];
  const valences = new Uint32Array(count);
  const onBorder = new Uint8Array(count);
  sides.forEach((side, i) => {
    if (side === sides[i - 1]) return;
    for (const vertex of [Math.floor(side / count), side % count]) {
      edges.push(vertex);
      ++valences[vertex]!;
      if (side !== sides[i + 1]) onBorder[vertex] = 1;
    }
  });
  return { edges: new Uint32Array(edges), valences, onBorder };
}

/** The vertices of a quad mesh that break its grid: four edges meet inside a grid, and three on its border. */
export interface Irregular {
  fewer: number[];
  five: number[];
  more: number[];
  border: number[];
}

export function irregularOf({ valences, onBorder }: Topology): Irregular {
  const found: Irregular = { fewer: [], five: [], more: [], border: [] };
  valences.forEach((valence, vertex) => {
    if (valence === 0 || valence === (onBorder[vertex] ? 3 : 4)) return;
    found[onBorder[vertex] ? "border" : valence < 4 ? "fewer" : valence === 5 ? "five" : "more"].push(vertex);
  });
  return found;
}
