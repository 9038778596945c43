// The dressed body, with each item on or off.
import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { GltfNodes } from "../gltf_nodes";
import type { Item, Report } from "./items";

/** A body in regions and its whole garments, as a game that swaps garments has them. */
interface Layers {
  body: GltfNodes;
  garments: Map<Item, GLTF>;
}

export class Wardrobe {
  readonly root = new THREE.Group();
  private readonly worn: GltfNodes;
  private readonly off = new Set<Item>();
  private readonly followers: [follower: THREE.Object3D, leader: THREE.Object3D][] = [];
  private loading: Promise<void> | null = null;
  private layers: Layers | null = null;

  constructor(
    model: GLTF,
    private readonly items: Item[],
    private readonly regions: Report["regions"],
    private readonly load: (file: string) => Promise<GLTF>,
  ) {
    this.worn = new GltfNodes(model);
    this.add(model);
  }

  async wear(item: Item, on: boolean): Promise<void> {
    if (on) this.off.delete(item);
    else this.off.add(item);
    if (!this.regions) {
      for (const piece of this.piecesOf(item)) piece.visible = on;
      return;
    }
    // outfit.glb lacks all that stays covered, so a garment taken off it would leave a hole.
    await (this.loading ??= this.loadLayers().catch((error) => {
      this.loading = null;
      throw error;
    }));
    this.showLayers(this.layers!, this.regions);
  }

  /** Gives the layers the pose that the clips gave the dressed body. */
  follow(): void {
    for (const [follower, leader] of this.followers) {
      follower.position.copy(leader.position);
      follower.quaternion.copy(leader.quaternion);
      follower.scale.copy(leader.scale);
    }
  }

  /** Around an item as it is posed, or around the whole body. */
  boxOf(item: Item | null): THREE.Box3 {
    this.root.updateMatrixWorld(true);
    const box = new THREE.Box3();
    for (const object of item ? this.piecesOf(item) : [this.worn.gltf.scene]) box.expandByObject(object, true);
    return box;
  }

  // Items are added after the body's own nodes, which may have the same names.
  private piecesOf({ pieces }: Item): THREE.Object3D[] {
    const { worn } = this;
    const meshes = worn.entries().filter(([node]) => worn.meshNameOf(node) !== undefined);
    return pieces.flatMap((name) => meshes.findLast(([node]) => worn.nameOf(node) === name)?.[1] ?? []);
  }

  private add({ scene }: GLTF): void {
    scene.traverse((object) => (object.frustumCulled = false)); // A skin's bounds are those of one pose.
    this.root.add(scene);
  }

  private async loadLayers(): Promise<void> {
    const files = ["body.glb", ...this.items.map(({ name }) => `garments/${name}.glb`)];
    const models = (await Promise.all(files.map(this.load))).map((model) => new GltfNodes(model));
    for (const nodes of models) {
      this.add(nodes.gltf);
      for (const [node, object] of nodes.entries()) {
        const leader = object instanceof THREE.SkinnedMesh ? undefined : this.worn.find(node, nodes.nameOf(node));
        if (leader) this.followers.push([object, leader]);
      }
    }
    this.layers = { body: models[0]!, garments: new Map(this.items.map((item, i) => [item, models[i + 1]!.gltf])) };
    this.follow();
  }

  private showLayers({ body, garments }: Layers, regions: NonNullable<Report["regions"]>): void {
    const layered = this.off.size > 0;
    const on = this.items.filter((item) => !this.off.has(item));
    const hiddenRegions = on.flatMap(({ name }) => regions.hidden_by[name] ?? []);
    const hidden = new Set(hiddenRegions.flatMap((region) => regions.nodes[region] ?? []));
    this.worn.gltf.scene.visible = !layered;
    body.gltf.scene.visible = layered;
    for (const [node, object] of body.entries()) object.visible = !hidden.has(node);
    for (const [item, { scene }] of garments) scene.visible = layered && on.includes(item);
  }
}
