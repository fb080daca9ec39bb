#include "cli/command.h"

#include "base/limits.h"
#include "cli/render_png.h"
#include "cli/render_tiles.h"
#include "engine/registry/map_builder.h"
#include "engine/tiled/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

struct render_options {
    const char *output, *tiles, *canvas, *rect, *generate;
    bool without_verdicts, allows_missing;
    struct string_list hidden, shown, sorted;
    int64_t time_ms, workers, max_z;
};

static bool parse_rect(const char *text, struct box *box) {
    double numbers[4];
    if (!parse_numbers(text, ',', numbers, 4))
        return false;
    for (int i = 0; i < 4; i++)
        if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 0x1p42)
            return false;
    *box = box_moved((struct box){0, 0, (int64_t)numbers[2], (int64_t)numbers[3]},
                     (int64_t)numbers[0], (int64_t)numbers[1]);
    return !box_is_empty(*box);
}

/* Guards against a slip such as `-o tiles.png`, which would destroy the map's own art. */
static bool check_output(const char *output, const struct file_list *inputs, struct fault *fault) {
    struct stat target, input;
    if (!output || stat(output, &target))
        return true;
    for (size_t i = 0; i < inputs->count; i++)
        if (!stat(inputs->items[i].path, &input) && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "cannot write %s: it is a part of the map",
                        output);
    return true;
}

static bool check_sorted(const struct map_def *def, struct text_list names, struct fault *fault) {
    for (size_t i = 0; i < names.count; i++)
        if (!map_def_has_layer(def, names.items[i]))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no layer named '%s'",
                        names.items[i].bytes);
    return true;
}

static bool build(struct built_map *built, struct map_spec spec,
                  const struct render_options *options, struct fault *fault) {
    struct text sorted[FLAG_MAX_VALUES];
    spec.sorted = texts_of(options->sorted.items, options->sorted.count, sorted);
    spec.lists_files = true;
    spec.allows_missing = options->allows_missing;
    spec.worldgen.without_verdicts = options->without_verdicts;
    if (spec.origin == MAP_FROM_GENERATOR) {
        spec.blocks = block_cache_create((size_t)BLOCK_CACHE_DEFAULT_MB << 20);
        if (!spec.blocks)
            return fail_no_memory(fault);
    }
    bool ok = map_build(built, &spec, fault) &&
              check_output(options->output, &built->files, fault) &&
              check_sorted(built->map->def, spec.sorted, fault);
    block_cache_unref(spec.blocks);
    return ok;
}

static bool switch_layers(struct render_job *job, const struct string_list *names, bool shown,
                          struct fault *fault) {
    for (size_t i = 0; i < names->count; i++)
        if (!draw_params_show(&job->params, job->map->def, text_of(names->items[i]), shown))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no layer named '%s'",
                        names->items[i]);
    return true;
}

/* With more than this in the picture, sorted layers are drawn like any other. */
enum { MAX_SPRITES = 1 << 21 };

static bool list_sprites(struct render_job *job, const struct sorted_layers *sorted_layers,
                         struct draw_list *list, struct fault *fault) {
    struct viewport viewport = {.zoom = 1,
                                .left = job->box.x0,
                                .top = job->box.y0,
                                .w = (int32_t)min64(job->box.x1 - job->box.x0, RENDER_MAX_SIDE),
                                .h = (int32_t)min64(job->box.y1 - job->box.y0, RENDER_MAX_SIDE)};
    struct draw_list_view view = {job->map, &job->params, &viewport, .limit = MAX_SPRITES};
    if (!draw_list_add_sorted_layers(list, &view, sorted_layers, &job->params.layers))
        return fail_no_memory(fault);
    draw_list_sort(list);
    job->sprites = list;
    return true;
}

static bool render_pyramid(struct built_map *built, const struct render_options *options,
                           struct box box, struct fault *fault) {
    struct text shown[FLAG_MAX_VALUES], hidden[FLAG_MAX_VALUES];
    struct view_request view = {.time_ms = (double)options->time_ms,
                                .show = texts_of(options->shown.items, options->shown.count, shown),
                                .hide =
                                    texts_of(options->hidden.items, options->hidden.count, hidden)};
    int max_z = options->max_z < 0 ? MAX_LEVEL : (int)options->max_z;
    return render_tiles(
        built,
        &(struct pyramid_options){options->tiles, box, max_z, (unsigned)options->workers, view},
        fault);
}

static bool render_map(struct built_map *built, const struct render_options *options,
                       struct box rect, struct fault *fault) {
    const struct map *map = built->map;
    struct render_job job = {map,
                             draw_params_default(map->def),
                             rect,
                             (int)options->workers,
                             options->output,
                             .shows_progress = isatty(STDERR_FILENO)};
    job.params.time_ms = options->time_ms;
    if (!switch_layers(&job, &options->hidden, false, fault) ||
        !switch_layers(&job, &options->shown, true, fault))
        return false;
    const char *canvas = options->canvas ? options->canvas : "art";
    if (!strcmp(canvas, "tiled-1.9") && !map->def->has_palette)
        job.box = canvas_of_tiled_1_9(map->def);
    if (!options->rect && !strcmp(canvas, "art"))
        job.box = visible_bounds(&job.params, map);
    if (box_is_empty(job.box))
        job.box = map->def->canvas;
    if (box_is_empty(job.box))
        return FAIL(fault, ISOBAKE_BAD_MAP, "the map has nothing to draw");
    if (options->tiles)
        return render_pyramid(built, options, job.box, fault);

    struct draw_list list = {0};
    bool ok = list_sprites(&job, &built->sorted_layers, &list, fault) && render_png(&job, fault);
    draw_list_finish(&list);
    return ok;
}

static const char *misuse_of(const struct render_options *options, size_t maps, struct box *rect) {
    if (maps + (options->generate != NULL) != 1)
        return "name one map: a Tiled file, 'demo', or --generate SEED";
    if (options->generate && !options->rect)
        return "a generated map is endless: give the rectangle to draw with --rect=X,Y,W,H";
    if (!options->output == !options->tiles)
        return "name the file to write with -o, or else a folder with --tiles";
    if (options->tiles && !*options->tiles)
        return "--tiles takes the name of a folder";
    if (!options->tiles && options->max_z >= 0)
        return "--max-z goes with --tiles";
    if (options->canvas && options->rect)
        return "give --canvas or --rect, not both";
    if (options->canvas && strcmp(options->canvas, "tiled") && strcmp(options->canvas, "art") &&
        strcmp(options->canvas, "tiled-1.9"))
        return "--canvas takes 'art' or 'tiled', or 'tiled-1.9' for Tiled 1.9 and later";
    if (options->rect && !parse_rect(options->rect, rect))
        return "--rect takes X,Y,W,H: whole numbers, with W and H above 0";
    if (options->output && !strcmp(options->output, "-") && isatty(STDOUT_FILENO))
        return "a PNG is no use on a terminal: redirect it, or name a file with -o";
    return NULL;
}

static int run_render(int argc, char **argv) {
    struct render_options options = {
        .workers = min64(uv_available_parallelism(), RENDER_MAX_WORKERS), .max_z = -1};
    const struct flag flags[] = {
        {"output", 'o', "FILE", "The PNG to write, or - for standard output",
         .string = &options.output},
        {"tiles", 0, "DIR", "Write web-map tiles and a page that shows them, in place of -o",
         .string = &options.tiles},
        {"max-z", 0, "N", "The finest level of those tiles (default 6, which is full size)",
         .integer = &options.max_z, .max = WEB_TILE_MAX_Z},
        {"canvas", 0, "art|tiled|tiled-1.9",
         "Frame all of the art (default), or what Tiled exports up to 1.8, or from 1.9",
         .string = &options.canvas},
        {"rect", 0, "X,Y,W,H", "Frame this rectangle of world pixels", .string = &options.rect},
        {"generate", 0, "SEED[,NAME=VALUE]...",
         "Draw a generated map in place of MAP; needs --rect", .string = &options.generate},
        {"no-verdicts", .help = "Take no shortcuts on a generated map, for comparison",
         .present = &options.without_verdicts},
        {"allow-missing", .help = "Draw a marker in place of art that is missing",
         .present = &options.allows_missing},
        {"time-ms", 0, "N", "Show animations at this time (default 0)", .integer = &options.time_ms,
         .max = MAX_SAFE_INTEGER},
        {"hide", 0, "LAYER", "Leave out a layer or a group; may be repeated",
         .strings = &options.hidden},
        {"show", 0, "LAYER", "Draw a layer or a group that is hidden; may be repeated",
         .strings = &options.shown},
        {"sorted", 0, "LAYER", "Draw a layer in depth order over the rest; may be repeated",
         .strings = &options.sorted},
        {"workers", 0, "N", "Threads to use (default: one for each core)",
         .integer = &options.workers, .min = 1, .max = RENDER_MAX_WORKERS},
        {0}};
    struct string_list maps = {0};
    struct box rect = {0};
    int status;
    if (!command_parse(&render_command, flags, argc, argv, &maps, &status))
        return status;
    const char *misuse = misuse_of(&options, maps.count, &rect);
    if (misuse)
        return command_misused(&render_command, "%s", misuse);

    struct fault fault;
    struct map_spec spec = options.generate ? (struct map_spec){.origin = MAP_FROM_GENERATOR}
                                            : map_spec_of_path(maps.items[0]);
    if (options.generate && !worldgen_params_parse(options.generate, &spec.worldgen, &fault))
        return command_misused(&render_command, "--generate: %s", fault.message);

    struct built_map built = {0};
    bool ok = build(&built, spec, &options, &fault) && render_map(&built, &options, rect, &fault);
    built_map_finish(&built);
    return ok ? EXIT_SUCCESS : command_failed(&fault);
}

const struct command render_command = {
    "render", "MAP (-o OUT.png | --tiles DIR) [OPTION]...",
    "Draw a map to a PNG file or to web-map tiles, without a daemon.\n"
    "MAP is a Tiled map or 'demo'. The background is transparent.",
    run_render};
