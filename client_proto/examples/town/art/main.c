/* Draws the town's sheets of art into the current folder. The build runs it. */
#include "art.h"
#include "render.h"

#include <stdlib.h>

/* The frames of a sheet from `first` up to the next entry's. A list ends with a null builder. */
struct entry {
    int first;
    builder *build;
};

static const struct entry props[] = {
    {PROP_WALL, build_wall},
    {PROP_WINDOW, build_window},
    {PROP_DOOR, build_door},
    {PROP_FENCE, build_fence},
    {PROP_CORNER, build_corner},
    {PROP_ROCK_WALL, build_rock_wall},
    {PROP_STAIRS, build_walkway},
    {PROP_FAR_RAIL, build_far_rail},
    {PROP_NEAR_RAIL, build_near_rail},
    {PROP_OAK, build_oak},
    {PROP_PINE, build_pine},
    {PROP_BUSH, build_bush},
    {PROP_FLOWERS, build_flowers},
    {PROP_REEDS, build_reeds},
    {PROP_LILIES, build_lilies},
    {PROP_BOULDER, build_boulder},
    {PROP_GRAVE, build_grave},
    {PROP_BARRELS, build_barrels},
    {PROP_CRATES, build_crates},
    {PROP_TABLE, build_table},
    {PROP_BED, build_bed},
    {PROP_WELL, build_well},
    {PROP_STALL, build_stall},
    {PROP_PILLAR, build_pillar},
    {PROP_BONES, build_bones},
    {0},
};

static const struct entry objects[] = {{OBJECT_CHEST, build_chest},
                                       {OBJECT_LAMP, build_lamp},
                                       {OBJECT_BRAZIER, build_brazier},
                                       {OBJECT_PORTAL, build_portal},
                                       {0}};

static struct model model;

static void draw_entry(struct canvas *canvas, int frame, const struct entry *entry, int foot) {
    while (entry[1].build && entry[1].first <= frame)
        entry++;
    model_init(&model);
    model.dice = frame * 10000;
    entry->build(&model, frame - entry->first);
    render(&model, canvas, frame, foot);
}

static void draw_prop(struct canvas *canvas, int frame) {
    draw_entry(canvas, frame, props, PROP_FOOT);
}

static void draw_object(struct canvas *canvas, int frame) {
    draw_entry(canvas, frame, objects, PROP_FOOT);
}

static void draw_roof(struct canvas *canvas, int frame) {
    draw_entry(canvas, frame, (struct entry[]){{0, build_roof}, {0}}, ROOF_FOOT);
}

/* The fourth row faces south-east, which is along x. */
static void draw_pose(struct canvas *canvas, int frame, builder *build) {
    int row = frame / POSES;
    model_init(&model);
    model_turn(&model, 2, (row - 3) * M_PI / 4);
    model.outlined = true;
    model.shadow = 0.38;
    build(&model, frame % POSES);
    render(&model, canvas, frame, POSE_FOOT);
}

static void draw_hero(struct canvas *canvas, int frame) {
    draw_pose(canvas, frame, build_hero);
}

static void draw_skeleton(struct canvas *canvas, int frame) {
    draw_pose(canvas, frame, build_skeleton);
}

static void draw_slime(struct canvas *canvas, int frame) {
    draw_pose(canvas, frame, build_slime);
}

int main(void) {
    struct canvas ground = {TILE_W, TILE_H, GROUND_COLUMNS, .rows = GROUND_ROWS};
    struct canvas prop = {PROP_W, PROP_H, PROP_COLUMNS, .rows = PROPS / PROP_COLUMNS};
    struct canvas object = {PROP_W, PROP_H, PROP_COLUMNS, .rows = OBJECTS / PROP_COLUMNS};
    struct canvas roof = {ROOF_W, ROOF_H, ROOFS, .rows = 1};
    struct canvas character = {POSE_W, POSE_H, POSES, .rows = 8};
    bool ok = canvas_draw(ground, draw_ground, "ground.png") &&
              canvas_draw(prop, draw_prop, "props.png") &&
              canvas_draw(object, draw_object, "objects.png") &&
              canvas_draw(roof, draw_roof, "roofs.png") &&
              canvas_draw(character, draw_hero, "hero.png") &&
              canvas_draw(character, draw_skeleton, "skeleton.png") &&
              canvas_draw(character, draw_slime, "slime.png");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
