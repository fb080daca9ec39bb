"""The Python package, against the real daemon."""

import concurrent.futures
import gc
import io
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from pathlib import Path

import msgpack
import numpy
import pygame
from PIL import Image

import isobake
from isobake import Actor, Area, Camera, Client, View, _msgpack

SOURCE = Path(__file__).resolve().parents[2]
CASES = SOURCE / "tests/cases"
SIZE = (480, 300)
RED = (255, 0, 0, 255)


def eventually(attempt):
    deadline = time.monotonic() + 60
    while not (result := attempt()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.002)
    return result


def solid(width, height, color):
    return isobake.Picture(width, height, "rgba", bytearray(bytes(color) * width * height))


class WithDaemon(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", isobake.DaemonWarning)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.client = self.enterContext(
            Client.spawn(CASES / "vault.tmx", "--maps", self.folder, "--workers", "1", timeout=60)
        )
        self.vault = self.client.map("vault")
        self.view = View("vault", Camera(SIZE))
        self.view.camera.center_on((3.5, 2.5))

    def pixels(self, map="vault"):
        return self.client.render(View(map, self.view.camera)).pixels

    def color_at(self, position, elevation=0):
        x, y = self.view.camera.to_screen(position, elevation)
        return tuple(numpy.asarray(self.client.render(self.view))[int(y), int(x)])


class Calls(WithDaemon):
    def test_failures_are_exceptions(self):
        with self.assertRaisesRegex(isobake.UnknownMap, "nowhere") as caught:
            self.client.map("nowhere").describe()
        self.assertEqual(caught.exception.code, "unknown_map")
        self.assertRaises(isobake.Conflict, self.vault.set_tiles, [(0, 0, 1)], if_revision=99)
        self.assertRaises(isobake.UnknownOp, self.client.call, "dance")
        self.assertRaisesRegex(TypeError, "object", self.client.call, "hello", a=object())
        self.assertRaisesRegex(isobake.BadRequest, "null", self.pixels, "vault\0")
        self.assertRaisesRegex(ValueError, "width", Camera, (2**32 + 5, 1))
        self.assertRaisesRegex(isobake.ConnectionFailed, "no.tmx", Client.spawn, "no.tmx")
        with Client(f"ipc://{self.folder}/nobody", timeout=0.01) as lonely:
            self.assertRaisesRegex(TimeoutError, "no daemon listens", lonely.call, "hello")
            self.assertEqual(lonely.update(self.view).blits, [])
        self.assertRaisesRegex(isobake.BadRequest, "closed", lonely.call, "hello")

    def test_an_ignored_key_warns_once_at_the_callers_line(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(2):
                self.vault.set_tiles([(0, 0, 1)], lyer="walls")
        self.assertEqual([str(w.message) for w in caught], ["the daemon ignored the key 'lyer'"])
        self.assertEqual(caught[0].filename, __file__)

    def test_requests_that_are_not_waited_for_keep_their_order_and_are_freed(self):
        for step in range(1500):
            self.vault.submit("set_tiles", tiles=[(0, 0, 1 + step % 4)])
            if step % 100 == 0:
                self.client.call("hello")
        reading = self.vault.submit("get_tiles", x=0, y=0)
        failing = self.vault.submit("get_tiles")
        eventually(failing.done)
        self.client.call("hello")
        self.assertEqual(reading.result()["tiles"], [4])
        self.client.close()
        self.assertRaises(isobake.BadRequest, failing.result)

    def test_threads_take_turns(self):
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            rows = pool.map(lambda y: self.vault.tiles("walls", Area(3, y % 6, 1, 1)), range(120))
            self.assertEqual([row[0][0] for row in rows], [2, 2, 2, 2, 0, 0] * 20)

    def test_the_daemon_ends_with_its_client(self):
        client = Client.spawn()
        pid = client.daemon_pid
        del client
        gc.collect()
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)


class Data(WithDaemon):
    def test_a_level_is_read(self):
        info = self.vault.describe()
        self.assertEqual((info.width, info.height, info.class_name), (7, 6, "dungeon"))
        self.assertEqual(info.properties["music"], {"track": "drips"})
        self.assertEqual((info.layers[2].name, info.layers[2].parent), ("walls", 1))
        self.assertEqual(self.vault.tiles()[5], [1] * 6 + [1 | isobake.FLIP_X])
        self.assertEqual(self.vault.heights(Area(0, 0, 2, 1)), [[0, 0]])
        (wall,) = self.vault.describe_tiles([2])
        self.assertEqual((wall.class_name, wall.shapes[0].points[2]), ("wall", (1, 1)))
        (spawn,), (chest,) = self.vault.objects("spawn"), self.vault.objects("chest")
        self.assertEqual((spawn.x, chest.properties), (1.5, {"gold": 25}))
        self.assertEqual((spawn.size, chest.size, chest.opacity), (None, (64, 64), 1))
        route = self.vault.path(spawn.cell, chest.cell, collision_layer="walls")
        self.assertEqual((route.nodes[0], route.nodes[-1]), ((1, 1), (5, 1)))
        self.assertIn((3, 4), route.nodes)
        self.assertEqual(self.vault.costs(collision_layer="walls")[0], [1, 1, 1, 0, 1, 1, 1])
        self.assertFalse(self.vault.path(spawn.cell, (3, 0), collision_layer="walls"))

    def test_a_large_layer_is_read_in_parts(self):
        cells = bytes(random.Random(1).choices(range(1, 19), k=300 * 400))
        level = self.client.put_map("large", width=300, height=400, biome=1, tiles=cells)
        self.assertEqual(bytes(tile for row in level.tiles() for tile in row), cells)

    def test_a_staggered_map_is_read_in_tileds_rows(self):
        tilesets = [{"tiles": [{"id": 0, "image": (CASES / "art/grass.png").read_bytes()}]}]
        rows = [[1, 0, 1], [1, 1, 0], [0, 1, 1], [1, 1, 1]]
        arguments = "rows", 3, 4, tilesets, [{"tiles": rows}]
        level = self.client.put_layered_map(*arguments, orientation="staggered")
        self.assertEqual(level.tiles(tiled_cells=True), rows)
        self.assertEqual(level.costs(tiled_cells=True), rows)
        self.client.put_layered_map(*arguments, orientation="staggered", infinite=True)
        self.assertRaisesRegex(isobake.BadRequest, "give an area", level.tiles, tiled_cells=True)

    def test_picking(self):
        wall = self.client.pick(self.view, self.view.camera.to_screen((3.5, 3.5), 32))
        self.assertEqual((wall.cell, wall.art.cell, wall.sprite.layer), ((2, 2), (3, 3), "walls"))
        self.assertEqual(wall.art.properties, {"hardness": 7})
        pit = self.client.pick(self.view, self.view.camera.to_screen((0.3, 5.3)))
        self.assertEqual((pit.sprite, pit.objects), (None, [3]))

    def test_edits_outlast_a_crash_and_a_save(self):
        self.vault.fill(Area(3, 0, 1, 2), 0, "walls")
        self.vault.put_object(2, tile=4, properties={"gold": None})
        self.vault.drop_objects([3])
        before, epoch = self.pixels(), self.client.epoch
        os.kill(self.client.daemon_pid, signal.SIGKILL)
        path = self.vault.save(self.folder / "slot")
        self.assertNotEqual(self.client.epoch, epoch)
        saved = self.client.load_map("saved", path.relative_to(self.folder))
        self.assertEqual([(o.tile, o.properties) for o in saved.objects()], [(0, {}), (4, {})])
        self.assertTrue(self.pixels("saved") == before)

    def test_a_map_from_memory(self):
        images = [(CASES / f"art/{name}.png").read_bytes() for name in ("grass", "cube")]
        self.client.put_tileset("set", tiles=[{"id": i, "image": images[i]} for i in range(2)])
        layers = [
            {"name": "ground", "tiles": numpy.array(self.vault.tiles("ground"))},
            {"name": "walls", "tiles": self.vault.tiles("walls"), "sorted": True},
        ]
        self.client.put_layered_map("copy", 7, 6, [{"tileset": "set"}], layers)
        self.vault.drop_objects([2])
        self.assertTrue(self.pixels("copy") == self.pixels())
        with self.assertRaisesRegex(isobake.BadRequest, "'ground'"):
            self.client.put_layered_map("copy", 1, 1, [], [{"name": "ground", "tiles": [[-1]]}])


class Pictures(WithDaemon):
    def test_other_libraries_share_a_pictures_memory(self):
        picture = self.client.render(self.view, background="#000000")
        png = self.client.render(self.view, "png", background="#000000")
        self.client.close()
        decoded = Image.open(io.BytesIO(bytes(png))).convert("RGBA")
        self.assertTrue(decoded.tobytes() == picture.pixels)
        array = numpy.asarray(picture)
        image = Image.frombuffer("RGBA", picture.size, picture.pixels, "raw", "RGBA", 0, 1)
        surface = pygame.image.frombuffer(picture.pixels, picture.size, "RGBA")
        array[2, 1] = RED
        self.assertEqual((image.getpixel((1, 2)), tuple(surface.get_at((1, 2)))), (RED, RED))

    def test_changes_patch_the_last_picture_into_the_next(self):
        screen, stamp, counts = numpy.zeros((SIZE[1], SIZE[0], 4), numpy.uint8), 0, []
        for x in (1, 1, 1.5):
            self.view.actors = [Actor("hero", x, 1, color="#ff0000", height=30)]
            changes = self.client.render_changes(self.view, stamp)
            for picture, (left, top, w, h) in changes.patches:
                screen[top : top + h, left : left + w] = picture
            self.assertTrue(screen.tobytes() == self.client.render(self.view).pixels)
            stamp = changes.stamp
            counts.append(sum(patch.target.w * patch.target.h for patch in changes.patches))
        self.assertTrue(SIZE[0] * SIZE[1] == counts[0] > counts[2] > counts[1] == 0, counts)

    def test_layers_are_chosen_by_their_indices(self):
        only_ground = View("vault", self.view.camera, visible_layers=[0])
        self.view.hide = [layer.name for layer in self.vault.describe().layers[1:]]
        by_index, by_name = self.client.render(only_ground), self.client.render(self.view)
        self.assertTrue(by_index.pixels == by_name.pixels)
        self.view.hide, self.view.pickable = [], True
        for layers, has_ground, has_walls in [([0], True, False), ([2], False, True),
                                              ([], False, False), (None, True, True)]:
            self.view.visible_layers = layers
            frame = eventually(lambda: (frame := self.client.update(self.view)).complete and frame)
            art = self.client.pick_frame(self.view.camera.to_screen((5.5, 4.5))).art_layer
            shown = bool(frame.blits), art == "ground", bool(frame.sprites)
            self.assertEqual(shown, (has_ground, has_ground, has_walls), layers)
        self.view.visible_layers = [99]
        self.assertRaisesRegex(isobake.BadRequest, "visible_layers", self.client.render, self.view)

    def test_actors_light_and_fog(self):
        lit = self.color_at((1.5, 2.5))
        self.view.light = isobake.Light(sources=[isobake.LightSource(1.5, 2.5, 3, "#00ff00")])
        near, far = self.color_at((1.5, 2.5)), self.color_at((6.5, 5.5))
        self.assertEqual((near[0], far), (0, (0, 0, 0, 255)))
        self.assertGreater(near[1], lit[1] * 0.8)

        self.client.put_image("red", solid(16, 16, RED), anchor=(8, 8))
        self.view.light, self.view.actors = None, [Actor("hero", 5, 3, image="red")]
        self.assertEqual(self.color_at((5.5, 3.5)), RED)
        sight = isobake.Sight(self.vault.tiles("walls"))
        self.assertFalse(sight.is_clear((1, 1), (5, 3)))
        for eye, color in [((1, 1), (0, 0, 0, 255)), ((5, 2), RED)]:
            sight.look(eye, radius=8)
            self.view.fog = sight.fog()
            self.assertEqual(self.color_at((5.5, 3.5)), color)
        self.assertEqual(self.view.fog.cells[1 * 7 + 1], isobake.REMEMBERED)
        self.view.tints = [isobake.Tint(cells=Area(5, 2, 1, 1), color="#0000ff")]
        frame = self.client.frame(self.view)
        self.assertEqual([face.color[:3] for face in frame.ground_tints], [(0, 0, 255)])
        self.assertIsInstance(frame.light.texture, isobake.Picture)
        self.view.fog = isobake.Fog(Area(0, 0, 7, 6), b"short")
        self.assertRaisesRegex(isobake.BadRequest, "5 cells", self.client.render, self.view)

    def test_a_game_loop_has_its_actors_at_once_and_every_texture_released(self):
        live = set()

        def upload(picture):
            live.add(picture)
            return picture

        with Client(self.client.url, upload=upload, release=live.remove, timeout=60) as game:
            eventually(lambda: (frame := game.update(self.view)).complete and frame.sprites)
            os.kill(self.client.daemon_pid, signal.SIGSTOP)
            try:
                for x, behind_the_wall in [(2.2, True), (4.2, False)]:
                    self.view.actors = [Actor("hero", x, 3.2, 0.6, 0.6, color="#ff0000", height=30)]
                    frame = game.update(self.view)
                    order = [sprite.layer or sprite.id for sprite in frame.sprites]
                    self.assertEqual("walls" in order[order.index("hero") :], behind_the_wall)
            finally:
                os.kill(self.client.daemon_pid, signal.SIGCONT)
            self.assertTrue(frame.blits and all(blit.texture in live for blit in frame.blits))
        self.assertEqual(live, set())

    def test_a_game_loop_goes_through_a_crash_and_never_sees_the_unedited_map(self):
        def walls():
            frame = self.client.update(self.view)
            self.assertIsNone(frame.error)
            return sum(sprite.layer == "walls" for sprite in frame.sprites)

        self.vault.fill(Area(3, 0, 1, 2), 0, "walls")
        eventually(lambda: walls() == 2)
        os.kill(self.client.daemon_pid, signal.SIGKILL)
        self.vault.submit("set_tiles", tiles=[(3, 2, 0, "walls")])
        seen = set()
        eventually(lambda: seen.add(walls()) or 1 in seen)
        self.assertLessEqual(seen, {1, 2})
        self.assertFalse(self.client.restarted())

    def test_a_callbacks_exception_reaches_the_caller(self):
        with Client(self.client.url, upload=lambda picture: game.epoch, timeout=60) as game:
            self.assertRaisesRegex(RuntimeError, "must not call", game.frame, self.view)


class Alone(unittest.TestCase):
    def test_messages_agree_with_the_msgpack_library(self):
        chance = random.Random(20)

        def value(depth):
            size = chance.choice([0, 1, 15, 16, 31, 32, 255, 256, 70000])
            kinds = [
                lambda: chance.choice([None, True, False, chance.random()]),
                lambda: chance.choice([-1, 1]) * 2 ** chance.randrange(63) - chance.randrange(2),
                lambda: "é" * (size // 2) + "x" * (size % 2),
                lambda: chance.randbytes(size),
                lambda: [value(depth + 1) for _ in range(size % 17)],
                lambda: {str(key): value(depth + 1) for key in range(size % 17)},
            ]
            return chance.choice(kinds if depth < 2 else kinds[:4])()

        for sample in [value(0) for _ in range(300)] + [[0] * 70000]:
            self.assertTrue(msgpack.unpackb(_msgpack.pack(sample)) == sample)
            self.assertTrue(_msgpack.unpack(msgpack.packb(sample)) == sample)

    def test_the_pygame_example_walks_to_a_chest_and_opens_it(self):
        with tempfile.TemporaryDirectory() as folder:
            example = SOURCE / "client_proto/python/examples/dungeon.py"
            picture = folder + "/end.png"
            command = [sys.executable, "-W", "error::UserWarning", example, "--demo", picture]
            played = subprocess.run(command, text=True, capture_output=True, timeout=120)
            self.assertEqual(played.returncode, 0, played.stderr)
            self.assertIn("You find", played.stdout)
            with Image.open(picture) as end:
                self.assertGreater(len(end.getcolors(1 << 20)), 20)

    def test_a_camera_keeps_a_point_in_place_while_it_zooms(self):
        camera = Camera(SIZE)
        before = camera.to_grid((100, 50))
        camera.zoom_at((100, 50), 2)
        self.assertEqual((camera.zoom, camera.to_screen(before)), (2, (100, 50)))
        self.assertRaises(isobake.BadRequest, camera.pan, float("nan"), 0)
        self.assertEqual(isobake.facing_of(1, 0), "se")


unittest.main()
