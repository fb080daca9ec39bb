"""Reading and changing one of the daemon's maps."""

import ctypes
import os
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from . import _structs as c
from . import data
from ._library import OK, c_bytes, encode, lib
from .camera import Area, Camera, Cell
from .connection import Connection, Pending, Reply
from .errors import BadRequest
from .picture import Picture

T = TypeVar("T")
Fields = Mapping[str, object]

_READ_CELLS = 1 << 16  # in one request


class Map:
    """A name on a daemon. Further keyword arguments are fields of the protocol's operation.

    A change is made whole or not at all, and gives the map's new revision.
    """

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self.name = name

    def __repr__(self) -> str:
        return f"Map({self.name!r})"

    def _start(self, op: str, convert: Callable[[Reply], T], fields: Fields) -> Pending[T]:
        return self._connection._start_call({"op": op, "map": self.name, **fields}, convert)

    def submit(self, op: str, /, **fields: object) -> Pending[Reply]:
        """Sends any request about this map, and does not wait."""
        return self._start(op, dict, fields)

    def call(self, op: str, /, **fields: object) -> Reply:
        return self.submit(op, **fields).result()

    def _change(self, op: str, **fields: object) -> int:
        return self._start(op, lambda reply: int(reply["revision"]), fields).result()

    def describe(self) -> data.MapInfo:
        return self._start("describe", data.read_map_info, {}).result()

    def camera(self, size: tuple[int, int]) -> Camera:
        """A camera for this map's grid. Unless the map is endless, it shows all and stays near."""
        info = self.describe()
        camera = Camera(size, info.tile_size)
        if not info.endless and info.bounds.w > 0 and min(size) > 0:
            camera.set_bounds(info.bounds)
            camera.fit(info.bounds)
        return camera

    def drop(self) -> None:
        self.call("drop_map")

    # Cells

    def tiles(
        self, layer: str | None = None, area: Area | None = None, *, tiled_cells: bool = False
    ) -> list[list[int]]:
        """Rows of tiles with their flip bits. Default: all of the first tile layer."""
        x, y, w, h = area or self._all_cells(tiled_cells)
        band = max(1, _READ_CELLS // max(w, 1))
        cells: list[int] = []
        for top in range(y, y + max(h, 1), band):
            part = {"x": x, "y": top, "w": w, "h": min(band, y + h - top)}
            cells += self.call("get_tiles", layer=layer, tiled_cells=tiled_cells, **part)["tiles"]
        return [cells[start : start + w] for start in range(0, len(cells), w)]

    def _all_cells(self, tiled_cells: bool) -> Area:
        info = self.describe()
        is_staggered = tiled_cells and info.orientation == "staggered"
        if info.endless or (is_staggered and info.infinite):
            raise BadRequest(f"the map '{self.name}' has no edge, so give an area")
        return Area(0, 0, info.width, info.height) if is_staggered else info.tile_bounds

    def set_tiles(self, tiles: Iterable[Sequence[int | str] | Fields], **fields: object) -> int:
        """Each entry is (x, y, tile), (x, y, tile, layer), or a dict that fills a rectangle."""
        return self._change("set_tiles", tiles=tiles, **fields)

    def fill(self, area: Area, tile: int, layer: str | None = None, **fields: object) -> int:
        entry = {**dict(zip(Area._fields, area)), "tile": tile, "layer": layer}
        return self.set_tiles([entry], **fields)

    def heights(self, corners: Area) -> list[list[int]]:
        """Rows of heights in world pixels. Corner (x, y) is the top corner of tile (x, y)."""
        x, y, w, h = corners
        values = self.call("get_heights", x=x, y=y, w=w, h=h)["heights"]
        return [values[start : start + w] for start in range(0, len(values), w)]

    def set_heights(self, heights: Iterable[tuple[int, int, float]], **fields: object) -> int:
        return self._change("set_heights", heights=heights, **fields)

    def describe_tiles(self, tiles: Iterable[int]) -> list[data.TileInfo]:
        def read(reply: Reply) -> list[data.TileInfo]:
            return [data.read_tile_info(tile) for tile in reply["tiles"]]

        return self._start("describe_tiles", read, {"tiles": tiles}).result()

    # Objects

    def objects(
        self, class_name: str | None = None, *, name: str | None = None, layer: str | None = None,
        **fields: object,
    ) -> list[data.MapObject]:
        """In the file's order, hidden ones too. Each argument narrows the list."""

        def read(reply: Reply) -> list[data.MapObject]:
            return [data.read_object(found) for found in reply["objects"]]

        query: dict[str, object] = {"class": class_name, "name": name, "layer": layer, **fields}
        return self._start("get_objects", read, query).result()

    def put_object(self, id: int, *, class_name: str | None = None, **fields: object) -> int:
        """Adds an object, or changes the given fields of the one that has this id."""
        return self.put_objects([{"id": id, "class": class_name, **fields}])

    def put_objects(self, objects: Iterable[Fields], **fields: object) -> int:
        return self._change("put_objects", objects=objects, **fields)

    def drop_objects(self, ids: Iterable[int], **fields: object) -> int:
        return self._change("drop_objects", ids=ids, **fields)

    # Paths

    def submit_path(self, start: Cell, goal: Cell, **fields: object) -> Pending[data.Route]:
        return self._start("path", data.read_route, {"from": start, "to": goal, **fields})

    def path(self, start: Cell, goal: Cell, **fields: object) -> data.Route:
        """Takes `collision_layer`, `nearest`, `diagonal` and the other fields of `path`."""
        return self.submit_path(start, goal, **fields).result()

    def costs(self, area: Area | None = None, **fields: object) -> list[list[int]]:
        """Rows of the costs that paths use, in which 0 blocks. It takes their collision fields."""
        x, y, w, h = area or self._all_cells(bool(fields.get("tiled_cells")))
        packed = self.call("get_costs", x=x, y=y, w=w, h=h, **fields)["costs"]
        return [list(row) for row in struct.iter_unpack(f"<{w}H", packed)]

    # Sprites

    def put_image(self, name: str, image: Picture | bytes, **fields: object) -> None:
        """`image` is a picture, or a PNG or JPEG file's bytes. Further fields make it a sheet."""
        self.call("put_image", image=name, **{**image_fields(image), **fields})

    def drop_image(self, name: str) -> None:
        self.call("drop_image", image=name)

    def put_sprites(self, sprites: Iterable[Fields]) -> None:
        """Sprites that every client sees. A view's `actors` suit those that only one does."""
        self.call("put_sprites", sprites=sprites)

    def move_sprites(self, moves: Iterable[tuple[int | str, float, float] | Fields]) -> None:
        self.call("move_sprites", moves=moves)

    def drop_sprites(self, ids: Iterable[int | str]) -> None:
        self.call("drop_sprites", ids=ids)

    # Saving

    def export(self, format: Literal["tmx", "tmj"] = "tmx") -> dict[str, bytes]:
        """The map as it is now, and then the files that it needs, by their relative paths."""
        return self._start("export_map", _read_files, {"format": format}).result()

    def save(self, folder: str | os.PathLike[str], format: Literal["tmx", "tmj"] = "tmx") -> Path:
        """Writes the export into a folder, and gives the path of the map's file."""
        files = self.export(format)
        _write_files(files, folder)
        return Path(folder, next(iter(files)))


def image_fields(image: Picture | bytes) -> dict[str, Any]:
    if isinstance(image, Picture):
        return {"pixels": image.pixels, "format": image.format, "w": image.width, "h": image.height}
    return {"pixels": image, "format": "jpeg" if image[:2] == b"\xff\xd8" else "png"}


def _read_files(reply: Reply) -> dict[str, bytes]:
    return {file["name"]: file["bytes"] for file in reply["files"]}


def _write_files(files: dict[str, bytes], folder: str | os.PathLike[str]) -> None:
    entries = [
        c.file(None, encode(name), c_bytes(contents))
        for name, contents in files.items()
    ]
    for entry, following in zip(entries, entries[1:]):
        entry.next = ctypes.addressof(following)
    error = c.error()
    listed = c.files(ctypes.addressof(entries[0]) if entries else None, len(entries))
    if lib.isobake_write_files(listed, encode(folder), error) != OK:
        raise OSError(error.message.decode(errors="replace"))
