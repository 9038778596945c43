import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { program, startSite } from "./site.mjs";

test("a token comes from the address or the prompt, stays out of the address, and is asked for again", async (t) => {
  const site = await startSite({ withToken: true, webgl: false });
  t.after(() => site.stop());
  const signedIn = (page) => page.getByRole("heading", { name: "New job" }).waitFor();

  const linked = await site.newPage();
  await linked.goto(`${site.url}/#token=${site.token}`);
  await signedIn(linked);
  assert.equal(linked.url(), `${site.url}/#/`);
  await linked.reload();
  await signedIn(linked);
  await linked.close();

  const page = await site.newPage(/status of 401/);
  await page.goto(site.url);
  const signIn = async (token) => {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await signIn("wrong ✗");
  await page.getByText("does not accept").waitFor();
  await signIn(site.token);
  await signedIn(page);
  execFileSync(program("vixserver"), ["token", "revoke", "tester", "--data", site.data]);
  await page.getByText("does not accept").waitFor();
});
