// Runs the Khronos glTF validator, and prints each error as "FILE: CODE POINTER: message". Exits with 1 if there is one.
// Usage: node tests/validator/validate.mjs [--warnings] FILE...
//
// The validator cannot see into EXT_meshopt_compression, so such a file is checked twice: as it is, and unpacked by
// meshoptimizer's own decoder.
import fs from "node:fs";
import path from "node:path";
import validator from "gltf-validator";
import { unpack } from "./unpack.mjs";

const ERROR = 0;
const WARNING = 1;

async function issuesOf(bytes, folder) {
  const externalResourceFunction = async (uri) => fs.readFileSync(path.join(folder, decodeURIComponent(uri)));
  const report = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0, externalResourceFunction });
  return report.issues.messages;
}

async function allIssuesOf(file) {
  try {
    const bytes = fs.readFileSync(file);
    const issues = await issuesOf(bytes, path.dirname(file));
    const unpacked = await unpack(bytes);
    return unpacked ? issues.concat(await issuesOf(unpacked, path.dirname(file))) : issues;
  } catch (error) {
    return [{ severity: ERROR, code: "UNREADABLE", message: String(error) }];
  }
}

const words = process.argv.slice(2);
const mildest = words.includes("--warnings") ? WARNING : ERROR;
for (const file of words.filter((word) => word !== "--warnings")) {
  for (const { severity, code, pointer, message } of await allIssuesOf(file)) {
    if (severity > mildest) continue;
    console.log(`${file}: ${severity === WARNING ? "warning " : ""}${code} ${pointer ?? ""}: ${message}`);
    if (severity === ERROR) process.exitCode = 1;
  }
}
