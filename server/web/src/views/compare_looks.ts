import * as THREE from "three";
import { clay } from "../scene/drawing";
import { meshesOf } from "../scene/polygons";

export type Look = "all" | "normal" | "none";

function clayFor(own: THREE.MeshStandardMaterial, geometry: THREE.BufferGeometry, look: Look): THREE.Material {
  const material = clay({ side: own.side, flatShading: !geometry.hasAttribute("normal") });
  if (look === "normal" && own.normalMap)
    material.setValues({ normalMap: own.normalMap, normalScale: own.normalScale });
  return material;
}

/** Shows a model with all its maps, in clay under its normal map, or in bare clay. */
export class Looks {
  private readonly own: Map<THREE.Mesh, THREE.MeshStandardMaterial>;
  private clays: THREE.Material[] = [];

  constructor(root: THREE.Object3D) {
    // GLTFLoader gives each primitive a mesh of its own, with one material.
    this.own = new Map(meshesOf(root).map((mesh) => [mesh, mesh.material as THREE.MeshStandardMaterial]));
  }

  get hasNormalMap(): boolean {
    return [...this.own.values()].some((material) => material.normalMap);
  }

  show(look: Look): void {
    for (const material of this.clays) material.dispose();
    for (const [mesh, own] of this.own) mesh.material = look === "all" ? own : clayFor(own, mesh.geometry, look);
    this.clays = look === "all" ? [] : [...this.own.keys()].map((mesh) => mesh.material as THREE.Material);
  }
}
