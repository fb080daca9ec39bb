"""What a game draws. A frame holds its textures, but `release` may end those of an older one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from . import _structs as c
from .camera import Area, Point, Rect
from .errors import Error
from .picture import Picture, copy_picture

Linked = TypeVar("Linked", c.blit, c.sprite_blit, c.patch)
Color = tuple[int, int, int, int]


class Blit(NamedTuple):
    """Draw `source` of the texture into `target` on the screen."""

    texture: Any
    """What `upload` gave, or without one the Picture."""
    source: Area
    target: Area


class Face(NamedTuple):
    """A convex polygon to fill."""

    color: Color
    """R, G, B, A, not premultiplied."""
    points: list[Point]


class LightBlit(NamedTuple):
    """Light and fog: stretch the small texture smoothly, and multiply the screen by it."""

    texture: Any
    target: Rect


class SpriteBlit(NamedTuple):
    """Draw it as a Blit, or fill `faces` if it has no texture."""

    texture: Any
    source: Area
    target: Area
    color: Color
    """R, G, B, A, premultiplied, by which to multiply the texture."""
    flip: bool
    """Mirror it left to right."""
    faces: list[Face]
    id: int | str
    layer: str | None
    """The sorted layer that it belongs to."""


@dataclass(frozen=True)
class Frame:
    """Draw the first four members in this order."""

    blits: list[Blit]
    ground_tints: list[Face]
    """Multiply what is on the screen by them."""
    light: LightBlit | None
    sprites: list[SpriteBlit]
    revision: int
    complete: bool
    """No picture is missing or a stand-in."""
    error: Error | None = None
    """What went wrong in this update. The frame can be drawn all the same."""


class Patch(NamedTuple):
    """Copy the picture into `target`, in place of what is there."""

    picture: Picture
    target: Area


@dataclass(frozen=True)
class Changes:
    """How one finished picture differs from an earlier one."""

    stamp: int
    """Names the patched picture: pass it as the next `since`."""
    size: tuple[int, int]
    patches: list[Patch]


def _walk(kind: type[Linked], address: int | None) -> Iterator[Linked]:
    while address:
        member = kind.from_address(address)
        yield member
        address = member.next


def _area(area: c.area) -> Area:
    return Area(area.x, area.y, area.w, area.h)


def _color(rgba: Sequence[int]) -> Color:
    return rgba[0], rgba[1], rgba[2], rgba[3]


def _face(face: c.face) -> Face:
    return Face(_color(face.rgba), [(point.x, point.y) for point in face.points])


def _sprite(sprite: c.sprite_blit, textures: Mapping[int, Any]) -> SpriteBlit:
    picture = sprite.picture.contents if sprite.picture else None
    return SpriteBlit(
        texture=textures[picture.texture] if picture else None,
        source=_area(sprite.source),
        target=_area(sprite.target),
        color=_color(sprite.rgba),
        flip=sprite.flip,
        faces=[] if picture else [_face(face) for face in sprite.faces[:3]],
        id=sprite.id.number if sprite.id.name is None else sprite.id.name.decode(errors="replace"),
        layer=None if sprite.layer is None else sprite.layer.decode(errors="replace"),
    )


def copy_frame(address: int, textures: Mapping[int, Any], error: Error | None = None) -> Frame:
    frame = c.frame.from_address(address)
    blits = [
        Blit(textures[blit.picture.contents.texture], _area(blit.source), _area(blit.target))
        for blit in _walk(c.blit, frame.blits)
    ]
    sprites = [_sprite(sprite, textures) for sprite in _walk(c.sprite_blit, frame.sprites)]
    tints = [_face(face) for face in frame.ground_tints[: frame.ground_tint_count]]
    light = None
    if frame.light:
        to = frame.light_target
        light = LightBlit(textures[frame.light.contents.texture], Rect(to.x, to.y, to.w, to.h))
    return Frame(blits, tints, light, sprites, frame.revision, frame.complete, error)


def copy_changes(address: int) -> Changes:
    changes = c.changes.from_address(address)
    patches = [
        Patch(copy_picture(patch.picture.contents), _area(patch.target))
        for patch in _walk(c.patch, changes.patches)
    ]
    return Changes(changes.stamp, (changes.w, changes.h), patches)
