#include "bench/plain_loop.h"

#include "engine/map/tileset.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { HALF_W = 32, HALF_H = 16, MOST_TILES = 1024 };

struct screen {
    float left, top, right, bottom, zoom; /* the edges are in the world */
};

struct plain_loop *plain_loop_create(const struct map *map, int actor_w, int actor_h) {
    struct plain_loop *loop = test_calloc(1, sizeof *loop);
    loop->tiles = test_calloc(MOST_TILES, sizeof *loop->tiles);
    for (int i = 0; i < PLAIN_POSES; i++)
        loop->poses[i] =
            (struct plain_art){-actor_w / 2.0f, -actor_h, actor_w, actor_h, 0, 0, 1, 1};
    for (int i = 0; i < 2 * PLAIN_SIDE * PLAIN_SIDE; i++) {
        int layer = i / (PLAIN_SIDE * PLAIN_SIDE), y = i / PLAIN_SIDE % PLAIN_SIDE,
            x = i % PLAIN_SIDE;
        uint32_t cell = map_cell(map, (size_t)layer, x, y);
        assert_true(cell < MOST_TILES);
        if (!cell)
            continue;
        const struct art *art = tileset_animation(&map->def->tileset, cell)->frames[0];
        loop->cells[layer][y][x] = (uint16_t)cell;
        loop->tiles[cell] =
            (struct plain_art){art->x, art->y, art->image.w, art->image.h, 0, 0, 1, 1};
        loop->overhangs[layer] = box_union(loop->overhangs[layer], art_box(art));
    }
    return loop;
}

void plain_loop_destroy(struct plain_loop *loop) {
    test_free(loop->tiles);
    test_free(loop);
}

static inline bool is_seen(const struct screen *screen, const struct plain_thing *thing) {
    float x = thing->x + thing->art->x, y = thing->y + thing->art->y;
    return x < screen->right && x + thing->art->w > screen->left && y < screen->bottom &&
           y + thing->art->h > screen->top;
}

static inline void add_quad(struct plain_loop *loop, const struct screen *screen,
                            const struct plain_thing *thing) {
    const struct plain_art *art = thing->art;
    float x0 = (thing->x + art->x - screen->left) * screen->zoom, x1 = x0 + art->w * screen->zoom;
    float y0 = (thing->y + art->y - screen->top) * screen->zoom, y1 = y0 + art->h * screen->zoom;
    isobake_vertex *out = &loop->vertices[4 * loop->quads++];
    out[0] = (isobake_vertex){x0, y0, {255, 255, 255, 255}, art->u0, art->v0};
    out[1] = (isobake_vertex){x1, y0, {255, 255, 255, 255}, art->u1, art->v0};
    out[2] = (isobake_vertex){x1, y1, {255, 255, 255, 255}, art->u1, art->v1};
    out[3] = (isobake_vertex){x0, y1, {255, 255, 255, 255}, art->u0, art->v1};
}

/* Goes through just the cells that can show, row by row of the screen. The ground becomes quads at
 * once, and the rest are listed. */
static inline size_t walk_layer(struct plain_loop *loop, const struct screen *screen, int layer) {
    struct box overhang = loop->overhangs[layer];
    int first_sum = (int)fmaxf((screen->top - overhang.y1) / HALF_H - 2, 0);
    int last_sum = (int)fminf((screen->bottom - overhang.y0) / HALF_H, 2 * PLAIN_SIDE - 2);
    int left = (int)floorf((screen->left - overhang.x1) / HALF_W);
    int right = (int)ceilf((screen->right - overhang.x0) / HALF_W) + 1;
    size_t count = 0;
    for (int sum = first_sum; sum <= last_sum; sum++) {
        int last = (int)min64(min64((sum + right) >> 1, sum), PLAIN_SIDE - 1);
        for (int x = (int)max64(max64((sum + left) >> 1, sum - PLAIN_SIDE + 1), 0); x <= last;
             x++) {
            uint16_t cell = loop->cells[layer][sum - x][x];
            struct plain_thing thing = {sum + 1, (2 * x - sum - 1) * HALF_W, (sum + 2) * HALF_H,
                                        &loop->tiles[cell]};
            if (!cell || !is_seen(screen, &thing))
                continue;
            if (layer)
                loop->things[count++] = thing;
            else
                add_quad(loop, screen, &thing);
        }
    }
    return count;
}

static inline struct plain_thing place_actor(const struct plain_loop *loop,
                                             const isobake_view *view, size_t number) {
    const isobake_sprite *actor = &view->actors[number];
    int step = (int)((view->time_ms - actor->start_ms) / 100) & 3;
    float depth = (float)(actor->x + actor->y + actor->w);
    return (struct plain_thing){depth, (float)(actor->x - actor->y) * HALF_W, depth * HALF_H,
                                &loop->poses[4 * actor->facing + step]};
}

static int by_depth(const void *a, const void *b) {
    float left = ((const struct plain_thing *)a)->depth,
          right = ((const struct plain_thing *)b)->depth;
    return (left > right) - (left < right);
}

static void sort_all(struct plain_loop *loop, const isobake_view *view, const struct screen *screen,
                     size_t count) {
    for (size_t i = 0; i < view->actor_count; i++) {
        loop->things[count] = place_actor(loop, view, i);
        count += is_seen(screen, &loop->things[count]);
    }
    qsort(loop->things, count, sizeof *loop->things, by_depth);
    for (size_t i = 0; i < count; i++)
        add_quad(loop, screen, &loop->things[i]);
}

static void merge_actors(struct plain_loop *loop, const isobake_view *view,
                         const struct screen *screen, size_t count) {
    size_t next = 0;
    for (; loop->ordered < view->actor_count; loop->ordered++)
        loop->order[loop->ordered].number = (uint32_t)loop->ordered;
    for (size_t i = 0; i < view->actor_count; i++) {
        const isobake_sprite *actor = &view->actors[loop->order[i].number];
        struct plain_actor moved = {(float)(actor->x + actor->y), loop->order[i].number};
        size_t at = i;
        for (; at && loop->order[at - 1].depth > moved.depth; at--)
            loop->order[at] = loop->order[at - 1];
        loop->order[at] = moved;
    }
    for (size_t i = 0; i < view->actor_count; i++) {
        struct plain_thing actor = place_actor(loop, view, loop->order[i].number);
        while (next < count && loop->things[next].depth <= actor.depth)
            add_quad(loop, screen, &loop->things[next++]);
        if (is_seen(screen, &actor))
            add_quad(loop, screen, &actor);
    }
    while (next < count)
        add_quad(loop, screen, &loop->things[next++]);
}

void plain_loop_run(struct plain_loop *loop, const isobake_view *view) {
    float zoom = (float)view->zoom, w = view->width / zoom, h = view->height / zoom;
    float left = (float)(view->x - view->y) * HALF_W - w / 2,
          top = (float)(view->x + view->y) * HALF_H - h / 2;
    struct screen screen = {left, top, left + w, top + h, zoom};
    loop->quads = 0;
    walk_layer(loop, &screen, 0);
    size_t ground = loop->quads, count = walk_layer(loop, &screen, 1);
    (loop->merges ? merge_actors : sort_all)(loop, view, &screen, count);
    loop->sprites = loop->quads - ground;
}
