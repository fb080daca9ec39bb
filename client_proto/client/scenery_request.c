#include "client/scenery_request.h"

#include "client/change_request.h"
#include "client/scenery_reply.h"
#include "client/sprite_moves.h"
#include "client/view_fields.h"

#include <stdio.h>

enum { WATCH_MS = 45000 };

static void put_held(struct wire_writer *out, const struct composer *composer,
                     struct held_map *map) {
    const struct nearby *nearby = &composer->nearby;
    struct box range = composer_has_frame(composer) ? nearby->range : (struct box){0};
    wire_open_array(out, "held");
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++) {
            const struct place_entry *entry = place_table_find(
                &map->places, (struct place){cx, cy, nearby->level}, nearby->round);
            if (!entry || entry->version != map->version ||
                nearby_state(nearby, cx, cy) == CHUNK_LACKING)
                continue;
            wire_put_int(out, NULL, cx);
            wire_put_int(out, NULL, cy);
            wire_put_int(out, NULL, (int64_t)entry->edits);
        }
    }
    wire_close(out);
}

static void put_wanted_places(struct wire_writer *out, const char *key, const struct wants *wants,
                              int level) {
    wire_open_array(out, key);
    for (const struct place *place = wants->places; place < wants->places + wants->count; place++) {
        if (place->level == level)
            wire_put_int(out, NULL, place->x);
        if (place->level == level && level == LEVEL_OF_TERRAIN)
            wire_put_int(out, NULL, place->y);
    }
    wire_close(out);
}

static void put_wants(struct wire_writer *out, const struct wants *wants,
                      const struct held_sheets *sheets) {
    put_wanted_places(out, "want_terrain", wants, LEVEL_OF_TERRAIN);
    put_wanted_places(out, "want_tiles", wants, LEVEL_OF_TILES);
    wire_open_array(out, "want_images");
    for (size_t i = 0; i < sheets->count; i++)
        if (sheets->items[i].wanted_in == wants->frame)
            wire_put_string(out, NULL, sheets->items[i].name);
    wire_close(out);
}

static void put_view(struct wire_writer *out, isobake_view view, int32_t margin) {
    view.width = widened_side(view.width, margin);
    view.height = widened_side(view.height, margin);
    view.time_ms = 0;
    view_put(out, &view);
    view_put_format(out, &view);
    wire_put_int(out, "wait_ms", max64(view.wait_ms, 0));
    request_put_flag(out, "blocks", view.blocks);
    request_put_flag(out, "pickable", view.pickable);
}

/* Only names that the map is known to have, since a wrong one would fail the whole request. */
static void put_effects(struct wire_writer *out, const struct effect_settings *effects,
                        const struct held_map *map) {
    if (can_block_light(effects->blocked_by, map))
        wire_put_string(out, "blocked_by", effects->blocked_by);
    wire_open_array(out, "tints");
    for (size_t i = 0; i < effects->tint_count; i++) {
        const struct tint *tint = &effects->tints[i];
        char color[sizeof "#rrggbb"];
        if (!tint_is_baked(tint, map))
            continue;
        snprintf(color, sizeof color, "#%02x%02x%02x", tint->color & 0xff, tint->color >> 8 & 0xff,
                 tint->color >> 16 & 0xff);
        wire_open_map(out, NULL);
        wire_put_text(out, "layer", tint->layer);
        wire_put_string(out, "color", color);
        wire_put_double(out, "opacity", (tint->color >> 24) / 255.0);
        wire_close(out);
    }
    wire_close(out);
}

isobake_status ask_for_scenery(isobake_client *client, const isobake_view *view, uint64_t choices) {
    struct update_state *state = &client->updates;
    struct held_map *map = &state->shown->held;
    isobake_ticket ticket;
    state->shown->has_changed = false;
    state->asked.map = state->shown;
    state->asked.choices = choices;
    state->asked.view = *view;
    state->asked.has_moves = state->move_count && !state->skips_moves;
    state->skips_moves = false;

    struct wire_writer *out = request_begin(client, "scenery");
    state->asked.own_changes = state->own_changes;
    put_view(out, *view, client->lookahead);
    put_effects(out, &state->effects, map);
    if (state->asked.has_moves)
        sprite_moves_put(out, state->moves, state->move_count);
    put_held_stamps(out, &client->builder.cache);
    put_held(out, &state->composer, map);
    put_wants(out, &state->composer.wants, &map->sheets);
    wire_put_int(out, "version", (int64_t)map->version);
    wire_put_int(out, "sprites_version", state->missed_sprite ? 0 : (int64_t)map->sprites_version);
    wire_put_int(out, "images_version", (int64_t)map->images_version);
    wire_put_int(out, "preload_bytes",
                 (int64_t)(preload_bytes(&client->builder.cache) & MAX_SAFE_INTEGER));
    client->frame_is_update = true;
    struct request_options options = {read_scenery, NULL, CHANNEL_FRAMES, .has_pixels = true};
    return request_submit(client, options, &ticket);
}

/* A reply to `scenery` may have told of the change already. */
static bool read_watch(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    struct known_map *map = result;
    int64_t revision, sprite_revision;
    (void)client;
    if (!reply_int(reply->body, "revision", 0, INT64_MAX, &revision, fault) ||
        !reply_int(reply->body, "sprite_revision", 0, INT64_MAX, &sprite_revision, fault))
        return false;
    map->has_changed |= reply->epoch != map->epoch || revision > map->held.revision ||
                        sprite_revision > map->sprite_revision;
    return true;
}

isobake_status open_watch(isobake_client *client) {
    struct update_state *state = &client->updates;
    struct known_map *map = state->shown;
    struct wire_writer *out = request_begin(client, "watch");
    wire_put_string(out, "map", map->held.name);
    wire_put_int(out, "epoch", map->epoch);
    wire_put_int(out, "revision", map->held.revision);
    wire_put_int(out, "sprite_revision", map->sprite_revision);
    wire_put_int(out, "wait_ms", WATCH_MS);
    wire_put_int(out, "watcher", state->watcher);
    struct request_options options = {read_watch, map, CHANNEL_WATCH, .extra_ms = WATCH_MS};
    return request_submit(client, options, &state->watch);
}
