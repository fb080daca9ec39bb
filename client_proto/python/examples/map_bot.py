"""Answers each place in its input, such as `12 30`, with a PNG: map_bot.py LEVEL.tmx"""
import pathlib, re, sys
import isobake

with isobake.Client.spawn(*sys.argv[1:]) as client:
    level = client.maps()[0]
    view = isobake.View(level.name, isobake.Camera((640, 400), level.describe().tile_size))
    for x, y in (place for line in sys.stdin for place in re.findall(r"(-?\d+) (-?\d+)", line)):
        view.camera.center_on((int(x) + 0.5, int(y) + 0.5))
        pathlib.Path(f"{x}_{y}.png").write_bytes(client.render(view, "png").pixels)
