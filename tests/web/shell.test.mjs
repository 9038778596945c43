// The page around the views: the form, a job's page, the list and the server's state. It all works with no WebGL.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { startSite } from "./site.mjs";

const MARKUP = "<img src=x onerror=alert(1)><b>&amp;";
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
/** VIX_WEB_JOBS=10000 tries the list at the size that it is made for. */
const MANY_JOBS = Number(process.env.VIX_WEB_JOBS ?? 120);

const site = await startSite({ webgl: false });
const sample = site.sample("sample.glb");

const get = async (path) => (await fetch(site.url + path)).json();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const focused = (locator) => locator.evaluate((element) => element === document.activeElement);

function visit(name, address, steps, expectedErrors) {
  return test(name, async () => {
    const page = await site.newPage(expectedErrors);
    try {
      await page.goto(site.url + address);
      await steps(page);
    } finally {
      await page.close();
    }
  });
}

function write(path, bytes) {
  const whole = join(site.folder, path);
  mkdirSync(dirname(whole), { recursive: true });
  writeFileSync(whole, bytes);
  return whole;
}

/** Drags files or folders in from the disk, through the browser's own input. */
async function drop(page, ...files) {
  await page.getByRole("navigation").waitFor();
  const browser = await page.context().newCDPSession(page);
  const drag = { x: 500, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
}

/** The job whose page the form leads to, once the page shows it in this state. */
async function ended(page, state) {
  await page.locator(`main [data-state=${state}]`).waitFor();
  return get(`/v1/jobs/${/#\/jobs\/([\w-]+)/.exec(page.url())[1]}`);
}

async function download(page, start) {
  const [saved] = await Promise.all([page.waitForEvent("download"), start()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

async function tabTo(page, locator) {
  await locator.waitFor();
  for (let presses = 0; !(await focused(locator)); presses++) {
    assert(presses < 40, `Tab does not reach ${locator}`);
    await page.keyboard.press("Tab");
  }
}

await visit("a dropped model is remeshed and downloaded, and can be run again", "/", async (page) => {
  await drop(page, sample);
  await page.getByLabel("Quads", { exact: true }).fill("300");
  await page.getByText("Textures", { exact: true }).click();
  await page.getByLabel("Resolution", { exact: true }).fill("128");
  await button(page, "Run").click();
  const job = await ended(page, "succeeded");
  assert.deepEqual([job.input, job.settings.quads, [...job.formats].sort()], ["sample.glb", 300, ["glb", "obj"]]);

  const glb = await download(page, () => button(page, "Download GLB").click());
  assert.equal(glb.name, "sample-retopo.glb");
  const { issues, info } = await validator.validateBytes(new Uint8Array(glb.bytes));
  assert.equal(issues.numErrors, 0);
  assert(Math.abs(info.totalTriangleCount - 600) < 120, `${info.totalTriangleCount} triangles`);
  const obj = await download(page, () => button(page, "Download OBJ").click());
  assert.deepEqual([obj.name, obj.bytes.toString("latin1", 0, 2)], ["sample-retopo.zip", "PK"]);
  await page.getByRole("tab", { name: "Files" }).click();
  const artefact = job.artefacts.find(({ name }) => name.endsWith(".obj"));
  const file = await download(page, () => button(page, artefact.name).click());
  assert.deepEqual(
    [file.name, createHash("sha256").update(file.bytes).digest("hex")],
    [artefact.name, artefact.sha256],
  );

  await page.getByRole("link", { name: "Run again" }).click();
  await button(page, "Run").click();
  const again = await ended(page, "succeeded");
  assert.deepEqual([again.id === job.id, again.cached, again.key], [false, true, job.key]);
});

await visit("the keyboard alone gets from a file to its result, and deletes it", "/", async (page) => {
  const press = async (locator, key = "Enter") => {
    await tabTo(page, locator);
    await page.keyboard.press(key);
  };
  const chooser = page.waitForEvent("filechooser");
  await press(button(page, "Choose files"));
  await (await chooser).setFiles(write("keys.obj", TRIANGLE));
  await press(page.getByLabel("Kind of job"), "ArrowDown");
  await press(page.getByRole("slider", { name: "LODs" }), "ArrowRight");
  await press(button(page, "Run"));
  const job = await ended(page, "succeeded");
  assert.deepEqual([job.kind, job.settings.lods], ["import", 1]);

  await tabTo(page, button(page, "Download GLB"));
  const { bytes } = await download(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(bytes, Buffer.from(await (await fetch(`${site.url}/v1/jobs/${job.id}/result`)).arrayBuffer()));
  await press(page.getByRole("tab", { selected: true }), "ArrowLeft");
  await page.keyboard.press("Enter");
  await page.getByRole("tabpanel", { name: "Details" }).getByText(job.id, { exact: true }).waitFor();

  await press(button(page, "Delete"));
  await press(button(page, "Delete it"));
  await page.getByRole("heading", { name: "New job" }).waitFor();
  assert.equal((await get(`/v1/jobs/${job.id}`)).error.code, "not_found");
});

await visit("deleting a job frees its model and its result, though the page has shown them", "/", async (page) => {
  const other = await site.submit("view", write("other.obj", TRIANGLE), { label: "vix-web-view" });
  const before = await get("/v1/cache");
  await drop(page, site.sample("private.glb", "--triangles", "1000", "--seed", "9"));
  await page.getByLabel("Kind of job").selectOption("import");
  await button(page, "Run").click();
  const job = await ended(page, "succeeded");
  await site.submit("view", `job:${job.id}/vix-result.glb`, { label: "vix-web-view" });
  assert((await get("/v1/cache")).bytes > before.bytes);

  await button(page, "Delete").click();
  await button(page, "Delete it").click();
  await page.getByRole("heading", { name: "New job" }).waitFor();
  assert.equal((await get("/v1/cache")).bytes, before.bytes);
  assert.equal((await get(`/v1/jobs/${other.id}`)).state, "succeeded");
});

await visit("the form has every setting, and sends only those that were changed and apply", "/", async (page) => {
  const { kinds, run } = await get("/v1/kinds");
  for (const { name, settings } of kinds) {
    await page.getByLabel("Kind of job").selectOption(name);
    const shown = await page.locator("label[for^=setting-]").evaluateAll((all) => all.map(({ control }) => control.id));
    assert.deepEqual(shown.sort(), [...settings, ...run].map((setting) => `setting-${setting.name}`).sort());
  }
  await page.getByLabel("Kind of job").selectOption("garment");
  await page.getByLabel("Built-in outfit").selectOption("ranger");
  await page.getByRole("combobox", { name: "Built-in garment" }).selectOption("apron");
  await button(page, "Add the built-in garment").click();
  await button(page, "Remove ranger").click();
  assert.deepEqual(await page.locator(".chosen span").allInnerTexts(), ["apron"]);

  await page.getByLabel("Kind of job").selectOption("import");
  await drop(page, write("plain.obj", TRIANGLE));
  await page.getByText("Remeshing").click();
  const quads = page.getByLabel("Quads", { exact: true });
  assert(await quads.isDisabled());
  await page.getByLabel("Retopo", { exact: true }).check();
  await quads.fill("700");
  await page.getByLabel("Retopo", { exact: true }).uncheck();
  await page.getByLabel("Compress", { exact: true }).check();
  const post = page.waitForRequest("**/v1/jobs/import");
  await button(page, "Run").click();
  const sent = [...(await post).postData().matchAll(/; name="(\w+)"/g)].map((match) => match[1]);
  assert.deepEqual(sent.sort(), ["compress", "format", "input"]);
});

await visit("a folder or a zip keeps its paths, and the page asks which model is meant", "/", async (page) => {
  write("set/one.obj", TRIANGLE);
  write("set/two/two.obj", `mtllib looks/two.mtl\nusemtl paint\n${TRIANGLE}`);
  write("set/two/looks/two.mtl", "newmtl paint\nKd 1 0 0\n");
  write("set/looks/two.mtl", "newmtl paint\nKd 0 1 0\n");
  execFileSync("/usr/bin/python3", ["-m", "zipfile", "-c", "set.zip", "set"], { cwd: site.folder });
  for (const dropped of ["set", "set.zip"]) {
    await drop(page, join(site.folder, dropped));
    await page.getByLabel("Which model").selectOption("set/two/two.obj");
    await page.getByLabel("Kind of job").selectOption("import");
    await button(page, "Run").click();
    await ended(page, "succeeded");
    const { bytes } = await download(page, () => button(page, "Download GLB").click());
    const { materials } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
    assert.deepEqual(materials[0].pbrMetallicRoughness.baseColorFactor, [1, 0, 0, 1]);
  }
});

await visit(
  "a failure gives its cause, and markup in a name stays text",
  "/",
  async (page) => {
    const showsAsText = async (selector) => {
      await page.locator(selector).getByText(MARKUP).first().waitFor();
      assert.equal(await page.locator("img[src=x], b").count(), 0);
    };
    await drop(page, write(`${MARKUP}.obj`, "v 0 0 0\nf 1 2 3\n"));
    await showsAsText(".drop");
    await page.getByLabel("Symmetry").fill(MARKUP);
    await button(page, "Run").click();
    await showsAsText("form [role=alert]");
    await page.getByLabel("Symmetry").fill("");
    await button(page, "Run").click();
    const { error } = await ended(page, "failed");
    assert.equal(error.code, "bad_input");
    const said = await page.locator("main [role=alert]").innerText();
    assert(said.includes(error.message) && said.includes("export it again"), said);
    for (const selector of ["h1", "nav", "[role=tabpanel]"]) await showsAsText(selector);

    const job = await site.submit("import", write("warns.obj", `mtllib ${MARKUP}.mtl\n${TRIANGLE}`));
    await page.goto(`${site.url}/#/jobs/${job.id}/files`);
    await page.locator(".warnings summary").click();
    await showsAsText(".warnings");
  },
  /status of 4\d\d/,
);

await visit("the list shows one page of many jobs, and keeps the focus as more come", "/#/server", async (page) => {
  const first = await site.submit("import", write("many.obj", TRIANGLE));
  const another = async (fields) => (await site.submit("import", `job:${first.id}`, fields)).id;
  const ids = [];
  while (ids.length < MANY_JOBS) ids.unshift(await another());
  const hidden = await another({ label: "vix-web-view" });
  const row = (id) => page.locator(`nav a[data-id="${id}"]`);
  const shown = () => page.locator("nav a").evaluateAll((links) => links.map((link) => link.dataset.id));
  await row(ids[0]).focus();
  assert.deepEqual(await shown(), ids.slice(0, 50));

  await page.keyboard.press("ArrowDown");
  ids.unshift(await another());
  await row(ids[0]).waitFor();
  assert(await focused(row(ids[2])));
  assert.equal(await row(hidden).count(), 0);
  await button(page, "Older").click();
  await row(ids[50]).waitFor();
  assert.deepEqual(await shown(), ids.slice(50, 100));

  const failed = await site.submit("import", write("empty.obj", "v 0 0 0\nf 1 2 3\n"));
  await page.getByLabel("Show jobs that are").selectOption("failed");
  await row(failed.id).waitFor();
  assert.equal(await page.locator("nav [data-state]:not([data-state=failed])").count(), 0);
  const { hits } = await get("/v1/cache");
  await page
    .getByRole("region", { name: "Cache" })
    .getByText(`${hits.toLocaleString("en")} of`)
    .waitFor();
});

await visit("a job with a file and its strength is cancelled, and runs again with both", "/", async (page) => {
  await drop(page, sample);
  await page.locator("summary", { hasText: "Remeshing" }).click();
  const chooser = page.waitForEvent("filechooser");
  await page.getByLabel("Guide", { exact: true }).click();
  await (await chooser).setFiles(write("line.obj", "v 0 0 1\nv 1 0 1\nl 1 2\n"));
  await page.getByLabel("The strength of line.obj").fill("0.5");
  await page.getByLabel("Quads", { exact: true }).fill("200000");
  const cancelled = async () => {
    await button(page, "Run").click();
    await button(page, "Cancel").click();
    return ended(page, "cancelled");
  };
  const first = await cancelled();
  assert.deepEqual(first.settings.guide, ["line.obj:0.5"]);
  await page.getByRole("link", { name: "Run again" }).click();
  const second = await cancelled();
  assert.notEqual(second.id, first.id);
  assert.deepEqual([second.settings, second.key], [first.settings, first.key]);
});

await visit(
  "a banner says when the server is away",
  "/#/server",
  async (page) => {
    await page.getByRole("region", { name: "Workers" }).waitFor();
    await site.stopServer();
    await page.getByRole("alert").getByText("The server does not answer").waitFor();
  },
  /Failed to load resource/,
);

await test("no page logged an error or left the origin", () => site.stop());
