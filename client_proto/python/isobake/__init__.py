"""A client of isobake, the render server for isometric tile maps.

    with isobake.Client.spawn("town.tmx") as client:
        camera = client.map("town").camera((800, 600))
        png = bytes(client.render(isobake.View("town", camera), "png"))
"""

from .camera import Area, Camera, Cell, Point, Rect
from .client import Client
from .connection import Pending
from .data import (
    FLIP_X, FLIP_Y, TILE_ID_MASK, TRANSPOSE, Layer, MapInfo, MapObject, Route, TileInfo,
)
from .errors import (
    BadMap, BadReply, BadRequest, Busy, Conflict, ConnectionFailed, DaemonWarning, Error, NoMemory,
    ReadOnly, TimedOut, TooLarge, Unauthorized, UnknownMap, UnknownOp,
)
from .frame import Blit, Changes, Face, Frame, LightBlit, Patch, SpriteBlit
from .maps import Map
from .pick import FramePick, Pick, PickedArt, PickedSprite
from .picture import Picture
from .sight import IN_SIGHT, REMEMBERED, UNSEEN, Fog, Sight
from .view import Actor, Light, LightSource, Tint, View, facing_of

__all__ = [
    "Actor", "Area", "BadMap", "BadReply", "BadRequest", "Blit", "Busy", "Camera", "Cell",
    "Changes", "Client", "Conflict", "ConnectionFailed", "DaemonWarning", "Error", "FLIP_X",
    "FLIP_Y", "Face", "Fog", "Frame", "FramePick", "IN_SIGHT", "Layer", "Light", "LightBlit",
    "LightSource", "Map", "MapInfo", "MapObject", "NoMemory", "Patch", "Pending", "Pick",
    "PickedArt", "PickedSprite", "Picture", "Point", "REMEMBERED", "ReadOnly", "Rect", "Route",
    "Sight", "SpriteBlit", "TILE_ID_MASK", "TRANSPOSE", "TileInfo", "TimedOut", "Tint", "TooLarge",
    "UNSEEN", "Unauthorized", "UnknownMap", "UnknownOp", "View", "facing_of",
]
