// Undoes EXT_meshopt_compression with meshoptimizer's own decoder, which shares no code with Vix's reader.
// Usage: node tests/validator/unpack.mjs PACKED PLAIN.glb
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { MeshoptDecoder } from "meshoptimizer/decoder";

const MESHOPT = "EXT_meshopt_compression";

function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

function split(bytes) {
  if (bytes.toString("latin1", 0, 4) !== "glTF") {
    const json = JSON.parse(bytes.toString());
    return { json, data: Buffer.from(json.buffers[0].uri.split(",")[1], "base64") };
  }
  const end = 20 + bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString("utf8", 20, end)), data: bytes.subarray(end + 8) };
}

function join(json, data) {
  const word = (number) => Buffer.from(Uint32Array.of(number).buffer);
  const chunk = (type, bytes) => Buffer.concat([word(bytes.length), Buffer.from(type), bytes]);
  const body = Buffer.concat([chunk("JSON", padded(Buffer.from(JSON.stringify(json)), " ")), chunk("BIN\0", data)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + body.length), body]);
}

function contents(view, data) {
  const packed = view.extensions?.[MESHOPT];
  const { byteOffset = 0, byteLength } = packed ?? view;
  const stored = data.subarray(byteOffset, byteOffset + byteLength);
  if (!packed) return stored;
  const plain = Buffer.alloc(packed.count * packed.byteStride);
  MeshoptDecoder.decodeGltfBuffer(plain, packed.count, packed.byteStride, stored, packed.mode, packed.filter);
  return plain;
}

// A GLB with every view decoded, or null if the file has none packed. All stored data must be in its first buffer.
export async function unpack(bytes) {
  if (!bytes.includes(`"${MESHOPT}"`)) return null;
  await MeshoptDecoder.ready;
  const { json, data } = split(bytes);
  const pieces = [];
  let size = 0;
  for (const view of json.bufferViews) {
    pieces.push(padded(contents(view, data), 0));
    Object.assign(view, { buffer: 0, byteOffset: size, extensions: undefined });
    size += pieces.at(-1).length;
  }
  json.buffers = [{ byteLength: size }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) {
    json[list] = json[list]?.filter((name) => name !== MESHOPT);
    if (!json[list]?.length) delete json[list];
  }
  return join(json, Buffer.concat(pieces));
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const bytes = fs.readFileSync(process.argv[2]);
  fs.writeFileSync(process.argv[3], (await unpack(bytes)) ?? bytes);
}
