import type { Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

interface NamesInFile {
  nodes?: { name?: string; mesh?: number }[];
  meshes?: { name?: string }[];
}

/** A loaded model's nodes, as its file numbers and names them. GLTFLoader rewrites the names of its objects. */
export class GltfNodes {
  private readonly objects = new Map<number, Object3D>();
  private readonly firstNamed = new Map<string, Object3D>();
  private readonly json: NamesInFile;

  constructor(readonly gltf: GLTF) {
    this.json = gltf.parser.json as NamesInFile;
    gltf.scene.traverse((object) => {
      const node = gltf.parser.associations.get(object)?.nodes;
      if (node === undefined) return;
      this.objects.set(node, object);
      if (!this.firstNamed.has(this.nameOf(node))) this.firstNamed.set(this.nameOf(node), object);
    });
  }

  /** The node of that number if it has that name. Else another file numbered it, and the name decides. */
  find(node: number, name: string): Object3D | undefined {
    if (this.objects.has(node) && this.nameOf(node) === name) return this.objects.get(node);
    return name === "" ? undefined : this.firstNamed.get(name);
  }

  /** Each node with its number, in the file's order. */
  entries(): [number, Object3D][] {
    return [...this.objects].sort(([a], [b]) => a - b);
  }

  nameOf(node: number): string {
    return this.json.nodes?.[node]?.name ?? "";
  }

  /** Undefined if it shows no mesh. */
  meshNameOf(node: number): string | undefined {
    const mesh = this.json.meshes?.[this.json.nodes?.[node]?.mesh ?? -1];
    return mesh && (mesh.name ?? "");
  }

  /** The objects that draw a node's own mesh, in the order of its primitives. */
  primitivesOf(node: number): Object3D[] {
    const marks = (object: Object3D) => this.gltf.parser.associations.get(object);
    const within = (object: Object3D): Object3D[] =>
      "geometry" in object
        ? [object]
        : object.children.filter((child) => marks(child)?.nodes === undefined).flatMap(within);
    const object = this.objects.get(node);
    return object ? within(object) : [];
  }
}
