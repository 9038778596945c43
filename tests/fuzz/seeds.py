"""Writes the small files that each fuzzer starts from, into FOLDER/TARGET. Between them they use every feature."""
import base64
import json
import struct
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

NEXT_FILE = b"\n--next file--\n"

OBJ = """mtllib a.mtl "gone b.mtl"
o box
v 0 0 0 1 0 0
v 1.5 0 0 0 1 0 0.5
v 1 1e0 0
v 0 1 0,5
v .5 .5 \\
 1
#MRGB ff102030ff405060
vt 0 0
vt 1 nan
vn 0 0 2
vn 0 0 0
g lid
usemtl a
s 1
f 1/1/1 2/2/1 3/1/2 4/2/1 5/1/1
f -1 -2 -3
usemtl b
s off
f 1//1 2//1 5//2 4//1
o wire
l 1 2 3
p 4 5
"""

MTL = """newmtl a
Kd 1 0.5 0
Ks 1 1 1
Ns 250
d 0.5
map_Kd -s 2 2 -o 0.5 0 -clamp on -mm 0 1 a.png
map_d -imfchan m b.png
bump b.png -bm 2
newmtl b
Ke 2
Tr 0.1
Pr 0.5
Pm 1
map_Pr a.png
map_Pm -imfchan r b.png
map_Ke ..\\gone.png
norm b.png
"""

PLY_HEADER = """ply
format {} 1.0
comment TextureFile a.png
element vertex 3
{}property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
property list uchar float texcoord
property int texnumber
property ushort red
property ushort green
property ushort blue
element tristrips 1
property list int short vertex_indices
element edge 1
property int vertex1
property int vertex2
end_header
"""


def obj() -> list[bytes]:
    return [OBJ.encode(encoding) + NEXT_FILE + MTL.encode(encoding) for encoding in ("ascii", "utf-16")]


def ply() -> list[bytes]:
    floats = "".join(f"property float {name}\n" for name in "x y z nx ny nz s t quality".split())
    records = [("9f3B", [i % 2, i // 2, 0, 0, 0, i, 0, 1, 5, 255, 0, 9]) for i in range(3)]
    records += [("B3iB6fi3H", [3, 0, 1, 2, 6, 0, 0, 1, 0, 0, 1, 0, 7, 8, 9]), ("i5h", [5, 0, 1, 2, -1, 0]),
                ("2i", [0, 2])]
    text = "".join(" ".join(map(str, values)) + "\n" for _, values in records)
    seeds = [(PLY_HEADER.format("ascii", floats) + text).encode()]
    for name, order in (("binary_little_endian", "<"), ("binary_big_endian", ">")):
        body = b"".join(struct.pack(order + layout, *values) for layout, values in records)
        seeds.append(PLY_HEADER.format(name, floats).encode() + body)
    return seeds


def stl() -> list[bytes]:
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    records = b"".join(struct.pack("<12fH", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, spare) for spare in (31, 0x83E0))
    binary = [header.ljust(80) + struct.pack("<I", 2) + records for header in (b"solid", b"COLOR=\1\2\3\4")]
    return [2 * f"solid a\n{facet}endsolid a\n".encode(), *binary]


def vxspline() -> list[bytes]:
    points = [[0, 0, 0], [1, 0.5, 0], [1, 1, 1e-3]]
    splines = [{"points": points, "smooth": True, "closed": True}, {"points": points}]
    return [json.dumps({"vxspline": 1, "curves": splines}).encode()]


def png() -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    chunks = [b"IHDR" + struct.pack(">2I5B", 1, 1, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b"\0abc"), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def jpeg() -> bytes:
    """One grey block, with tables that each hold one code."""
    segments = [(0xDB, b"\0" + 64 * b"\1"), (0xC0, struct.pack(">B2H4B", 8, 8, 8, 1, 1, 0x11, 0)),
                (0xC4, b"\x00\1" + bytes(16)), (0xC4, b"\x10\1" + bytes(16)), (0xDA, b"\1\1\0\0\x3f\0")]
    body = b"".join(struct.pack(">2BH", 0xFF, marker, len(data) + 2) + data for marker, data in segments)
    return b"\xff\xd8" + body + b"\x3f\xff\xd9"


def image() -> list[bytes]:
    starts = [b"\xabKTX 20\xbb", b"\xabKTX 11\xbb", b"DDS |", b"BM", b"GIF89a", b"8BPS", b"\0\0\2", b"II*\0"]
    starts += [b"RIFF\x38\0\0\0WEBPVP8" + kind for kind in (b" ", b"L\x2c\0\0\0\x2f", b"X")]
    return [png(), jpeg(), *(start.ljust(64, b"\0") for start in starts)]


def gltf_document(uri: dict[str, str]) -> tuple[bytes, bytes]:
    arrays: list[tuple[str, int, str, Sequence[float]]] = [
        ("VEC3", 5126, "f", [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1]), ("SCALAR", 5123, "H", [0, 1, 2, 2, 1, 3]),
        ("VEC4", 5121, "B", 4 * [0, 1, 0, 0]), ("VEC4", 5121, "B", 4 * [200, 55, 0, 0]),
        ("VEC2", 5123, "H", 4 * [0, 9000]), ("SCALAR", 5126, "f", [0, 1]), ("VEC4", 5126, "f", 2 * [0, 0, 0, 1]),
        ("MAT4", 5126, "f", 2 * [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), ("VEC3", 5126, "f", 4 * [0, 0, 1])]
    widths = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
    data, views = b"", []
    accessors: list[dict[str, Any]] = []
    for index, (shape, component, code, values) in enumerate(arrays):
        packed = struct.pack(f"<{len(values)}{code}", *values)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        accessors.append({"bufferView": index, "componentType": component, "type": shape,
                          "count": len(values) // widths[shape], **({"normalized": True} if index in (3, 4) else {})})
        data += packed
    accessors.append({"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {
        "count": 2, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0}}})
    attributes = {"POSITION": 0, "NORMAL": 8, "JOINTS_0": 2, "WEIGHTS_0": 3, "TEXCOORD_0": 4, "COLOR_0": 3}
    variants: list[dict[str, Any]] = [{"indices": 1, "material": 0}, {"mode": 5}, {"mode": 2}]
    primitives = [{"attributes": attributes, "targets": [{"POSITION": 9}], **rest} for rest in variants]
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    buffer: dict[str, Any] = {"byteLength": len(data), **uri}
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 3]}], "extras": {"a": [1]},
        "nodes": [{"mesh": 0, "skin": 0, "name": "a"}, {"children": [2], "translation": [1, 2, 3]},
                  {"scale": [1, -1, 2]}, {"mesh": 0, "extensions": instances}],
        "meshes": [{"primitives": primitives, "weights": [0.5], "extras": {"targetNames": ["a"]}}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 7}],
        "animations": [{"samplers": [{"input": 5, "output": 6}, {"input": 5, "output": 5, "interpolation": "STEP"}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}},
                                     {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": texture}, "alphaMode": "MASK",
                       "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}],
        "images": [{"uri": "data:image/png;base64," + base64.b64encode(png()).decode()}],
        "accessors": accessors, "bufferViews": views, "buffers": [buffer]}
    return json.dumps(document, separators=(",", ":")).encode(), data


def gltf() -> list[bytes]:
    text, data = gltf_document({})
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(data)) + b"BIN\0" + data
    return [b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks, NEXT_FILE.join(gltf_document({"uri": "a.bin"}))]


for make in (obj, ply, stl, gltf, vxspline, image):
    folder = Path(sys.argv[1]) / make.__name__
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(make()):
        (folder / f"seed-{number}").write_bytes(seed)
