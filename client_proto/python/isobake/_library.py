"""Finds libisobake, and declares the functions that the package calls."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import (
    POINTER, c_bool, c_char_p, c_double, c_int, c_int32, c_int64, c_uint32, c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

from . import _structs as c
from .errors import BadRequest, Error, error_of

OK = 0
PENDING = 14
STALE = 15
ZERO = -1  # ISOBAKE_ZERO

_BUNDLED = Path(__file__).parent / "bin"
_LIBRARY = "libisobake.so.0"

_camera, _view, _ticket = POINTER(c.camera), POINTER(c.view), POINTER(c.ticket)
_out = POINTER(c_void_p)

# Each function's name without isobake_, its result, and its parameters.
FUNCTIONS: list[tuple[str, Any, list[Any]]] = [
    ("status_name", c_char_p, [c_int]),
    ("client_create", c_void_p, [POINTER(c.options), POINTER(c.error)]),
    ("client_spawn", c_void_p, [POINTER(c.options), POINTER(c.sidecar), POINTER(c.error)]),
    ("client_destroy", None, [c_void_p]),
    ("message", c_char_p, [c_void_p]),
    ("url", c_char_p, [c_void_p]),
    ("sidecar_pid", c_int64, [c_void_p]),
    ("connected", c_bool, [c_void_p]),
    ("epoch", c_uint64, [c_void_p]),
    ("restarted", c_bool, [c_void_p]),
    ("poll", c_int, [c_void_p, c.ticket]),
    ("wait", c_int, [c_void_p, c.ticket]),
    ("forget", None, [c_void_p, c.ticket]),
    ("free", None, [c_void_p]),
    ("call", c_int, [c_void_p, c.bytes, POINTER(c.bytes), _ticket]),
    ("update", c_int, [c_void_p, _view, _out]),
    ("get_frame", c_int, [c_void_p, _view, _out, _ticket]),
    ("render", c_int, [c_void_p, _view, _out, _ticket]),
    ("render_changes", c_int, [c_void_p, _view, c_uint64, _out, _ticket]),
    ("inspect", c_int, [c_void_p, _view, c.point, c_uint32, _out, _ticket]),
    ("pick_frame", c_int, [c_void_p, c.point, POINTER(c.picked)]),
    ("write_files", c_int, [POINTER(c.files), c_char_p, POINTER(c.error)]),
    ("view_follow", None, [_view, _camera]),
    ("facing_of", c_int, [c.point]),
    ("camera_make", c.camera, [c.grid, c_int32, c_int32]),
    ("camera_pan", c_int, [_camera, c_double, c_double]),
    ("camera_center_on_world", c_int, [_camera, c.point]),
    ("camera_zoom_at", c_int, [_camera, c.point, c_double]),
    ("camera_fit", c_int, [_camera, c.rect, c_double]),
    ("camera_resize", c_int, [_camera, c_int32, c_int32]),
    ("camera_set_zoom_limits", c_int, [_camera, c_double, c_double]),
    ("camera_set_bounds", c_int, [_camera, c.rect]),
    ("camera_grid", c.grid, [_camera]),
    ("camera_viewport", c.rect, [_camera]),
    ("camera_zoom", c_double, [_camera]),
    ("camera_snapped", c.camera, [_camera]),
    ("grid_to_world", c.point, [c.grid, c.point, c_double]),
    ("grid_to_screen", c.point, [_camera, c.point, c_double]),
    ("screen_to_grid", c.point, [_camera, c.point, c_double]),
    ("terrain_create", c_int, [c.grid, c_int32, c_int32, _out]),
    ("terrain_destroy", None, [c_void_p]),
    ("terrain_set_ground", c_int, [c_void_p, c.tile, c.ground]),
    ("line_of_sight", c_bool, [c_void_p, c.tile, c.tile]),
    ("explored_create", c_int, [c.tile, c_int32, c_int32, _out]),
    ("explored_destroy", None, [c_void_p]),
    ("explored_fade", None, [c_void_p]),
    ("explored_look", c_int, [c_void_p, c_void_p, c.tile, c_int32]),
    ("explored_set", c_int, [c_void_p, c.tile, c.tile, c_int]),
    ("explored_fog", POINTER(c.fog), [c_void_p]),
]


def _installed(name: str) -> str:
    """The file that came with the package, or else the bare name for the system to look for."""
    return str(_BUNDLED / name) if (_BUNDLED / name).exists() else name


def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(_installed(_LIBRARY))
        for name, result, parameters in FUNCTIONS:
            function = getattr(library, "isobake_" + name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"cannot use {_LIBRARY}: {error}. Install isobake's wheel, or put the folder of a "
            "libisobake as new as this package in LD_LIBRARY_PATH"
        ) from error
    return library


lib = _load()
DAEMON = _installed("isobake")


def error_for(status: int, message: bytes) -> Error:
    return error_of(lib.isobake_status_name(status).decode(), message.decode(errors="replace"))


def check(status: int, message: str) -> None:
    """For the functions without a client, which give no message of their own."""
    if status != OK:
        raise error_for(status, message.encode())


def encode(text: str | os.PathLike[str] | None) -> bytes | None:
    if text is not None and "\0" in os.fspath(text):
        raise BadRequest(f"{text!r} holds a null character")
    return None if text is None else os.fsencode(text)


def encode_all(texts: Iterable[str | os.PathLike[str]]) -> "ctypes.Array[c_char_p]":
    """An array that ends with a null. A single string counts as a list of one."""
    encoded = [encode(text) for text in ([texts] if isinstance(texts, str) else texts)]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def in_range(value: int, name: str, low: int = -(2**31), high: int = 2**31 - 1) -> int:
    """ctypes would cut a larger number down in silence."""
    if not low <= value <= high:
        raise BadRequest(f"{name} must be from {low} to {high}, not {value}")
    return value


def c_tile(cell: tuple[int, int]) -> c.tile:
    return c.tile(in_range(cell[0], "a cell's x"), in_range(cell[1], "a cell's y"))


def c_bytes(data: bytes) -> c.bytes:
    """The caller keeps `data` alive."""
    return c.bytes(ctypes.cast(ctypes.c_char_p(data), c_void_p), len(data))
