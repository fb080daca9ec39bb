/* The client asks only when its frame, or the margin around it, lacks something. Otherwise it keeps
 * one `watch` open, and is silent. */
#include "client/update.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/sized_struct.h"
#include "client/request.h"
#include "client/scenery_request.h"
#include "client/sprite_moves.h"
#include "client/view_effects.h"
#include "scene/frame_pick.h"

#include <stdlib.h>

enum { MAX_ROUND_TRIPS = 16 }; /* of one await_frame() */

static void close_watch(isobake_client *client) {
    request_cancel(client, client->updates.watch);
    client->updates.watch.id = 0;
}

void update_state_finish(isobake_client *client) {
    struct update_state *state = &client->updates;
    close_watch(client);
    for (int i = 0; i < KNOWN_MAPS; i++)
        held_map_finish(&state->maps[i].held);
    composer_finish(&state->composer, &client->builder.cache.callbacks);
    wire_writer_finish(&state->moves_now);
    wire_writer_finish(&state->moves_sent);
    free(state->actors);
    free(state->moves);
    free(state->tints);
    free(state->blocks.items);
}

static bool is_asking(const isobake_client *client) {
    return client->frame_ticket.id && client->frame_is_update;
}

void update_interrupt(isobake_client *client) {
    struct update_state *state = &client->updates;
    if (!is_asking(client) || !state->asked.map)
        return;
    state->asked.map->has_changed = true;
    wire_writer_reset(&state->moves_sent);
}

static uint64_t hash_names(uint64_t hash, const char *const *names) {
    for (; names && *names; names++)
        hash = hash_bytes(hash, *names, strlen(*names));
    return hash_with(hash, 0);
}

/* A hash of all in the view that decides what a reply holds, apart from where it looks. */
static uint64_t hash_choices(const struct update_state *state, const isobake_view *view) {
    const struct effect_settings *effects = &state->effects;
    const struct held_map *map = &state->shown->held;
    uint64_t hash = view->without_sprites | view->pickable << 1 | view->blocks << 2;
    if (can_block_light(effects->blocked_by, map))
        hash = hash_bytes(hash, effects->blocked_by, strlen(effects->blocked_by));
    for (size_t i = 0; i < effects->tint_count; i++) {
        const struct tint *tint = &effects->tints[i];
        if (tint_is_baked(tint, map))
            hash = hash_bytes(hash_with(hash, tint->color), tint->layer.bytes, tint->layer.size);
    }
    if (view->visible_layers)
        hash = hash_bytes(hash_with(hash, view->visible_layer_count), view->visible_layers,
                          view->visible_layer_count * sizeof *view->visible_layers);
    return hash_names(hash_names(hash, view->hide), view->show) | 1;
}

/* The map of that name, or else the one that was shown longest ago, emptied. */
static struct known_map *find_map(isobake_client *client, const char *name) {
    struct update_state *state = &client->updates;
    struct known_map *oldest = state->maps;
    for (struct known_map *map = state->maps; map < state->maps + KNOWN_MAPS; map++) {
        if (map->last_shown && !strcmp(map->held.name, name))
            return map;
        oldest = map->last_shown < oldest->last_shown ? map : oldest;
    }
    if (is_asking(client) && state->asked.map == oldest)
        request_cancel(client, client->frame_ticket);
    held_map_finish(&oldest->held);
    *oldest = (struct known_map){0};
    memcpy(oldest->held.name, name, strlen(name));
    return oldest;
}

/* A map that is not shown is not watched, so it must be asked about when it is shown again. */
static void show_map(isobake_client *client, const char *name) {
    struct update_state *state = &client->updates;
    if (!state->shown || strcmp(state->shown->held.name, name)) {
        close_watch(client);
        state->shown = find_map(client, name);
        state->shown->choices = 0;
        state->composer.is_outdated = true;
        wire_writer_reset(&state->moves_sent);
    }
    state->shown->last_shown = ++state->frames;
}

static void note_failure(isobake_client *client, isobake_status status) {
    struct update_state *state = &client->updates;
    bool blames_moves =
        state->asked.has_moves && (status == ISOBAKE_READ_ONLY || status == ISOBAKE_BAD_REQUEST ||
                                   status == ISOBAKE_TOO_LARGE);
    state->asked.map->has_changed = true;
    /* A map that was replaced may have lost a layer that the request named for its effects. */
    if (status == ISOBAKE_BAD_REQUEST && (state->effects.tint_count || state->effects.blocked_by)) {
        held_layers_finish(&state->asked.map->held.layers);
        state->asked.map->held.version = 2; /* the daemon gives only odd ones */
        state->composer.is_outdated = true;
    }
    if (status == ISOBAKE_UNKNOWN_MAP)
        state->asked.map->choices = 0;
    if (status == ISOBAKE_UNKNOWN_OP)
        state->old_daemon = client->epoch;
    state->skips_moves = blames_moves;
    if (blames_moves)
        state->refusal = client->fault;
    else
        wire_writer_reset(&state->moves_sent);
}

/* The status of the reply to `scenery`, or ISOBAKE_PENDING if none came. */
static isobake_status take_replies(isobake_client *client, bool waits) {
    struct update_state *state = &client->updates;
    requests_tend(client);
    isobake_status watched = state->watch.id ? isobake_poll(client, state->watch) : ISOBAKE_PENDING;
    if (watched != ISOBAKE_PENDING)
        state->watch.id = 0;
    state->shown->has_changed |= watched != ISOBAKE_OK && watched != ISOBAKE_PENDING;
    if (!is_asking(client))
        return ISOBAKE_PENDING;
    isobake_status status = (waits ? isobake_wait : isobake_poll)(client, client->frame_ticket);
    if (status != ISOBAKE_OK && status != ISOBAKE_PENDING)
        note_failure(client, status);
    return status;
}

static bool copy_actors(struct update_state *state, isobake_view *view) {
    if (!view->actor_count || view->actors->size == sizeof *view->actors)
        return true;
    if (!ARRAY_RESERVE(state->actors, state->actor_capacity, view->actor_count))
        return false;
    for (size_t i = 0; i < view->actor_count; i++)
        sized_array_read(&state->actors[i], sizeof *state->actors, view->actors, i);
    view->actors = state->actors;
    return true;
}

/* Applies the view's moves to the held sprites. `problem` is set for the first malformed one. */
static void make_moves(struct update_state *state, const isobake_view *view,
                       struct fault *problem) {
    struct held_map *map = &state->shown->held;
    state->move_count = 0;
    state->missed_sprite = false;
    for (size_t i = 0; i < view->move_count; i++) {
        isobake_move *move = &state->moves[state->move_count];
        struct fault fault;
        sized_array_read(move, sizeof *move, view->moves, i);
        move->size = sizeof *move;
        if (move_check(move, &fault)) {
            state->missed_sprite |= !held_sprites_move(&map->sprites, &map->sheets, move);
            state->move_count++;
        } else if (!problem->status) {
            *problem = fault;
            blame_sprite(problem, "moves: sprite", move->id);
        }
    }
    if (!state->move_count)
        state->refusal.status = ISOBAKE_OK;
}

static bool moves_have_changed(struct update_state *state) {
    struct wire_writer *now = &state->moves_now, *sent = &state->moves_sent, earlier = *sent;
    if (!state->move_count) {
        wire_writer_reset(sent);
        return false;
    }
    wire_writer_reset(now);
    wire_open_map(now, NULL);
    sprite_moves_put(now, state->moves, state->move_count);
    bool are_same =
        !now->failed && now->size == sent->size && !memcmp(now->bytes, sent->bytes, now->size);
    if (are_same || state->skips_moves)
        return false;
    *sent = *now;
    *now = earlier;
    return true;
}

/* Whether the last reply listed the blocks of exactly this view and its margin. */
static bool has_blocks(const struct update_state *state, const isobake_view *view) {
    struct box world = scene_view_of(view, state->shown->held.grid, state->composer.margin).world;
    return !memcmp(&world, &state->blocks_box, sizeof world);
}

/* ISOBAKE_PENDING if it asked, and ISOBAKE_OK if there was no need. */
static isobake_status ask_or_watch(isobake_client *client, const isobake_view *view) {
    struct update_state *state = &client->updates;
    const struct known_map *map = state->shown;
    if (moves_have_changed(state) || state->composer.lacks_parts || map->has_changed ||
        !client_socket_is_connected(client->socket) || (view->blocks && !has_blocks(state, view))) {
        request_cancel(client, client->frame_ticket);
        return ask_for_scenery(client, view, hash_choices(state, view));
    }
    if (!state->watcher)
        state->watcher = (int64_t)(hash_with((uintptr_t)client, (uint64_t)clock_now()) >> 11 | 1);
    return state->watch.id || open_watch(client) == ISOBAKE_PENDING ? ISOBAKE_OK
                                                                    : client->fault.status;
}

/* Until the first reply, a frame that isobake_get_frame() fetched for the same map stands in. */
static void compose(isobake_client *client, const isobake_view *view, struct fault *problem) {
    struct update_state *state = &client->updates;
    struct frame_builder *builder = &client->builder;
    struct held_map *map = &state->shown->held;
    isobake_frame fetched = builder->shown.frame, *frame = &builder->shown.frame;
    struct fault fault;
    bool is_current = state->shown->choices == hash_choices(state, view);
    state->composer.is_outdated |= map->is_current != is_current;
    state->composer.margin = client->lookahead;
    map->is_current = is_current;
    map->is_behind = state->shown->own_changes != state->own_changes;
    if (!composer_run(&state->composer, map, &builder->cache, view, &state->effects, frame,
                      &fault) &&
        !problem->status)
        *problem = fault;
    if (!map->version && !strcmp(client->fetched_map, map->name)) {
        *frame = fetched;
        frame->complete = false;
        frame_builder_place(builder, view);
        return;
    }
    *client->fetched_map = '\0';
    frame_builder_forget(builder);
    /* A move may be bringing a sprite into view. */
    frame->complete &= !state->missed_sprite || state->refusal.status || view->without_sprites;
    if (view->blocks) {
        frame->blocks = state->blocks.items;
        frame->block_count = state->blocks.count;
        frame->complete &= box_encloses(state->blocks_box, state->composer.view.world);
    }
}

static bool check_view(isobake_client *client, const isobake_view *view) {
    struct fault *fault = &client->fault;
    if (!view->map || !*view->map || strlen(view->map) > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "view.map must be a name of 1 to %d bytes",
                    MAX_NAME_BYTES);
    if (client->builder.cache.atlas.side && view->format != ISOBAKE_RGBA)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "view.format must be ISOBAKE_RGBA for quads");
    return scene_view_check(view, fault);
}

static bool read_arrays(struct update_state *state, isobake_view *view, struct fault *fault) {
    struct effect_settings *effects = &state->effects;
    if (!copy_actors(state, view) ||
        !ARRAY_RESERVE(state->moves, state->move_capacity, view->move_count) ||
        !ARRAY_RESERVE(state->tints, state->tint_capacity, view->tint_count))
        return fail_no_memory(fault);
    *effects = (struct effect_settings){.tints = state->tints,
                                        .tint_count = view->tint_count,
                                        .revealed = view->reveal,
                                        .revealed_count = view->reveal_count};
    return view_read_lighting(view, &effects->lighting, state->sources, &effects->blocked_by,
                              fault) &&
           view_read_tints(view, state->tints, fault) &&
           view_read_reveal_opacity(view, &effects->reveal_opacity, fault);
}

static isobake_status run_frame(isobake_client *client, isobake_view view, bool waits) {
    struct update_state *state = &client->updates;
    struct fault problem;
    if (!check_view(client, &view) || !read_arrays(state, &view, &client->fault))
        return client->fault.status;
    problem.status = ISOBAKE_OK;
    show_map(client, view.map);
    isobake_status replied = take_replies(client, waits), asked = ISOBAKE_PENDING;
    if (replied != ISOBAKE_OK && replied != ISOBAKE_PENDING)
        problem = client->fault;
    make_moves(state, &view, &problem);
    compose(client, &view, &problem);
    if (!is_asking(client) && replied != ISOBAKE_UNKNOWN_OP)
        asked = ask_or_watch(client, &view);
    if (asked != ISOBAKE_OK && asked != ISOBAKE_PENDING)
        return asked;
    if (!problem.status && !state->refusal.status)
        return replied == ISOBAKE_OK ? ISOBAKE_OK : asked;
    client->fault = problem.status ? problem : state->refusal;
    return client->fault.status;
}

isobake_status update_frame(isobake_client *client, const isobake_view *view) {
    return run_frame(client, *view, false);
}

isobake_status await_frame(isobake_client *client, const isobake_view *view) {
    struct update_state *state = &client->updates;
    /* Forces a request, since another client may have changed the map. */
    state->own_changes++;
    isobake_status status = run_frame(client, *view, false);
    for (int trip = 0; trip < MAX_ROUND_TRIPS && is_asking(client); trip++) {
        status = run_frame(client, *view, true);
        if (status != ISOBAKE_OK || client->builder.shown.frame.complete ||
            (state->was_pending && !state->shown->held.is_behind))
            break;
    }
    return status;
}

isobake_status isobake_pick_frame(isobake_client *client, isobake_point screen,
                                  isobake_picked *picked) {
    isobake_picked found;
    if (!sized_check(picked, "picked", &client->fault) ||
        !frame_pick(&client->updates.composer, screen, &found, &client->fault))
        return client->fault.status;
    sized_write(picked, &found, sizeof found);
    return ISOBAKE_OK;
}

const isobake_terrain *isobake_frame_terrain(isobake_client *client) {
    struct composer *composer = &client->updates.composer;
    return composer_has_frame(composer) ? &composer->wants.terrain : NULL;
}
