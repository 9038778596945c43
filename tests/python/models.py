"""Small models, and a reader of GLB that owes nothing to the package."""

import json
import math
import struct
import zlib

TETRAHEDRON = ([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
QUICK = {"quads": 200, "resolution": 64}


def torus(around=32, across=16):
    """Its radii are 2 and 0.75, about the z axis."""
    angles = [(2 * math.pi * i / around, 2 * math.pi * j / across) for i in range(around) for j in range(across)]
    vertices = [[(2 + 0.75 * math.cos(v)) * math.cos(u), (2 + 0.75 * math.cos(v)) * math.sin(u), 0.75 * math.sin(v)]
                for u, v in angles]
    return vertices, [[(i + di) % around * across + (j + dj) % across for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))]
                      for i in range(around) for j in range(across)]


def obj(mesh):
    vertices, faces = mesh
    return "".join([f"v {x} {y} {z}\n" for x, y, z in vertices] +
                   ["f " + " ".join(str(i + 1) for i in face) + "\n" for face in faces]).encode()


def png(*colour):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(bytes([0, *colour]))) + chunk(b"IEND", b""))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def square(library="square.mtl"):
    return (f"mtllib {library}\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\n"
            "f 1/1 2/2 3/3 4/4\n")


def textured_square(folder, image, texture="tex/paint.png"):
    write(folder / "tex/paint.png", image)
    write(folder / "square.mtl", f"newmtl paint\nmap_Kd {texture}\n")
    return write(folder / "square.obj", square())


def document(glb):
    assert glb[:4] == b"glTF" and struct.unpack_from("<I", glb, 8)[0] == len(glb)
    return json.loads(glb[20:20 + struct.unpack_from("<I", glb, 12)[0]])


def triangle_count(glb):
    gltf = document(glb)
    return sum(gltf["accessors"][each["indices"]]["count"] // 3 for mesh in gltf["meshes"]
               for each in mesh["primitives"])
