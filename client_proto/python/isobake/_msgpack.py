"""The part of msgpack that the protocol uses.

It is here so that the package has no dependency, and installs where no index can be reached.
libisobake checks every message's structure and depth before this reads it.
"""

import numbers
import struct
from collections.abc import Iterable, Mapping
from typing import Any

_HEADER = struct.Struct(">BI")
_INT64 = struct.Struct(">Bq")
_FLOAT64 = struct.Struct(">Bd")
_MAX_DEPTH = 24

_CONSTANTS = {0xC0: None, 0xC2: False, 0xC3: True}
_NUMBERS = {0xCA + i: struct.Struct(">" + code) for i, code in enumerate("fdBHIQbhiq")}
# For each first byte, the kind of value and the format of its length.
_SIZED = {
    first + i: (kind, struct.Struct(">" + code))
    for first, kind, codes in [
        (0xC4, "bin", "BHI"), (0xD9, "str", "BHI"), (0xDC, "array", "HI"), (0xDE, "map", "HI")
    ]
    for i, code in enumerate(codes)
}


def pack(value: object) -> bytes:
    out = bytearray()
    _pack(out, value, 0)
    return bytes(out)


def _pack(out: bytearray, value: object, depth: int) -> None:
    if value is None or isinstance(value, bool):
        out.append(0xC0 if value is None else 0xC2 + value)
    elif isinstance(value, (int, numbers.Integral)):
        number = int(value)
        if not -(2**63) <= number < 2**63:
            raise OverflowError(f"{number} does not fit 64 bits")
        out += bytes([number & 0xFF]) if -32 <= number < 128 else _INT64.pack(0xD3, number)
    elif isinstance(value, (float, numbers.Real)):
        out += _FLOAT64.pack(0xCB, float(value))
    elif isinstance(value, str):
        text = value.encode()
        out += _HEADER.pack(0xDB, len(text)) + text
    elif isinstance(value, (bytes, bytearray, memoryview)):
        data = bytes(value)
        out += _HEADER.pack(0xC6, len(data))
        out += data
    elif depth >= _MAX_DEPTH:
        raise ValueError(f"the request is nested more than {_MAX_DEPTH} deep")
    elif hasattr(value, "tolist"):  # NumPy's arrays and bools
        _pack(out, value.tolist(), depth + 1)
    elif isinstance(value, Mapping):
        out += _HEADER.pack(0xDF, len(value))
        for key, member in value.items():
            _pack(out, key, depth + 1)
            _pack(out, member, depth + 1)
    elif isinstance(value, Iterable):
        items = list(value)
        out += _HEADER.pack(0xDD, len(items))
        for item in items:
            _pack(out, item, depth + 1)
    else:
        raise TypeError(f"a request cannot hold a {type(value).__name__}")


def unpack(data: bytes) -> Any:
    return _unpack(data, 0)[0]


def _unpack(data: bytes, at: int) -> tuple[Any, int]:
    """Gives the value at an offset, and the offset after it."""
    first, at = data[at], at + 1
    if first < 0x80 or first >= 0xE0:
        return (first if first < 0x80 else first - 0x100), at
    if first in _CONSTANTS:
        return _CONSTANTS[first], at
    if first in _NUMBERS:
        return _NUMBERS[first].unpack_from(data, at)[0], at + _NUMBERS[first].size
    if first < 0xC0:
        kind = "map" if first < 0x90 else "array" if first < 0xA0 else "str"
        size = first & (0x1F if kind == "str" else 0x0F)
    elif first in _SIZED:
        kind, length = _SIZED[first]
        size, at = length.unpack_from(data, at)[0], at + length.size
    else:
        raise ValueError(f"the protocol has no value that begins with {first:#x}")
    if kind in ("bin", "str"):
        body = data[at : at + size]
        return (body if kind == "bin" else body.decode()), at + size
    items = []
    for _ in range(2 * size if kind == "map" else size):
        item, at = _unpack(data, at)
        items.append(item)
    return (dict(zip(items[::2], items[1::2])) if kind == "map" else items), at
