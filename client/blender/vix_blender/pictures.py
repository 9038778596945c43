"""Images out of Blender and back into it."""

import struct
import zlib
from pathlib import Path
from typing import Any, Callable, Optional

import bpy
import numpy

from .mesh_arrays import Array

Picture = Callable[[], bytes]  # Gives a PNG or JPEG, on any thread.

PNG, JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"


def linear_from_srgb(values: Array) -> Array:
    return numpy.where(values <= 0.04045, values / 12.92, ((numpy.maximum(values, 0) + 0.055) / 1.055) ** 2.4)


def srgb_from_linear(values: Array) -> Array:
    return numpy.where(values <= 0.0031308, values * 12.92, 1.055 * numpy.maximum(values, 0) ** (1 / 2.4) - 0.055)


def is_usable(image: Any) -> bool:
    return image is not None and image.source in ("FILE", "GENERATED") and image.size[0] > 0


def is_srgb(image: Any) -> bool:
    return "sRGB" in image.colorspace_settings.name and "Linear" not in image.colorspace_settings.name


def holds_colours(image: Any) -> bool:
    return bool(is_srgb(image) or image.is_float and not image.colorspace_settings.is_data)


def _file_bytes(image: Any) -> Optional[bytes]:
    if image.is_dirty or image.source != "FILE":
        return None
    try:
        data: bytes = (image.packed_file.data if image.packed_file
                       else Path(bpy.path.abspath(image.filepath, library=image.library)).read_bytes())
    except OSError:  # Blender may still hold the pixels of a file that is gone.
        return None
    return data if data.startswith((PNG, JPEG)) else None


def pixels(image: Any, srgb: bool) -> Callable[[], Array]:
    """Copies them now. What it returns gives rows of RGBA from the bottom, in sRGB or as the shader sees them."""
    values = numpy.empty((image.size[1], image.size[0], image.channels), numpy.float32)
    image.pixels.foreach_get(values.ravel())
    stored_srgb, opaque = is_srgb(image) and not image.is_float, image.alpha_mode == "NONE"

    def convert() -> Array:
        rgba = numpy.ones((*values.shape[:2], 4), numpy.float32)
        colour = values[..., :3]
        rgba[..., :3] = colour if srgb == stored_srgb else (srgb_from_linear if srgb else linear_from_srgb)(colour)
        if values.shape[2] == 4 and not opaque:
            rgba[..., 3] = values[..., 3]
        return rgba

    return convert


def encode(rgba: Array) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    height, width = rgba.shape[:2]
    rows = numpy.zeros((height, 1 + 4 * width), numpy.uint8)
    rows[::-1, 1:] = (numpy.nan_to_num(rgba).clip(0, 1) * 255 + 0.5).reshape(height, -1)
    return (PNG + chunk(struct.pack(">4sIIBBBBB", b"IHDR", width, height, 8, 6, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND"))


def picture(image: Any, srgb: bool) -> Picture:
    """The image's own file, if that says what the shader sees."""
    data = _file_bytes(image) if is_srgb(image) == srgb else None
    if data:
        return lambda: data or b""
    rgba = pixels(image, srgb)
    return lambda: encode(rgba())


def compose(channels: list[Optional[tuple[Callable[[], Array], int]]]) -> Picture:
    """Each of red, green, blue and alpha is a channel of some pixels, or else 1."""
    def draw() -> bytes:
        sources = {source: source() for source in {each[0] for each in channels if each}}
        height, width = (max(each.shape[axis] for each in sources.values()) for axis in (0, 1))
        rgba = numpy.ones((height, width, 4), numpy.float32)
        for index, channel in enumerate(channels):
            if channel:
                plane = sources[channel[0]][..., channel[1]]
                plane = plane[numpy.arange(height) * plane.shape[0] // height]
                rgba[..., index] = plane[:, numpy.arange(width) * plane.shape[1] // width]
        return encode(rgba)

    return draw


def make_image(name: str, data: bytes, srgb: bool) -> Any:
    """An image that is packed into the .blend."""
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    extension = "png" if data.startswith(PNG) else "jpg" if data.startswith(JPEG) else "webp"
    image.filepath_raw = f"//textures/{bpy.path.clean_name(image.name)}.{extension}"  # Where Unpack would put it.
    if not srgb:
        image.colorspace_settings.is_data = True
    image.alpha_mode = "CHANNEL_PACKED"
    return image
