// The Compare view, and the viewport under it.
import assert from "node:assert/strict";
import { File } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  areas,
  count,
  differsFrom,
  isBlue,
  isColourful,
  isRed,
  nextFrames,
  overlap,
  panes,
  share,
  visit,
} from "./pixels.mjs";
import { startSite } from "./site.mjs";

const site = await startSite();
after(() => site.stop());

const captions = (page) => page.locator(".viewport-caption").allTextContents();
const grouped = (number) => number.toLocaleString("en");

async function open(job) {
  assert.equal(job.state, "succeeded", job.error?.message);
  const page = await visit(site, `/#/jobs/${job.id}/compare`);
  await page.getByLabel(/edges/i).or(page.locator(".problem")).waitFor();
  assert.deepEqual(await page.locator(".problem").allTextContents(), []);
  return page;
}

async function legendCount(page, label) {
  return Number((await page.locator(".scene-key", { hasText: label }).textContent()).split(": ")[1]);
}

// A cube whose six quads share no vertex, around an open L of three quads.
function writeCube() {
  const lines = [];
  const quad = (...corners) => lines.push(...corners.map((corner) => `v ${corner.join(" ")}`), "f -4 -3 -2 -1");
  const square = [[-4, -4], [4, -4], [4, 4], [-4, 4]]; // prettier-ignore
  for (const axis of [0, 1, 2]) {
    for (const side of [-1, 1]) {
      quad(...square.map(([u, v]) => [0, 1, 2].map((i) => [4 * side, u * side, v][(i + 3 - axis) % 3])));
    }
  }
  const cell = (x, y) => quad([x, y, 0], [x + 1, y, 0], [x + 1, y + 1, 0], [x, y + 1, 0]);
  cell(0, 0);
  cell(1, 0);
  cell(0, 1);
  const path = join(site.folder, "cube.obj");
  writeFileSync(path, lines.join("\n") + "\n");
  return path;
}

test("a remeshed model is shown beside its source", async (t) => {
  // With only a GLB, the view must make the quads and the distances for itself, from the same settings.
  const source = site.sample("painted.glb", "--painted", "--clean", "--triangles", "8000");
  const guide = new File(["v 0 1 0\nv 0.3 1 0.4\nl 1 2\n"], "line.obj");
  const fields = { quads: 800, resolution: 256, up: "z", height: 30, file: guide, guide: "line.obj:0.5" };
  const job = await site.submit("retopo", source, fields);
  const { report } = job;
  const page = await open(job);

  await t.test("with the report's counts", async () => {
    assert.deepEqual(await captions(page), [`${grouped(report.source_triangles)} triangles`, `${report.quads} quads`]);
    await page.getByLabel("Irregular vertices").check();
    assert(await page.getByText(`${report.irregular_vertices} irregular vertices`, { exact: true }).isVisible());
    await page.getByLabel("Irregular vertices").uncheck();
    await page.getByLabel("Quad edges").uncheck();
  });

  await t.test("under one camera, which mouse and keyboard move", async () => {
    const canvas = page.locator(".viewport canvas");
    const press = (key) => async () => {
      for (let i = 0; i < 3; ++i) await canvas.press(key);
    };
    const drag = () =>
      canvas.dragTo(canvas, { sourcePosition: { x: 100, y: 200 }, targetPosition: { x: 220, y: 200 } });
    const [first] = await panes(page, 2);
    let before = first;
    for (const move of [drag, press("ArrowUp"), press("Shift+ArrowLeft"), press("+")]) {
      await move();
      const [left, right] = await panes(page, 2);
      assert(overlap(left, right) > 0.9, `The panes overlap by ${overlap(left, right)}`);
      assert(overlap(left, before) < 0.85, `The camera barely moved: ${overlap(left, before)}`);
      before = left;
    }
    await page.getByRole("button", { name: "Reset view" }).click();
    assert(overlap((await panes(page, 2))[0], first) > 0.999);
  });

  await t.test("with its maps on and off", async () => {
    const shown = async (label) => {
      await page.getByLabel(label).check();
      return (await panes(page, 2))[1];
    };
    const [normal, none, all] = [await shown("Normal map only"), await shown("No maps"), await shown("All maps")];
    assert(share(all, isColourful) > 0.8);
    assert.equal(count(normal, isColourful) + count(none, isColourful), 0);
    assert(share(normal, differsFrom(none)) > 0.05);
  });

  await t.test("with its distance, on a scale that agrees with the report", async () => {
    await page.getByLabel("Distance from source").check();
    const farthest = Number(/[\d.]+/.exec(await page.getByText("Farthest").textContent())[0]);
    // The report measures both ways, and the colours only from the result.
    assert(farthest > report.distance_percent.mean && farthest < 1.2 * report.distance_percent.max, `${farthest}`);
    const [left, right] = await panes(page, 2);
    assert.equal(count(left, isColourful), 0);
    assert(count(right, isRed) > 0 && count(right, isBlue) > 0 && overlap(left, right) > 0.9);
  });

  await t.test("draws nothing while idle, and gives its context up when left", async () => {
    const clears = await page.evaluate("clears");
    await nextFrames(page);
    assert.equal(await page.evaluate("clears"), clears);
    const context = await page.locator(".viewport canvas").evaluateHandle((canvas) => canvas.getContext("webgl2"));
    await page.getByRole("tab", { name: "Details" }).click();
    assert(await context.evaluate((gl) => gl.isContextLost()));
  });
  await page.close();
});

test("a compressed cube has quads without diagonals, welded across its seams", async () => {
  const page = await open(await site.submit("import", writeCube(), { compress: true }));
  assert.deepEqual(await captions(page), ["18 triangles", "9 quads"]);
  const [, bare] = await panes(page, 2);
  await page.getByLabel("Quad edges").check();
  const [, edged] = await panes(page, 2);
  const faces = areas(edged, (pixel, i) => !differsFrom(bare)(pixel, i));
  assert.equal(faces.filter((size) => size > 100).length, 3);

  await page.getByLabel("Irregular vertices").check();
  assert.equal(await legendCount(page, "3 edges or fewer"), 8);
  assert.equal(await legendCount(page, "5 edges"), 0);
  assert.equal(await legendCount(page, "corners of open borders"), 6);
  assert.equal(areas((await panes(page, 2))[1], isRed).length, 7, "One corner is behind the cube");
  await page.close();
});

test("a metal is lit, and a reduced copy says so", async () => {
  const source = site.sample("plain.glb", "--clean", "--triangles", "2000");
  const metal = await site.submit("retopo", source, { triangles: 1000, metallic: 1, resolution: 64 });
  const job = await site.submit("view", `job:${metal.id}/vix-result.glb`, { triangles: 500 });
  const page = await open(job);
  const [whole, reduced] = [metal.report.triangles, job.report.triangles].map(grouped);
  assert.deepEqual(await captions(page), [
    `${whole} triangles`,
    `Reduced copy of ${whole} triangles, showing ${reduced}`,
  ]);
  assert(share((await panes(page, 2))[0], ([red]) => red > 60) > 0.9);

  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.reload();
  await page.getByText("it has no WebGL 2").waitFor();
  await page.close();
});
