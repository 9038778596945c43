// The Stages view, and the form's live preview.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { count, differsFrom, isColourful, isRed, nextFrames, overlap, panes, share, visit } from "./pixels.mjs";
import { startSite } from "./site.mjs";

const site = await startSite();
after(() => site.stop());

test("arrow keys step through the stages, each over its mesh, under a camera that stays", async () => {
  const source = site.sample("pistol.glb", "--item", "pistol");
  const fields = { quads: 800, unwrap: "never", feature_angle: 30 };
  const job = await site.submit("retopo", source, fields);
  const page = await visit(site, `/#/jobs/${job.id}/stages`);
  const dump = await site.submit("retopo", source, { ...fields, dump_stages: true });
  const lines = async (file, pattern) => {
    const text = await (await fetch(`${site.url}/v1/jobs/${dump.id}/artefacts/stages/${file}.obj`)).text();
    return text.split("\n").filter((line) => pattern.test(line)).length;
  };
  const stage = async (title, number, noun) => {
    await page.locator(".viewport-title", { hasText: title }).waitFor();
    assert.equal(await page.locator(".viewport-caption").textContent(), `${number.toLocaleString("en")} ${noun}`);
    return (await panes(page, 1))[0];
  };
  const next = async (...expected) => {
    await page.keyboard.press("ArrowRight");
    return stage(...expected);
  };

  // On the canvas, arrows turn the model and don't step.
  const triangles = await lines("1-conditioned", /^f /);
  const unturned = await stage("Surface", triangles, "triangles");
  for (let i = 0; i < 6; ++i) await page.locator(".viewport canvas").press("ArrowRight");
  const surface = await stage("Surface", triangles, "triangles");
  assert(overlap(surface, unturned) < 0.8);
  await page.getByRole("button", { name: "1 Surface" }).focus();

  const creases = await next("Creases", await lines("2-creases", /^l /), "segments");
  const field = await next("Field", await lines("3-working", /^f /), "crosses");
  const poles = await next("Singularities", (await lines("5-singularities", /^f /)) / 8, "singularities");
  const red = (await lines("5-singularities", /^v .* 0.9 0.15 0.1$/)) / 6;
  assert.equal(await page.getByText("Fewer than 4").textContent(), `Fewer than 4 quads will meet: ${red}`);
  const patches = await next("Patches", job.report.quads, "quads");
  const quads = await next("Quads", job.report.quads, "quads");
  assert(await page.getByText(`${job.report.irregular_vertices} irregular vertices`, { exact: true }).isVisible());

  for (const pane of [creases, field, poles, patches, quads]) assert(overlap(pane, surface) > 0.9);
  assert.equal(count(surface, isColourful) + count(field, isColourful), 0);
  assert(count(creases, isRed) > 0);
  assert(share(field, differsFrom(poles)) > 0.03, "The crosses are drawn, and fade under the singularities");
  assert(count(poles, isRed) > 0);
  assert(share(patches, isColourful) > 0.5);
  await page.close();
});

test("the preview runs one job at a time, answers on the way, and ends on the last count", async () => {
  // Each of 27 cubes needs six quads.
  const lines = [];
  for (let cube = 0; cube < 27; ++cube) {
    const place = [cube % 3, Math.floor(cube / 3) % 3, Math.floor(cube / 9)];
    for (let corner = 0; corner < 8; ++corner)
      lines.push(`v ${place.map((at, i) => 2 * at + ((corner >> i) & 1)).join(" ")}`);
    for (const face of ["0231", "4576", "0154", "2673", "0462", "1375"])
      lines.push(`f ${[...face].map((i) => i - 8).join(" ")}`);
  }
  const path = join(site.folder, "cubes.obj");
  writeFileSync(path, lines.join("\n"));
  const page = await visit(site, "/", /422/);
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose files" }).click();
  await (await chooser).setFiles(path);
  await page.getByText("324 triangles").waitFor();
  assert.equal(await page.locator(".viewport-pane:visible").count(), 1);

  // Each post is held back, so that the test decides what changes meanwhile.
  const posts = [];
  await page.route(/\/v1\/jobs\/retopo/, (route) => posts.push(route));
  const answer = async (index, quads) => {
    while (posts.length <= index) await nextFrames(page);
    assert.equal(posts.length, index + 1);
    assert.match(posts[index].request().postData(), new RegExp(`"quads"\\s+${quads}\\s`));
    await posts[index].continue();
  };
  const ask = async (quads) => {
    await page.getByLabel("Quads", { exact: true }).fill(String(quads));
    await page.keyboard.press("Tab");
  };
  for (const quads of [650, 800, 1000, 1500]) await ask(quads);
  await answer(0, 650);
  await page.getByText("for 650 asked").waitFor();
  await page.locator(".viewport canvas").press("ArrowLeft");
  const [turned] = await panes(page, 2);
  await answer(1, 1500);
  const made = await site.submit("retopo", path, { quads: 1500, preview: true, unwrap: "never" });
  await page.getByText(`${made.report.quads.toLocaleString("en")} quads, for 1,500 asked`).waitFor();
  for (const pane of await panes(page, 2)) assert(overlap(pane, turned) > 0.9);

  await ask(100);
  await answer(2, 100);
  await page.getByText("The count is too low.").waitFor();
  assert.equal(count((await panes(page, 2))[1]), 0);
  await page.close();
});
