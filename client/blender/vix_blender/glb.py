"""As much of GLB as a job's source and result need. Unlike Blender's exporter, this can run on another thread."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy

from .mesh_arrays import Array

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Writer:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
        self._chunks: list[Any] = []
        self._size = 0

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: Any) -> int:
        size = memoryview(data).nbytes
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": self._size, "byteLength": size})
        self._chunks += [data, bytes(-size % 4)]
        self._size += size + -size % 4
        return index

    def accessor(self, values: Array, sparse: bool = False) -> int:
        component = 5126 if values.dtype.kind == "f" else 5125
        values = numpy.ascontiguousarray(values, COMPONENTS[component])
        accessor: dict[str, Any] = {"componentType": component, "count": len(values),
                                    "type": f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR"}
        if not sparse:
            accessor["bufferView"] = self.view(values)
        elif len(rows := numpy.flatnonzero(values.any(axis=1)).astype("<u4")):
            accessor["sparse"] = {"count": len(rows), "values": {"bufferView": self.view(values[rows])},
                                  "indices": {"bufferView": self.view(rows), "componentType": 5125}}
        return self.add("accessors", accessor)

    def save(self, path: Path) -> None:
        text = json.dumps({**self.json, "buffers": [{"byteLength": self._size}]}).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + self._size, len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", self._size, b"BIN\0"))
            file.writelines(self._chunks)


class Reader:
    """For what Vix writes."""

    def __init__(self, data: bytes) -> None:
        length, = struct.unpack_from("<I", data, 12)
        self.json: dict[str, Any] = json.loads(data[20:20 + length])
        self._binary = memoryview(data)[28 + length:]

    def _view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        return self._binary[view.get("byteOffset", 0):][:view["byteLength"]]

    def _rows(self, place: dict[str, Any], component: int, count: int, width: int) -> Array:
        kind = numpy.dtype(COMPONENTS[component])
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride", width * kind.itemsize)
        return numpy.ndarray((count, width), kind, self._view(place["bufferView"]), place.get("byteOffset", 0),
                             (stride, kind.itemsize)).copy()

    def accessor(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        component, count, width = accessor["componentType"], accessor["count"], WIDTHS[accessor["type"]]
        values = (self._rows(accessor, component, count, width) if "bufferView" in accessor
                  else numpy.zeros((count, width), COMPONENTS[component]))
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows[:, 0]] = self._rows(sparse["values"], component, sparse["count"], width)
        return values

    def image_of(self, texture: int) -> int:
        entry = self.json["textures"][texture]
        return int(entry.get("extensions", {}).get("EXT_texture_webp", entry)["source"])

    def image(self, index: int) -> bytes:
        return bytes(self._view(self.json["images"][index]["bufferView"]))
