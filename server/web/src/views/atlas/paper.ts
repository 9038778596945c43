// What is drawn under and over the islands: tiles, axes and marks.
import type { Box2, Vector2 } from "three";
import type { Island } from "./islands";
import { udimOf } from "./sheet";

const TICK_SPACING = 56; // The least, in pixels.
const RING_RADIUS = 6;
const RING_SPACING = 32; // Closer rings would hide the colour under them.

export interface Paper {
  pen: CanvasRenderingContext2D;
  /** Pixels for each unit of u or v. */
  scale: number;
  x: (u: number) => number;
  y: (v: number) => number;
  /** A colour of the page's theme. */
  ink: (name: string) => string;
}

export function drawTiles({ pen, scale, x, y, ink }: Paper, corners: Vector2[]): void {
  pen.fillStyle = ink("panel");
  pen.strokeStyle = ink("line");
  for (const corner of corners) {
    pen.fillRect(x(corner.x), y(corner.y + 1), scale, scale);
    pen.strokeRect(x(corner.x), y(corner.y + 1), scale, scale);
  }
}

export function drawTileNumbers({ pen, scale, x, y, ink }: Paper, corners: Vector2[]): void {
  if (corners.length < 2 || scale < TICK_SPACING) return;
  for (const corner of corners) {
    const number = udimOf(corner);
    if (!number) continue;
    pen.fillStyle = ink("bg");
    pen.fillRect(x(corner.x), y(corner.y + 1), 38, 18);
    pen.fillStyle = ink("text");
    pen.fillText(String(number), x(corner.x) + 4, y(corner.y + 1) + 13, 30);
  }
}

/** A ring finds a flipped triangle that is smaller than a pixel. */
export function drawMarks({ pen, scale, x, y }: Paper, flipped: Vector2[], marked: Island | null): void {
  pen.strokeStyle = "white";
  pen.lineWidth = 1.25;
  const cellOf = (point: Vector2): string =>
    `${Math.floor((point.x * scale) / RING_SPACING)} ${Math.floor((point.y * scale) / RING_SPACING)}`;
  for (const centre of new Map(flipped.map((point) => [cellOf(point), point])).values()) {
    pen.beginPath();
    pen.arc(x(centre.x), y(centre.y), RING_RADIUS, 0, 2 * Math.PI);
    pen.stroke();
  }
  const ends = marked?.outline ?? [];
  pen.lineWidth = 2.5;
  pen.lineCap = "round";
  pen.beginPath();
  for (let i = 0; i < ends.length; i += 4) {
    pen.moveTo(x(ends[i]!), y(ends[i + 1]!));
    pen.lineTo(x(ends[i + 2]!), y(ends[i + 3]!));
  }
  pen.stroke();
}

/** Along the left and the bottom of the box. */
export function drawAxes({ pen, scale, x, y, ink }: Paper, box: Box2): void {
  if (box.isEmpty()) return;
  const [left, bottom] = [x(box.min.x), y(box.min.y)];
  const decade = 10 ** Math.floor(Math.log10(TICK_SPACING / scale));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade * scale >= TICK_SPACING)!;
  const ticks = (from: number, to: number): number[] => {
    const first = Math.ceil(from / step - 1e-6);
    const count = Math.floor(to / step + 1e-6) - first + 1;
    return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(10)));
  };
  pen.fillStyle = ink("muted");
  pen.textAlign = "center";
  for (const u of ticks(box.min.x, box.max.x)) {
    pen.fillRect(x(u) - 0.5, bottom, 1, 5);
    pen.fillText(String(u), x(u), bottom + 18);
  }
  pen.textAlign = "right";
  for (const v of ticks(box.min.y, box.max.y)) {
    pen.fillRect(left - 5, y(v) - 0.5, 5, 1);
    pen.fillText(String(v), left - 8, y(v) + 4);
  }
  pen.fillStyle = ink("text");
  pen.fillText("u →", x(box.max.x), bottom + 34);
  pen.fillText("v ↑", left - 8, y(box.max.y) - 12);
}
