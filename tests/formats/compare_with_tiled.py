#!/usr/bin/python3
"""Compares `isobake render` with Tiled's own rasterizer. Known to suit Tiled 1.8 and 1.11.

Each release is compared on its own canvas, pixel by pixel. A map with animations is compared at
the start, at the moment at which a first frame ends, and just after it.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Json = dict[str, Any]
Pixels = NDArray[np.uint8]

Image.MAX_IMAGE_PIXELS = None
TOLERANCE = 3  # in each premultiplied channel, out of 255: Qt rounds its blends differently
ODD_WIDTH_SHARE = 0.03  # Tiled moves the tiles of a grid of odd width by a pixel, layer by layer
CHUNK_SIDE = 16  # of an infinite map, in cells


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


def leaf_layers(parent: Json, x: float = 0, y: float = 0) -> Iterator[tuple[Json, float, float]]:
    """Each layer that is no group, with the sum of its own offset and its groups'."""
    for layer in parent["layers"]:
        offset = (x + layer.get("offsetx", 0), y + layer.get("offsety", 0))
        if layer["type"] == "group":
            yield from leaf_layers(layer, *offset)
        else:
            yield layer, *offset


def image_layers(tiled_map: Json) -> list[tuple[Json, float, float]]:
    return [leaf for leaf in leaf_layers(tiled_map) if leaf[0]["type"] == "imagelayer"]


def is_tiled_1_8(tiled_map: Json) -> bool:
    return str(tiled_map["tiledversion"]).startswith("1.8.")


def run_tiled(work: Path, *command: str | Path) -> None:
    """Runs one of Tiled's programs without a display, and without the user's settings."""
    folders = {f"XDG_{name}": str(work) for name in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME")}
    run = subprocess.run(command, env={**os.environ, **folders, "QT_QPA_PLATFORM": "offscreen"},
                         capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{command[0]} failed: {run.stderr.strip()}")


def repeats_of(source: Path) -> list[dict[str, str]]:
    """How each image layer repeats, which the export of Tiled 1.8 forgets."""
    if source.suffix == ".tmx":
        layers = [layer.attrib for layer in ElementTree.parse(source).iter("imagelayer")]
    else:
        layers = [layer for layer, _, _ in image_layers(json.loads(source.read_bytes()))]
    return [{key: str(int(layer.get(key, 0))) for key in ("repeatx", "repeaty")}
            for layer in layers]


def export(source: Path, work: Path) -> Json:
    """Writes work/plain.tmx for the rasterizer, and returns the same map as JSON."""
    for kind in ("tmx", "json"):
        run_tiled(work, "tiled", "--embed-tilesets", "--detach-templates", "--export-map", kind,
                  source, work / f"plain.{kind}")
    tiled_map: Json = json.loads((work / "plain.json").read_bytes())
    plain = ElementTree.parse(work / "plain.tmx")

    # Shapes and text are marks for the editor, and no part of the picture.
    for group in plain.iter("objectgroup"):
        group[:] = [item for item in group if item.get("gid")]
    for layer, repeats in zip(plain.iter("imagelayer"), repeats_of(source)):
        layer.attrib.update(repeats)
    plain.write(work / "plain.tmx")
    return tiled_map


def cell_bounds(tiled_map: Json) -> Box:
    if not tiled_map.get("infinite"):
        return Box(0, 0, tiled_map["width"], tiled_map["height"])
    chunks = [chunk for layer, _, _ in leaf_layers(tiled_map) for chunk in layer.get("chunks", [])]
    if not chunks:
        return Box(0, 0, 1, 1)
    return Box(min(chunk["x"] for chunk in chunks) & -CHUNK_SIDE,
               min(chunk["y"] for chunk in chunks) & -CHUNK_SIDE,
               -(min(-chunk["x"] - chunk["width"] for chunk in chunks) & -CHUNK_SIDE),
               -(min(-chunk["y"] - chunk["height"] for chunk in chunks) & -CHUNK_SIDE))


def canvas_option(tiled_map: Json, theirs: Pixels) -> str:
    """The option of `isobake render` that frames what Tiled drew."""
    if not is_tiled_1_8(tiled_map):
        return "--canvas=tiled-1.9"
    if tiled_map["orientation"] != "isometric" or not tiled_map.get("infinite"):
        return "--canvas=tiled"

    # Tiled 1.8 takes the left edge of an infinite map from the wrong formula.
    cells, tw, th = cell_bounds(tiled_map), tiled_map["tilewidth"], tiled_map["tileheight"]
    layers, corner = list(leaf_layers(tiled_map)), cells.left + cells.top
    left = int(corner * tw / 2) - tiled_map["height"] * tw // 2
    left -= max(0, *(math.ceil(-x) for _, x, _ in layers))
    top = int(corner * th / 2) - max(0, *(math.ceil(-y) for _, _, y in layers))
    return f"--rect={left},{top},{theirs.shape[1]},{theirs.shape[0]}"


def times_to_compare(tiled_map: Json) -> list[int]:
    """In milliseconds."""
    ends = [tile["animation"][0]["duration"] for tileset in tiled_map["tilesets"]
            for tile in tileset.get("tiles", []) if tile.get("animation")]
    return [0, max(ends), max(ends) + 1] if any(ends) else [0]


def needs_tiled_1_9(source: Path) -> bool:
    """Whether the map's own file uses something that Tiled 1.8 would ignore."""
    return any(word in source.read_bytes() for word in (b"tilerendersize", b"fillmode"))


def premultiplied(path: Path) -> Pixels:
    return np.asarray(Image.open(path).convert("RGBA").convert("RGBa"))


def differences(a: Pixels, b: Pixels) -> NDArray[np.bool_]:
    return np.asarray((np.maximum(a, b) - np.minimum(a, b) > TOLERANCE).any(axis=2))


def compare(isobake: str, source: Path, tiled_map: Json, time: int, work: Path) -> tuple[bool, str]:
    """Whether the two pictures agree, and what was seen. The pictures are left in `work`."""
    run_tiled(work, "tmxrasterizer", "--no-smoothing", f"--advance-animations={time}",
              work / "plain.tmx", work / "tiled.png")
    theirs = premultiplied(work / "tiled.png")
    run = subprocess.run([isobake, "render", str(source), canvas_option(tiled_map, theirs),
                          f"--time-ms={time}", "-o", str(work / "isobake.png")],
                         capture_output=True, text=True)
    if run.returncode:
        return False, f"exit {run.returncode}: {run.stderr.strip()}"
    ours = premultiplied(work / "isobake.png")
    if ours.shape != theirs.shape:
        return False, f"size {ours.shape[1::-1]}, but Tiled's is {theirs.shape[1::-1]}"

    wrong, drawn, allowed = differences(ours, theirs), int(np.count_nonzero(theirs[..., 3])), 0.0
    if tiled_map["orientation"] == "isometric" and tiled_map["tilewidth"] % 2:
        for shift in (-1, 1):
            wrong &= differences(ours, np.roll(theirs, shift, axis=1))
        allowed = drawn * ODD_WIDTH_SHARE
    count = int(wrong.sum())
    if count > allowed:
        Image.fromarray(wrong).save(work / "difference.png")
    return count <= allowed, f"{count} of {drawn} drawn pixels differ"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("isobake", help="the program")
    parser.add_argument("maps", nargs="+", type=Path, metavar="map")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep both pictures and their difference for each map that fails")
    arguments = parser.parse_args()

    results = []
    for source in (path.resolve() for path in arguments.maps):
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            tiled_map = export(source, work)
            if is_tiled_1_8(tiled_map) and needs_tiled_1_9(source):
                print(f"skipped {source.name}: it needs Tiled 1.9 or later")
                continue
            for time in times_to_compare(tiled_map):
                passed, seen = compare(arguments.isobake, source, tiled_map, time, work)
                results.append(passed)
                print("ok  " if passed else "FAIL", f"{source.name} at {time} ms: {seen}",
                      flush=True)
                if not passed and arguments.keep:
                    kept = arguments.keep / f"{source.stem}-{time}"
                    shutil.copytree(work, kept, dirs_exist_ok=True)
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
