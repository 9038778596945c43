"""Reads the names of the files that a model refers to. A broken model names none, and the server says what is wrong."""

from __future__ import annotations

import codecs
import json
import re
import struct
from typing import IO, Iterator

from ._multipart import CHUNK

_LONGEST_LINE = 4096
_MOST_WORDS = 32
_MAP = re.compile(r"(?:map_\w+|bump|norm|disp|decal|refl)\s+(.+)", re.IGNORECASE)
_OPTIONS = re.compile(r"(?:-(?:[ost]|mm)(?:\s+[-+.,\de]+(?=\s)){1,3}\s+"
                      r"|-(?:blend[uv]|bm|boost|cc|clamp|imfchan|texres|type|colorspace)\s+\S+\s+)*", re.IGNORECASE)


def gltf_uris(file: IO[bytes], size: int) -> list[str]:
    header = file.read(20)
    if header.startswith(b"glTF") and len(header) == 20:
        text = file.read(min(size, struct.unpack_from("<I", header, 12)[0]))
    else:
        text = header + file.read()
    try:
        document = json.loads(text.rstrip(b"\0").decode("utf-8-sig", "replace"))
        uris = [each.get("uri") for key in ("buffers", "images") for each in document.get(key, [])]
    except (ValueError, TypeError, AttributeError, RecursionError):
        return []
    return [uri for uri in uris if isinstance(uri, str) and uri[:5].lower() != "data:"]


def ply_textures(file: IO[bytes]) -> list[str]:
    header = file.read(CHUNK).partition(b"end_header")[0]
    return [_name(_decode(each)) for each in re.findall(rb"(?i)comment[ \t]+TextureFile[ \t]+([^\r\n]+)", header)]


def obj_libraries(file: IO[bytes]) -> Iterator[list[str]]:
    """For each statement: its text as one name, and then as several."""
    for block in _blocks(file):
        if b"mtllib" in block.lower():  # Far quicker than the pattern, and most blocks are only numbers.
            for statement in re.findall(rb"(?im)^[ \t]*mtllib[ \t]+(.+)", block):
                text = _decode(statement)
                words = re.findall(r'"[^"]+"|\S+', text.partition(" #")[0])[:_MOST_WORDS]
                yield [_name(text), *map(_name, words)]


def mtl_maps(file: IO[bytes]) -> Iterator[list[str]]:
    """For each map: what its name may be, the likeliest first."""
    for block in _blocks(file):
        for line in block.split(b"\n"):
            if statement := _MAP.fullmatch(_decode(line).strip()):
                text = _OPTIONS.sub("", statement[1], count=1)
                yield [_name(each) for each in (text, text.partition(" #")[0], text.partition(" -")[0])]


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Whole lines that end in LF, with continued ones joined and UTF-16 made UTF-8."""
    chunk = file.read(CHUNK)
    wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16")("replace")
    chunk, rest = chunk.removeprefix(codecs.BOM_UTF8), b""
    while chunk:
        text = rest + (decoder.decode(chunk).encode() if wide else chunk)
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        block, _, rest = text.replace(b"\\\n", b" ").rpartition(b"\n")
        yield block
        chunk, rest = file.read(CHUNK), rest[:_LONGEST_LINE]
    yield rest


def _decode(text: bytes) -> str:
    try:
        return text[:_LONGEST_LINE].decode()
    except UnicodeDecodeError:
        return text[:_LONGEST_LINE].decode("cp1252", "replace")


def _name(text: str) -> str:
    return text.strip().strip('"')
