#include "engine/tiled/loader.h"

#include "base/hash.h"
#include "base/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void give_warning(struct loader *loader, enum warning kind, const char *message) {
    static const char *const names[] = {[WARNING_PARALLAX] = "parallax",
                                        [WARNING_BLEND_MODE] = "blend_mode",
                                        [WARNING_TEXT] = "text",
                                        [WARNING_SHEET_SIZE] = "sheet_size",
                                        [WARNING_ANIMATION] = "animation",
                                        [WARNING_COST] = "cost",
                                        [WARNING_SNAPPED_OBJECTS] = "snapped_objects",
                                        [WARNING_SHAPE] = "shape",
                                        [WARNING_LAYER_DATA] = "layer_data",
                                        [WARNING_IMAGE] = "image",
                                        [WARNING_TILE] = "tile",
                                        [WARNING_TILESET] = "tileset",
                                        [WARNING_TEMPLATE] = "template"};
    const struct tiled_options *options = loader->options;
    if ((map_def_add_warning(loader->def, names[kind], message) || options->report_error) &&
        options->warn)
        options->warn(options->context, message);
}

void loader_warn(struct loader *loader, enum warning kind, const struct element *where,
                 const char *format, ...) {
    bool repeats = kind >= WARNING_LAYER_DATA ||
                   (loader->options->report_error && kind != WARNING_SNAPPED_OBJECTS);
    if (!repeats && loader->warnings_given >> kind & 1)
        return;
    loader->warnings_given |= 1u << kind;
    struct fault warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    element_blame(where, &warning);
    give_warning(loader, kind, warning.message);
}

/* Beyond a limit, going on would do the very work that the limit is there to refuse. */
bool loader_carry_on(struct loader *loader) {
    if (!loader->options->report_error || loader->fault->status != ISOBAKE_BAD_MAP)
        return false;
    loader->options->report_error(loader->options->context, loader->fault->message);
    return true;
}

/* A diamond as large as a cell, in checks of magenta and black. */
static void paint_marker(struct image *image) {
    int64_t w = image->w, h = image->h;
    for (int64_t y = 0; y < h; y++) {
        for (int64_t x = 0; x < w; x++) {
            int64_t across = (2 * x + 1 - w) * h, down = (2 * y + 1 - h) * w;
            int64_t check =
                floor_div(2 * (down + across), w * h) + floor_div(2 * (down - across), w * h);
            if (llabs(across) + llabs(down) <= w * h)
                image_row(image, y)[x] = check & 1 ? 0xff000000u : 0xffff00ffu;
        }
    }
}

static struct shared_image *read_marker(const struct source_image *marker, struct shared_set *set,
                                        struct fault *fault) {
    const struct problem *problem = container_of(marker, struct problem, marker);
    if (!problem->shows_marker) {
        fault_set(fault, problem->status, "%s", problem->message);
        return NULL;
    }
    uint64_t key = hash_with(hash_mix((uint32_t)marker->w), (uint32_t)marker->h);
    struct shared_image *pixels = shared_image_find(set, key);
    struct image image;
    if (!pixels && image_init(&image, marker->w, marker->h)) {
        paint_marker(&image);
        pixels = shared_image_create(set, key, image);
    }
    if (!pixels)
        fail_no_memory(fault);
    return pixels;
}

struct problem *note_problem(struct loader *loader, enum warning kind, const char *path) {
    struct fault *fault = loader->fault;
    loader->has_broken_file |= path && file_list_had_whole(loader->options->served_files, path);
    /* A map that a game sends has no stale references: whatever is wrong with it is a mistake. */
    if (fault->status == ISOBAKE_NO_MEMORY || loader->has_broken_file || loader->in_memory)
        return NULL;
    if (path)
        file_list_note_unusable(loader->sources.files, path);

    size_t size = strlen(fault->message) + 1;
    loader->used.property_bytes += sizeof(struct problem) + size;
    if (loader->used.property_bytes > TILED_MAX_PROPERTY_BYTES)
        return NULL;
    struct problem *problem = malloc(sizeof *problem + size);
    if (!problem) {
        fail_no_memory(fault);
        return NULL;
    }
    isobake_grid grid = loader->def->grid;
    *problem = (struct problem){.marker = {.w = grid.tile_w, .h = grid.tile_h, .read = read_marker},
                                .kind = kind,
                                .shows_marker = loader->options->allows_missing,
                                .status = fault->status};
    memcpy(problem->message, fault->message, size);
    tileset_add_image(&loader->def->tileset, &problem->marker);
    loader->def->tileset.bytes += size;
    *(loader->last_problem ? &loader->last_problem->next : &loader->first_problem) = problem;
    return loader->last_problem = problem;
}

bool use_problem(struct loader *loader, struct problem *problem, enum use use) {
    problem->use = use > problem->use ? use : problem->use;
    problem->shows_marker = true;
    if (use != USE_DRAWN || loader->options->allows_missing || loader->options->report_error)
        return true;
    loader->fatal_problem = problem;
    return FAIL(loader->fault, problem->status, "%s", problem->message);
}

/* Appends `ending` to the message, which is cut short if both do not fit. */
static struct fault with_ending(const struct problem *problem, const char *ending) {
    struct fault fault;
    fault_set(&fault, problem->status, "%.*s%s", (int)(sizeof fault.message - 1 - strlen(ending)),
              problem->message, ending);
    return fault;
}

void report_problems(struct loader *loader, bool has_loaded) {
    static const char refusal[] =
        "; allow_missing (--allow-missing) loads the map with a marker in its place";
    static const char *const endings[] = {[USE_NONE] = "; nothing that is drawn needs it",
                                          [USE_HIDDEN] = "; only what is hidden needs it",
                                          [USE_DRAWN] = "; a marker is drawn in its place"};
    const struct tiled_options *options = loader->options;
    if (loader->fatal_problem)
        *loader->fault = with_ending(loader->fatal_problem, loader->parent ? "" : refusal);
    if (!has_loaded && !options->report_error)
        return;
    for (const struct problem *problem = loader->first_problem; problem; problem = problem->next) {
        const char *ending = problem->kind == WARNING_TEMPLATE
                                 ? "; its objects have only what the map says of them"
                             : has_loaded ? endings[problem->use]
                                          : "";
        if (problem->use == USE_DRAWN && !options->allows_missing)
            options->report_error(options->context, problem->message);
        else
            give_warning(loader, problem->kind, with_ending(problem, ending).message);
    }
}
