import * as THREE from "three";

/** Takes an object out of its scene, and frees what it and its children hold on the GPU. */
export function release(root: THREE.Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material = [], skeleton } = object as Partial<THREE.SkinnedMesh>;
    geometry?.dispose();
    skeleton?.dispose();
    for (const each of [material].flat()) {
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}
