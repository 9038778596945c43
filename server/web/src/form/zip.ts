// Sizes and signatures are those of PKWARE's APPNOTE, 4.3.12 and 4.3.16.
const END_SIGNATURE = 0x06054b50;
const END_SIZE = 22;
const LONGEST_COMMENT = 0xffff;
const ENTRY_SIGNATURE = 0x02014b50;
const ENTRY_SIZE = 46;

/** The paths in a zip, from its directory alone. None if that can't be read, which is then the server's to judge. */
export async function pathsInZip(zip: Blob): Promise<string[]> {
  const tail = new DataView(await zip.slice(-END_SIZE - LONGEST_COMMENT).arrayBuffer());
  let end = tail.byteLength - END_SIZE;
  while (end >= 0 && tail.getUint32(end, true) !== END_SIGNATURE) end--;
  if (end < 0) return [];
  const start = tail.getUint32(end + 16, true);
  const directory = new DataView(await zip.slice(start, start + tail.getUint32(end + 12, true)).arrayBuffer());
  const paths: string[] = [];
  let at = 0;
  while (at + ENTRY_SIZE <= directory.byteLength && directory.getUint32(at, true) === ENTRY_SIGNATURE) {
    const name = at + ENTRY_SIZE;
    const nameEnd = name + directory.getUint16(at + 28, true);
    paths.push(new TextDecoder().decode(directory.buffer.slice(name, nameEnd)));
    at = nameEnd + directory.getUint16(at + 30, true) + directory.getUint16(at + 32, true);
  }
  return paths;
}
