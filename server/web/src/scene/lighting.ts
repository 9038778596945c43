import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

// Enough for soft reflections, and quick to filter where WebGL runs in software.
const ENVIRONMENT_SIZE = 64;
const TOWARDS_LAMP = new THREE.Vector3(-0.5, 0.7, 0.8); // In the camera's space.

/** A white room for metals to reflect, and a lamp over the viewer's shoulder, so that no side of a model is dark. */
export class Lighting {
  private readonly lamps: THREE.DirectionalLight[];
  private environment: THREE.WebGLRenderTarget | null = null;

  constructor(
    private readonly renderer: THREE.WebGLRenderer,
    private readonly scenes: THREE.Scene[],
  ) {
    this.lamps = scenes.map((scene) => {
      const lamp = new THREE.DirectionalLight(0xffffff, 1.5);
      scene.add(lamp);
      scene.environmentIntensity = 0.55;
      return lamp;
    });
    this.renew();
  }

  /** The room exists only on the GPU, so it must be drawn again after a lost context. */
  renew(): void {
    const room = new RoomEnvironment();
    const filter = new THREE.PMREMGenerator(this.renderer);
    this.environment = filter.fromScene(room, 0, 0.1, 100, { size: ENVIRONMENT_SIZE });
    for (const scene of this.scenes) scene.environment = this.environment.texture;
    filter.dispose();
    room.dispose();
  }

  follow(camera: THREE.Camera): void {
    for (const lamp of this.lamps) lamp.position.copy(TOWARDS_LAMP).applyQuaternion(camera.quaternion);
  }

  dispose(): void {
    this.environment?.dispose();
  }
}
