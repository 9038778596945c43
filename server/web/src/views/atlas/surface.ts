// A model's triangles, in the world and in the plane.
import * as THREE from "three";
import { meshesOf } from "../../scene/polygons";

/** One primitive, with three corners for each triangle. A mesh with several instances is taken where the first is. */
export interface Part {
  material: THREE.Material;
  /** x, y and z of each corner, in the world and at rest. */
  positions: Float32Array;
  /** u and v of each corner, with v pointing up as OBJ and Blender have it. Null if it has no coordinates. */
  coordinates: Float32Array | null;
  /** Where each corner reads the material's colour map, as glTF stores it. */
  mapCoordinates: Float32Array | null;
  /** Whether those are the atlas's, and not a second set. */
  mapFollowsAtlas: boolean;
  /** From the first instance to each. */
  instances: THREE.Matrix4[];
}

export function colourMapOf(material: THREE.Material): THREE.Texture | null {
  return (material as THREE.MeshStandardMaterial).map ?? null;
}

/** Between glTF's v, which points down, and ours. */
export function turnedOver(coordinates: Float32Array): Float32Array {
  return coordinates.map((value, i) => (i % 2 === 0 ? value : 1 - value));
}

export function gatherParts(root: THREE.Object3D): Part[] {
  const found = new Map<string, { part: Part; fromFirst: THREE.Matrix4 }>();
  root.updateMatrixWorld(true);
  for (const mesh of meshesOf(root)) {
    const key = `${mesh.geometry.id} ${(mesh.material as THREE.Material).uuid}`;
    for (const place of placesOf(mesh)) {
      if (place.determinant() === 0) continue;
      const first = found.get(key);
      if (first) first.part.instances.push(place.clone().multiply(first.fromFirst));
      else found.set(key, { part: partOf(mesh, place), fromFirst: place.clone().invert() });
    }
  }
  return [...found.values()].map(({ part }) => part);
}

function placesOf(mesh: THREE.Mesh): THREE.Matrix4[] {
  if (!(mesh instanceof THREE.InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) =>
    new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld),
  );
}

function partOf(mesh: THREE.Mesh, place: THREE.Matrix4): Part {
  const { index, attributes } = mesh.geometry;
  const material = mesh.material as THREE.Material;
  const count = 3 * Math.floor((index?.count ?? attributes.position?.count ?? 0) / 3);
  const vertices = new Uint32Array(count).map((_, i) => index?.getX(i) ?? i);

  const positions = new Float32Array(3 * count);
  const point = new THREE.Vector3();
  vertices.forEach((vertex, i) =>
    mesh
      .getVertexPosition(vertex, point)
      .applyMatrix4(place)
      .toArray(positions, 3 * i),
  );

  const read = (channel: number): Float32Array | null => {
    const values = attributes[channel === 0 ? "uv" : `uv${channel}`];
    return values ? new Float32Array(2 * count).map((_, i) => values.getComponent(vertices[i >> 1]!, i % 2)) : null;
  };
  const stored = read(0);
  const channel = colourMapOf(material)?.channel ?? 0;
  return {
    material,
    positions,
    coordinates: stored && turnedOver(stored),
    mapCoordinates: channel === 0 ? stored : read(channel),
    mapFollowsAtlas: channel === 0,
    instances: [new THREE.Matrix4()],
  };
}
