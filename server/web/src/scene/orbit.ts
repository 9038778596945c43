import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FIRST_DIRECTION = new THREE.Vector3(0.55, 0.3, 1).normalize();
const TURN_STEP = Math.PI / 18;
const MOVE_STEP = 0.03; // Of the camera's distance.
const ZOOM_STEP = 1.2;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOMS: Record<string, number> = { "+": 1 / ZOOM_STEP, "=": 1 / ZOOM_STEP, "-": ZOOM_STEP };

/** Turns, moves and zooms a camera about a model of any size, by pointer and by keyboard. */
export class Orbit {
  private readonly controls: OrbitControls;
  private readonly bounds = new THREE.Sphere(new THREE.Vector3(), 1);
  private points: THREE.Vector3[] = [];
  private margin = 1;
  private moved = false;

  constructor(
    private readonly camera: THREE.PerspectiveCamera,
    canvas: HTMLCanvasElement,
    private readonly changed: () => void,
  ) {
    this.controls = new OrbitControls(camera, canvas);
    this.controls.addEventListener("start", () => (this.moved = true));
    this.controls.addEventListener("change", changed);
    // The controls overlook a move below a fixed length, which is any move about a tiny model.
    canvas.addEventListener("wheel", changed, { passive: true });
    canvas.addEventListener("pointermove", (event) => event.buttons !== 0 && changed());
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  /** Looks at the middle of the box, from where the points fill 1 / `margin` of the pane. */
  frame(box: THREE.Box3, points: THREE.Vector3[], margin: number): void {
    const diagonal = box.getSize(new THREE.Vector3()).length();
    if (diagonal === 0 || !Number.isFinite(diagonal)) return;
    box.getBoundingSphere(this.bounds);
    this.points = points;
    this.margin = margin;
    this.controls.minDistance = this.bounds.radius / 100;
    this.controls.maxDistance = this.bounds.radius * 100;
    this.reset();
  }

  reset(): void {
    this.moved = false;
    this.controls.target.copy(this.bounds.center);
    this.camera.position.copy(this.bounds.center).addScaledVector(FIRST_DIRECTION, this.fittingDistance());
    this.update();
  }

  /** The model stays fitted to its pane until the user has chosen a view. */
  setAspect(aspect: number): void {
    this.camera.aspect = aspect;
    if (!this.moved) this.reset();
  }

  /** Keeps depth's precision near the model, with room for a pose to leave its bounds. */
  fitDepth(): void {
    const distance = this.camera.position.distanceTo(this.bounds.center);
    const reach = 4 * this.bounds.radius;
    this.camera.near = Math.max(distance - reach, this.camera.position.distanceTo(this.controls.target) / 50);
    this.camera.far = this.camera.near + distance + reach;
    this.camera.updateProjectionMatrix();
  }

  dispose(): void {
    this.controls.dispose();
  }

  // The least from which every point is in sight.
  private fittingDistance(): number {
    const slope = Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2)) / this.margin;
    const toCamera = new THREE.Matrix4().lookAt(FIRST_DIRECTION, new THREE.Vector3(), this.camera.up).invert();
    return this.points.reduce((distance, point) => {
      const { x, y, z } = point.clone().sub(this.bounds.center).applyMatrix4(toCamera);
      return Math.max(distance, z + Math.max(Math.abs(x) / this.camera.aspect, Math.abs(y)) / slope);
    }, this.bounds.radius);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const zoom = ZOOMS[event.key];
    if (event.key === "Home") this.reset();
    else if (arrow && event.shiftKey) this.move(...arrow);
    else if (arrow) this.swing(...arrow, 1);
    else if (zoom) this.swing(0, 0, zoom);
    else return;
    event.preventDefault();
  }

  // The model goes the way of the arrow, as it does with a drag.
  private move(right: number, up: number): void {
    const step = -MOVE_STEP * this.camera.position.distanceTo(this.controls.target);
    const shift = new THREE.Vector3(right * step, up * step, 0).applyQuaternion(this.camera.quaternion);
    this.camera.position.add(shift);
    this.controls.target.add(shift);
    this.moved = true;
    this.update();
  }

  private swing(right: number, up: number, zoom: number): void {
    const place = new THREE.Spherical().setFromVector3(this.camera.position.clone().sub(this.controls.target));
    place.set(place.radius * zoom, place.phi + up * TURN_STEP, place.theta - right * TURN_STEP).makeSafe();
    this.camera.position.setFromSpherical(place).add(this.controls.target);
    this.moved = true;
    this.update();
  }

  private update(): void {
    this.controls.update();
    this.changed();
  }
}
