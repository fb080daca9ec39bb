"""What a map holds, as the daemon describes it. The names are those of the protocol."""

from dataclasses import dataclass
from typing import Any

from .camera import Area, Cell, Point, Rect
from .connection import Reply

Properties = dict[str, Any]

# The bits of a cell's value, as in Tiled.
TILE_ID_MASK = 0x0FFFFFFF
FLIP_X, FLIP_Y, TRANSPOSE = 0x80000000, 0x40000000, 0x20000000


@dataclass(frozen=True)
class Layer:
    name: str
    kind: str
    """"tiles", "objects", "image" or "group"."""
    class_name: str
    visible: bool
    sorted: bool
    parent: int | None
    """The index of its group."""
    properties: Properties


@dataclass(frozen=True)
class MapInfo:
    revision: int
    width: int
    height: int
    tile_size: tuple[int, int]
    orientation: str
    infinite: bool
    """Edits may go beyond the size."""
    endless: bool
    bounds: Rect
    """Around the visible art, in world pixels."""
    tile_bounds: Area
    """Around the cells, on the grid."""
    class_name: str
    background: str | None
    properties: Properties
    layers: list[Layer]
    next_object_id: int
    warnings: list[str]
    reload_error: str | None
    """Why the latest save of its file could not be loaded."""


@dataclass(frozen=True)
class MapObject:
    """An object of a layer, or a tile's collision shape. Places and sizes are on the grid."""

    id: int
    name: str
    class_name: str
    layer: str
    shape: str
    x: float
    y: float
    w: float
    d: float
    cell: Cell
    """The one that holds (x, y), or that a tile object stands on."""
    points: list[Point]
    rotation: float
    tile: int
    size: tuple[float, float] | None
    """Of a tile object, in pixels."""
    opacity: float
    visible: bool
    text: str
    properties: Properties


@dataclass(frozen=True)
class TileInfo:
    tile: int
    class_name: str
    cost: int
    properties: Properties
    shapes: list[MapObject]
    """As for a tile in cell (0, 0)."""


@dataclass(frozen=True)
class Route:
    """The result of a search for a path. It is true if one was found."""

    nodes: list[Cell]
    """From the start to the end, both included. Empty if none was found."""
    cost: int
    reason: str | None
    """Why the goal was not reached, as a stable word."""
    message: str

    def __bool__(self) -> bool:
        return bool(self.nodes)


def read_layer(layer: Reply) -> Layer:
    return Layer(
        layer["name"], layer["kind"], layer.get("class", ""), layer["visible"], layer["sorted"],
        layer.get("parent"), layer["properties"],
    )


def read_map_info(reply: Reply) -> MapInfo:
    return MapInfo(
        revision=reply["revision"],
        width=reply["width"],
        height=reply["height"],
        tile_size=(reply["tile_width"], reply["tile_height"]),
        orientation=reply["orientation"],
        infinite=reply["infinite"],
        endless=reply["endless"],
        bounds=Rect(*(reply["bounds"][key] for key in Rect._fields)),
        tile_bounds=Area(*(reply["tile_bounds"][key] for key in Area._fields)),
        class_name=reply.get("class", ""),
        background=reply.get("background"),
        properties=reply["properties"],
        layers=[read_layer(layer) for layer in reply["layers"]],
        next_object_id=reply.get("next_object_id", 1),
        warnings=[warning["message"] for warning in reply.get("warnings", [])],
        reload_error=reply.get("reload_error"),
    )


def read_object(fields: Reply) -> MapObject:
    column, row = fields.get("cell") or (int(fields["x"] // 1), int(fields["y"] // 1))
    same = ("id", "name", "shape", "x", "y", "w", "d", "rotation", "tile", "visible", "properties")
    return MapObject(
        class_name=fields["class"],
        layer=fields.get("layer", ""),
        cell=(column, row),
        points=[(x, y) for x, y in fields["points"]],
        size=(fields["size"][0], fields["size"][1]) if "size" in fields else None,
        opacity=fields.get("opacity", 1),
        text=fields.get("text", ""),
        **{key: fields[key] for key in same},
    )


def read_tile_info(fields: Reply) -> TileInfo:
    shapes = [read_object(shape) for shape in fields["shapes"]]
    return TileInfo(fields["tile"], fields["class"], fields["cost"], fields["properties"], shapes)


def read_route(reply: Reply) -> Route:
    nodes = [(node[0], node[1]) for node in reply.get("nodes") or []]
    return Route(nodes, reply.get("cost") or 0, reply.get("reason"), reply.get("message") or "")
