// The Atlas tab, judged by its canvas's pixels and by the kernel's own report.
import assert from "node:assert/strict";
import { File } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import validator from "gltf-validator";
import { startSite } from "./site.mjs";

const MARKUP = "<b>Oak</b>&amp;<img/src=x>";
// One texel wide and eight high: blue above, and green below.
const BLUE_OVER_GREEN =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAICAIAAAC3eAIWAAAAEElEQVR42mNgYPjPgIJRuQB7pAf5S7+MAgAAAABJRU5ErkJggg==";

const site = await startSite();
after(() => site.stop());

function write(name, text) {
  writeFileSync(join(site.folder, name), text);
  return join(site.folder, name);
}

/** OBJ lines for a unit square at this depth, as a fan about `hub`, with `place` giving each point's coordinates. */
function island(z, place, hub = [0.5, 0.5], flatHub = hub) {
  const rim = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const corner = (i) => `${i - 5}/${i - 5}`;
  return [
    ...[...rim, hub].map(([x, y]) => `v ${x} ${y} ${z}`),
    ...[...rim, flatHub].map(([x, y]) => `vt ${place(x, y).join(" ")}`),
    ...rim.map((_, i) => `f ${corner(i)} ${corner((i + 1) % 4)} ${corner(4)}`),
    "",
  ].join("\n");
}

async function openAtlas(context, job) {
  assert.equal(job.state, "succeeded", job.error?.message);
  const page = await site.newPage();
  context.after(() => page.close());
  await page.goto(`${site.url}/#/jobs/${job.id}/atlas`);
  await settled(page);
  return page;
}

async function settled(page) {
  await page.locator('.view[aria-busy="false"] .atlas-legend span').first().waitFor();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

const planeOf = (page) => page.getByRole("application", { name: /^Atlas/ });

/** Where the pixels of each hue are: how many, and their middle, from the top left of the canvas as shares of it. */
async function hues(page) {
  await settled(page);
  return planeOf(page).evaluate((canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const tests = {
      red: (r, g, b) => r > 200 && g < 90 && b < 120,
      green: (r, g, b) => g > 200 && r < 60 && b < 60,
      yellow: (r, g, b) => r > 200 && g > 200 && b < 110,
      blue: (r, g, b) => b > r + 70 && b > g + 50,
    };
    const found = (passes) => {
      let [count, x, y] = [0, 0, 0];
      for (let i = 0; i < width * height; ++i) {
        if (passes(data[4 * i], data[4 * i + 1], data[4 * i + 2]))
          [count, x, y] = [count + 1, x + (i % width), y + i / width];
      }
      return { count, x: x / count / width, y: y / count / height };
    };
    return Object.fromEntries(Object.entries(tests).map(([name, passes]) => [name, found(passes)]));
  });
}

async function figures(page) {
  const [islands, coverage, stretch] = (await page.locator(".atlas-figures dd").allInnerTexts()).map(parseFloat);
  return { islands, coverage, stretch };
}

test("v = 0 is at the bottom, for the islands, the texture and the pointer", async (context) => {
  const obj = write(
    "low.obj",
    `mtllib low.mtl\nusemtl ${MARKUP}\n` + island(0, (x, y) => [0.05 + x / 4, 0.05 + y / 4]),
  );
  const file = [
    new File([`newmtl ${MARKUP}\nKd 1 1 1\nmap_Kd low.png\n`], "low.mtl"),
    new File([Buffer.from(BLUE_OVER_GREEN, "base64")], "low.png"),
  ];
  const page = await openAtlas(context, await site.submit("import", obj, { file }));
  const { blue: heat } = await hues(page);
  assert(
    heat.count > 5000 && heat.y > 0.6 && heat.x < 0.4,
    `The island is not low on the left: ${JSON.stringify(heat)}`,
  );

  await page.getByLabel("Colour by").selectOption("Texture");
  const { green, blue } = await hues(page);
  assert(green.count > 0.9 * heat.count && green.y > 0.6, "The island does not show the image's lower half");
  assert(blue.count > heat.count && blue.y < 0.4, "The image's upper half is not above it");

  const { width, height } = await planeOf(page).boundingBox();
  await planeOf(page).hover({ position: { x: heat.x * width, y: heat.y * height } });
  const details = await page.locator(".atlas-details").innerText();
  assert(details.startsWith("Island 1: stretch 1.000") && details.endsWith(`tile 1001 · material ${MARKUP}`), details);

  await planeOf(page).press("-");
  assert((await hues(page)).green.count < 0.6 * green.count, "Minus does not zoom out");
});

test("one tiny flipped triangle colours its island, and a mirrored or stretched one is told apart", async (context) => {
  const obj = write(
    "flipped.obj",
    island(0, (x, y) => [0.05 + x / 4, 0.7 + y / 4], [0.5, 0.0005], [0.5, -0.0005]) +
      island(1, (x, y) => [0.95 - x / 4, 0.7 + y / 4]) +
      island(2, (x, y) => [1.1 + x / 2, 0.1 + y / 8]),
  );
  const page = await openAtlas(context, await site.submit("import", obj));
  const { red, blue, yellow } = await hues(page);
  assert(red.count > 1500 && red.x < blue.x && blue.x < yellow.x, JSON.stringify({ red, blue, yellow }));
  assert(Math.abs(red.count / yellow.count - 1) < 0.15, "Just one island is red, and all of it");
  const summary = await page.locator(".atlas-summary").innerText();
  assert.match(
    summary,
    /1 island has 1 flipped triangle\.\s+1 island is mirrored as a whole\.\s+Coverage is over 2 tiles/,
  );
  // Stretched four to one, the L2 measure is the root of (4 + 1/4) / 2.
  assert.deepEqual(await figures(page), { islands: 3, coverage: 9.4, stretch: 1.458 });

  const list = page.getByRole("listbox", { name: "Islands" });
  for (const facts of [
    /stretch 1\.00\d · 4 triangles, 1 flipped · 33/,
    /1\.458.*tile 1002/,
    /4 triangles · mirrored/,
  ]) {
    await list.press("ArrowDown");
    assert.match(await page.locator(".atlas-details").innerText(), facts);
  }
});

test("Chart, Flatten and Pack each run what they need, and the packed model is a job", async (context) => {
  const sample = site.sample("bare.obj", "--triangles", "1000", "--clean");
  const page = await openAtlas(context, await site.submit("import", sample, { resolution: 256, margin: 2 }));
  await page.getByText("This mesh has no texture coordinates").waitFor();
  const steps = page.getByRole("group", { name: "Unwrap anew" }).getByRole("button");
  async function press(name) {
    await steps.filter({ hasText: name }).click();
    await steps.and(page.locator("[aria-current]")).filter({ hasText: name }).waitFor();
    return { ...(await figures(page)), done: await steps.and(page.getByLabel(/, done$/)).count() };
  }
  const flat = await press("Flatten");
  const charted = await press("Chart");
  const packed = await press("Pack");
  assert.deepEqual([flat.done, charted.done, packed.done], [2, 2, 3]);
  assert.notDeepEqual(charted, flat);
  assert(packed.coverage > flat.coverage && packed.islands === flat.islands, JSON.stringify({ flat, packed }));

  const saving = page.waitForEvent("download");
  await page.getByRole("group", { name: "The packed model" }).getByRole("button", { name: "Download GLB" }).click();
  const glb = readFileSync(await (await saving).path());
  assert.equal((await validator.validateBytes(new Uint8Array(glb))).issues.numErrors, 0);
  assert(glb.includes("TEXCOORD_0"));

  const before = page.url();
  await page.getByRole("button", { name: "Open as a job" }).click();
  await page.waitForURL((url) => url.href !== before);
  const job = await (await fetch(`${site.url}/v1/jobs/${/jobs\/(\w+)/.exec(page.url())[1]}`)).json();
  assert.deepEqual([job.kind, job.label, job.settings.resolution, job.settings.margin], ["unwrap", null, 256, 2]);
  const { island_count, coverage_percent, islands } = job.report.atlas;
  assert.equal(packed.islands, island_count);
  assert(Math.abs(packed.coverage - coverage_percent) < 0.1);
  assert(Math.abs(packed.stretch - Math.max(...islands.map(({ stretch }) => stretch))) < 0.002);
});
