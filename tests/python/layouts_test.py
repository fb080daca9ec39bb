"""Has the C compiler compare the package's structs, functions and constants with the headers."""

import ctypes
import subprocess
import unittest
from pathlib import Path

import isobake
from isobake import _library, _structs, picture, view

INCLUDE = Path(__file__).resolve().parents[2] / "include"
STRUCTS = [
    kind for kind in vars(_structs).values()
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure) and hasattr(kind, "_fields_")
]
# Those that begin with `size` or are only ever pointed to may have more members in the headers.
MAY_GROW = {
    "picture", "blit", "sprite_blit", "frame", "patch", "changes", "picked_art", "picked_sprite",
    "inspection",
}
SCALARS = {
    "?": "_Bool", "B": "uint8_t", "c": "char", "i": "int32_t", "I": "uint32_t", "l": "int64_t",
    "L": "uint64_t", "d": "double", "z": "char *", "P": "void *",
}


def c_type(kind):
    if issubclass(kind, ctypes.Structure):
        return "isobake_" + kind.__name__
    if issubclass(kind, ctypes._Pointer) and issubclass(kind._type_, ctypes.Structure):
        return c_type(kind._type_) + " *"
    return SCALARS[kind._type_] if issubclass(kind, ctypes._SimpleCData) else "void *"


def claim(condition):
    return f'_Static_assert({condition}, "{condition}");'


def same_class(expression, kind):
    """Integers, floats, pointers and structs each have a class of their own."""
    other = f"*({c_type(kind)} *)0"
    return claim(f"__builtin_classify_type({expression}) == __builtin_classify_type({other})")


def struct_claims(kind):
    name = c_type(kind)
    grows = kind.__name__ in MAY_GROW or kind._fields_[0][0] == "size"
    yield claim(f"sizeof({name}) {'>=' if grows else '=='} {ctypes.sizeof(kind)}")
    yield claim(f"_Alignof({name}) == {ctypes.alignment(kind)}")
    for field, field_type in kind._fields_:
        if field == "_":
            continue
        member = f"(({name} *)0)->{field}"
        yield claim(f"offsetof({name}, {field}) == {getattr(kind, field).offset}")
        yield claim(f"sizeof({member}) == {ctypes.sizeof(field_type)}")
        if field != "texture":  # a union
            yield same_class(member, field_type)


def function_claims(name, result, parameters):
    """A call that converts or misses an argument does not compile."""
    declared = ", ".join(f"{c_type(kind)} a{i}" for i, kind in enumerate(parameters))
    call = f"isobake_{name}({', '.join(f'a{i}' for i in range(len(parameters)))})"
    yield f"void call_{name}({declared}) {{ {call};"
    if result:
        yield claim(f"sizeof({call}) == {ctypes.sizeof(result)}")
        yield same_class(call, result)
    yield "}"


def compile_errors(lines):
    flags = ["-std=c11", "-fsyntax-only", "-Wconversion", "-Wno-sign-conversion", "-Werror"]
    source = "\n".join(["#include <isobake/client.h>", *lines])
    command = ["cc", f"-I{INCLUDE}", *flags, "-x", "c", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True).stderr


class Layouts(unittest.TestCase):
    def test_structs(self):
        self.assertGreater(len(STRUCTS), 20)
        self.assertEqual(compile_errors(line for s in STRUCTS for line in struct_claims(s)), "")

    def test_functions(self):
        lines = (line for function in _library.FUNCTIONS for line in function_claims(*function))
        self.assertEqual(compile_errors(lines), "")

    def test_constants(self):
        facings = "NORTH NORTH_EAST EAST SOUTH_EAST SOUTH SOUTH_WEST WEST NORTH_WEST".split()
        values = {
            **{name: getattr(_library, name) for name in ("OK", "PENDING", "STALE", "ZERO")},
            **{name: getattr(isobake, name) for name in ("UNSEEN", "REMEMBERED", "IN_SIGHT")},
            **{f"TILE_{bit}": getattr(isobake, bit) for bit in ("FLIP_X", "FLIP_Y", "TRANSPOSE")},
            "TILE_ID_MASK": isobake.TILE_ID_MASK,
            **{name.upper(): value for value, name in enumerate(picture.FORMATS)},
            **{
                name: view._FACINGS.index("".join(word[0] for word in name.lower().split("_")))
                for name in facings
            },
        }
        lines = (claim(f"ISOBAKE_{name} == {value}") for name, value in values.items())
        self.assertEqual(compile_errors(lines), "")

    def test_a_mistake_is_found(self):
        class point(ctypes.Structure):
            _fields_ = [("x", ctypes.c_double), ("y", ctypes.c_int64)]

        self.assertIn("->y", compile_errors(struct_claims(point)))
        narrow = [ctypes.c_void_p, ctypes.c_void_p, _structs.tile, ctypes.c_int64]
        self.assertIn("conversion", compile_errors(function_claims("explored_look", None, narrow)))


unittest.main()
