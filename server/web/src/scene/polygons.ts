import * as THREE from "three";

const SAMPLED_TRIANGLES = 10_000;
const LEAST_SAMPLES = 24; // All of a box, such as a floor under a dense model.

/** Faces, lines and points over one list of vertices. */
export interface Polygons {
  /** x, y and z for each vertex. */
  positions: Float64Array;
  /** Red, green and blue for each vertex, in sRGB from 0 to 1. */
  colours: Float32Array | null;
  /** The vertices of each face in turn. */
  corners: Uint32Array;
  /** Where each face starts in `corners`, and last where they end. */
  starts: Uint32Array;
  /** Two vertices for each segment. */
  lines: Uint32Array;
  points: Uint32Array;
}

export function faceCount({ starts }: Polygons): number {
  return starts.length - 1;
}

export function quadCount({ starts }: Polygons): number {
  let count = 0;
  for (let face = 1; face < starts.length; ++face) if (starts[face]! - starts[face - 1]! === 4) ++count;
  return count;
}

export function boundsOf({ positions }: Polygons): THREE.Box3 {
  return new THREE.Box3().setFromArray(positions);
}

export function meshesOf(root: THREE.Object3D): THREE.Mesh[] {
  const meshes: THREE.Mesh[] = [];
  root.traverse((object) => object instanceof THREE.Mesh && meshes.push(object as THREE.Mesh));
  return meshes;
}

function cornerCount({ geometry }: THREE.Mesh): number {
  return 3 * Math.floor(((geometry.index ?? geometry.attributes.position)?.count ?? 0) / 3);
}

function placesOf(mesh: THREE.Mesh): THREE.Matrix4[] {
  if (!(mesh instanceof THREE.InstancedMesh)) return [mesh.matrixWorld];
  const place = (i: number) => mesh.getMatrixAt(i, new THREE.Matrix4()).premultiply(mesh.matrixWorld);
  return Array.from({ length: mesh.count }, (_, i) => place(i));
}

export function triangleCount(root: THREE.Object3D): number {
  return meshesOf(root).reduce((sum, mesh) => sum + (cornerCount(mesh) / 3) * placesOf(mesh).length, 0);
}

/** A few thousand of an object's vertices, and some of every mesh, where they are shown. */
export function someVertices(root: THREE.Object3D): THREE.Vector3[] {
  root.updateMatrixWorld(true);
  const stride = Math.ceil(triangleCount(root) / SAMPLED_TRIANGLES) || 1;
  return meshesOf(root).flatMap((mesh) => {
    const count = mesh.geometry.attributes.position?.count ?? 0;
    const length = Math.max(Math.ceil(count / stride), Math.min(count, LEAST_SAMPLES));
    const vertex = (i: number) => mesh.getVertexPosition(Math.floor((i * count) / length), new THREE.Vector3());
    return placesOf(mesh).flatMap((place) => Array.from({ length }, (_, i) => vertex(i).applyMatrix4(place)));
  });
}

/** The triangles that an object shows, where its skins and morph targets put them. */
export function trianglesOf(root: THREE.Object3D): Polygons {
  root.updateMatrixWorld(true);
  const positions: number[] = [];
  const corners: number[] = [];
  const point = new THREE.Vector3();
  for (const mesh of meshesOf(root)) {
    const { index, attributes } = mesh.geometry;
    for (const place of placesOf(mesh)) {
      const first = positions.length / 3;
      for (let vertex = 0; vertex < (attributes.position?.count ?? 0); ++vertex) {
        mesh.getVertexPosition(vertex, point).applyMatrix4(place);
        positions.push(point.x, point.y, point.z);
      }
      for (let i = 0, end = cornerCount(mesh); i < end; ++i) corners.push(first + (index?.getX(i) ?? i));
    }
  }
  return {
    positions: new Float64Array(positions),
    colours: null,
    corners: new Uint32Array(corners),
    starts: new Uint32Array(corners.length / 3 + 1).map((_, face) => 3 * face),
    lines: new Uint32Array(),
    points: new Uint32Array(),
  };
}
