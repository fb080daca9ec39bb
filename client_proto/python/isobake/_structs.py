"""The structs of include/isobake, under their names there. tests/python checks the layouts."""

from ctypes import (
    CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_int64,
    c_size_t, c_uint8, c_uint32, c_uint64, c_void_p,
)
from typing import Any

# ISOBAKE_SKIP_PADDING
_SKIP = ("_", c_size_t * 0)


def _each(names: str, kind: Any) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class point(Structure):
    _fields_ = _each("x y", c_double)


class rect(Structure):
    _fields_ = _each("x y w h", c_double)


class tile(Structure):
    _fields_ = _each("x y", c_int32)


class area(Structure):
    _fields_ = _each("x y w h", c_int32)


class grid(Structure):
    _fields_ = _each("tile_w tile_h", c_int32)


class camera(Structure):
    _fields_ = [("_", c_double * 24)]


class ground(Structure):
    _fields_ = [("tile", c_uint32), ("elevation", c_int32), ("cost", c_uint32)]


class bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class ticket(Structure):
    _fields_ = [("id", c_uint64)]


class error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 512)]


class picture(Structure):
    _fields_ = [
        ("stamp", c_uint64), *_each("w h", c_int32), ("format", c_int), ("pixels", c_void_p),
        ("pixels_size", c_size_t), ("texture", c_uint64),
    ]


Upload = CFUNCTYPE(c_bool, c_void_p, POINTER(picture))
Release = CFUNCTYPE(None, c_void_p, POINTER(picture))
Warn = CFUNCTYPE(None, c_void_p, c_char_p)


class options(Structure):
    _fields_ = [
        ("size", c_size_t), *_each("url token", c_char_p), ("upload", Upload), ("release", Release),
        ("context", c_void_p), ("cache_bytes", c_size_t), *_each("timeout_ms lookahead", c_int32),
        *_each("shared_memory must_connect", c_bool), _SKIP,
        ("restore", c_bool), ("restore_bytes", c_size_t), ("warn", Warn),
    ]


class sidecar(Structure):
    _fields_ = [
        ("size", c_size_t), ("program", c_char_p), ("arguments", POINTER(c_char_p)),
        ("start_timeout_ms", c_int64),
    ]


class sprite_id(Structure):
    _fields_ = [("number", c_int64), ("name", c_char_p)]


class sprite(Structure):
    _fields_ = [
        ("size", c_size_t), ("id", sprite_id), *_each("x y w d height z", c_double),
        *_each("color image", c_char_p), ("tile", c_uint32), _SKIP,
        ("opacity", c_double), ("tint", c_char_p), *_each("flip hidden scenery", c_bool),
        ("facing", c_int), ("animation", c_char_p), ("start_ms", c_double), ("source", area),
    ]


class fog(Structure):
    _fields_ = [*_each("x y w h", c_int32), ("cells", POINTER(c_uint8))]


class light_source(Structure):
    _fields_ = [("size", c_size_t), *_each("x y radius", c_double), ("color", c_char_p)]


class light(Structure):
    _fields_ = [
        ("size", c_size_t), ("ambient", c_char_p), ("sources", POINTER(light_source)),
        ("source_count", c_size_t), ("blocked_by", c_char_p),
    ]


class tint(Structure):
    _fields_ = [
        ("size", c_size_t), ("layer", c_char_p), *_each("x y w h", c_int32), ("color", c_char_p),
        ("opacity", c_double),
    ]


class view(Structure):
    _fields_ = [
        ("size", c_size_t), ("map", c_char_p), *_each("x y z zoom", c_double),
        *_each("width height", c_int32), ("time_ms", c_double),
        *_each("hide show", POINTER(c_char_p)), ("format", c_int),
        *_each("quality wait_ms", c_int32), *_each("blocks nearest fresh", c_bool),
        ("background", c_char_p), ("moves", c_void_p), ("move_count", c_size_t),
        ("without_sprites", c_bool), _SKIP,
        ("actors", POINTER(sprite)), ("actor_count", c_size_t), ("light", POINTER(light)),
        ("fog", POINTER(fog)), ("tints", POINTER(tint)), ("tint_count", c_size_t),
        ("reveal", POINTER(sprite_id)), ("reveal_count", c_size_t), ("reveal_opacity", c_double),
        ("pickable", c_bool), _SKIP,
        ("visible_layers", POINTER(c_int32)), ("visible_layer_count", c_size_t),
    ]


class blit(Structure):
    _fields_ = [
        ("next", c_void_p), ("picture", POINTER(picture)), *_each("source target", area),
        *_each("cx cy", c_int64), ("level", c_int32), ("stand_in", c_bool),
    ]


class face(Structure):
    _fields_ = [("rgba", c_uint8 * 4), ("points", point * 4)]


class sprite_blit(Structure):
    _fields_ = [
        ("next", c_void_p), ("id", sprite_id), ("layer", c_char_p), ("target", area),
        ("picture", POINTER(picture)), ("faces", POINTER(face)), ("source", area),
        ("rgba", c_uint8 * 4), ("flip", c_bool),
    ]


class frame(Structure):
    _fields_ = [
        ("blits", c_void_p), ("blit_count", c_size_t), ("blocks", POINTER(tile)),
        ("block_count", c_size_t), ("revision", c_int64), ("zoom", c_double),
        *_each("clamped complete", c_bool), ("sprites", c_void_p), ("sprite_count", c_size_t),
        *_each("sprites_thinned sorted_baked", c_bool), ("batches", c_void_p),
        *_each("batch_count actors_left_out", c_size_t), *_each("left top", c_int64),
        ("ground_tints", POINTER(face)), ("ground_tint_count", c_size_t),
        ("light", POINTER(picture)), ("light_target", rect),
    ]


class patch(Structure):
    _fields_ = [("next", c_void_p), ("picture", POINTER(picture)), ("target", area)]


class changes(Structure):
    _fields_ = [
        ("stamp", c_uint64), *_each("w h", c_int32), ("patches", c_void_p),
        ("patch_count", c_size_t),
    ]


class picked(Structure):
    _fields_ = [
        ("size", c_size_t), ("has_tile", c_bool), ("tile", tile), ("revision", c_int64),
        ("has_sprite", c_bool), ("sprite_number", c_int64),
        *_each("sprite_name layer", c_char * 256), ("sprite_tile", c_uint32), _SKIP,
        ("has_art", c_bool), ("art_layer", c_char * 256), ("art_cell", tile),
        *_each("art_tile art_object", c_uint32),
    ]


class properties(Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t)]


class property(Structure):
    _fields_ = [
        ("name", c_char_p), ("type", c_int), ("string", c_char_p), ("number", c_double),
        ("members", properties),
    ]


class picked_art(Structure):
    _fields_ = [
        ("layer", c_char_p), ("cell", tile), ("tile", c_uint32), ("class_name", c_char_p),
        ("properties", properties),
    ]


class picked_sprite(Structure):
    _fields_ = [
        ("number", c_int64), *_each("name layer", c_char_p), ("tile", c_uint32),
        ("has_cell", c_bool), ("cell", tile), ("object_id", c_int64), ("object_name", c_char_p),
        ("properties", properties),
    ]


class inspection(Structure):
    _fields_ = [
        ("revision", c_int64), ("has_tile", c_bool), ("tile", tile), ("art", POINTER(picked_art)),
        ("sprite", POINTER(picked_sprite)), ("objects", POINTER(c_int64)),
        ("object_count", c_size_t),
    ]


class file(Structure):
    _fields_ = [("next", c_void_p), ("name", c_char_p), ("bytes", bytes)]


class files(Structure):
    _fields_ = [("first", c_void_p), ("count", c_size_t)]
