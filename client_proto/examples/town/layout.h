/* Where everything is on the sheets of art. The program in art/ draws them, the game cuts them up,
 * and town.tmx has the same numbers. */
#pragma once

enum { TILE_W = 80, TILE_H = 40 };

/* The rows of ground.png. A row of edges has a tile for each set of a cell's corners: 1 is the top
 * corner, 2 the right, 4 the bottom and 8 the left. */
enum { GROUND_COLUMNS = 16, WATER_FRAMES = 8 };
enum {
    ROW_GRASS,
    ROW_FLAGSTONES,
    ROW_SHADE, /* edges, as are all that follow */
    ROW_DIRT,
    ROW_COBBLES,
    ROW_PLANKS,
    ROW_WATER,
    GROUND_ROWS = ROW_WATER + WATER_FRAMES,
};

/* props.png has what stands in tile layers, and objects.png what stands in object layers. The
 * centre of the cell is PROP_FOOT pixels above the middle of a picture's bottom edge. */
enum { PROP_W = 160, PROP_H = 220, PROP_FOOT = 36, PROP_COLUMNS = 8 };
enum {
    PROP_WALL = 0, /* along x, then along y, as are the next two */
    PROP_WINDOW = 2,
    PROP_DOOR = 4,
    PROP_FENCE = 6,
    PROP_CORNER = 8,     /* four, clockwise from the top */
    PROP_ROCK_WALL = 12, /* four kinds */
    PROP_STAIRS = 16,    /* three that rise along x, and three that fall */
    PROP_DECK = 22,
    PROP_PIER = 23,
    PROP_FAR_RAIL = 24, /* beside those seven, and then a pier */
    PROP_NEAR_RAIL = 32,
    PROP_OAK = 40,     /* four kinds */
    PROP_PINE = 44,    /* two kinds */
    PROP_BUSH = 46,    /* two kinds */
    PROP_FLOWERS = 48, /* three kinds */
    PROP_REEDS = 51,
    PROP_LILIES,
    PROP_BOULDER,
    PROP_GRAVE, /* two kinds */
    PROP_BARRELS = 56,
    PROP_CRATES,
    PROP_TABLE,
    PROP_BED,
    PROP_WELL,
    PROP_STALL,
    PROP_PILLAR,
    PROP_BONES,
    PROPS,
};

enum { FLAME_FRAMES = 4, PORTAL_FRAMES = 8 };
enum {
    OBJECT_CHEST,
    OBJECT_OPEN_CHEST,
    OBJECT_LAMP, /* tall, and then short */
    OBJECT_BRAZIER = 4,
    OBJECT_PORTAL = OBJECT_BRAZIER + FLAME_FRAMES,
    OBJECTS = OBJECT_PORTAL + PORTAL_FRAMES,
};

/* roofs.png. Each covers a house of 5 by 4 cells, or in the odd columns 4 by 5. */
enum { ROOF_W = 400, ROOF_H = 300, ROOF_FOOT = 100, ROOFS = 4 };

/* A character's sheet has a row for each facing, clockwise from north, and these columns. */
enum { POSE_W = 128, POSE_H = 120, POSE_FOOT = 32 };
enum { POSE_STAND = 0, POSE_WALK = 4, POSE_ATTACK = 12, POSE_FALL = 18, POSES = 22 };
