// Bundles the page. `node bundle.mjs OUT.cc` writes it as the source that implements files.h.
// `node bundle.mjs --serve PORT --api URL` serves it, bundled afresh for each load, in front of a running server.
import { build } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { basename, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const folder = dirname(fileURLToPath(import.meta.url));
const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

async function bundle(minify) {
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: ["src/main.ts"],
    outdir: "web",
    bundle: true,
    format: "esm",
    target: "es2022",
    minify,
    write: false,
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]));
  return files.set("index.html", readFileSync(join(folder, "src/index.html")));
}

function asSource(files) {
  const escape = (byte) => "\\" + byte.charCodeAt(0).toString(8).padStart(3, "0");
  const literal = (bytes) => bytes.toString("latin1").replace(/[^ -~]|["\\?]/g, escape);
  const entries = [...files].map(([name, bytes]) => `      {"${name}", {"${literal(bytes)}", ${bytes.length}}},\n`);
  return `#include "server/web/files.h"

std::span<const vix::WebFile> vix::WebFiles() {
  static constexpr WebFile kFiles[] = {
${entries.join("")}  };
  return kFiles;
}
`;
}

function serve(port, api) {
  let files;
  createServer(async (request, response) => {
    const path = new URL(request.url, api).pathname;
    if (path.startsWith("/v1/")) {
      const onward = forward(
        new URL(request.url, api),
        { method: request.method, headers: request.headers },
        (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      request.pipe(onward.on("error", () => response.destroy()));
      return;
    }
    const name = path === "/" ? "index.html" : basename(path);
    if (path === "/") files = await bundle(false).catch(() => undefined);
    const bytes = files?.get(name);
    // The server's own policy, so that what it would block is blocked here too.
    const policy = (await fetch(api).catch(() => undefined))?.headers.get("Content-Security-Policy");
    if (policy) response.setHeader("Content-Security-Policy", policy);
    response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(bytes);
  }).listen(port, "127.0.0.1");
}

const { values, positionals } = parseArgs({
  options: { serve: { type: "string" }, api: { type: "string" } },
  allowPositionals: true,
});
if (values.serve) serve(Number(values.serve), values.api);
else writeFileSync(positionals[0], asSource(await bundle(true)));
