"""A camera over an isometric map. It does no I/O."""

from typing import NamedTuple

from . import _structs as c
from ._library import check, in_range, lib

Point = tuple[float, float]
Cell = tuple[int, int]


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float


class Area(NamedTuple):
    """Whole pixels or tiles. pygame takes it as a rectangle."""

    x: int
    y: int
    w: int
    h: int


def _sides(size: tuple[int, int]) -> tuple[int, int]:
    return in_range(size[0], "a width"), in_range(size[1], "a height")


class Camera:
    """It starts at zoom 1 on the grid's origin. A change that is refused raises BadRequest."""

    def __init__(self, size: tuple[int, int], tile_size: tuple[int, int] = (64, 32)) -> None:
        self._camera: c.camera = lib.isobake_camera_make(c.grid(*_sides(tile_size)), *_sides(size))

    @property
    def size(self) -> tuple[int, int]:
        """The viewport, in screen pixels."""
        viewport = lib.isobake_camera_viewport(self._camera)
        return int(viewport.w), int(viewport.h)

    @size.setter
    def size(self, size: tuple[int, int]) -> None:
        status = lib.isobake_camera_resize(self._camera, *_sides(size))
        check(status, f"{size} is no viewport")

    @property
    def zoom(self) -> float:
        return float(lib.isobake_camera_zoom(self._camera))

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self.zoom_at((self.size[0] / 2, self.size[1] / 2), zoom)

    def zoom_at(self, screen: Point, zoom: float) -> None:
        """Sets the zoom, and keeps what is at `screen` there."""
        status = lib.isobake_camera_zoom_at(self._camera, c.point(*screen), zoom)
        check(status, f"cannot zoom to {zoom} at {screen}")

    def pan(self, dx: float, dy: float) -> None:
        """Moves right and down by screen pixels. To drag the map, negate the pointer's move."""
        check(lib.isobake_camera_pan(self._camera, dx, dy), f"cannot pan by {dx}, {dy}")

    def center_on(self, position: Point, elevation: float = 0) -> None:
        """`position` is on the grid."""
        grid = lib.isobake_camera_grid(self._camera)
        world = lib.isobake_grid_to_world(grid, c.point(*position), elevation)
        check(lib.isobake_camera_center_on_world(self._camera, world), f"{position} is no place")

    def fit(self, world: Rect, margin: float = 0) -> None:
        """Fills the viewport, less `margin` screen pixels a side, with a part of the world."""
        check(lib.isobake_camera_fit(self._camera, c.rect(*world), margin), f"cannot fit {world}")

    def set_bounds(self, world: Rect) -> None:
        """Keeps this part of the world in view."""
        check(lib.isobake_camera_set_bounds(self._camera, c.rect(*world)), f"{world} is no bounds")

    def set_zoom_limits(self, least: float, most: float) -> None:
        status = lib.isobake_camera_set_zoom_limits(self._camera, least, most)
        check(status, f"{least} to {most} is no range within 1/64 to 8")

    def to_screen(self, position: Point, elevation: float = 0) -> Point:
        """Where a frame shows a grid position that lies `elevation` pixels above the ground."""
        snapped = lib.isobake_camera_snapped(self._camera)
        screen = lib.isobake_grid_to_screen(snapped, c.point(*position), elevation)
        return screen.x, screen.y

    def to_grid(self, screen: Point, elevation: float = 0) -> Point:
        snapped = lib.isobake_camera_snapped(self._camera)
        position = lib.isobake_screen_to_grid(snapped, c.point(*screen), elevation)
        return position.x, position.y
