import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { h } from "../../dom";
import type { Viewport } from "../../scene/viewport";

const SCRUB_STEPS = 100;

function isStill({ tracks }: THREE.AnimationClip): boolean {
  return tracks.every((track) => track.values.every((value, i) => value === track.values[i % track.getValueSize()]));
}

/** Plays a model's clips: a choice of one, play and pause, and a slider for the time. */
export class Player {
  readonly controls: HTMLElement[];
  private readonly choice = h("select", {
    "aria-label": "Pose",
    change: () => this.start(this.choice.selectedIndex - 1, 0),
  });
  private readonly button = h("button", {
    type: "button",
    class: "wearing-play",
    click: () => this.play(!this.playing),
  });
  private readonly slider = h("input", {
    type: "range",
    max: SCRUB_STEPS,
    "aria-label": "Time",
    input: () => this.scrub(),
  });
  private readonly clock = h("span", { class: "wearing-clock" });
  private readonly mixer: THREE.AnimationMixer;
  private readonly clips: THREE.AnimationClip[];
  private action: THREE.AnimationAction | null = null;
  /** 0 for a still pose. */
  private duration = 0;
  private playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  constructor(
    model: GLTF,
    private readonly viewport: Viewport,
    private readonly posed: () => void,
  ) {
    this.mixer = new THREE.AnimationMixer(model.scene);
    this.clips = model.animations;
    this.choice.append(...["At rest", ...this.clips.map((clip) => clip.name)].map((name) => h("option", {}, name)));
    this.controls =
      this.clips.length > 0
        ? [h("label", {}, "Pose ", this.choice), this.button, this.slider, this.clock]
        : [h("span", { class: "muted" }, "The body has no clips, so it stands at rest.")];
  }

  /** A number that no clip has gives the rest pose. */
  start(clip: number, seconds: number): void {
    this.action?.stop();
    this.action = this.clips[clip] ? this.mixer.clipAction(this.clips[clip]).play() : null;
    this.duration = this.action && !isStill(this.action.getClip()) ? this.action.getClip().duration : 0;
    this.choice.selectedIndex = this.action ? clip + 1 : 0;
    this.button.disabled = this.slider.disabled = this.duration === 0;
    this.seek(seconds);
    this.play(this.playing);
  }

  play(playing: boolean): void {
    this.playing = playing;
    const moves = playing && this.duration > 0;
    this.button.textContent = moves ? "Pause" : "Play";
    this.viewport.animate(moves ? (seconds) => this.seek((this.action!.time + seconds) % this.duration) : null);
  }

  private scrub(): void {
    this.play(false);
    this.seek((this.slider.valueAsNumber / SCRUB_STEPS) * this.duration);
  }

  private seek(seconds: number): void {
    const duration = this.duration;
    const time = Math.min(seconds, duration);
    if (this.action) this.action.time = time;
    this.mixer.update(0);
    this.slider.valueAsNumber = duration > 0 ? (SCRUB_STEPS * time) / duration : 0;
    this.clock.textContent = duration > 0 ? `${time.toFixed(2)} of ${duration.toFixed(2)} s` : "A still pose";
    this.slider.ariaValueText = this.clock.textContent;
    this.posed();
    this.viewport.redraw();
  }
}
