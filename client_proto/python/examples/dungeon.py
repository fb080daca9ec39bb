"""A dungeon by torchlight, on pygame. Click to walk, and click a chest to open it.

With `--demo PICTURE.png` it walks to a chest by itself, and saves the last frame.
"""

import functools
import io
import math
import random
import sys

import pygame

import isobake

SIZE = (960, 600)
SIDE, ROOM = 25, 6  # in tiles
FLOOR, WALL, CHEST, OPEN_CHEST = range(1, 5)
SPEED = 5  # tiles a second
WHITE = (255, 255, 255, 255)


def draw_block(width: int, height: int, top: str, side: str) -> bytes:
    """A box on the middle of a tile, as a PNG file."""
    surface = pygame.Surface((64, 32 + height), pygame.SRCALPHA)
    dx, dy = width // 2, width // 4
    back, right, front, left = (32, 16 - dy), (32 + dx, 16), (32, 16 + dy), (32 - dx, 16)
    for (x, y), shade in [(left, 0.1), (right, 0.35)]:
        corners = [(x, y), front, (32, front[1] + height), (x, y + height)]
        pygame.draw.polygon(surface, pygame.Color(side).lerp("black", shade), corners)
    pygame.draw.polygon(surface, top, [back, right, front, left])
    pygame.draw.polygon(surface, side, [back, right, front, left], 1)
    file = io.BytesIO()
    pygame.image.save(surface, file, "block.png")
    return file.getvalue()


def build_level(client: isobake.Client) -> isobake.Map:
    """Rooms on a grid, with a door in each inner wall and a chest in every other room."""
    chance = random.Random(7)
    walls = [[0 if x % ROOM and y % ROOM else WALL for x in range(SIDE)] for y in range(SIDE)]
    chests: list[dict[str, object]] = []
    for y in range(0, SIDE - 1, ROOM):
        for x in range(0, SIDE - 1, ROOM):
            along, across = chance.randrange(1, ROOM), chance.randrange(1, ROOM)
            walls[y][x + along] = 0 if y else WALL
            walls[y + across][x] = 0 if x else WALL
            if (x + y) // ROOM % 2:
                place: dict[str, object] = {"x": x + 2.99, "y": y + 2.99, "tile": CHEST}
                chests.append({"class": "chest", "properties": {"gold": 5 * along}, **place})
    art = [
        draw_block(64, 0, "#b8ab94", "#968a76"),
        draw_block(64, 44, "#9aa3b5", "#78819a"),
        draw_block(36, 18, "#c4802f", "#94591c"),
        draw_block(36, 12, "#ffe14d", "#94591c"),
    ]
    tileset = {"tiles": [{"id": i, "image": image} for i, image in enumerate(art)]}
    layers: list[dict[str, object]] = [
        {"name": "floor", "tiles": [[FLOOR] * SIDE] * SIDE},
        {"name": "walls", "tiles": walls, "sorted": True},
        {"name": "things", "objects": chests, "sorted": True},
    ]
    return client.put_layered_map("dungeon", SIDE, SIDE, [tileset], layers)


def upload(picture: isobake.Picture) -> pygame.surface.Surface:
    return pygame.image.frombuffer(picture.pixels, picture.size, "RGBA").convert_alpha()


@functools.lru_cache(maxsize=512)
def prepare(
    texture: pygame.surface.Surface, source: isobake.Area, size: tuple[int, int],
    color: tuple[int, int, int, int] = WHITE, flip: bool = False,
) -> pygame.surface.Surface:
    """pygame's blits neither scale, mirror nor tint."""
    part = texture.subsurface(source)
    if size != part.get_size():
        part = pygame.transform.smoothscale(part, size)
    if flip or color != WHITE:
        part = pygame.transform.flip(part, flip, False)
        part.fill(color, special_flags=pygame.BLEND_RGBA_MULT)
    return part


def draw(screen: pygame.surface.Surface, frame: isobake.Frame) -> None:
    screen.fill("black")
    for texture, source, target in frame.blits:
        screen.blit(prepare(texture, source, target[2:]), target, None, pygame.BLEND_PREMULTIPLIED)
    if frame.light:
        x, y, w, h = (round(value) for value in frame.light.target)
        light = pygame.transform.smoothscale(frame.light.texture, (w, h))
        screen.blit(light, (x, y), None, pygame.BLEND_RGB_MULT)
    for sprite in frame.sprites:
        for face in sprite.faces:
            pygame.draw.polygon(screen, face.color, face.points)
        if sprite.texture:
            size = sprite.target[2:]
            part = prepare(sprite.texture, sprite.source, size, sprite.color, sprite.flip)
            screen.blit(part, sprite.target, None, pygame.BLEND_PREMULTIPLIED)


class Game:
    def __init__(self, client: isobake.Client) -> None:
        self.client, self.level = client, build_level(client)
        self.chests = {chest.cell: chest for chest in self.level.objects("chest")}
        self.sight = isobake.Sight(self.level.tiles("walls"))
        self.place = pygame.Vector2(9.5, 9.5)
        self.route: list[isobake.Cell] = []
        self.search: isobake.Pending[isobake.Route] | None = None
        self.goal: isobake.Cell | None = None
        self.view = isobake.View(self.level.name, isobake.Camera(SIZE), reveal=["hero"])

    @property
    def cell(self) -> isobake.Cell:
        return math.floor(self.place.x), math.floor(self.place.y)

    def click(self, screen: isobake.Point) -> None:
        picked = self.client.pick_frame(screen)
        goal = picked and (picked.art_cell if picked.object_id else picked.cell)
        if goal:
            self.go_to(goal)

    def go_to(self, goal: isobake.Cell) -> None:
        self.goal = goal
        self.search = self.level.submit_path(self.cell, goal, collision_layer="walls", nearest=True)

    def walk(self, seconds: float) -> None:
        if self.search and self.search.done():
            self.route, self.search = self.search.result().nodes[1:], None
            if self.route and self.route[-1] in self.chests:
                self.route.pop()
        if self.route:
            step = pygame.Vector2(self.route[0]) + pygame.Vector2(0.5, 0.5) - self.place
            if step.length() > SPEED * seconds:
                step.scale_to_length(SPEED * seconds)
            else:
                self.route.pop(0)
            self.place.update(self.place.x + step.x, self.place.y + step.y)
        elif self.goal in self.chests and self.goal and math.dist(self.goal, self.cell) < 2:
            chest = self.chests.pop(self.goal)
            self.level.submit("put_objects", objects=[{"id": chest.id, "tile": OPEN_CHEST}])
            print(f"You find {chest.properties['gold']} gold.")

    def look(self) -> isobake.View:
        x, y = self.place.x, self.place.y
        view = self.view
        view.camera.center_on((x, y))
        hero = isobake.Actor("hero", x - 0.2, y - 0.2, 0.4, 0.4, color="#e04040", height=36)
        view.actors = [hero]
        view.light = isobake.Light("#585c78", [isobake.LightSource(x, y, 7, "#ffd090")], "walls")
        self.sight.look(self.cell, radius=9)
        view.fog = self.sight.fog()
        return view


def play(game: Game, screen: pygame.surface.Surface) -> None:
    clock = pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.click(event.pos)
        game.walk(min(max(clock.tick(60), 1), 100) / 1000)
        draw(screen, game.client.update(game.look()))
        pygame.display.flip()


def demo(game: Game, screen: pygame.surface.Surface, picture: str) -> None:
    chest = (14, 8)
    game.sight.reveal(isobake.Area(chest[0], chest[1], 1, 1))
    game.client.frame(game.look())
    game.click(game.view.camera.to_screen((chest[0] + 0.5, chest[1] + 0.5), 16))
    assert game.goal == chest, f"the click went to {game.goal}"
    while chest in game.chests:
        game.walk(0.05)
        draw(screen, game.client.update(game.look()))
    game.level.describe()  # waits behind the chest's edit
    draw(screen, game.client.frame(game.look()))
    pygame.image.save(screen, picture)


def main() -> None:
    pygame.display.init()
    pygame.display.set_caption("isobake dungeon")
    screen = pygame.display.set_mode(SIZE)
    with isobake.Client.spawn(upload=upload) as client:
        if len(sys.argv) == 3 and sys.argv[1] == "--demo":
            demo(Game(client), screen, sys.argv[2])
        else:
            play(Game(client), screen)


if __name__ == "__main__":
    main()
