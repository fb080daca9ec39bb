/* The typed calls that read, change and save a map's data, against the real daemon. */
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/testing.h"

#include "base/array.h"

#include <isobake/client.h>

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CASES ISOBAKE_SOURCE_DIR "/tests/cases"

enum { COLUMNS = 7, ROWS = 6, WIDTH = 480, HEIGHT = 300, PICTURE_BYTES = WIDTH * HEIGHT * 4 };
enum { GRASS = 1, WALL, CHEST, OPEN_CHEST };

static const char vault_file[] = CASES "/vault.tmx";
static isobake_client *client;
static const isobake_view view = {sizeof view, "vault", 3.5, 2.5, .width = WIDTH, .height = HEIGHT};

#define assert_done(call)                                                                          \
    do {                                                                                           \
        if ((call) != ISOBAKE_OK)                                                                  \
            fail_msg("%s failed: %s", #call, isobake_message(client));                             \
    } while (0)

#define assert_refused(call, cause)                                                                \
    do {                                                                                           \
        assert_int_not_equal(call, ISOBAKE_OK);                                                    \
        assert_contains(isobake_message(client), cause);                                           \
    } while (0)

/* So every key that these calls send is one that the daemon reads. */
static void fail_on_warning(void *context, const char *message) {
    (void)context;
    fail_msg("%s", message);
}

static int start(void **state) {
    (void)state;
    isobake_options options = {sizeof options, .timeout_ms = 60000, .restore = true,
                               .warn = fail_on_warning};
    isobake_sidecar sidecar = {
        sizeof sidecar, ISOBAKE_PROGRAM,
        .arguments = ARGUMENTS(vault_file, "--maps", scratch_folder(), "--workers", "1")};
    client = isobake_client_spawn(&options, &sidecar, NULL);
    return !client;
}

static int stop(void **state) {
    (void)state;
    isobake_client_destroy(client);
    return 0;
}

static void crash(void) {
    pid_t pid = (pid_t)isobake_sidecar_pid(client);
    assert_true(pid > 0 && kill(pid, SIGKILL) == 0);
}

static const isobake_objects *objects_of(const char *map, const char *class_name) {
    const isobake_objects *objects;
    isobake_object_query query = {sizeof query, map, .class_name = class_name};
    assert_done(isobake_get_objects(client, &query, &objects, NULL));
    return objects;
}

static uint32_t tile_at(const char *map, const char *layer, int32_t x, int32_t y) {
    uint32_t tile;
    isobake_tiles tiles = {sizeof tiles, layer, {x, y, 1, 1}, .tiles = &tile};
    assert_done(isobake_get_tiles(client, map, &tiles, NULL));
    return tile;
}

static void *picture_of(const char *map) {
    const isobake_picture *picture;
    isobake_view other = view;
    other.map = map;
    assert_done(isobake_render(client, &other, &picture, NULL));
    return memcpy(test_malloc(PICTURE_BYTES), picture->pixels, PICTURE_BYTES);
}

static void assert_looks_like(const char *map, void *expected) {
    void *actual = picture_of(map);
    assert_true(!memcmp(actual, expected, PICTURE_BYTES));
    test_free(actual);
    test_free(expected);
}

static void a_map_is_described_with_its_layers_and_properties(void **state) {
    (void)state;
    const isobake_daemon_info *daemon;
    assert_done(isobake_hello(client, &daemon, NULL));
    assert_int_equal(daemon->map_count, 1);
    assert_string_equal(daemon->maps[0], "vault");
    isobake_free(daemon);

    const isobake_map_details *map;
    assert_done(isobake_describe_map(client, "vault", &map, NULL));
    assert_true(map->width == COLUMNS && map->height == ROWS && map->next_object_id == 4);
    assert_string_equal(map->class_name, "dungeon");
    assert_string_equal(map->background, "#102030");
    assert_string_equal(isobake_property_string(map->properties, "title", ""), "The vault");
    assert_string_equal(isobake_property_string(map->properties, "depth", "no string"),
                        "no string");
    assert_int_equal(isobake_find_property(map->properties, "depth")->type, ISOBAKE_PROPERTY_INT);
    assert_true(isobake_property_number(map->properties, "gravity", 0) == 0.5);
    assert_true(isobake_property_bool(map->properties, "dark", false));
    isobake_properties music = isobake_find_property(map->properties, "music")->members;
    assert_string_equal(isobake_property_string(music, "track", ""), "drips");

    assert_int_equal(map->layer_count, 4);
    const isobake_layer *group = map->layers->next, *walls = group->next;
    assert_true(!map->layers->sorted && group->kind == ISOBAKE_GROUP_LAYER && !group->parent);
    assert_true(walls->parent == group && walls->sorted && walls->visible);
    assert_string_equal(walls->class_name, "solid");
    assert_true(walls->next->kind == ISOBAKE_OBJECT_LAYER && !walls->next->next);
    isobake_free(map);

    map = NULL;
    assert_int_equal(isobake_describe_map(client, "none", &map, NULL), ISOBAKE_UNKNOWN_MAP);
    assert_null(map);
}

static void cells_tiles_and_objects_are_read(void **state) {
    (void)state;
    uint32_t cells[2][3];
    isobake_tiles tiles = {sizeof tiles, "walls", {2, 3, 3, 2}, .tiles = cells[0]};
    assert_done(isobake_get_tiles(client, "vault", &tiles, NULL));
    assert_memory_equal(cells, ((uint32_t[]){0, WALL, 0, 0, 0, 0}), sizeof cells);
    assert_int_equal(tile_at("vault", NULL, 6, 5), GRASS | ISOBAKE_TILE_FLIP_X);

    tiles = (isobake_tiles){sizeof tiles,    NULL, {3, 0, 1, 1}, cells[1], .by_index = true,
                            .layer_index = 2};
    assert_done(isobake_get_tiles(client, "vault", &tiles, NULL));
    assert_int_equal(cells[1][0], WALL);

    const isobake_thumbnails *pictures;
    assert_done(isobake_get_thumbnails(client, "vault", WALL, 2, &pictures, NULL));
    assert_true(pictures->count == 2 && pictures->next_tile == OPEN_CHEST);
    assert_memory_equal(pictures->first->png.data, "\x89PNG", 4);
    isobake_free(pictures);

    const isobake_tile_infos *infos;
    assert_done(isobake_describe_tiles(client, "vault", cells[0], 2, &infos, NULL));
    const isobake_tile_info *wall = infos->first->next;
    assert_true(infos->count == 2 && !infos->first->shapes && wall->tile == WALL);
    assert_string_equal(wall->class_name, "wall");
    assert_true(isobake_property_number(wall->properties, "hardness", 0) == 7);
    assert_true(wall->shapes->shape == ISOBAKE_SHAPE_POLYGON && wall->shapes->point_count == 4);
    assert_true(wall->shapes->points[2].x == 1 && wall->shapes->points[2].y == 1);
    isobake_free(infos);

    const isobake_objects *all = objects_of("vault", NULL), *near;
    const isobake_object *spawn = all->first, *chest = spawn->next;
    assert_true(all->count == 3 && spawn->shape == ISOBAKE_SHAPE_POINT && spawn->x == 1.5);
    assert_string_equal(spawn->name, "start");
    assert_string_equal(spawn->layer, "things");
    assert_true(chest->tile == CHEST && chest->cell.x == 5 && chest->cell.y == 1);
    assert_true(chest->image_w == 64 && chest->opacity == 1 && chest->visible);
    isobake_free(all);

    isobake_ticket ticket;
    isobake_object_query query = {sizeof query, "vault", .y = 4.5, .w = 1, .d = 1};
    assert_int_equal(isobake_get_objects(client, &query, &near, &ticket), ISOBAKE_PENDING);
    assert_done(isobake_wait(client, ticket));
    assert_int_equal(near->count, 1);
    assert_string_equal(near->first->class_name, "trap");
    isobake_free(near);
}

static const isobake_inspection *inspect(double x, double y, double elevation) {
    isobake_camera camera = isobake_camera_make((isobake_grid){64, 32}, WIDTH, HEIGHT);
    isobake_camera_center_on_tile(&camera, (isobake_tile){3, 2});
    isobake_point screen = isobake_grid_to_screen(&camera, (isobake_point){x, y}, elevation);
    const isobake_inspection *found;
    assert_done(isobake_inspect(client, &view, screen, 0, &found, NULL));
    return found;
}

static void what_is_under_a_pixel_comes_with_its_properties(void **state) {
    (void)state;
    const isobake_inspection *wall = inspect(3.5, 3.5, 32), *pit = inspect(0.3, 5.3, 0);
    assert_true(wall->has_tile && wall->tile.x == 2 && wall->art->cell.x == 3);
    assert_string_equal(wall->art->class_name, "wall");
    assert_true(wall->sprite->has_cell && wall->sprite->cell.y == 3 && !wall->sprite->object_id);
    assert_string_equal(wall->sprite->layer, "walls");
    assert_true(isobake_property_number(wall->sprite->properties, "hardness", 0) == 7);
    assert_true(!pit->sprite && pit->object_count == 1 && pit->objects[0] == 3);
    isobake_free(wall);
    isobake_free(pit);
}

static void open_the_vault(void) {
    isobake_fill fills[] = {{"walls", {3, 0, 1, 2}, 0}, {NULL, {3, 0, 0, 0}, WALL}};
    isobake_fill_edit edit = {sizeof edit, "vault", fills, .fill_count = COUNT_OF(fills)};
    assert_done(isobake_fill_tiles(client, &edit, NULL, NULL));
    isobake_property looted[] = {{"gold", .type = ISOBAKE_PROPERTY_REMOVE},
                                 {"open", ISOBAKE_PROPERTY_BOOL, .number = 1}};
    isobake_object_def objects[] = {
        {sizeof *objects, 2, .tile = OPEN_CHEST, .properties = {looted, COUNT_OF(looted)}},
        {sizeof *objects, 1, .hidden = true, .even_if_zero = ISOBAKE_OBJECT_POSITION},
        {sizeof *objects, 9, "key", "item", .shape = ISOBAKE_SHAPE_ELLIPSE, .x = 1, .w = 2,
         .d = 1}};
    isobake_object_edit change = {sizeof change, "vault", objects, .object_count = 3};
    assert_done(isobake_put_objects(client, &change, NULL, NULL));
    assert_done(isobake_drop_objects(client, "vault", (int64_t[]){3}, 1, NULL, NULL));
}

static void assert_is_open(const char *map) {
    assert_true(!tile_at(map, "walls", 3, 1) && tile_at(map, "walls", 3, 2) == WALL);
    assert_true(tile_at(map, "ground", 3, 0) == WALL && tile_at(map, "ground", 3, 1) == GRASS);
    const isobake_objects *all = objects_of(map, NULL);
    assert_int_equal(all->count, 3);
    const isobake_object *spawn = all->first, *chest = spawn->next, *key = chest->next;
    assert_true(spawn->x == 0 && !spawn->visible);
    assert_true(chest->tile == OPEN_CHEST && chest->cell.x == 5 && chest->properties.count == 1);
    assert_true(isobake_property_bool(chest->properties, "open", false));
    assert_true(key->id == 9 && key->shape == ISOBAKE_SHAPE_ELLIPSE && key->w == 2);
    isobake_free(all);
}

static void edits_are_made_whole_and_outlast_a_crash(void **state) {
    (void)state;
    isobake_fill fills[] = {{"walls", {0, 0, 0, 0}, WALL}, {"roofs", {0, 0, 0, 0}, WALL}};
    isobake_fill_edit edit = {sizeof edit, "vault", fills, .fill_count = COUNT_OF(fills)};
    assert_refused(isobake_fill_tiles(client, &edit, NULL, NULL), "roofs");
    assert_int_equal(tile_at("vault", "walls", 0, 0), 0);

    /* One id is made, moved, dropped and made anew. */
    for (int step = 0; step < 8; step++) {
        isobake_object_def object = {sizeof object, 9, .x = 1 + step % 2, .y = step % 4};
        isobake_object_edit change = {sizeof change, "vault", &object, .object_count = 1};
        assert_done(step % 4 == 3 ? isobake_drop_objects(client, "vault", &object.id, 1, NULL, NULL)
                                  : isobake_put_objects(client, &change, NULL, NULL));
    }
    open_the_vault();
    assert_is_open("vault");
    crash();
    assert_is_open("vault");
    assert_false(isobake_restarted(client));
}

static isobake_bytes art(const char *path) {
    isobake_bytes bytes;
    bytes.data = file_contents(path, &bytes.size);
    return bytes;
}

static void put_copy_of_vault(const char *name, const isobake_tileset *tileset) {
    uint32_t ground[COLUMNS * ROWS], walls[COLUMNS * ROWS] = {0};
    for (int i = 0; i < COLUMNS * ROWS; i++)
        ground[i] = i == COLUMNS * ROWS - 1 ? GRASS | ISOBAKE_TILE_FLIP_X : GRASS;
    for (int y = 0; y < 4; y++)
        walls[y * COLUMNS + 3] = WALL;
    isobake_object_def chest = {sizeof chest, .class_name = "chest", .x = 5.75, .y = 1.75,
                                .tile = CHEST};
    isobake_layer_def upper[] = {
        {sizeof *upper, "walls", .tiles = walls},
        {sizeof *upper, "things", ISOBAKE_OBJECT_LAYER, .objects = &chest, .object_count = 1}};
    isobake_layer_def layers[] = {{sizeof *layers, "ground", .tiles = ground},
                                  {sizeof *layers, "upper", ISOBAKE_GROUP_LAYER, .layers = upper,
                                   .layer_count = 2, .sorted = true},
                                  {sizeof *layers, "notes", .tiles = walls, .hidden = true,
                                   .opacity = 0.5, .tint = "#ff0000", .offset_y = -8,
                                   .class_name = "notes"}};
    isobake_layered_map map = {sizeof map,
                               name,
                               COLUMNS,
                               ROWS,
                               {64, 32},
                               tileset,
                               1,
                               layers,
                               COUNT_OF(layers),
                               .background = "#102030"};
    assert_done(isobake_put_layered_map(client, &map, NULL, NULL));
}

static void a_map_from_memory_looks_like_its_file(void **state) {
    (void)state;
    isobake_property hardness = {"hardness", ISOBAKE_PROPERTY_INT, .number = 7};
    isobake_object_def shape = {sizeof shape, .w = 48, .d = 16};
    isobake_tile_frame frames[] = {{2, 100}, {1, 100}};
    isobake_tile_def tiles[] = {
        {sizeof *tiles, 0, .image = art(CASES "/art/grass.png")},
        {sizeof *tiles,
         1,
         art(CASES "/art/cube.png"),
         "wall",
         {&hardness, 1},
         .shapes = &shape,
         .shape_count = 1},
        {sizeof *tiles, 2, art(CASES "/art/mark1.png"), .animation = frames, .frame_count = 2}};
    isobake_tileset tileset = {sizeof tileset, "set", .tiles = tiles, .tile_count = 3};
    isobake_tileset shared = {sizeof shared, "set", .shared = true};
    put_copy_of_vault("own", &tileset);
    assert_looks_like("own", picture_of("vault"));
    const isobake_tile_infos *infos;
    assert_done(isobake_describe_tiles(client, "own", (uint32_t[]){WALL}, 1, &infos, NULL));
    assert_true(infos->first->shapes && infos->first->properties.items[0].number == 7);
    isobake_free(infos);

    /* Each map keeps the tileset that had the name when it was made, through a crash too. */
    assert_done(isobake_put_tileset(client, &tileset, NULL));
    put_copy_of_vault("first", &shared);
    tileset.offset_x = 9;
    assert_done(isobake_put_tileset(client, &tileset, NULL));
    put_copy_of_vault("second", &shared);
    assert_done(isobake_drop_tileset(client, "set", NULL));
    void *shifted = picture_of("second");
    crash();
    assert_looks_like("first", picture_of("vault"));
    assert_looks_like("second", shifted);
    isobake_layer_def layer = {sizeof layer, .tiles = (uint32_t[]){1}};
    isobake_layered_map map = {sizeof map, "third",         1, 1, {0}, &shared, 1,
                               &layer,     .layer_count = 1};
    assert_refused(isobake_put_layered_map(client, &map, NULL, NULL), "set");

    map.tilesets = &tileset;
    layer = (isobake_layer_def){sizeof layer,        "sky",
                                ISOBAKE_IMAGE_LAYER, .image = tiles[0].image,
                                .repeat_x = true,    .transparent_color = "#ff00ff"};
    map.stagger = ISOBAKE_STAGGER_Y_EVEN;
    const isobake_map_details *details;
    assert_done(isobake_put_layered_map(client, &map, NULL, NULL));
    assert_done(isobake_describe_map(client, "third", &details, NULL));
    assert_int_equal(details->stagger, ISOBAKE_STAGGER_Y_EVEN);
    isobake_free(details);
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        free((void *)tiles[i].image.data);
}

static void a_callers_mistake_is_named(void **state) {
    (void)state;
    isobake_layer_def layer = {sizeof layer, .name = "ground"};
    isobake_layered_map map = {sizeof map, "m", 2, 2, .layers = &layer, .layer_count = 1};
    assert_refused(isobake_put_layered_map(client, &map, NULL, NULL), "layers[0]: tiles is null");
    layer = (isobake_layer_def){sizeof layer, "loop", ISOBAKE_GROUP_LAYER, .layers = &layer,
                                .layer_count = 1};
    assert_refused(isobake_put_layered_map(client, &map, NULL, NULL), "groups lie more than");
    layer.size = 0;
    assert_refused(isobake_put_layered_map(client, &map, NULL, NULL), "layers.size");

    isobake_property gold = {"gold", .number = 2.5};
    isobake_object_def object = {sizeof object, 2, .properties = {&gold, 1}};
    isobake_object_edit edit = {sizeof edit, "vault", &object, .object_count = 1};
    assert_refused(isobake_put_objects(client, &edit, NULL, NULL), "'gold' needs a string");
    gold.type = ISOBAKE_PROPERTY_INT;
    assert_refused(isobake_put_objects(client, &edit, NULL, NULL), "'gold' is no whole number");
    gold = (isobake_property){"loop", ISOBAKE_PROPERTY_CLASS, .members = {&gold, 1}};
    assert_refused(isobake_put_objects(client, &edit, NULL, NULL), "classes deep");
    assert_int_equal(tile_at("vault", "walls", 3, 0), WALL);
}

static void a_saved_map_loads_again(void **state) {
    (void)state;
    open_the_vault();
    for (isobake_map_format format = ISOBAKE_TMX; format <= ISOBAKE_TMJ; format++) {
        const isobake_files *files;
        isobake_error error;
        assert_done(isobake_export_map(client, "vault", format, &files, NULL));
        assert_ok(isobake_write_files(files, scratch_path("saves/1"), &error) == ISOBAKE_OK, error);
        char path[512];
        snprintf(path, sizeof path, "saves/1/%s", files->first->name);
        isobake_free(files);
        isobake_map_file file = {sizeof file, "saved", .file = path};
        assert_done(isobake_load_map(client, &file, NULL, NULL));
        assert_is_open("saved");
        assert_looks_like("saved", picture_of("vault"));
    }
}

static void a_save_that_fails_leaves_the_old_one(void **state) {
    (void)state;
    const char *folder = scratch_path("slot"), *map_path = scratch_path("slot/m.tmx");
    assert_int_equal(mkdir(folder, 0700), 0);
    write_text(map_path, "old");
    static const char *const names[] = {"m.tmx/a.png", "../a.png", "/a.png", "a//b", ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        isobake_file image = {NULL, names[i], {"png", 3}}, map = {&image, "m.tmx", {"new", 3}};
        isobake_error error;
        assert_int_equal(isobake_write_files(&(isobake_files){&map, 2}, folder, &error),
                         i ? ISOBAKE_BAD_REQUEST : ISOBAKE_IO_ERROR);
        assert_contains(error.message, names[i]);
    }
    char *kept = file_contents(map_path, NULL);
    assert_string_equal(kept, "old");
    free(kept);
    DIR *listing = opendir(folder);
    for (struct dirent *entry; (entry = readdir(listing));)
        assert_true(entry->d_name[0] == '.' || !strcmp(entry->d_name, "m.tmx"));
    closedir(listing);
}

static void a_map_with_missing_art_loads_on_request_and_says_so(void **state) {
    (void)state;
    write_text(scratch_path("gap.tmx"),
               "<map orientation='isometric' width='1' height='1' tilewidth='64' tileheight='32'>"
               "<tileset firstgid='1' tilewidth='64' tileheight='32'>"
               "<image source='gone.png' width='64' height='32'/></tileset>"
               "<layer width='1' height='1'><data encoding='csv'>1</data></layer></map>");
    isobake_map_file file = {sizeof file, "gap", .file = "gap.tmx"};
    assert_refused(isobake_load_map(client, &file, NULL, NULL), "gone.png");
    file.allow_missing = true;
    assert_done(isobake_load_map(client, &file, NULL, NULL));
    const isobake_map_details *details;
    assert_done(isobake_describe_map(client, "gap", &details, NULL));
    assert_contains(details->warnings->message, "gone.png");
    isobake_free(details);
}

static void the_program_in_the_docs_walks_to_the_chest(void **state) {
    (void)state;
    static const char search_path[] = "PATH=" ISOBAKE_BUILD_DIR;
    struct outcome outcome;
    program_run(&outcome, ARGUMENTS("env", search_path, WALK_PROGRAM, vault_file));
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
    assert_true(!strncmp(outcome.out, "1,1 ", 4));
    assert_contains(outcome.out, " 2,4 3,4 4,4 ");
    assert_contains(outcome.out, " 5,1 \ntreasure holds 25 gold\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

static void a_colour_property_gets_its_alpha_last(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#80102030", "#10203080"}, {"#A0b0C0", "#A0b0C0ff"}, {"", "none"},  {"red", "none"},
        {"#1020304", "none"},       {"#10203g", "none"},      {NULL, "none"}};
    char color[ISOBAKE_COLOR_BYTES];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        isobake_property glow = {"glow", ISOBAKE_PROPERTY_STRING, .string = cases[i][0]};
        isobake_properties all = {&glow, 1};
        assert_string_equal(isobake_property_color(all, "glow", "none", color), cases[i][1]);
        assert_null(isobake_property_color(all, "other", NULL, color));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_map_is_described_with_its_layers_and_properties),
        TEST(cells_tiles_and_objects_are_read),
        TEST(what_is_under_a_pixel_comes_with_its_properties),
        TEST(edits_are_made_whole_and_outlast_a_crash),
        TEST(a_map_from_memory_looks_like_its_file),
        cmocka_unit_test(a_colour_property_gets_its_alpha_last),
        TEST(a_callers_mistake_is_named),
        TEST(a_saved_map_loads_again),
        cmocka_unit_test(a_save_that_fails_leaves_the_old_one),
        TEST(a_map_with_missing_art_loads_on_request_and_says_so),
        cmocka_unit_test(the_program_in_the_docs_walks_to_the_chest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
