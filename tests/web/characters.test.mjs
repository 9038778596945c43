// The Character tab of a rig job, and the Worn tab of a fit or a garment job.
import assert from "node:assert/strict";
import { File } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { startSite } from "./site.mjs";

const BONE = "<b>arm</b>.L <img src=x>";
const MATERIAL = "<i>Hair</i> &amp; <script>";
const JSON_START = 20;

const site = await startSite();
after(() => site.stop());

function editGlb(path, edit) {
  const glb = readFileSync(path);
  const end = JSON_START + glb.readUInt32LE(12);
  const json = JSON.parse(glb.subarray(JSON_START, end));
  edit(json);
  const text = JSON.stringify(json);
  const chunk = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const edited = Buffer.concat([glb.subarray(0, JSON_START), chunk, glb.subarray(end)]);
  edited.writeUInt32LE(edited.length, 8);
  edited.writeUInt32LE(chunk.length, 12);
  writeFileSync(path, edited);
}

async function open(context, job, view, reducedMotion = "reduce") {
  assert.equal(job.state, "succeeded", job.error?.message);
  const page = await site.newPage();
  context.after(() => page.close());
  await page.emulateMedia({ reducedMotion });
  await page.goto(`${site.url}/#/jobs/${job.id}/${view}`);
  await page.locator('.view[aria-busy="false"] canvas').waitFor();
  return page;
}

/** The canvas alone, without the words over it, as [red, green, blue, x, y] for every pixel that has a model. */
async function pixels(page) {
  const words = page.locator(".viewport > :not(canvas)");
  const setOpacity = (elements, opacity) => elements.forEach((element) => (element.style.opacity = opacity));
  await words.evaluateAll(setOpacity, "0");
  const png = await page.locator(".viewport canvas").screenshot({ caret: "initial" });
  await words.evaluateAll(setOpacity, "");
  return page
    .evaluate(async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      const { data, width, height } = pen.getImageData(0, 0, image.width, image.height);
      const found = [];
      for (let i = 0; i < width * height; ++i) {
        const colour = data.subarray(4 * i, 4 * i + 3);
        if (Math.max(...colour) > 80) found.push([...colour, (i % width) / width, i / width / height]);
      }
      return JSON.stringify(found);
    }, png.toString("base64"))
    .then(JSON.parse);
}

const purple = ([r, g, b]) => b > r + 25 && r > g + 20;
const white = ([r, g, b]) => Math.min(r, g, b) > 250;
const inPane = (all, pane) => all.filter(([, , , x]) => Math.floor(2 * x) === pane);
const meanX = (all) => all.reduce((sum, [, , , x]) => sum + x, 0) / all.length;

const character = site.sample("character.glb", "--mannequin", "human", "--hair");
editGlb(character, ({ nodes, materials }) => {
  nodes.find(({ name }) => name === "lowerarm_l").name = BONE;
  materials.find(({ name }) => /hair/i.test(name)).name = MATERIAL;
});
const roles = new File([JSON.stringify({ leftLowerArm: BONE })], "roles.json");

test("a sidecar alone is shown on the source, and its names stay text", async (context) => {
  const page = await open(context, await site.submit("rig", character, { format: "json", roles }), "character");
  const plain = await pixels(page);
  assert(inPane(plain, 1).filter(purple).length > 100, "The hair lacks its class's colour");
  assert.equal(inPane(plain, 0).filter(white).length, 0);

  const bones = page.getByRole("listbox", { name: "Roles and chains" });
  const names = await bones.getByRole("option").allInnerTexts();
  const row = names.findIndex((name) => name.startsWith("leftLowerArm"));
  assert(names[row].endsWith(`${BONE} · from your corrections`), names[row]);
  for (let i = 0; i <= row; ++i) await bones.press("ArrowDown");
  const lit = inPane(await pixels(page), 0).filter(white);
  assert(lit.length > 30 && meanX(lit) > 0.28, "The left forearm is not lit on the viewer's right");

  await page
    .getByRole("listbox", { name: "Surfaces" })
    .getByRole("group", { name: "Hair" })
    .getByRole("option")
    .hover();
  const captions = await page.locator(".viewport-caption").allInnerTexts();
  assert(captions[0].includes(BONE) && captions[1].includes(`${MATERIAL}: hair`), captions.join());
  assert.equal(await page.locator(".view :is(b, i, img, script)").count(), 0);
});

test("grown chains are marked and drawn, whether or not the job wrote its model", async (context) => {
  for (const format of ["glb", "json"]) {
    const job = await site.submit("rig", character, { format, roles, grow_cloth: "hair" });
    const page = await open(context, job, "character");
    const grown = page.getByRole("group", { name: "Hair chains, grown" }).getByRole("option");
    assert.equal(await grown.count(), job.report.grown.chains);
    assert(inPane(await pixels(page), 0).filter(purple).length > 50, `No chain is drawn for ${format}`);
  }
});

const body = site.sample("body.glb", "--mannequin", "human");

test("an outfit plays its poses, and a garment taken off leaves no hole", async (context) => {
  const job = await site.submit("garment", body, { garment: "trousers", triangles: 1000, format: "folder" });
  const page = await open(context, job, "wearing");
  const time = page.getByRole("slider", { name: "Time" });
  const top = (all) => all[0][4];
  const dressed = await pixels(page);
  assert.equal(await time.inputValue(), "0", "It moves for one who asked for reduced motion");

  await page.getByLabel("Pose").selectOption("crouch");
  await time.fill("50");
  const crouched = await pixels(page);
  assert(top(crouched) > top(dressed) + 0.08, "Scrubbing does not crouch");

  await page.getByRole("checkbox", { name: "trousers" }).uncheck();
  await page.locator('.view[aria-busy="false"]').waitFor();
  const bare = await pixels(page);
  const skin = (all) => all.filter(([r, , b]) => r > 150 && r > b + 25).length;
  assert(skin(bare) > 1.2 * skin(crouched), "No skin is under the trousers");
  assert(Math.abs(top(bare) - top(crouched)) < 0.005, "The bare body has another pose");

  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction((slider) => slider.value !== "50", await time.elementHandle());
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Show the sheet" }).click();
  await page.waitForFunction(() => document.querySelector(".wearing-sheet img").naturalWidth > 0);
});

test("a fit holds its weapon, which can be taken away", async (context) => {
  const weapon = new File([readFileSync(site.sample("sword.glb", "--item", "sword"))], "sword.glb");
  const job = await site.submit("fit", body, { weapon, format: "folder" });
  const page = await open(context, job, "wearing");
  assert.equal(await page.getByLabel("Pose").inputValue(), "hold");
  await page
    .getByText(`${job.report.weapon.hands[0].palm_gap_mm.toFixed(1)} mm`)
    .first()
    .waitFor();
  const armed = await pixels(page);
  await page.getByRole("checkbox", { name: "Weapon" }).uncheck();
  assert((await pixels(page)).length < armed.length - 200);
});
