"""Pixels that other libraries take without a copy."""

import ctypes
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _structs as c

Format = Literal["rgba", "lz4", "png", "jpeg"]
FORMATS: tuple[Format, ...] = ("rgba", "lz4", "png", "jpeg")  # in isobake_format's order


@dataclass(frozen=True, eq=False)
class Picture:
    """It owns its bytes, so it outlives the client.

    As "rgba" they are rows from the top, premultiplied. Any other format is a file's bytes.

        numpy.asarray(picture)  # height by width by 4
        PIL.Image.frombuffer("RGBA", picture.size, picture.pixels, "raw", "RGBA", 0, 1)
        pygame.image.frombuffer(picture.pixels, picture.size, "RGBA")
    """

    width: int
    height: int
    format: Format
    pixels: bytearray = field(repr=False)
    stamp: int = 0
    """Equal stamps mean equal pixels. It is 0 for a render."""

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def _shape(self) -> tuple[int, ...]:
        return (self.height, self.width, 4) if self.format == "rgba" else (len(self.pixels),)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return {"version": 3, "typestr": "|u1", "shape": self._shape, "data": self.pixels}

    def __buffer__(self, flags: int) -> memoryview:
        """From Python 3.12 on, the picture itself is a buffer, and NumPy takes this shape."""
        view = memoryview(self.pixels)
        return view.cast("B", self._shape) if self.pixels else view

    def __bytes__(self) -> bytes:
        return bytes(self.pixels)


def copy_picture(picture: c.picture) -> Picture:
    size = picture.pixels_size
    pixels = bytearray((ctypes.c_char * size).from_address(picture.pixels) if size else b"")
    return Picture(picture.w, picture.h, FORMATS[picture.format], pixels, picture.stamp)
