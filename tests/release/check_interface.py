"""The headers and the library still hold all that the release's did, laid out the same way.

The release's declarations become static assertions, which are compiled with today's headers.
"""

import re
import sys

from harness import NEW, OLD, run

# The library allocates these and callers keep only pointers, so they may grow without a `size`.
HANDED_OUT = {"isobake_frame", "isobake_blit", "isobake_sprite_blit", "isobake_picture"}
COMPILE = ("cc", "-std=c11", "-x", "c", "-")
INCLUDE = "#include <isobake/client.h>\n"


def preprocessed(version, *flags):
    return run(*COMPILE, "-E", "-P", f"-I{version.source}/include", *flags, input=INCLUDE)


def structs(code):
    """Each struct's name, its body and its members' names. A union counts as one member."""
    for body, name in re.findall(r"typedef struct isobake_\w+ (\{.*?\n\}) (\w+);", code, re.S):
        flat = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", re.sub(r"\{.*?\}", "", body[1:-1], flags=re.S),
                      flags=re.S)
        yield name, body, re.findall(r"([a-z]\w*)(?:\[[^]]*\])*[,;]", flat)


def require(condition, complaint):
    return f'_Static_assert({condition}, "{complaint}");'


def same_layout(name, body, members, members_now):
    old = f"struct released_{name}"
    yield f"{old} {body};"
    may_grow = members[0] == "size" or name in HANDED_OUT
    yield require(f"sizeof({name}) {'>=' if may_grow else '=='} sizeof({old})",
                  f"{name} has another size")
    for member in members:
        then, now = f"(({old} *)0)->{member}", f"(({name} *)0)->{member}"
        yield require(f"offsetof({name}, {member}) == offsetof({old}, {member})",
                      f"{name}.{member} has moved")
        yield require(f"sizeof({then}) == sizeof({now})" if member == "texture" else
                      f"__builtin_types_compatible_p(__typeof__({then}), __typeof__({now}))",
                      f"{name}.{member} has another type")
    for member in set(members_now) - set(members):
        yield require(f"offsetof({name}, {member}) >= sizeof({old})",
                      f"{name}.{member} lies where old callers have rubbish")


def safe_to_extend(name, body):
    """A member that a later release appends must lie beyond today's `size`."""
    yield f"struct extended_{name} {body[:-1]} char appended; }};"
    yield require(f"offsetof(struct extended_{name}, appended) == sizeof({name})",
                  f"{name} ends in padding: end it with ISOBAKE_SKIP_PADDING")


def assertions():
    old, new = preprocessed(OLD), preprocessed(NEW)
    members_now = {name: members for name, _, members in structs(new)}
    for name, body, members in structs(old):
        yield from same_layout(name, body, members, members_now[name])
    for name, body, members in structs(new):
        if members[0] == "size":
            yield from safe_to_extend(name, body)
    constants = re.findall(r"(ISOBAKE_\w+) = (\d+)", old)
    constants += re.findall(r"#define (ISOBAKE_\w+) ([-(\d <)]+)\n", preprocessed(OLD, "-dM"))
    for name, value in constants:
        yield require(f"{name} == {value}", f"{name} has another value")
    functions = re.findall(r'visibility\("default"\)\)\) ([^;]*;)', old)
    assert len(functions) == len(exported(OLD))
    for declaration in functions:
        # Using it proves that it is declared. Declaring it again proves that its type is the same.
        name = re.search(r"(\w+)\(", declaration)[1]
        yield require(f"sizeof(&{name})", name) + declaration


def exported(version):
    return set(run("nm", "-D", "--defined-only", "-j", version.build / "libisobake.so.0").split())


checks = list(assertions())
run(*COMPILE, "-fsyntax-only", f"-I{NEW.source}/include", input=INCLUDE + "\n".join(checks))
if lost := exported(OLD) - exported(NEW):
    sys.exit(f"the library no longer exports {sorted(lost)}")
if leaked := [name for name in exported(NEW) - exported(OLD) if not name.startswith("isobake_")]:
    sys.exit(f"the library exports internal names: {leaked}")
print(f"{len(checks)} assertions hold, and {len(exported(OLD))} symbols are still exported")
