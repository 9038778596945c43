// The remesher's stages, and how each is drawn from the files of --dump-stages.
import type * as THREE from "three";
import type { Child } from "../dom";
import { drawDots, drawEdges, drawFaces, drawStrokes } from "../scene/drawing";
import { BLUE, drawIrregular, RED } from "../scene/irregular";
import { counted, key } from "../scene/legend";
import { faceCount, type Polygons, quadCount } from "../scene/polygons";
import { topologyOf } from "../scene/topology";

export interface Picture {
  objects: THREE.Object3D[];
  caption: string;
  legend: Child[];
}

export interface Stage {
  title: string;
  sentence: string;
  /** Under stages/. The first is the mesh that the stage belongs to. */
  files: string[];
  draw(...files: Polygons[]): Picture;
}

const TIPS = 6; // Of the octahedron that marks a singularity.

function wire(mesh: Polygons, strength?: number): THREE.Object3D {
  return drawEdges(mesh, topologyOf(mesh).edges, strength);
}

// The remesher draws in red and in blue.
function isRed({ colours }: Polygons, vertex: number): boolean {
  return colours !== null && colours[3 * vertex]! > colours[3 * vertex + 2]!;
}

function drawConditioned(surface: Polygons): Picture {
  return {
    objects: [drawFaces(surface, { flat: true }), wire(surface, 0.3)],
    caption: counted(faceCount(surface), "triangle"),
    legend: ["Compare it with the source to see what was closed or dropped."],
  };
}

function drawCreases(surface: Polygons, curves: Polygons): Picture {
  const creases = curves.lines.filter((vertex) => isRed(curves, vertex));
  const others = curves.lines.filter((vertex) => !isRed(curves, vertex));
  return {
    objects: [drawFaces(surface, { flat: true }), drawStrokes(curves, creases, RED), drawStrokes(curves, others, BLUE)],
    caption: curves.lines.length > 0 ? counted(curves.lines.length / 2, "segment") : "This model has none",
    legend: [
      key(RED, "On creases", creases.length / 2, "line"),
      key(BLUE, "On borders and seams", others.length / 2, "line"),
    ],
  };
}

function drawField(working: Polygons, field: Polygons): Picture {
  return {
    objects: [drawFaces(working), drawEdges(field, field.lines, 0.9)],
    caption: counted(field.lines.length / 4, "cross", "crosses"),
    legend: ["There is one cross on each triangle of the lighter copy that the remesher works on."],
  };
}

// A dot is easier to see than the file's octahedron, which shrinks with the quads.
function centresOf(marks: Polygons): Polygons {
  const positions = new Float64Array(marks.positions.length / TIPS);
  marks.positions.forEach((value, i) => (positions[3 * Math.floor(i / (3 * TIPS)) + (i % 3)]! += value / TIPS));
  return { ...marks, positions };
}

function drawSingularities(working: Polygons, field: Polygons, marks: Polygons): Picture {
  const poles = centresOf(marks);
  const all = [...Array(poles.positions.length / 3).keys()];
  const fewer = all.filter((pole) => isRed(marks, TIPS * pole));
  const more = all.filter((pole) => !isRed(marks, TIPS * pole));
  return {
    objects: [
      drawFaces(working),
      drawEdges(field, field.lines, 0.35),
      drawDots(poles, fewer, RED),
      drawDots(poles, more, BLUE),
    ],
    caption: counted(all.length, "singularity", "singularities"),
    legend: [key(RED, "Fewer than 4 quads will meet", fewer.length), key(BLUE, "More than 4", more.length)],
  };
}

function drawPatches(patches: Polygons): Picture {
  return {
    objects: [drawFaces(patches, { coloured: true }), wire(patches, 0.35)],
    caption: counted(faceCount(patches), "quad"),
    legend: ["Each patch has a colour of its own. Fewer and larger patches are easier to edit."],
  };
}

function drawQuads(quads: Polygons): Picture {
  const topology = topologyOf(quads);
  const { dots, legend } = drawIrregular(quads, topology);
  return {
    objects: [drawFaces(quads), drawEdges(quads, topology.edges), dots],
    caption: counted(quadCount(quads), "quad"),
    legend: [legend],
  };
}

export const STAGES: Stage[] = [
  {
    title: "Surface",
    sentence: "The source is conditioned: cracks and small holes are closed, and debris and hidden pieces are dropped.",
    files: ["1-conditioned.obj"],
    draw: drawConditioned,
  },
  {
    title: "Creases",
    sentence: "Sharp creases, open borders and kept seams are found. The quads' edges must run along them.",
    files: ["1-conditioned.obj", "2-creases.obj"],
    draw: drawCreases,
  },
  {
    title: "Field",
    sentence: "A smooth field of crosses gives the directions for edges. It follows creases, guides and curvature.",
    files: ["3-working.obj", "4-field.obj"],
    draw: drawField,
  },
  {
    title: "Singularities",
    sentence: "Where the field turns about a point, no regular grid fits, and the mesh needs an irregular vertex.",
    files: ["3-working.obj", "4-field.obj", "5-singularities.obj"],
    draw: drawSingularities,
  },
  {
    title: "Patches",
    sentence: "A grid is laid along the field. Rows of edges from its irregular vertices part it into regular patches.",
    files: ["7-patches.obj"],
    draw: drawPatches,
  },
  {
    title: "Quads",
    sentence: "The result: quads that are relaxed and fitted to the source, ready to be unwrapped and baked.",
    files: ["8-quads.obj"],
    draw: drawQuads,
  },
];
