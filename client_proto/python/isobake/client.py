"""The client: maps by name, and pictures of them."""

import ctypes
import os
import struct
from collections.abc import Iterable, Sequence

from . import _structs as c
from ._library import OK, PENDING, STALE, ZERO, encode, in_range, lib
from .camera import Point
from .connection import Connection, Pending
from .errors import BadRequest
from .frame import Changes, Frame, copy_changes, copy_frame
from .maps import Fields, Map, image_fields
from .pick import FramePick, Pick, read_frame_pick, take_pick
from .picture import FORMATS, Format, Picture, copy_picture
from .view import View, c_view


class Client(Connection):
    """It connects in the background, now and whenever the connection is lost.

    Further keyword arguments of its methods are fields of the protocol's operation.
    """

    # Maps

    def map(self, name: str) -> Map:
        return Map(self, name)

    def maps(self) -> list[Map]:
        return [Map(self, name) for name in self.call("hello")["maps"]]

    def load_map(self, name: str, file: str | os.PathLike[str], **fields: object) -> Map:
        """Loads a Tiled map from the daemon's `--maps` folder."""
        self.call("load_map", map=name, file=os.fspath(file), **fields)
        return Map(self, name)

    def put_map(self, name: str, **fields: object) -> Map:
        """Sends a map of palette tiles, or has a world generated."""
        self.call("put_map", map=name, **fields)
        return Map(self, name)

    def put_layered_map(
        self, name: str, width: int, height: int, tilesets: Sequence[Fields],
        layers: Sequence[Fields], **fields: object,
    ) -> Map:
        """Sends tilesets and layers. A layer's `tiles` may be rows of ids, as NumPy's are."""
        packed = [_pack_layer(layer) for layer in layers]
        return self.put_map(
            name, width=width, height=height, tilesets=tilesets, layers=packed, **fields
        )

    def put_tileset(self, name: str, **fields: object) -> None:
        """Sends a tileset that maps can then name as `{"tileset": name}`."""
        self.call("put_tileset", tileset=name, **fields)

    def put_image(self, name: str, image: Picture | bytes, **fields: object) -> None:
        """As Map.put_image(), for all maps."""
        self.call("put_image", image=name, shared=True, **{**image_fields(image), **fields})

    # Pictures

    def submit_render(
        self, view: View, format: Format = "rgba", *, quality: int = 0, nearest: bool = False,
        background: str | None = None,
    ) -> Pending[Picture]:
        known, result = _render_view(view, format, quality, nearest, background), ctypes.c_void_p()

        def read() -> Picture:
            return copy_picture(c.picture.from_address(result.value or 0))

        return self._start(lib.isobake_render, known, result, read=read)

    def render(
        self, view: View, format: Format = "rgba", *, quality: int = 0, nearest: bool = False,
        background: str | None = None,
    ) -> Picture:
        """The view as one finished picture. `nearest` scales without smoothing."""
        return self.submit_render(
            view, format, quality=quality, nearest=nearest, background=background
        ).result()

    def submit_render_changes(
        self, view: View, since: int = 0, format: Format = "rgba", *, quality: int = 0,
        nearest: bool = False, background: str | None = None,
    ) -> Pending[Changes]:
        known, result = _render_view(view, format, quality, nearest, background), ctypes.c_void_p()
        arguments = known, in_range(since, "since", 0, 2**53), result
        return self._start(
            lib.isobake_render_changes, *arguments, read=lambda: copy_changes(result.value or 0)
        )

    def render_changes(
        self, view: View, since: int = 0, format: Format = "rgba", *, quality: int = 0,
        nearest: bool = False, background: str | None = None,
    ) -> Changes:
        """The parts of a render that differ from the one of stamp `since`, or for 0 all of it."""
        return self.submit_render_changes(
            view, since, format, quality=quality, nearest=nearest, background=background
        ).result()

    def update(self, view: View) -> Frame:
        """A game loop's one call. It never waits.

        While the daemon is slow or away, the frame has what the client holds. A failure, such as an
        unknown map or a bad actor, is not raised: it is the frame's `error`.
        """
        known, result = c_view(view), ctypes.c_void_p()
        with self._use() as handle:
            status = lib.isobake_update(handle, known, result)
            error = None if status in (OK, PENDING) else self._error(status)
            return copy_frame(result.value or 0, self._callbacks.textures, error)

    def frame(self, view: View, wait_ms: int = 5000) -> Frame:
        """Waits for the frame of exactly this view."""
        known, result = c_view(view), ctypes.c_void_p()
        known.wait_ms = in_range(wait_ms, "wait_ms", 0) or ZERO
        with self._use() as handle:
            status = lib.isobake_get_frame(handle, known, result, None)
            if status != OK:
                raise self._error(status)
            return copy_frame(result.value or 0, self._callbacks.textures)

    def submit_pick(self, view: View, screen: Point, *, tiled_cells: bool = False) -> Pending[Pick]:
        result = ctypes.c_void_p()
        arguments = c_view(view), c.point(*screen), int(tiled_cells), result
        return self._start(
            lib.isobake_inspect, *arguments, read=lambda: take_pick(result.value or 0)
        )

    def pick(self, view: View, screen: Point, *, tiled_cells: bool = False) -> Pick:
        """What the view shows at a pixel."""
        return self.submit_pick(view, screen, tiled_cells=tiled_cells).result()

    def pick_frame(self, screen: Point) -> FramePick | None:
        """What the last frame shows at a pixel, without a request. None before there is one."""
        picked = c.picked(ctypes.sizeof(c.picked))
        with self._use() as handle:
            status = lib.isobake_pick_frame(handle, c.point(*screen), picked)
            if status not in (OK, STALE):
                raise self._error(status)
        return read_frame_pick(picked) if status == OK else None


def _render_view(
    view: View, format: Format, quality: int, nearest: bool, background: str | None
) -> c.view:
    if format not in FORMATS:
        raise BadRequest(f"{format!r} is none of the formats {', '.join(FORMATS)}")
    known = c_view(view)
    known.format, known.quality = FORMATS.index(format), in_range(quality, "the quality")
    known.nearest, known.background = nearest, encode(background)
    return known


def _pack_layer(layer: Fields) -> Fields:
    rows, members = layer.get("tiles"), layer.get("layers")
    if isinstance(members, Iterable):
        return {**layer, "layers": [_pack_layer(member) for member in members]}
    if not isinstance(rows, Iterable) or isinstance(rows, (bytes, bytearray, memoryview)):
        return layer
    try:
        return {**layer, "tiles": b"".join(struct.pack(f"<{len(row)}I", *row) for row in rows)}
    except (struct.error, TypeError) as error:
        problem = f"the tiles of layer {layer.get('name')!r} are not rows of ids: {error}"
        raise BadRequest(problem) from error
