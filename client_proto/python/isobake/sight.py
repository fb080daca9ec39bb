"""Lines of sight and fog of war. None of it does I/O."""

import ctypes
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import _structs as c
from ._library import c_tile, check, in_range, lib
from .camera import Area, Cell
from .errors import BadRequest

UNSEEN, REMEMBERED, IN_SIGHT = range(3)


@dataclass(frozen=True)
class Fog:
    """For a view: UNSEEN, REMEMBERED or IN_SIGHT for each cell of `area`, row by row."""

    area: Area
    cells: bytes = field(repr=False)


class Sight:
    """What one player sees and has seen.

    `walls` has a row for each y of the grid, from 0, and in it a true value for each cell that
    blocks sight. `Map.tiles()` of a wall layer will do.
    """

    def __init__(self, walls: Sequence[Sequence[object]]) -> None:
        self._area = Area(0, 0, len(walls[0]) if len(walls) else 0, len(walls))
        if any(len(row) != self._area.w for row in walls):
            raise BadRequest("the rows of walls differ in length")
        size = self._area.w, self._area.h
        problem = "walls of {} by {} cells cannot be used".format(*size)
        self._terrain, self._explored = ctypes.c_void_p(), ctypes.c_void_p()
        weakref.finalize(self, lib.isobake_terrain_destroy, self._terrain)
        weakref.finalize(self, lib.isobake_explored_destroy, self._explored)
        check(lib.isobake_explored_create(c.tile(), *size, self._explored), problem)
        check(lib.isobake_terrain_create(c.grid(), *size, self._terrain), problem)
        for y, row in enumerate(walls):
            for x, wall in enumerate(row):
                self.set_wall((x, y), bool(wall))

    def set_wall(self, cell: Cell, blocks: bool) -> None:
        ground = c.ground(tile=1, cost=0 if blocks else 1)
        status = lib.isobake_terrain_set_ground(self._terrain, c_tile(cell), ground)
        check(status, f"{cell} lies outside the walls")

    def is_clear(self, a: Cell, b: Cell) -> bool:
        """Whether no wall lies between two cells."""
        return bool(lib.isobake_line_of_sight(self._terrain, c_tile(a), c_tile(b)))

    def look(self, *eyes: Cell, radius: int) -> None:
        """What the eyes see is now in sight, and all else that ever was is remembered."""
        cells = [c_tile(eye) for eye in eyes]
        in_range(radius, "the radius", 0, 1024)
        lib.isobake_explored_fade(self._explored)
        for cell in cells:
            status = lib.isobake_explored_look(self._explored, self._terrain, cell, radius)
            check(status, f"cannot look from {cell.x}, {cell.y}")

    def reveal(self, area: Area, visibility: int = REMEMBERED) -> None:
        """Sets a rectangle of cells, as a map scroll would."""
        x, y, w, h = area
        first, last = c_tile((x, y)), c_tile((x + w - 1, y + h - 1))
        status = lib.isobake_explored_set(self._explored, first, last, visibility)
        check(status, f"cannot set {area} to {visibility}")

    def fog(self) -> Fog:
        """A copy of the present state."""
        cells = lib.isobake_explored_fog(self._explored).contents.cells
        return Fog(self._area, ctypes.string_at(cells, self._area.w * self._area.h))
