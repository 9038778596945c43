// Turns polygons into things to put in a scene.
import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { boundsOf, type Polygons } from "./polygons";

export const CLAY = "#b4b0a8";
export const EDGE = "#101216";

// Marks lie in the surface, so they are drawn nearer the camera by these shares of their distance.
const LINE_LIFT = 0.0015;
const DOT_LIFT = 0.012;
const DOT_PIXELS = 9;
// Past this many edges they get fainter, or they would hide the surface.
const CLEAR_EDGES = 12_000;

/** The surface of a model whose own look is left out. */
export function clay(parameters: THREE.MeshStandardMaterialParameters = {}): THREE.MeshStandardMaterial {
  return new THREE.MeshStandardMaterial({ color: CLAY, roughness: 0.65, side: THREE.DoubleSide, ...parameters });
}

// The GPU's floats would lose the shape of a model far from the origin, so positions are given about its centre.
function centred(polygons: Polygons, vertices?: ArrayLike<number>): { centre: THREE.Vector3; offsets: Float32Array } {
  const centre = boundsOf(polygons).getCenter(new THREE.Vector3());
  const offsets = new Float32Array(vertices ? 3 * vertices.length : polygons.positions.length);
  for (let i = 0; i < offsets.length / 3; ++i) {
    const from = 3 * (vertices?.[i] ?? i);
    for (let axis = 0; axis < 3; ++axis) {
      offsets[3 * i + axis] = polygons.positions[from + axis]! - centre.getComponent(axis);
    }
  }
  return { centre, offsets };
}

function geometryOf(offsets: Float32Array): THREE.BufferGeometry {
  return new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(offsets, 3));
}

function placed<Drawn extends THREE.Object3D>(object: Drawn, centre: THREE.Vector3): Drawn {
  object.position.copy(centre);
  return object;
}

function fans({ corners, starts }: Polygons): number[] {
  const triangles: number[] = [];
  for (let face = 1; face < starts.length; ++face) {
    const first = starts[face - 1]!;
    for (let i = first + 2; i < starts[face]!; ++i) triangles.push(corners[first]!, corners[i - 1]!, corners[i]!);
  }
  return triangles;
}

function linearColours(colours: Float32Array): THREE.BufferAttribute {
  const linear = new Float32Array(colours.length);
  const colour = new THREE.Color();
  for (let i = 0; i < colours.length; i += 3) {
    colour.setRGB(colours[i]!, colours[i + 1]!, colours[i + 2]!, THREE.SRGBColorSpace).toArray(linear, i);
  }
  return new THREE.BufferAttribute(linear, 3);
}

/** The faces, in clay or in their own colours. */
export function drawFaces(polygons: Polygons, { coloured = false, flat = false } = {}): THREE.Mesh {
  const { centre, offsets } = centred(polygons);
  const geometry = geometryOf(offsets).setIndex(fans(polygons));
  if (!flat) geometry.computeVertexNormals();
  const material = clay({ flatShading: flat, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  if (coloured && polygons.colours) {
    geometry.setAttribute("color", linearColours(polygons.colours));
    material.setValues({ color: "#ddd", vertexColors: true });
  }
  return placed(new THREE.Mesh(geometry, material), centre);
}

function markMaterial(colour: string, opacity: number, lift: number, shade = ""): THREE.ShaderMaterial {
  const { r, g, b } = new THREE.Color(colour).convertLinearToSRGB();
  return new THREE.ShaderMaterial({
    uniforms: {
      ink: { value: new THREE.Vector4(r, g, b, opacity) },
      lift: { value: lift },
      size: { value: DOT_PIXELS * Math.min(devicePixelRatio, 2) },
    },
    vertexShader: `uniform float lift, size;
      void main() {
        gl_Position = projectionMatrix * vec4((modelViewMatrix * vec4(position, 1.0)).xyz * (1.0 - lift), 1.0);
        gl_PointSize = size;
      }`,
    fragmentShader: `uniform vec4 ink; void main() { gl_FragColor = ink; ${shade} }`,
    transparent: true,
    depthWrite: false,
  });
}

/** Thin lines, each between two of `ends`. */
export function drawEdges(polygons: Polygons, ends: Uint32Array, strength = 0.7): THREE.LineSegments {
  const { centre, offsets } = centred(polygons);
  const geometry = geometryOf(offsets).setIndex(new THREE.BufferAttribute(ends, 1));
  const opacity = strength * Math.min(1, Math.sqrt(CLEAR_EDGES / (ends.length / 2)));
  const lines = new THREE.LineSegments(geometry, markMaterial(EDGE, opacity, LINE_LIFT));
  lines.renderOrder = 1;
  return placed(lines, centre);
}

export function drawDots(polygons: Polygons, vertices: ArrayLike<number>, colour: string): THREE.Points {
  const round = `float radius = 2.0 * length(gl_PointCoord - 0.5);
    if (radius > 1.0) discard;
    if (radius > 0.75) gl_FragColor.rgb *= 0.25;`;
  const { centre, offsets } = centred(polygons, vertices);
  const dots = new THREE.Points(geometryOf(offsets), markMaterial(colour, 1, DOT_LIFT, round));
  dots.renderOrder = 2;
  return placed(dots, centre);
}

/** Bold lines, each between two of `ends`. */
export function drawStrokes(polygons: Polygons, ends: ArrayLike<number>, colour: string): THREE.Object3D {
  if (ends.length === 0) return new THREE.Group();
  const { centre, offsets } = centred(polygons, ends);
  const material = new LineMaterial({ color: colour, linewidth: 3, toneMapped: false });
  material.vertexShader = material.vertexShader.replace(
    /vec4 (start|end) = modelViewMatrix[^;]+;/g,
    `$& $1.xyz *= ${1 - 3 * LINE_LIFT};`,
  );
  return placed(new LineSegments2(new LineSegmentsGeometry().setPositions(offsets), material), centre);
}
