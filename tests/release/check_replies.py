"""The two daemons answer a script alike. Today's replies may have more keys, and that is all."""

import collections
import contextlib
import io
import mmap
import re
import sys

from PIL import Image

import script
from harness import NEW, OLD, scratch_folder, serve

FAULTY_VALUES = (None, True, -1, 0, 2.5, 70000, 1 << 40, 1e300, float("nan"), "", "nothing",
                 "x" * 300, b"\1", [], ["x"], {})
ADDED_TO_MESSAGES = (", nor a BMP, GIF or WebP", ", and no object layer or group of that name",
                     "; allow_missing (--allow-missing) loads the map with a marker in its place")
STEADY_STATS = {"ok", "error", "message", "workers", "simd", "maps", "cache_budget", "requests",
                "errors", "frames", "renders"}


def differences(old, new, place="reply"):
    if type(old) is not type(new):
        yield f"{place} was {old!r:.200} and is {new!r:.200}"
    elif isinstance(old, dict):
        for key in old:
            if key in new:
                yield from differences(old[key], new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and len(old) == len(new):
        for i, pair in enumerate(zip(old, new)):
            yield from differences(*pair, f"{place}[{i}]")
    elif old != new and (old == old or new == new):
        yield f"{place} was {old!r:.200} and is {new!r:.200}"


def check_differences():
    old = {"a": [1, {"b": b"12"}], "c": None}
    assert not list(differences(old, {"a": [1, {"b": b"12", "new": 1}], "c": None, "new": 1}))
    assert list(differences(old, {"a": old["a"]}))
    for a in ([1], [1, {"b": b"12"}, 3], [1.0, {"b": b"12"}], [True, {"b": b"12"}],
              [2, {"b": b"12"}], [1, {"b": b"13"}], [1, {"b": "12"}], [1, {}]):
        assert list(differences(old, {"a": a, "c": None})), a


def keep_only_types(reply, keys):
    reply.update({key: type(reply[key]) for key in keys if key in reply})


def pictures(reply):
    return (reply, *reply.get("chunks", ()), *reply.get("images", ()))


def decode_png(picture):
    """The release compresses the same pixels to other bytes from one time to the next."""
    for key in ("pixels", "shm_offset"):
        if picture.get(key, b"").startswith(b"\x89PNG"):
            image = Image.open(io.BytesIO(picture[key]))
            picture[key] = ["png", image.mode, image.size, image.tobytes()]
            keep_only_types(picture, ("shm_size",))


def read_shared_pixels(reply):
    """Puts the bytes that each `shm_offset` leads to in its place."""
    shm = reply["shm"]
    with open(shm["path"], "rb") as file, mmap.mmap(file.fileno(), shm["size"],
                                                    prot=mmap.PROT_READ) as memory:
        assert int.from_bytes(memory[:8], "little") == shm["id"]
        for holder in pictures(reply):
            if "shm_offset" in holder:
                holder["shm_offset"] = memory[holder["shm_offset"]:
                                              holder["shm_offset"] + holder["shm_size"]]
    keep_only_types(shm, ("path", "id"))


def answer(daemon, request):
    """The reply, less the values that differ from one run to the next."""
    reply = daemon.connection.ask(request)
    keep_only_types(reply, ("epoch", "version"))
    if "uptime_ms" in reply:
        keep_only_types(reply, reply.keys() - STEADY_STATS)
    if "shm" in reply:
        read_shared_pixels(reply)
    for picture in pictures(reply):
        decode_png(picture)
    if "message" in reply:  # how much memory a map takes is no promise
        reply["message"] = re.sub(r" at \d+ MiB,", " at N MiB,", reply["message"])
    return reply


def with_one_fault(value):
    """Copies of a request in which one member, at any depth, is missing or has another value."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield {other: value[other] for other in value if other != key}
            for faulty in (*FAULTY_VALUES, *with_one_fault(member)):
                yield {**value, key: faulty}
    elif isinstance(value, list):
        for i, member in enumerate(value[:3]):
            yield value[:i] + value[i + 1:]
            for faulty in (*FAULTY_VALUES, *with_one_fault(member)):
                yield [*value[:i], faulty, *value[i + 1:]]


class Comparison:
    def __init__(self):
        self.daemons = ()
        self.is_sorted = False  # whether the map "town" has sorted layers
        self.compares_order = True
        self.outcomes = collections.Counter()
        self.failures = collections.Counter()

    def had_seams(self, request):
        """The release scaled each sorted tile by itself, so at any zoom but 1 it left seams."""
        if request["op"] == "load_map":
            self.is_sorted = bool(request.get("sorted")) or request["file"].endswith(".tmj")
        return (request["op"] == "render" and request["map"] == "town" and self.is_sorted and
                (request.get("camera") or {}).get("zoom") not in (None, 1))

    @contextlib.contextmanager
    def sprites_in_any_order(self):
        """For scenes that are not flat: the release ordered them without regard to height."""
        self.compares_order = False
        yield
        self.compares_order = True

    def either(self, request):
        """Asks both daemons, and gives the release's reply."""
        old, new = map(answer, self.daemons, (script.for_the_release(request), request))
        for addition in ADDED_TO_MESSAGES:
            if "message" in new:
                new["message"] = new["message"].removesuffix(addition)
        for reply in (old, new) if old["ok"] else ():
            if self.had_seams(request) or not self.compares_order:
                keep_only_types(reply, ("pixels", "shm_offset", "shm_size"))
            if not self.compares_order and request["op"] == "frame":
                reply.get("sprites", []).sort(key=lambda sprite: repr(sprite["id"]))
                reply.get("images", []).sort(key=lambda image: image["stamp"])
        self.outcomes[old.get("error", "ok")] += 1
        found = next(differences(old, new), None)
        if found:
            op = request.get("op") if isinstance(request, dict) else None
            self.failures[f"{op!s:.20}"] += 1
            if self.failures[f"{op!s:.20}"] <= 5:
                print(f"{request!r:.700}\n    {found}")
        return old

    def good(self, op, **fields):
        reply = self.either({"op": op, **fields})
        assert reply["ok"], (op, reply)
        return reply

    def bad(self, op, **fields):
        assert not self.either({"op": op, **fields})["ok"], (op, fields)

    def varied(self, op, before=lambda: None, **fields):
        """A good request, then each of its copies with one fault, then the good one again.

        `before` sets up the state that the request needs, whenever a copy may have changed it.
        """
        before()
        reply = self.good(op, **fields)
        for faulty in with_one_fault(fields):
            if reply["ok"]:
                before()
            reply = self.either({"op": op, **faulty})
        before()
        return self.good(op, **fields)


def main():
    check_differences()
    comparison = Comparison()
    with scratch_folder() as folder:
        script.write_maps(folder)
        for play, flags in script.sessions(folder):
            with serve(OLD, *flags) as old, serve(NEW, *flags) as new:
                comparison.daemons = old, new
                play(comparison)
    print(f"{comparison.outcomes.total()} requests: {dict(comparison.outcomes)}")
    if comparison.failures:
        sys.exit(f"replies that differ, by operation: {dict(comparison.failures)}")


main()
