"""Answers each line such as `12 30` with a PNG of that place: map_bot.py LEVEL.tmx"""
import pathlib, sys
import isobake

with isobake.Client.spawn(*sys.argv[1:]) as client:
    level = client.maps()[0]
    view = isobake.View(level.name, isobake.Camera((640, 400), level.describe().tile_size))
    for x, y in (map(int, line.split()) for line in sys.stdin):
        view.camera.center_on((x + 0.5, y + 0.5))
        pathlib.Path(f"{x}_{y}.png").write_bytes(client.render(view, "png").pixels)
