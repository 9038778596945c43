// A character twice: its skeleton in a see-through body, and its surfaces by class.
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { meshesOf } from "../../scene/polygons";
import { type Mark, type Segment, SKIPPED } from "./marks";

// Sizes are shares of the body's largest side.
const JOINT_RADIUS = 0.0055;
const MOST_BONE_RADIUS = 0.009;
const BONE_WIDTH = 0.1; // Of its length.
const POINTED_JOINT = 2;
const OTHER_BONES = "#9aa3b0";
const FADED = 0.14;

const UP = new THREE.Vector3(0, 1, 0);
const ball = (): THREE.BufferGeometry => new THREE.IcosahedronGeometry(1, 1);
/** From the origin to y = 1, widest near its joint. */
const spindle = (): THREE.BufferGeometry =>
  new THREE.LatheGeometry([new THREE.Vector2(0, 0), new THREE.Vector2(1, 0.15), new THREE.Vector2(0.15, 1)], 4);

export class Figure {
  readonly box = new THREE.Box3();
  private readonly size: number;
  private readonly surfaces = new Map<THREE.Object3D, THREE.MeshLambertMaterial>();
  private readonly shapes = { ball: ball(), spindle: spindle() };
  private readonly pointer = new THREE.Group();
  private readonly pointed = new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, toneMapped: false });

  constructor(model: THREE.Object3D, marks: Mark[], [skeleton, surfaces]: THREE.Scene[]) {
    const ghost = clone(model);
    this.paintSurfaces(model, marks);
    surfaces!.add(model);
    skeleton!.add(seeThrough(ghost), otherBones(model), this.pointer);

    // Props and floors are left out of the frame.
    for (const { primitive, colour, joints } of marks) {
      if (primitive && colour !== SKIPPED) this.box.expandByObject(primitive, true);
      for (const joint of joints) this.box.expandByPoint(joint);
    }
    if (this.box.isEmpty()) this.box.setFromObject(model, true);
    this.size = Math.max(...this.box.getSize(new THREE.Vector3()));
    const lit = new THREE.MeshLambertMaterial({ flatShading: true });
    skeleton!.add(...this.bonesOf(marks, lit, 1));
  }

  pointAtBones(mark: Mark | null): void {
    for (const mesh of this.pointer.children) (mesh as THREE.InstancedMesh).dispose();
    this.pointer.clear();
    if (mark) this.pointer.add(...this.bonesOf([{ ...mark, colour: "white" }], this.pointed, POINTED_JOINT));
  }

  pointAtSurface(mark: Mark | null): void {
    for (const [primitive, material] of this.surfaces) {
      const faded = mark?.primitive !== undefined && primitive !== mark.primitive;
      material.needsUpdate = material.transparent !== faded;
      material.setValues({ transparent: faded, depthWrite: !faded, opacity: faded ? FADED : 1 });
    }
  }

  private paintSurfaces(model: THREE.Object3D, marks: Mark[]): void {
    const colours = new Map(marks.map(({ primitive, colour }) => [primitive, colour]));
    for (const mesh of meshesOf(model)) {
      // Its own sides, or an outline's inverted hull would hide the whole body.
      const { side } = mesh.material as THREE.Material;
      const flatShading = !mesh.geometry.hasAttribute("normal");
      const material = new THREE.MeshLambertMaterial({ color: colours.get(mesh) ?? SKIPPED, side, flatShading });
      Object.assign(mesh, { material, frustumCulled: false });
      this.surfaces.set(mesh, material);
    }
  }

  private bonesOf(marks: Mark[], material: THREE.Material, jointScale: number): THREE.InstancedMesh[] {
    const joints = marks.flatMap(({ joints, bones, colour }) => {
      // A finger's joints are closer together than a joint of the usual size is wide.
      const room = Math.max(...bones.map(([from, to]) => from.distanceTo(to) / 5), (JOINT_RADIUS * this.size) / 2.5);
      const scale = new THREE.Vector3().setScalar(jointScale * Math.min(JOINT_RADIUS * this.size, room));
      return joints.map((joint) => ({ colour, matrix: new THREE.Matrix4().scale(scale).setPosition(joint) }));
    });
    const bones = marks.flatMap(({ bones, colour }) => bones.map((bone) => ({ colour, matrix: this.along(bone) })));
    return [instances(this.shapes.ball, material, joints), instances(this.shapes.spindle, material, bones)];
  }

  private along([from, to]: Segment): THREE.Matrix4 {
    const length = from.distanceTo(to);
    const radius = Math.min(BONE_WIDTH * length, MOST_BONE_RADIUS * this.size);
    const turn = new THREE.Quaternion().setFromUnitVectors(UP, to.clone().sub(from).normalize());
    return new THREE.Matrix4().compose(from, turn, new THREE.Vector3(radius, length, radius));
  }
}

function instances(
  geometry: THREE.BufferGeometry,
  material: THREE.Material,
  each: { colour: string; matrix: THREE.Matrix4 }[],
): THREE.InstancedMesh {
  const mesh = new THREE.InstancedMesh(geometry, material, each.length);
  each.forEach(({ colour, matrix }, i) => {
    mesh.setMatrixAt(i, matrix);
    mesh.setColorAt(i, new THREE.Color(colour));
  });
  mesh.visible = each.length > 0;
  return mesh;
}

function seeThrough(body: THREE.Object3D): THREE.Object3D {
  const material = new THREE.MeshBasicMaterial({
    color: "#c9d3e0",
    transparent: true,
    opacity: 0.1,
    depthWrite: false,
  });
  for (const mesh of meshesOf(body)) Object.assign(mesh, { material, frustumCulled: false });
  return body;
}

/** Every joint's line to its true parent. Roles and chains are drawn over theirs. */
function otherBones(model: THREE.Object3D): THREE.LineSegments {
  const ends: THREE.Vector3[] = [];
  model.traverse((bone) => {
    if (!(bone instanceof THREE.Bone && bone.parent instanceof THREE.Bone)) return;
    ends.push(bone.parent.getWorldPosition(new THREE.Vector3()), bone.getWorldPosition(new THREE.Vector3()));
  });
  const material = new THREE.LineBasicMaterial({ color: OTHER_BONES, transparent: true, opacity: 0.45 });
  return new THREE.LineSegments(new THREE.BufferGeometry().setFromPoints(ends), material);
}
