"""What to look at, and how. All of it belongs to one view, and changes nothing in the daemon."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _structs as c
from ._library import ZERO, encode, encode_all, in_range, lib
from .camera import Area, Camera
from .errors import BadRequest
from .sight import Fog

Facing = Literal["n", "ne", "e", "se", "s", "sw", "w", "nw"]
_FACINGS: tuple[Facing, ...] = ("n", "ne", "e", "se", "s", "sw", "w", "nw")


def facing_of(dx: float, dy: float) -> Facing:
    """The direction on the screen that is nearest to a step on the grid."""
    index: int = lib.isobake_facing_of(c.point(dx, dy))
    return _FACINGS[index]


@dataclass(slots=True)
class Actor:
    """A sprite that is sorted among the scenery. Set one of `color`, `image` and `tile`."""

    id: int | str
    x: float
    """The back corner of its footprint, on the grid."""
    y: float
    w: float = 1
    d: float = 1
    z: float = 0
    """World pixels above the ground."""
    color: str | None = None
    """A shaded box, `height` pixels tall."""
    height: float = 0
    image: str | None = None
    tile: int = 0
    opacity: float = 1
    tint: str | None = None
    flip: bool = False
    visible: bool = True
    scenery: bool = False
    """It stays when fog has it out of sight."""
    animation: str | None = None
    """With `facing` and `start_ms`, what its image's sheet shows."""
    facing: Facing = "n"
    start_ms: float = 0
    source: Area | None = None
    """Or any part of its image."""


@dataclass(slots=True)
class LightSource:
    x: float
    y: float
    radius: float
    """It fades to nothing this many tiles away."""
    color: str = "#ffffff"


@dataclass(slots=True)
class Light:
    """The picture is multiplied by `ambient` plus the sources."""

    ambient: str = "#000000"
    sources: Sequence[LightSource] = field(default_factory=list)
    blocked_by: str | None = None
    """A tile layer that casts shadows."""


@dataclass(slots=True)
class Tint:
    """Tints or fades a layer, some of its cells, or all that is on some cells."""

    layer: str | None = None
    cells: Area | None = None
    color: str | None = None
    opacity: float = 1


@dataclass(slots=True)
class View:
    map: str
    camera: Camera
    time_ms: float = 0
    """The moment that animations show."""
    hide: Sequence[str] = ()
    show: Sequence[str] = ()
    actors: Sequence[Actor] = field(default_factory=list)
    light: Light | None = None
    fog: Fog | None = None
    tints: Sequence[Tint] = field(default_factory=list)
    reveal: Sequence[int | str] = ()
    """The ids of actors or sprites to keep in sight: whatever hides one fades."""
    reveal_opacity: float = 0.35
    sprites: bool = True
    """False shows no sprites, and bakes the sorted layers like any other."""
    visible_layers: Sequence[int] | None = None
    """Draw exactly these of `describe().layers`. `show` and `hide` apply afterwards."""
    pickable: bool = False
    """`pick_frame` also finds the art of baked layers."""


def _amount(value: float, name: str) -> float:
    """In C, 0 stands for the default."""
    if not value >= 0:
        raise BadRequest(f"{name} must not be {value}")
    return value or ZERO


def _area(area: Area | None) -> list[int]:
    return [in_range(value, "a rectangle's number") for value in area or (0, 0, 0, 0)]


def _id(id: int | str) -> c.sprite_id:
    if isinstance(id, str):
        return c.sprite_id(name=encode(id))
    return c.sprite_id(in_range(id, "an id", -(2**63), 2**63 - 1))


def _array(kind: Any, items: Sequence[Any]) -> tuple[Any, int]:
    return (kind * len(items))(*items), len(items)


def _actor(actor: Actor) -> c.sprite:
    if actor.facing not in _FACINGS:
        raise BadRequest(f"{actor.facing!r} is none of the facings {', '.join(_FACINGS)}")
    return c.sprite(
        ctypes.sizeof(c.sprite), _id(actor.id), actor.x, actor.y, actor.w, actor.d, actor.height,
        actor.z, encode(actor.color), encode(actor.image),
        in_range(actor.tile, "a tile", 0, 2**32 - 1),
        opacity=_amount(actor.opacity, "an opacity"),
        tint=encode(actor.tint),
        flip=actor.flip,
        hidden=not actor.visible,
        scenery=actor.scenery,
        facing=_FACINGS.index(actor.facing),
        animation=encode(actor.animation),
        start_ms=actor.start_ms,
        source=c.area(*_area(actor.source)),
    )


def _light(light: Light) -> c.light:
    size = ctypes.sizeof(c.light_source)
    sources = [c.light_source(size, s.x, s.y, s.radius, encode(s.color)) for s in light.sources]
    return c.light(
        ctypes.sizeof(c.light), encode(light.ambient), *_array(c.light_source, sources),
        encode(light.blocked_by),
    )


def _fog(fog: Fog) -> c.fog:
    x, y, w, h = _area(fog.area)
    if min(w, h) < 0 or len(fog.cells) != w * h:
        raise BadRequest(f"the fog has {len(fog.cells)} cells, and its area is {w} by {h}")
    return c.fog(x, y, w, h, (ctypes.c_uint8 * (w * h)).from_buffer_copy(fog.cells))


def _tint(tint: Tint) -> c.tint:
    return c.tint(
        ctypes.sizeof(c.tint), encode(tint.layer), *_area(tint.cells), encode(tint.color),
        _amount(tint.opacity, "an opacity"),
    )


def c_view(view: View) -> c.view:
    """The struct keeps all that it points to alive."""
    known = c.view(
        ctypes.sizeof(c.view),
        encode(view.map),
        time_ms=view.time_ms,
        hide=encode_all(view.hide) if view.hide else None,
        show=encode_all(view.show) if view.show else None,
        without_sprites=not view.sprites,
        light=ctypes.pointer(_light(view.light)) if view.light else None,
        fog=ctypes.pointer(_fog(view.fog)) if view.fog else None,
        reveal_opacity=_amount(view.reveal_opacity, "reveal_opacity"),
        pickable=view.pickable,
    )
    if view.visible_layers is not None:
        indices = [in_range(index, "a layer's index") for index in view.visible_layers]
        known.visible_layers, known.visible_layer_count = _array(ctypes.c_int32, indices)
    known.actors, known.actor_count = _array(c.sprite, [_actor(actor) for actor in view.actors])
    known.tints, known.tint_count = _array(c.tint, [_tint(tint) for tint in view.tints])
    known.reveal, known.reveal_count = _array(c.sprite_id, [_id(id) for id in view.reveal])
    lib.isobake_view_follow(known, view.camera._camera)
    return known
