"""What is under a pixel."""

from dataclasses import dataclass

from . import _structs as c
from ._library import lib
from .camera import Cell
from .data import Properties


@dataclass(frozen=True)
class PickedArt:
    """The topmost tile with ink on the pixel. Tall art stands in a cell further down."""

    layer: str
    cell: Cell
    tile: int
    class_name: str
    properties: Properties


@dataclass(frozen=True)
class PickedSprite:
    id: int | str
    layer: str | None
    """The sorted layer that it belongs to."""
    tile: int
    cell: Cell | None
    object_id: int | None
    properties: Properties


@dataclass(frozen=True)
class Pick:
    revision: int
    cell: Cell | None
    """That of the ground."""
    art: PickedArt | None
    sprite: PickedSprite | None
    objects: list[int]
    """The ids of the shapes there, topmost first."""


@dataclass(frozen=True)
class FramePick:
    """What the client can tell from its last frame. It has no classes or properties."""

    cell: Cell | None
    """That of the ground."""
    sprite: int | str | None
    """The id of an actor or a sprite."""
    art_layer: str | None
    """The layer of the topmost tile with ink there, if that is sorted or the view `pickable`."""
    art_cell: Cell | None
    art_tile: int
    object_id: int | None


def read_frame_pick(picked: c.picked) -> FramePick:
    return FramePick(
        cell=(picked.tile.x, picked.tile.y) if picked.has_tile else None,
        sprite=(_text(picked.sprite_name) or picked.sprite_number) if picked.has_sprite else None,
        art_layer=_text(picked.art_layer) if picked.has_art else None,
        art_cell=(picked.art_cell.x, picked.art_cell.y) if picked.has_art else None,
        art_tile=picked.art_tile,
        object_id=picked.art_object or None,
    )


def _text(text: bytes) -> str:
    return text.decode(errors="replace")


def _value(found: c.property) -> object:
    """In the order of isobake_property_type."""
    if found.type == 0:
        return _text(found.string)
    if found.type == 4:
        return _properties(found.members)
    return {1: int, 3: bool}.get(found.type, float)(found.number)


def _properties(properties: c.properties) -> Properties:
    items = (c.property * properties.count).from_address(properties.items or 0)
    return {_text(item.name): _value(item) for item in items}


def _art(art: c.picked_art) -> PickedArt:
    cell = art.cell.x, art.cell.y
    return PickedArt(
        _text(art.layer), cell, art.tile, _text(art.class_name), _properties(art.properties)
    )


def _sprite(sprite: c.picked_sprite) -> PickedSprite:
    return PickedSprite(
        id=sprite.number if sprite.name is None else _text(sprite.name),
        layer=None if sprite.layer is None else _text(sprite.layer),
        tile=sprite.tile,
        cell=(sprite.cell.x, sprite.cell.y) if sprite.has_cell else None,
        object_id=sprite.object_id or None,
        properties=_properties(sprite.properties),
    )


def take_pick(address: int) -> Pick:
    """Converts an isobake_inspection, and frees it."""
    found = c.inspection.from_address(address)
    try:
        return Pick(
            revision=found.revision,
            cell=(found.tile.x, found.tile.y) if found.has_tile else None,
            art=_art(found.art.contents) if found.art else None,
            sprite=_sprite(found.sprite.contents) if found.sprite else None,
            objects=found.objects[: found.object_count],
        )
    finally:
        lib.isobake_free(address)
