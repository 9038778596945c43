// A real server in a folder of its own, and Chromium to visit it. The programs are those in $VIX_PROGRAMS. With
// VIX_WEB_SOURCES=1, the page comes from its sources and not from the server, so that a change needs no build.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PROGRAMS = process.env.VIX_PROGRAMS ?? fileURLToPath(new URL("../../build/bin", import.meta.url));
const BUNDLER = fileURLToPath(new URL("../../server/web/bundle.mjs", import.meta.url));
const PATIENCE_MS = 120_000;

export const program = (name) => join(PROGRAMS, name);

function launchBrowser(webgl) {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  assert(executablePath, "chromium is not on PATH");
  const drawing = webgl ? ["--enable-unsafe-swiftshader"] : ["--disable-gpu", "--disable-3d-apis"];
  return chromium.launch({ executablePath, args: ["--disable-quic", ...drawing] });
}

function addToken(data) {
  mkdirSync(data);
  return String(
    execFileSync(program("vixserver"), ["token", "add", "tester", "--role", "client", "--data", data]),
  ).trim();
}

function startServer(data, serverArguments) {
  const flags = ["--data", data, "--http", "127.0.0.1:0", "--workers", "1", ...serverArguments];
  const server = spawn(program("vixserver"), flags, { stdio: ["ignore", "ignore", "pipe"] });
  return new Promise((resolve, reject) => {
    let log = "";
    server.on("error", reject).on("exit", () => reject(new Error(`vixserver ended:\n${log}`)));
    server.stderr.on("data", function read(text) {
      const address = /serving HTTP.*address=(\S+)/.exec((log += text))?.[1];
      if (!address) return;
      server.stderr.off("data", read).resume();
      resolve({ child: server, url: `http://${address}` });
    });
  });
}

async function serveSources(api) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const child = spawn(process.execPath, [BUNDLER, "--serve", port, "--api", api], { stdio: "inherit" });
  const url = `http://127.0.0.1:${port}`;
  while (child.exitCode === null && !(await fetch(url).catch(() => false))) await sleep(100);
  return { child, url };
}

async function end(child) {
  if (child.kill()) await once(child, "exit");
}

/**
 * `stop()` fails if a page logged an error, threw, or asked anything of another origin. WebGL is slow in software, so a
 * test that looks at no model does without.
 */
export async function startSite({ withToken = false, webgl = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "vix-web-"));
  const browser = await launchBrowser(webgl);
  const data = join(folder, "data");
  const token = withToken ? addToken(data) : undefined;
  const server = await startServer(data, withToken ? ["--require-token"] : []);
  const front = process.env.VIX_WEB_SOURCES ? await serveSources(server.url) : server;
  const faults = [];
  return {
    url: front.url,
    folder,
    data,
    token,
    stopServer: () => end(server.child),

    sample(name, ...sampleArguments) {
      const path = join(folder, name);
      execFileSync(program("vixsample"), [path, ...sampleArguments]);
      return path;
    },

    /** `path` may be `job:ID`. A field may be a File, or a list. */
    async submit(kind, path, fields = {}) {
      const body = new FormData();
      if (path.startsWith("job:")) body.append("input", path);
      else body.append("input", new Blob([readFileSync(path)]), basename(path));
      for (const [name, given] of Object.entries(fields)) for (const value of [given].flat()) body.append(name, value);
      return (await fetch(`${server.url}/v1/jobs/${kind}?wait=true`, { method: "POST", body })).json();
    },

    /** `expected` matches the console errors that the test provokes. */
    async newPage(expected) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => {
        if (message.type() !== "error" || expected?.test(message.text())) return;
        faults.push(`${message.text()} (${message.location().url})`);
      });
      page.on("request", (request) => {
        const { protocol, origin } = new URL(request.url());
        if (protocol !== "data:" && origin !== front.url) faults.push(`A request left the origin: ${request.url()}`);
      });
      return page;
    },

    async stop() {
      await browser.close();
      for (const child of new Set([front.child, server.child])) await end(child);
      rmSync(folder, { recursive: true });
      assert.deepEqual(faults, []);
    },
  };
}
