// Loads a GLB or VRM with three.js and three-vrm's spring bones, jolts it, and prints what the grown joints did, in degrees.
import { readFileSync } from "node:fs";
import { VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm-springbone";
import { Box3, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const FRAME = 1 / 60;

const loader = new GLTFLoader();
loader.register((parser) => new VRMSpringBoneLoaderPlugin(parser));
loader.register(() => ({ name: "no_images", loadTexture: async () => new Texture() })); // Node decodes none.
const gltf = await loader.parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, "");
const springs = gltf.userData.vrmSpringBoneManager;
const bones = [...springs.joints]
  .filter((joint) => joint.child && joint.bone.name.startsWith("vix_"))
  .map((j) => j.bone);

const pose = () => bones.map((bone) => bone.quaternion.clone().normalize());
const turns = (from) => pose().map((turn, i) => (turn.angleTo(from[i]) * 180) / Math.PI);
const rest = pose();

// Returns each joint's greatest turn from rest.
function play(frames, step) {
  let most = bones.map(() => 0);
  for (let frame = 0; frame < frames; ++frame) {
    gltf.scene.position.add(step);
    gltf.scene.updateMatrixWorld(true);
    springs.update(FRAME);
    most = turns(rest).map((turn, i) => Math.max(turn, most[i]));
  }
  return most;
}

gltf.scene.updateMatrixWorld(true);
const size = new Box3().setFromObject(gltf.scene).getSize(new Vector3()).length();
const still = new Vector3();
const atRest = Math.max(...play(30, still));
const swings = play(10, new Vector3(1, 0, 0.6).multiplyScalar(size / 150));
play(120, still);
const before = pose();
play(1, still);
console.log(
  JSON.stringify({
    joints: bones.length,
    otherJoints: [...springs.joints].filter((joint) => !joint.bone.name.startsWith("vix_")).length,
    colliders: springs.colliders.length,
    atRest,
    leastSwing: Math.min(...swings),
    mostSwing: Math.max(...swings),
    lastFrame: Math.max(...turns(before)),
    fromRest: Math.max(...turns(rest)),
  }),
);
