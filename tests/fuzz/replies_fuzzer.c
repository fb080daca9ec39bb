/* A series of replies to a new client, as messages.h describes. A reply's word names the call that
 * gets it. After a first byte of '+' the client uploads its pictures and uses shared memory, and
 * "MEMORY" stands for the path of a sealed region whose id is 7. After '#' it makes quads. After
 * '=' it restores its changes.
 *
 * Keywords: client_proto/client client_proto/geometry/outcome.c client_proto/base/fault.c */
#include <isobake/queries.h>
#include <isobake/sprites.h>

#include "base/array.h"
#include "fuzz/data_replies.h"
#include "fuzz/fuzz.h"
#include "fuzz/scripted_socket.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_NODES = 4, SIDE = ISOBAKE_CHUNK_SIZE };

static const isobake_view view = {sizeof view, "m", .x = 3, .y = 1, .zoom = 0.7, .blocks = true};

/* Touches both ends, for the sanitizer to judge. */
static void check_pixels(const isobake_picture *picture) {
    const volatile uint8_t *pixels = picture->pixels;
    EXPECT(picture->w >= 0 && picture->h >= 0);
    EXPECT(picture->format != ISOBAKE_RGBA ||
           picture->pixels_size == (size_t)picture->w * (size_t)picture->h * 4);
    if (picture->pixels_size)
        (void)(pixels[0] + pixels[picture->pixels_size - 1]);
}

/* A texture is a block of the heap, so one that is released twice, never or too soon is seen. */
static bool upload(void *context, isobake_picture *picture) {
    (void)context;
    check_pixels(picture);
    if (picture->stamp == 13)
        return false;
    picture->texture.pointer =
        fuzz_copy((struct text){(const char *)&picture->stamp, sizeof picture->stamp});
    return true;
}

static void release(void *context, isobake_picture *picture) {
    (void)context;
    free(picture->texture.pointer);
}

static void check_picture(const isobake_picture *picture) {
    if (picture->texture.pointer)
        EXPECT(*(const uint64_t *)picture->texture.pointer == picture->stamp);
    else
        check_pixels(picture);
}

static void check_sprites(const isobake_frame *frame) {
    size_t count = 0;
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next) {
        if (sprite->picture) {
            isobake_area source = sprite->source;
            check_picture(sprite->picture);
            EXPECT(source.x >= 0 && source.w > 0 && source.x + source.w <= sprite->picture->w);
            EXPECT(source.y >= 0 && source.h > 0 && source.y + source.h <= sprite->picture->h);
        }
        for (int face = 0; !sprite->picture && face < ISOBAKE_BOX_FACES; face++)
            for (size_t i = 0; i < COUNT_OF(sprite->faces->points); i++)
                EXPECT(fabs(sprite->faces[face].points[i].x) <= INT32_MAX &&
                       fabs(sprite->faces[face].points[i].y) <= INT32_MAX);
        EXPECT(sprite->target.w > 0 && sprite->target.h > 0);
        EXPECT(!sprite->id.name || strlen(sprite->id.name) < INT16_MAX);
        count++;
    }
    EXPECT(count == frame->sprite_count);
}

static void check_frame(const isobake_frame *frame) {
    size_t count = 0;
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next, count++) {
        const isobake_picture *picture = blit->picture;
        isobake_area source = blit->source;
        check_picture(picture);
        EXPECT(source.x >= 0 && source.w > 0 && source.x + source.w <= picture->w);
        EXPECT(source.y >= 0 && source.h > 0 && source.y + source.h <= picture->h);
        EXPECT(blit->target.w > 0 && blit->target.h > 0 && !(blit->stand_in && frame->complete));
    }
    EXPECT(count == frame->blit_count && frame->zoom > 0);
    check_sprites(frame);
    for (const isobake_batch *batch = frame->batches; batch; batch = batch->next) {
        check_picture(batch->picture);
        const isobake_vertex *last = &batch->vertices[batch->indices[6 * batch->quad_count - 1]];
        EXPECT(isfinite(last->x) && isfinite(last->y) && last->u >= 0 && last->v <= 1);
    }
    if (frame->block_count)
        (void)*(const volatile int32_t *)&frame->blocks[frame->block_count - 1].y;
}

/* What a game may still be looking at, whatever replies come after. */
struct fuzzed_client {
    isobake_client *client;
    const isobake_frame *frame;
    const isobake_picture *rendered;
};

static isobake_status call_frame(struct fuzzed_client *game) {
    return isobake_get_frame(game->client, &view, &game->frame, NULL);
}

static isobake_status call_update(struct fuzzed_client *game) {
    isobake_status status = isobake_update(game->client, &view, &game->frame);
    return status == ISOBAKE_PENDING ? ISOBAKE_OK : status;
}

/* An update that uses all that a reply to `scenery` can bring, and a pick in its frame. */
static isobake_status call_compose(struct fuzzed_client *game) {
    static const isobake_sprite actors[] = {
        {sizeof *actors, {0, "hero"}, 2, 0.5, .image = "i", .animation = "walk"},
        {sizeof *actors, {8, NULL}, 3, 2, .image = "i", .source = {1, 0, 2, 1}},
        {sizeof *actors, {9, NULL}, 15.5, 15.5, 3, 3, .tile = 3}};
    static const isobake_move move = {sizeof move, {0, "pet"}, 2, .y = 2};
    static const isobake_light_source torch = {sizeof torch, 3, 1, .radius = 3};
    static const isobake_light light = {sizeof light, NULL, &torch, 1, "walls"};
    static const isobake_tint tint = {sizeof tint, "ground", 2, 1, 2, 1, .color = "#ff0000"};
    isobake_view lit = {sizeof lit,
                        "m",
                        3,
                        1,
                        .width = 90,
                        .height = 70,
                        .time_ms = 30,
                        .moves = &move,
                        .move_count = 1,
                        .actors = actors,
                        .actor_count = COUNT_OF(actors),
                        .light = &light,
                        .tints = &tint,
                        .tint_count = 1,
                        .reveal = &actors->id,
                        .reveal_count = 1};
    isobake_picked picked = {.size = sizeof picked};
    isobake_status status = isobake_update(game->client, &lit, &game->frame);
    for (int i = 0; i < 4; i++)
        isobake_pick_frame(game->client, (isobake_point){41 + 2 * i, 35 + i % 2}, &picked);
    return status == ISOBAKE_PENDING ? ISOBAKE_OK : status;
}

static isobake_status call_render(struct fuzzed_client *game) {
    return isobake_render(game->client, &view, &game->rendered, NULL);
}

/* Either kind of render takes back the other's result. */
static isobake_status call_changes(struct fuzzed_client *game) {
    const isobake_changes *changes;
    isobake_status status = isobake_render_changes(game->client, &view, 0, &changes, NULL);
    if (status != ISOBAKE_OK)
        return status;
    game->rendered = NULL;
    for (const isobake_patch *patch = changes->patches; patch; patch = patch->next)
        check_pixels(patch->picture);
    return status;
}

static isobake_status call_describe(struct fuzzed_client *game) {
    isobake_map_info info = {.size = sizeof info, .revision = -1};
    isobake_status status = isobake_describe(game->client, "m", &info, NULL);
    EXPECT(status ? info.revision == -1 : info.grid.tile_w > 0 && info.grid.tile_h > 0);
    return status;
}

static isobake_status call_stats(struct fuzzed_client *game) {
    isobake_stats stats = {.size = sizeof stats, .bakes = -1};
    isobake_status status = isobake_get_stats(game->client, &stats, NULL);
    EXPECT((status == ISOBAKE_OK) == (stats.bakes >= 0));
    return status;
}

static isobake_status call_change(struct fuzzed_client *game) {
    int64_t revision = -1;
    isobake_map_file map = {sizeof map, "m", .file = "m.tmx"};
    isobake_status status = isobake_load_map(game->client, &map, &revision, NULL);
    EXPECT((status == ISOBAKE_OK) == (revision >= 0));
    return status;
}

static isobake_status call_pick(struct fuzzed_client *game) {
    isobake_picked picked = {.size = sizeof picked, .revision = -1};
    isobake_status status = isobake_pick(game->client, &view, (isobake_point){1, 2}, &picked, NULL);
    EXPECT((status == ISOBAKE_OK) == (picked.revision >= 0));
    return status;
}

static isobake_status call_path(struct fuzzed_client *game) {
    isobake_tile nodes[MAX_NODES];
    isobake_path_query query = {.size = sizeof query, .map = "m"};
    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = MAX_NODES};
    isobake_status status = isobake_get_path(game->client, &query, &path, NULL);
    EXPECT(status || (path.count <= MAX_NODES && path.found == (path.outcome == ISOBAKE_FOUND)));
    return status;
}

static isobake_status call_heights(struct fuzzed_client *game) {
    int16_t pixels[4] = {0};
    isobake_heights heights = {sizeof heights, {0, 0, 2, 2}, pixels, -1};
    isobake_status status = isobake_get_heights(game->client, "m", &heights, NULL);
    EXPECT(!status || (heights.revision == -1 && !pixels[0]));
    return status;
}

static isobake_status call_any(struct fuzzed_client *game) {
    static const char hello[] = "\x81\xa2op\xa5hello";
    isobake_bytes request = {hello, sizeof hello - 1}, reply = {0};
    isobake_status status = isobake_call(game->client, request, &reply, NULL);
    EXPECT(status || reply.size);
    return status;
}

static isobake_status call(struct fuzzed_client *game, struct text word) {
    static const struct {
        const char *word;
        isobake_status (*run)(struct fuzzed_client *game);
    } calls[] = {{"frame", call_frame},     {"update", call_update},     {"render", call_render},
                 {"changes", call_changes}, {"describe", call_describe}, {"stats", call_stats},
                 {"change", call_change},   {"pick", call_pick},         {"path", call_path},
                 {"heights", call_heights}, {"compose", call_compose}};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (text_is(word, calls[i].word))
            return calls[i].run(game);
    isobake_status status;
    return call_for_data(game->client, word, &status) ? status : call_any(game);
}

static void check_warning(void *context, const char *message) {
    (void)context;
    EXPECT(*message && !strchr(message, '\n'));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct text input = {(const char *)bytes, size};
    isobake_options options = {sizeof options, "ipc://none", .cache_bytes = 3 * SIDE * SIDE * 4};
    int mode = fuzz_take_byte(&input);
    options.warn = check_warning;
    options.restore = mode == '=';
    options.quads = mode == '#';
    options.page_side = 1024;
    if (mode == '+') {
        options.upload = upload;
        options.release = release;
        options.shared_memory = true;
    }
    struct fuzzed_client game = {.client = isobake_client_create(&options, NULL)};
    EXPECT(game.client);
    for (struct text word; scripted_socket_next(&input, &word);) {
        isobake_status status = call(&game, word);
        EXPECT(status != ISOBAKE_PENDING);
        EXPECT(status == ISOBAKE_OK || *isobake_message(game.client));
        if (game.frame)
            check_frame(game.frame);
        if (game.rendered)
            check_pixels(game.rendered);
    }
    isobake_client_destroy(game.client);
    return 0;
}
