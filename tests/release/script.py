"""The requests that both daemons get, and the maps that those load."""

import io
import json
import random
import struct

from PIL import Image

FORMATS = ("rgba", "lz4", "png", "jpeg")
PALETTE = [{"tile": 1, "color": "#408020", "elevation": 0, "cost": 2},
           {"tile": 2, "color": "#a0a0a0", "elevation": 20, "cost": 0},
           {"tile": 3, "color": "#3060c0", "elevation": -6}]
BOX = {"id": 1, "x": 5, "y": 4.5, "w": 1, "d": 2, "height": 30, "color": "#ff000080"}


def noise(w, h, mode="RGBA"):
    dice = random.Random(w * h)
    pixels = [(*dice.randbytes(3), dice.choice((0, 130, 255, 255))) for _ in range(w * h)]
    return Image.frombytes("RGBA", (w, h), bytes(sum(map(list, pixels), []))).convert(mode)


def encoded(image, format):
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


def write_maps(folder):
    dice = random.Random(1)
    noise(96, 82).save(folder / "sheet.png")

    def cells(ids, count=144):
        return [dice.choice(ids) for _ in range(count)]

    def layer(name, ids, more=""):
        return (f'<layer name="{name}" width="12" height="12" {more}><data encoding="csv">'
                f'{",".join(map(str, cells(ids)))}</data></layer>')

    def tmx(shape, body):
        return f'''<map {shape} width="12" height="12" tilewidth="32" tileheight="16"
  backgroundcolor="#203040">
<properties><property name="level" type="int" value="3"/><property name="title" value="Tōwn"/>
  <property name="wet" type="bool" value="true"/><property name="g" type="float" value="9.5"/>
</properties>
<tileset firstgid="1" name="s" tilewidth="32" tileheight="41"><tileoffset x="1" y="2"/>
  <image source="sheet.png" width="96" height="82"/>
  <tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="50"/>
    </animation><properties><property name="cost" type="int" value="5"/></properties></tile>
  <tile id="4"><properties><property name="footprint_w" type="float" value="2"/>
    <property name="walkable" type="bool" value="false"/></properties></tile>
</tileset>{body}</map>'''

    town = (layer("ground", (1, 1, 2, 3, 0x80000001, 0x60000003))
            + layer("walls", (0,) * 9 + (2, 4, 5))
            + '<group name="above" offsetx="3" offsety="-9" opacity="0.7" tintcolor="#ffc080">'
            + layer("roofs", (0, 0, 0, 6)) + layer("secret", (0, 3), 'visible="0"') + "</group>"
            + '''<objectgroup name="things"><object id="1" gid="5" x="80" y="70"/>
<object id="2" gid="2" x="99.5" y="120" width="40" height="30" rotation="30"/>
<object id="3" name="zone" x="8" y="8" width="20" height="20"/></objectgroup>
<imagelayer name="sign" offsetx="60" offsety="20"><image source="sheet.png"/></imagelayer>''')
    chunk = ",".join(map(str, cells(range(7), 256)))
    files = {
        "town.tmx": tmx('orientation="isometric"', town),
        "flat.tmx": tmx('orientation="isometric"', town.replace(' offsety="-9"', "")),
        "staggered.tmx": tmx('orientation="staggered" staggeraxis="y" staggerindex="odd"', town),
        "infinite.tmx": tmx('orientation="isometric" infinite="1"',
                            '<layer name="ground"><data encoding="csv"><chunk x="-4" y="-4" '
                            f'width="16" height="16">{chunk}</chunk></data></layer>'),
        "town.tmj": json.dumps({
            "type": "map", "orientation": "isometric", "width": 12, "height": 12,
            "tilewidth": 32, "tileheight": 16,
            "tilesets": [{"firstgid": 1, "tilewidth": 32, "tileheight": 41, "image": "sheet.png"}],
            "layers": [{"type": "tilelayer", "name": "ground", "width": 12, "height": 12,
                        "data": cells(range(7)),
                        "properties": [{"name": "sorted", "type": "bool", "value": True}]}]}),
        "cut.tmx": tmx('orientation="isometric"', town)[:900],
        "no-image.tmx": tmx('orientation="isometric"', town).replace("sheet.png", "lost.png"),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def view(map, zoom=1, w=200, h=120, **more):
    return {"map": map, "camera": {"x": 6, "y": 5.5, "z": 3, "zoom": zoom},
            "viewport": {"w": w, "h": h}, **more}


def for_the_release(request):
    """The release ended an animation's frame 1 ms sooner than Tiled. So at the very moments at
    which the town's frames end, it is asked for the picture of the millisecond before."""
    time = request.get("time_ms") if isinstance(request, dict) else None
    if type(time) in (int, float) and 0 < time < 2**53 and time % 150 in (0, 100):
        return {**request, "time_ms": time - 1} if request.get("map") == "town" else request
    return request


def frame(both, map, **more):
    return both.good("frame", wait_ms=50000, **view(map, **more))


def look(both, map, **more):
    """Reads a map in every way."""
    both.good("describe", map=map)
    both.good("get_tiles", map=map, x=1, y=2, w=6, h=5)
    both.either({"op": "get_heights", "map": map, "x": 1, "y": 2, "w": 6, "h": 5})
    for zoom in (1, 2.5, 0.7, 0.25, 1 / 16, 0.001):
        frame(both, map, zoom=zoom, blocks=zoom > 0.1, **more)
        both.good("render", **view(map, zoom, **more))
    for format in FORMATS:
        for shm in ({}, {"shm": {"hold": []}}):
            frame(both, map, format=format, **shm, **more)
            both.good("render", format=format, **shm, **view(map, **more))
    reply = frame(both, map, w=1100, h=600, **more)
    stamps = [held["stamp"] for held in reply["chunks"][1:] + reply.get("images", [])[1:]]
    frame(both, map, w=1100, h=600, have=stamps, **more)
    frame(both, map, sprites=False, **more)
    both.good("render", fresh=True, filter="nearest", background="#10203080",
              **view(map, 1.5, **more))
    both.good("render", **view(map, w=1500, h=1100, **more))
    for x in range(5, 200, 19):
        both.good("pick", x=x, y=x * 7 % 120, **view(map, **more))
    for goal in ([9, 9], [2, 7], [5, 1], [11, 3], [-40, 3]):
        for simplify in (False, True):
            both.good("path", map=map, to=goal, simplify=simplify, max_nodes=5000,
                      **{"from": [1, 1]})


def envelopes(both):
    both.varied("hello", v=1, token="unasked", unknown=1)
    for op in FORMATS + (None, 7, "", "Hello", "x" * 300):
        both.bad(op)
    for message in (b"", b"\xc1", b"\x01", b"\x90", b"\x80", b"\x81\xa2op", b"\x80\x80",
                    b"\x81\x01\x02", b"\xdd\xff\xff\xff\xff", b"\x81\xa1a" + b"\x91" * 40 + b"\0",
                    b"\x81\xa2op\xa2\xff\xfe"):
        assert not both.either(message)["ok"]


def palette_maps(both):
    dice = random.Random(2)
    small = {"map": "small", "width": 2, "height": 1, "tiles": b"\1\2"}
    both.varied("put_map", **small, palette=PALETTE[:2], tile_width=16, tile_height=8,
                heights=[0, 1, 2, 3, 4, 5], height_scale=2)
    both.varied("put_map", **small, biome=2, heights=bytes(range(6)))
    both.varied("drop_map", lambda: both.good("put_map", **small, biome=1), map="small")
    both.varied("put_map", lambda: both.good("drop_map", map="small"), **small, biome=1,
                if_revision=0)
    both.bad("put_map", **{**small, "tiles": b"\1\7"}, palette=PALETTE)
    for biome in (1, 2, 3, 4):
        both.good("put_map", map="biome", width=5, height=5, tiles=bytes(range(1, 26)), biome=biome)
        both.good("render", **view("biome", 0.5))
    tiles = bytes(dice.choice((1,) * 9 + (0, 2, 3)) for _ in range(1600))
    hills = struct.pack("<1681h", *(dice.randrange(-8, 24) for _ in range(1681)))
    for name, more in (("flat", {}), ("hills", {"heights": hills})):
        both.good("put_map", map=name, width=40, height=40, tiles=tiles, palette=PALETTE, **more)
        look(both, name)
        edits(both, name)
    both.good("put_map", map="large", width=700, height=700, tiles=b"\1" * 490000, biome=1)
    both.good("set_tiles", map="large",
              tiles=[[i % 700, i // 100, 1 + i % 9] for i in range(60000)])
    both.good("render", **view("large", 0.25))


def edits(both, map):
    revision = both.good("set_tiles", map=map, tiles=[[6, 5, 2], [7, 5, 3], [6, 5, 1]])["revision"]
    both.good("set_tiles", map=map, tiles=[[6, 5, 1]], if_revision=revision)
    both.bad("set_tiles", map=map, tiles=[[5, 5, 2]], if_revision=revision + 1)
    both.bad("set_tiles", map=map, tiles=[[5, 5, 2], [5, 6, 200]])
    frame(both, map)
    both.varied("set_tiles", map=map, tiles=[[4, 4, 2], [5, 4, 3]])
    both.varied("get_tiles", map=map, x=3, y=3, w=3, h=2)
    both.varied("path", map=map, to=[8, 9], simplify=True, max_nodes=300, **{"from": [1, 1]})
    if map != "town":
        both.varied("set_heights", map=map, heights=[[6, 6, 3], [7, 6, -1]], height_scale=4)
        both.varied("get_heights", map=map, x=5, y=5, w=3, h=2)
    else:
        both.bad("set_heights", map=map, heights=[[6, 6, 3]])
    frame(both, map)


def tiled_maps(both):
    for file in ("cut.tmx", "no-image.tmx", "sheet.png", "absent.tmx", "../town.tmx", "."):
        both.bad("load_map", map="town", file=file)
    for file in ("staggered.tmx", "infinite.tmx", "town.tmj", "town.tmx"):
        both.good("load_map", map="town", file=file)
        look(both, "town")
    edits(both, "town")
    layers = ["walls", "above", "things"]
    both.good("load_map", map="town", file="town.tmx", sorted=layers)
    with both.sprites_in_any_order():
        frame(both, "town", w=600, h=400, show=["secret"])
    both.varied("load_map", map="town", file="flat.tmx", sorted=layers)
    both.varied("describe", map="town")
    both.varied("set_tiles", map="town", layer="walls", tiles=[[6, 6, 0x80000005]])
    both.varied("get_tiles", map="town", layer="walls", x=6, y=6)
    both.varied("path", map="town", to=[8, 9], cost_property="walkable", collision_layer="walls",
                **{"from": [1, 1]})
    look(both, "town", time_ms=120, show=["secret"], hide=["roofs"])
    for time_ms in (0, 99, 100, 150, 1e12):
        frame(both, "town", time_ms=time_ms)


def generated_maps(both):
    settings = {"seed": 7, "scale": 64, "octaves": 4, "roughness": 0.5, "warp": 0.2,
                "sea_level": -0.2, "relief": 100, "verdicts": True}
    both.varied("put_map", map="world", generate=settings, biome=3, palette=PALETTE[:1])
    look(both, "world")
    edits(both, "world")
    for more in ({}, {"sea_level": 1}, {"verdicts": False}):
        both.good("put_map", map="world", generate={"seed": -3, **more})
        frame(both, "world", zoom=0.5, blocks=True)


RAW = {"w": 9, "h": 14, "pixels": noise(9, 14, "RGBa").tobytes()}


def images(both, map):
    lz4 = both.good("render", format="lz4", **view(map, w=20, h=10))["pixels"]
    both.varied("put_image", map=map, image="raw", format="rgba", anchor=[4, 13], **RAW)
    both.varied("put_image", map=map, image="lz4", format="lz4", w=20, h=10, pixels=lz4)
    both.varied("put_image", map=map, image="png", format="png",
                pixels=encoded(noise(30, 40), "PNG"))
    both.good("put_image", map=map, image="jpeg", format="jpeg",
              pixels=encoded(noise(16, 16, "RGB"), "JPEG"))
    both.varied("drop_image", lambda: both.good("put_image", map=map, image="spare", **RAW),
                map=map, image="spare")


def sprites(both, map, z=0):
    box = {**BOX, "z": z}
    batch = [box, {"id": "hero", "x": 6, "y": 6, "image": "raw"},
             {"id": "1", "x": 7, "y": 5, "tile": 2}]

    def reset():
        both.good("drop_sprites", map=map, all=True)
        both.good("put_sprites", map=map, sprites=batch)

    both.varied("put_sprites", map=map, sprites=batch)
    both.varied("drop_sprites", reset, map=map, ids=[1, "hero", "unknown"])
    both.varied("drop_sprites", reset, map=map, all=True)
    reset()
    moves = [[1, 5.5, 5], {"id": "hero", "x": 6.5, "y": 4, "z": 2 * z, "image": "png"}]
    both.varied("move_sprites", map=map, moves=moves)
    both.bad("drop_image", map=map, image="png")
    for op in ("put_sprites", "move_sprites", "drop_sprites", "put_image", "drop_image"):
        both.bad(op, map=map, sprites=[], moves=[], ids=[], image="i", if_revision=1 << 30, **RAW)
    both.good("put_sprites", map=map, sprites=[
        {"id": name, "x": 4 + i, "y": 7, "image": name} for i, name in enumerate(FORMATS[1:])])
    look(both, map, moves=[[1, 6, 3]])
    both.good("put_sprites", map=map, sprites=[
        {**box, "id": i, "x": i % 200 / 5, "y": i // 200 / 5, "height": 3} for i in range(9000)])
    both.good("move_sprites", map=map, moves=[[i, i % 97, i % 89] for i in range(9000)])
    frame(both, map)
    reset()


def views(both):
    """On a map that has layers, animation and sprites."""
    seen = view("town", w=40, h=30, time_ms=120, show=["secret"], hide=["roofs"], sprites=True)
    moves = [[1, 5, 5]]
    held = [chunk["stamp"] for chunk in both.good("frame", wait_ms=50000, **seen)["chunks"]]
    both.varied("frame", wait_ms=50000, **seen, have=held, blocks=True, format="lz4", moves=moves)
    both.varied("render", **seen, format="jpeg", quality=70, filter="nearest", fresh=False,
                background="#102030", moves=moves, shm={"hold": [4096]})
    both.varied("pick", **seen, x=20, y=15)
    for op in ("frame", "render"):
        both.bad(op, **seen, moves=[[1, 9, 9]], format="bmp")
        both.bad(op, **seen, moves=[[1, 9, 9], ["unknown", 1, 1]])
        frame(both, "town")
    for file in ("town.tmj", "town.tmx"):
        both.good("load_map", map="town", file=file)
        frame(both, "town")


def everything(both):
    envelopes(both)
    palette_maps(both)
    tiled_maps(both)
    generated_maps(both)
    for map in ("hills", "world"):
        images(both, map)
        with both.sprites_in_any_order():
            sprites(both, map, z=1)
        for alone in ({**BOX, "z": 1}, {"id": 1, "x": 6, "y": 6, "z": 2, "image": "png"}):
            both.good("drop_sprites", map=map, all=True)
            both.good("put_sprites", map=map, sprites=[alone])
            look(both, map)
    both.good("put_map", map="plain", width=40, height=40, tiles=b"\1" * 1600, palette=PALETTE)
    for map in ("plain", "town"):
        images(both, map)
        sprites(both, map)
    views(both)
    both.good("hello")
    both.good("stats")


def read_only(both):
    look(both, "demo")
    for op in ("put_map", "load_map", "drop_map", "set_tiles", "set_heights", "put_sprites",
               "move_sprites", "drop_sprites", "put_image", "drop_image"):
        both.bad(op, map="demo")
    for op in ("frame", "render"):
        both.bad(op, **view("demo"), moves=[[1, 2, 3]])
    both.good("hello")


def limited(both):
    both.bad("load_map", map="town", file="town.tmx")
    both.bad("put_map", map="large", width=2000, height=2000, biome=1,
             tiles=bytes(1 + i % 9 for i in range(4000)) * 1000)
    look(both, "world")
    both.good("hello")


def sessions(folder):
    """Each script, with the flags of its daemons."""
    return ((everything, ("--maps", folder)), (read_only, ("--read-only",)),
            (limited, ("--generate", "7", "--cache-mb", "4", "--max-map-mb", "1")))
