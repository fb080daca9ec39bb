#include "dungeon.h"

#include "dice.h"
#include "errors.h"
#include "tilesets.h"

enum { ROOMS = 4, SPACING = 12, SIDE = ROOMS * SPACING + 2, ENEMIES = 100 };

#define TEXT(name, text)                                                                           \
    { name, ISOBAKE_PROPERTY_STRING, .string = (text) }
#define NUMBER(name, value)                                                                        \
    { name, ISOBAKE_PROPERTY_INT, .number = (value) }

struct objects {
    isobake_object_def defs[3 * ROOMS * ROOMS];
    isobake_property properties[3 * ROOMS * ROOMS][2];
    size_t count;
};

struct dungeon {
    uint32_t floor[SIDE][SIDE], litter[SIDE][SIDE], walls[SIDE][SIDE], props[SIDE][SIDE];
    struct objects things, marks;
    uint32_t dice;
};

/* A property without a name is left out. */
static void add_object(struct objects *list, isobake_object_def def,
                       const isobake_property properties[2]) {
    def.size = sizeof def;
    SDL_memcpy(list->properties[list->count], properties, sizeof *list->properties);
    def.properties = (isobake_properties){list->properties[list->count],
                                          !!properties[0].name + !!properties[1].name};
    list->defs[list->count++] = def;
}

static isobake_object_def tile_object(const char *class_name, int x, int y, int picture) {
    return (isobake_object_def){
        .class_name = class_name, .x = x + 0.5, .y = y + 0.5, .tile = FIRST_OBJECT + picture};
}

static void dig(struct dungeon *dungeon, isobake_area area) {
    for (int y = area.y; y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++) {
            dungeon->floor[y][x] = FIRST_FLAGSTONE + roll(&dungeon->dice, GROUND_COLUMNS);
            dungeon->litter[y][x] = roll(&dungeon->dice, 16) ? 0 : FIRST_PROP + PROP_BONES;
        }
    }
}

static void furnish_entrance(struct dungeon *dungeon, isobake_tile middle) {
    add_object(&dungeon->marks, tile_object("portal", middle.x - 1, middle.y - 2, OBJECT_PORTAL),
               (isobake_property[2]){TEXT("to", "town"), TEXT("color", "#9070ff")});
    add_object(&dungeon->marks,
               (isobake_object_def){.class_name = "spawn", .x = middle.x, .y = middle.y},
               (isobake_property[2]){{0}});
}

/* Everything stands near the corners, where no corridor comes in. */
static void furnish_lair(struct dungeon *dungeon, isobake_area room, int number) {
    static const int clutter[] = {PROP_BARRELS, PROP_CRATES, PROP_BOULDER, PROP_PILLAR};
    int right = room.x + room.w - 1, bottom = room.y + room.h - 1, lairs = ROOMS * ROOMS - 1;
    int enemies = ENEMIES * number / lairs - ENEMIES * (number - 1) / lairs;
    add_object(&dungeon->marks,
               (isobake_object_def){
                   .class_name = "lair", .x = room.x, .y = room.y, .w = room.w, .d = room.h},
               (isobake_property[2]){TEXT("enemy", number % 3 == 2 ? "slime" : "skeleton"),
                                     NUMBER("count", enemies)});
    add_object(&dungeon->things, tile_object("light", room.x, room.y, OBJECT_BRAZIER),
               (isobake_property[2]){TEXT("color", "#f08838"), NUMBER("radius", 7)});
    if (number % 3 == 1)
        add_object(&dungeon->things, tile_object("chest", room.x + 1, room.y, OBJECT_CHEST),
                   (isobake_property[2]){NUMBER("gold", 50 + 10 * number)});
    dungeon->props[bottom - 1][room.x] = FIRST_PROP + clutter[roll(&dungeon->dice, 4)];
    dungeon->props[room.y][right - 1] = FIRST_PROP + PROP_PILLAR;
}

/* Each room is joined to the one on its left, or above it, or both, so all can be reached. */
static void add_room(struct dungeon *dungeon, int column, int row) {
    isobake_tile middle = {1 + column * SPACING + SPACING / 2, 1 + row * SPACING + SPACING / 2};
    int left = 3 + roll(&dungeon->dice, 3), top = 3 + roll(&dungeon->dice, 3);
    isobake_area room = {middle.x - left, middle.y - top, left + 4, top + 4};
    int joins = !row ? 1 : !column ? 2 : 1 + roll(&dungeon->dice, 3);
    dig(dungeon, room);
    if (column && joins & 1)
        dig(dungeon, (isobake_area){middle.x - SPACING, middle.y - 1, SPACING, 2});
    if (row && joins & 2)
        dig(dungeon, (isobake_area){middle.x - 1, middle.y - SPACING, 2, SPACING});
    if (column || row)
        furnish_lair(dungeon, room, row * ROOMS + column);
    else
        furnish_entrance(dungeon, middle);
}

static void raise_walls(struct dungeon *dungeon) {
    static const int kinds[] = {0, 1, 0, 1, 0, 1, 0, 2, 2, 3};
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            for (int i = 0; dungeon->floor[y][x] && i < 9; i++) {
                int u = x + i % 3 - 1, v = y + i / 3 - 1;
                if (!dungeon->floor[v][u])
                    dungeon->walls[v][u] = FIRST_PROP + PROP_ROCK_WALL +
                                           kinds[roll(&dungeon->dice, SDL_arraysize(kinds))];
            }
        }
    }
}

static isobake_layer_def object_layer(const char *name, const struct objects *list) {
    return (isobake_layer_def){sizeof(isobake_layer_def),   name,
                               ISOBAKE_OBJECT_LAYER,        .objects = list->defs,
                               .object_count = list->count, .sorted = true};
}

static bool send_map(isobake_client *client, const struct dungeon *dungeon) {
    static const isobake_property properties[] = {TEXT("night", "#404068"), NUMBER("sight", 10)};
    isobake_layer_def layers[] = {
        {sizeof *layers, "floor", .tiles = *dungeon->floor},
        {sizeof *layers, "litter", .tiles = *dungeon->litter},
        {sizeof *layers, "walls", .tiles = *dungeon->walls, .sorted = true},
        {sizeof *layers, "props", .tiles = *dungeon->props, .sorted = true},
        object_layer("things", &dungeon->things),
        object_layer("marks", &dungeon->marks),
    };
    isobake_layered_map map = {sizeof map,
                               "dungeon",
                               SIDE,
                               SIDE,
                               {TILE_W, TILE_H},
                               .tilesets = tilesets,
                               .tileset_count = TILESETS,
                               .layers = layers,
                               .layer_count = SDL_arraysize(layers),
                               .properties = {properties, SDL_arraysize(properties)}};
    return succeeded(client, isobake_put_layered_map(client, &map, NULL, NULL));
}

bool dungeon_send(isobake_client *client, uint32_t seed) {
    struct dungeon dungeon = {.dice = seed};
    for (int room = 0; room < ROOMS * ROOMS; room++)
        add_room(&dungeon, room % ROOMS, room / ROOMS);
    raise_walls(&dungeon);
    return tilesets_send(client) && send_map(client, &dungeon);
}
