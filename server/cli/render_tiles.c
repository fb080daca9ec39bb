#include "cli/render_tiles.h"

#include "cli/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* client_proto/web/tiles/index.html, which the build turns into a list of bytes. */
static const char page[] = {
#include "tiles_page.inc"
    '\0'};

#define PAGE_SETTINGS "PYRAMID" /* where the page wants its bounds and levels */

enum { CACHE_BYTES = 128 << 20, TILES_PER_WORKER = 4 };

struct tile_address {
    int z;
    int64_t x, y;
};

struct pyramid {
    const struct pyramid_options *options;
    uv_loop_t loop;
    struct engine engine;
    struct engine_session session;
    isobake_grid grid;
    struct tile_address next;
    unsigned running;
    bool failed;
    struct fault *fault;
};

/* Makes and saves one tile after another, until none is left. */
struct tile_writer {
    struct task task;
    struct pyramid *pyramid;
    struct tile_address address;
    struct picture_request request;
    struct picture_result result;
};

/* The x and y of the tiles that show some of a box of the world. */
static struct box tiles_of(struct box world, int z) {
    int64_t side = (int64_t)(WEB_TILE_SIZE / web_tile_zoom(z));
    return (struct box){floor_div(world.x0, side), floor_div(world.y0, side),
                        ceil_div(world.x1, side), ceil_div(world.y1, side)};
}

static struct tile_address first_of_level(const struct pyramid_options *options, int z) {
    struct box tiles = tiles_of(options->box, z);
    return (struct tile_address){z, tiles.x0, tiles.y0};
}

static struct tile_address after(const struct pyramid_options *options, struct tile_address tile) {
    struct box tiles = tiles_of(options->box, tile.z);
    if (tile.y + 1 < tiles.y1)
        return (struct tile_address){tile.z, tile.x, tile.y + 1};
    if (tile.x + 1 < tiles.x1)
        return (struct tile_address){tile.z, tile.x + 1, tiles.y0};
    return first_of_level(options, tile.z + 1);
}

/* Saves a file under the folder, and makes the folders on its way. */
static bool save(const char *folder, const char *name, const void *bytes, size_t size,
                 struct fault *fault) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot write in %s: the name is too long", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) && errno != EEXIST)
            return FAIL(fault, ISOBAKE_IO_ERROR, "cannot make %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return output_file_save(path, bytes, size, fault);
}

static bool save_tile(struct task *task, void *state) {
    const struct tile_writer *writer = state;
    const struct blob *png = writer->result.bytes;
    char name[64];
    snprintf(name, sizeof name, "%d/%" PRId64 "/%" PRId64 ".png", writer->address.z,
             writer->address.x, writer->address.y);
    return save(writer->pyramid->options->folder, name, png->bytes, png->size, &task->fault);
}

static bool make_tile(struct task *task, void *state) {
    struct tile_writer *writer = state;
    struct render_request *render = &writer->request.render;
    struct tile_address tile = writer->address;
    *render = (struct render_request){.view = writer->pyramid->options->view,
                                      .encoding = {FORMAT_PNG, 0}};
    render->view.map = text_of("map");
    view_web_tile(&render->view, writer->pyramid->grid, tile.z, tile.x, tile.y);
    return engine_picture(task, &writer->request, &writer->result) &&
           task_add(task, ON_WORKER, save_tile, writer);
}

static void on_tile_ended(struct task *task);

static void start_next_tile(struct tile_writer *writer) {
    struct pyramid *pyramid = writer->pyramid;
    if (pyramid->failed || pyramid->next.z > pyramid->options->max_z)
        return;
    writer->address = pyramid->next;
    pyramid->next = after(pyramid->options, pyramid->next);
    pyramid->running++;
    task_start(&writer->task, &pyramid->session.tasks, make_tile, writer, on_tile_ended);
}

static void on_tile_ended(struct task *task) {
    struct tile_writer *writer = container_of(task, struct tile_writer, task);
    struct pyramid *pyramid = writer->pyramid;
    if (task->failed && !pyramid->failed)
        *pyramid->fault = task->fault;
    pyramid->failed |= task->failed;
    pyramid->running--;
    task_reset(task, 0);
    start_next_tile(writer);
}

static bool write_tiles(struct pyramid *pyramid) {
    size_t count = (size_t)pyramid->options->workers * TILES_PER_WORKER;
    struct tile_writer *writers = calloc(count, sizeof *writers);
    if (!writers)
        return fail_no_memory(pyramid->fault);
    engine_session_init(&pyramid->session, &pyramid->engine);
    for (size_t i = 0; i < count; i++) {
        writers[i].pyramid = pyramid;
        start_next_tile(&writers[i]);
    }
    while (pyramid->running)
        uv_run(&pyramid->loop, UV_RUN_ONCE);
    engine_session_close(&pyramid->session);
    free(writers);
    return !pyramid->failed;
}

static bool write_page(const struct pyramid_options *options, struct fault *fault) {
    const char *marker = strstr(page, PAGE_SETTINGS);
    struct box box = options->box;
    char text[sizeof page + 256];
    int size = snprintf(text, sizeof text,
                        "%.*s{ left: %" PRId64 ", top: %" PRId64 ", right: %" PRId64
                        ", bottom: %" PRId64 ", maxZ: %d }%s",
                        (int)(marker - page), page, box.x0, box.y0, box.x1, box.y1, options->max_z,
                        marker + strlen(PAGE_SETTINGS));
    return save(options->folder, "index.html", text, (size_t)size, fault);
}

static bool check_size(const struct pyramid_options *options, struct fault *fault) {
    struct box tiles = tiles_of(options->box, options->max_z);
    double count = (double)(tiles.x1 - tiles.x0) * (double)(tiles.y1 - tiles.y0);
    return count <= PYRAMID_MAX_TILES ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "level %d would have %.0f tiles, and the limit is %d: give a lower --max-z, or a "
                "part with --rect",
                options->max_z, count, PYRAMID_MAX_TILES);
}

bool render_tiles(struct built_map *built, const struct pyramid_options *options,
                  struct fault *fault) {
    if (!check_size(options, fault))
        return false;
    struct pyramid *pyramid = calloc(1, sizeof *pyramid);
    if (!pyramid || uv_loop_init(&pyramid->loop)) {
        free(pyramid);
        return fail_no_memory(fault);
    }
    pyramid->options = options;
    pyramid->grid = built->map->def->grid;
    pyramid->next = first_of_level(options, 0);
    pyramid->fault = fault;

    struct engine *engine = &pyramid->engine;
    struct engine_options settings = {
        .workers = options->workers, .cache_bytes = CACHE_BYTES, .max_map_bytes = SIZE_MAX / 2};
    bool ok = engine_init(engine, &pyramid->loop, &settings, fault) &&
              map_registry_put(&engine->maps, text_of("map"), built, fault) &&
              write_tiles(pyramid) && write_page(options, fault);
    engine_close(engine);
    uv_run(&pyramid->loop, UV_RUN_DEFAULT);
    engine_finish(engine);
    uv_loop_close(&pyramid->loop);
    free(pyramid);
    return ok;
}
