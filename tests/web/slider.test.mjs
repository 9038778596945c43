import assert from "node:assert/strict";
import { test } from "node:test";
import { startSite } from "./site.mjs";

test("a chosen model is shown, and a preview follows the form's slider", async (t) => {
  const site = await startSite();
  t.after(() => site.stop());
  const page = await site.newPage();
  await page.goto(site.url);
  await page.locator(".drop input").first().setInputFiles(site.sample("sample.glb"));
  const preview = page.getByRole("region", { name: "Preview" });
  await preview.getByText("triangles").waitFor();

  const slider = page.getByRole("slider", { name: "Quads" });
  await slider.press("Home");
  await slider.press("PageUp");
  const asked = Number(await page.getByLabel("Quads", { exact: true }).inputValue());
  assert(asked > 100 && asked < 1000, `a tenth of the slider's way is ${asked}`);
  const caption = await preview.getByText(`for ${asked} asked`).innerText();
  assert(Math.abs(parseInt(caption) / asked - 1) < 0.3, caption);
});
