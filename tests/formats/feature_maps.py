"""Writes small maps, each with a few of the format's features, for Tiled's rasterizer to judge.

usage: feature_maps.py FOLDER
"""

import random
import sys
from pathlib import Path

from PIL import Image, ImageColor

FOLDER = Path(sys.argv[1])
ISOMETRIC = 'orientation="isometric"'
STAGGERS = {
    f"{axis}-{index}": f'orientation="staggered" staggeraxis="{axis}" staggerindex="{index}"'
    for axis in "xy"
    for index in ("odd", "even")
}
ALIGNMENTS = "topleft top topright left center right bottomleft bottom bottomright".split()
dice = random.Random(1)


def picture(name, w, h, alphas=(0, 130, 255, 255, 255)):
    """Noise, in which any shift or flip shows."""
    image = Image.new("RGBA", (w, h))
    image.putdata([(*dice.randbytes(3), dice.choice(alphas)) for _ in range(w * h)])
    image.save(FOLDER / name)
    return image


def sheet(first=1, more="", inside=""):
    return (f'<tileset firstgid="{first}" name="s{first}" tilewidth="32" tileheight="41" {more}>'
            f'{inside}<image source="sheet.png" width="96" height="82"/></tileset>')


def cells(count, ids, flips):
    return ",".join(str(dice.choice(ids) | dice.randrange(flips) << 29) for _ in range(count))


def layer(more="", ids=range(1, 7), flips=1, size=(6, 5)):
    return (f'<layer name="l" width="{size[0]}" height="{size[1]}" {more}><data encoding="csv">'
            f"{cells(size[0] * size[1], ids, flips)}</data></layer>")


def chunks(*corners):
    return '<layer name="l" width="6" height="5"><data encoding="csv">' + "".join(
        f'<chunk x="{x}" y="{y}" width="16" height="16">{cells(256, range(7), 1)}</chunk>'
        for x, y in corners) + "</data></layer>"


def objects(*extras, more="", ids=(1, 2, 3), whole=False):
    def spot():
        return dice.randrange(0, 96, 16) if whole else round(dice.uniform(0, 90), 2)

    return f'<objectgroup name="o" {more}>' + "".join(
        f'<object id="{i + 1}" gid="{dice.choice(ids) | dice.randrange(4) << 30}" '
        f'x="{spot()}" y="{spot()}" {extra}/>' for i, extra in enumerate(extras)) + "</objectgroup>"


def save(name, body, shape=ISOMETRIC, size=(6, 5), grid=(32, 16)):
    (FOLDER / f"{name}.tmx").write_text(
        f'<map version="1.8" {shape} width="{size[0]}" height="{size[1]}" '
        f'tilewidth="{grid[0]}" tileheight="{grid[1]}">{body}</map>')


FOLDER.mkdir(parents=True, exist_ok=True)
picture("sheet.png", 96, 82)
picture("wide.png", 70, 20)
picture("tall.png", 13, 60)
picture("dot.png", 5, 3)
picture("photo.png", 64, 48, [255]).convert("RGB").save(FOLDER / "photo.jpg")
keyed = picture("keyed.png", 64, 32, [255]).quantize(4)
keyed.save(FOLDER / "keyed.png")
key = bytes(keyed.getpalette()[:3]).hex()
OFFSET = '<tileoffset x="5" y="-7"/>'

save("flips", sheet(inside=OFFSET) + layer(flips=8))
save("margins", sheet(more='margin="3" spacing="2"') + layer(ids=(1, 2)))
save("collection", '<tileset firstgid="3" name="c" tilewidth="70" tileheight="60">'
     '<tile id="2"><image source="wide.png"/></tile><tile id="40"><image source="tall.png"/></tile>'
     "</tileset>" + layer(ids=(5, 43), flips=8) + objects("", "", ids=(5, 43)))
save("key", '<tileset firstgid="1" name="k" tilewidth="32" tileheight="16">'
     f'<image source="keyed.png" trans="{key}"/></tileset>' + layer(ids=range(1, 5)))
save("groups", sheet() + '<group name="g" offsetx="-20.5" offsety="3.25" opacity="0.8" '
     'tintcolor="#ffc080">' + layer('offsetx="7" tintcolor="#c080ffff"') + "</group>"
     + layer('visible="0" offsety="40"'))
save("images", sheet() + layer() + "".join(
    f'<imagelayer name="i" {more}><image source="{source}"/></imagelayer>' for source, more in (
        ("dot.png", 'repeatx="1" repeaty="1" offsetx="2" opacity="0.5"'),
        ("tall.png", 'repeaty="1" offsetx="30" offsety="-9"'), ("photo.jpg", 'offsetx="70.5"'))))
save("aligned", "".join(sheet(1 + 6 * i, f'objectalignment="{word}"', OFFSET)
                        for i, word in enumerate(ALIGNMENTS))
     + objects(*[""] * 30, ids=range(1, 55)))
save("index-order", sheet() + objects(*[""] * 9, 'visible="0"',
                                      more='draworder="index" offsetx="3.5" opacity="0.7"'))
save("odd-grid-objects", sheet() + objects(*[""] * 9), grid=(33, 17))
save("doubled", sheet(inside=OFFSET) + objects(*['width="64" height="82"'] * 5, whole=True))
save("halved", sheet() + objects(*['width="16" height="41"'] * 8, whole=True))
save("quarter-turns", sheet(inside=OFFSET) + objects(
    *(f'rotation="{angle}"' for angle in (90, 180, 270, -90)), whole=True))
save("stretched", sheet(inside=OFFSET) + objects(
    'width="50.5" height="30"', 'width="16" height="70"', 'width="64" height="82"'))
save("turned-between-pixels", sheet(inside=OFFSET) + objects('rotation="90"', 'rotation="180"'))
save("mirrored-on-half-pixels", sheet() + objects(*[""] * 12, more='offsetx="0.5" offsety="0.5"',
                                                  whole=True))
save("stretched-on-whole-pixels", sheet() + objects(
    *(f'width="{w}" height="{93 - w}"' for w in range(12, 80, 7)), whole=True))
save("turned", sheet(inside=OFFSET) + objects(
    *(f'rotation="{angle}"' for angle in (-170.5, -45, 1, 15, 30, 77.7, 135))))
save("turned-and-stretched", sheet(inside=OFFSET) + objects(
    *(f'width="{w}" height="{93 - w}" rotation="{w * 7}"' for w in range(12, 80, 7))))
save("faint", sheet() + layer('opacity="0.1"') + layer('opacity="0.3" offsetx="200"'))
for name, shape in STAGGERS.items():
    save(name, sheet() + layer(flips=8) + objects("", "", ""), shape, grid=(33, 17))
    save(f"{name}-infinite", sheet() + chunks((-16, -32), (0, -16)), shape + ' infinite="1"')
    save(f"{name}-single", sheet() + layer(size=(1, 1)), shape, size=(1, 1))
save("infinite", sheet() + chunks((-16, -32), (0, -16)), ISOMETRIC + ' infinite="1"')
save("image-outside", sheet() + layer() + "".join(
    f'<imagelayer name="i" offsetx="{x}" offsety="{y}"><image source="wide.png"/></imagelayer>'
    for x, y in ((-30, -7), (150, 80))))
save("animated", sheet(inside="".join(
    f'<tile id="{tile}"><animation>' + "".join(
        f'<frame tileid="{shown}" duration="{ms}"/>' for shown, ms in frames) + "</animation></tile>"
    for tile, frames in ((0, ((3, 100), (4, 50), (0, 70))), (1, ((1, 30), (5, 40), (2, 10))))))
    + layer(flips=8) + objects("", "", ""))


def collection(*sources, first=1, more="", inside=""):
    return f'<tileset firstgid="{first}" name="c{first}" {more}>{inside}' + "".join(
        f'<tile id="{i}"><image source="{source}"/></tile>' for i, source in enumerate(sources)
    ) + "</tileset>"


# Which rows are a pixel lower depends on how far down and right a layer's tilesets reach. Releases
# of Tiled differ on that where all of the art is smaller than a cell is wide.
for grid in ((40, 27), (36, 41), (32, 15)):
    offsets = ((0, 0), (0, 3), (7, 5), (0, 14), (-7, -5), (30, 20))
    save(f"odd-height-{grid[1]}", "".join(
        sheet(1 + 6 * i, inside=f'<tileoffset x="{x}" y="{y}"/>') for i, (x, y) in enumerate(offsets))
        + "".join(layer(f'offsetx="{200 * i}" offsety="{i / 4}"', range(1 + 6 * i, 7 + 6 * i))
                  for i in range(6))
        + layer('offsety="200"', ids=(1, 8, 15)) + objects("", "", ""), grid=grid)
save("odd-height-infinite", sheet() + chunks((-16, -32), (0, -16)), ISOMETRIC + ' infinite="1"',
     grid=(32, 15))
save("odd-height-flips", sheet() + layer(flips=8), grid=(58, 27))

FRAMES = ('<tile id="0"><image source="wide.png"/><animation><frame tileid="1" duration="40"/>'
          '<frame tileid="2" duration="30"/><frame tileid="0" duration="20"/></animation></tile>'
          '<tile id="1"><image source="tall.png"/></tile><tile id="2"><image source="dot.png"/></tile>')
save("frame-sizes", f'<tileset firstgid="1" name="f">{OFFSET}{FRAMES}</tileset>'
     + layer(ids=(0, 1), flips=8) + objects("", "", ids=(1,)))
save("odd-height-frame-sizes", f'<tileset firstgid="1" name="f">{FRAMES}</tileset>'
     + layer(ids=(0, 1)), grid=(58, 27))
for fill in ("stretch", "preserve-aspect-fit"):
    style = f'tilerendersize="grid" fillmode="{fill}"'
    save(f"grid-size-{fill}", sheet(more=style, inside=OFFSET) + layer(flips=8)
         + f'<tileset firstgid="7" name="f" {style}>{FRAMES}</tileset>'
         + layer('offsetx="200"', ids=(7, 8, 9), flips=8))

art, solid = picture("art.png", 23, 19), picture("solid.png", 23, 19, [255]).convert("RGB")
holed = picture("holed.png", 23, 19, [0, 255, 255])
formats = {"true.bmp": (solid, {}), "palette.bmp": (solid.quantize(9), {}),
           "bits.bmp": (solid.convert("1"), {}), "fourth-byte.bmp": (art, {}),
           "holed.gif": (holed, {"interlace": False}), "interlaced.gif": (solid, {}),
           "animated.gif": (solid, {"save_all": True, "append_images": [holed]}),
           "lossless.webp": (art, {"lossless": True}), "lossy.webp": (art, {}),
           "animated.webp": (art, {"save_all": True, "append_images": [solid], "lossless": True}),
           "progressive.jpg": (solid, {"progressive": True}), "cmyk.jpg": (solid.convert("CMYK"), {}),
           "odd-scan.jpg": (solid, {})}
for name, (image, options) in formats.items():
    image.save(FOLDER / name, **options)
jpeg = bytearray((FOLDER / "odd-scan.jpg").read_bytes())
jpeg[jpeg.index(b"\xff\xda") + 12] = 0  # the last coefficient, of which the decoder warns
(FOLDER / "odd-scan.jpg").write_bytes(jpeg)
save("formats", collection(*formats) + '<layer name="l" width="7" height="2"><data encoding="csv">'
     + ",".join(str(i % len(formats) + 1) for i in range(14)) + "</data></layer>",
     size=(7, 2), grid=(64, 44))

picture("with space.png", 20, 20)
save("urls-and-colors", collection((FOLDER / "with space.png").absolute().as_uri())
     + layer('tintcolor="#f80"', ids=(1,)))
save("stale-references", collection("wide.png", "gone.png") + '<tileset firstgid="9" source="gone.tsx"/>'
     + '<tileset firstgid="20" source=":/automap-tiles.tsx"/>' + layer(ids=(0, 1))
     + layer('visible="0"', ids=(2, 9)) + '<layer name="empty" width="6" height="5"/>')

save("hut", sheet(inside='<tile id="0"><animation><frame tileid="3" duration="9"/></animation></tile>')
     + layer(size=(2, 2), ids=(1, 2)) + layer('visible="0"', size=(2, 2)), size=(2, 2))
save("yard", collection("hut.tmx", "dot.png") + layer(size=(3, 2), ids=(1, 2)),
     ISOMETRIC + ' backgroundcolor="#80204060"', size=(3, 2))
save("maps-as-images", collection("yard.tmx") + layer(ids=(0, 0, 1), flips=8)
     + '<tileset firstgid="5" name="m" tilewidth="32" tileheight="16"><image source="hut.tmx"/></tileset>'
     + layer(ids=(0, 5, 8)))
save("odd-height-grid-size", sheet(more='tilerendersize="grid"') + layer(flips=8), grid=(58, 27))

# Here the edges of every other row of tiles lie exactly on pixels' centres. Qt finds a tile's height
# from the difference of two x coordinates, so its rounding error, of about 1e-14, adds or drops a
# row of pixels according to the place on the canvas. A billionth of a pixel outweighs that error.
for grid in ((58, 27), (32, 15), (40, 41)):
    style = 'tilerendersize="grid" fillmode="preserve-aspect-fit"'
    save(f"odd-height-{grid[1]}-aspect", sheet(more=style) + sheet(7, style, OFFSET)
         + f'<tileset firstgid="13" name="f" {style}>{FRAMES}</tileset>'
         + '<group name="g" offsetx="1e-9" offsety="1e-9">' + layer()
         + layer('offsetx="400"', range(1, 13), flips=8)
         + layer('offsety="300"', ids=(13, 14, 15), flips=8) + "</group>", grid=grid)

# These are in a folder of their own, since they are drawn only as images.
(FOLDER / "parts").mkdir(exist_ok=True)
picture("parts/sheet.png", 96, 82)
for name, grid in (("parts/wall", (32, 32)), ("parts/odd-wall", (21, 15))):
    save(name, sheet(inside=OFFSET) + layer(size=(3, 2), flips=8)
         + layer('offsetx="-9" offsety="4"', range(3), size=(3, 2)) + objects("", "", whole=True)
         + '<imagelayer name="i"><image source="../dot.png"/></imagelayer>',
         'orientation="orthogonal" renderorder="right-down" backgroundcolor="SteelBlue"', (3, 2), grid)
save("orthogonal-maps-as-images", collection("parts/wall.tmx", "parts/odd-wall.tmx") + layer(ids=(0, 1, 2)),
     grid=(128, 64))
save("named-colors", collection("solid.png") + "".join(
    layer(f'offsetx="{i % 16 * 24}" offsety="{i // 16 * 20}" tintcolor="{name}"', (1,), size=(1, 1))
    for i, name in enumerate([*sorted(ImageColor.colormap.keys() - {"rebeccapurple"}), "Transparent"])),
    size=(1, 1))
