#include "actor.h"

#include "assets.h"
#include "errors.h"
#include "layout.h"

#include <math.h>

enum { FLASH_MS = 160, LONG_AGO_MS = -60000 };

static const double BODY = 0.4;  /* the side of a footprint, in tiles */
static const double REACH = 1.6; /* of a blow, in tiles */

static const isobake_animation animations[] = {
    [STAND] = {sizeof *animations, "stand", POSE_STAND, .count = 4, .frame_ms = 160},
    [WALK] = {sizeof *animations, "walk", POSE_WALK, .count = 8, .frame_ms = 70},
    [ATTACK] = {sizeof *animations, "attack", POSE_ATTACK, .count = 6, .frame_ms = ATTACK_MS / 6},
    [FALL] = {sizeof *animations, "fall", POSE_FALL, .count = 4, .frame_ms = 90, .once = true},
};

static bool send_sheet(isobake_client *client, const char *name) {
    static const isobake_facing rows[] = {
        ISOBAKE_NORTH, ISOBAKE_NORTH_EAST, ISOBAKE_EAST, ISOBAKE_SOUTH_EAST,
        ISOBAKE_SOUTH, ISOBAKE_SOUTH_WEST, ISOBAKE_WEST, ISOBAKE_NORTH_WEST};
    isobake_image sheet = {sizeof sheet,
                           .name = name,
                           .shared = true,
                           .format = ISOBAKE_PNG,
                           .pixels = asset_load_png(name),
                           .frame_w = POSE_W,
                           .frame_h = POSE_H,
                           .has_anchor = true,
                           .anchor_x = POSE_W / 2,
                           .anchor_y = POSE_H - POSE_FOOT,
                           .facings = rows,
                           .facing_count = SDL_arraysize(rows),
                           .animations = animations,
                           .animation_count = SDL_arraysize(animations)};
    bool sent = sheet.pixels.data && succeeded(client, isobake_put_image(client, &sheet, NULL));
    asset_free(sheet.pixels);
    return sent;
}

bool actor_send_sheets(isobake_client *client) {
    return send_sheet(client, "hero") && send_sheet(client, "skeleton") &&
           send_sheet(client, "slime");
}

struct actor actor_make(const char *sheet, isobake_tile cell, int32_t z, int health) {
    return (struct actor){.sheet = sheet,
                          .at = center_of(cell),
                          .z = z,
                          .cell = cell,
                          .cell_z = z,
                          .facing = ISOBAKE_SOUTH,
                          .action = health ? STAND : FALL,
                          .action_ms = LONG_AGO_MS,
                          .health = health};
}

void actor_act(struct actor *actor, enum action action, int64_t now_ms) {
    if (actor->action == action)
        return;
    actor->action = action;
    actor->action_ms = now_ms;
    actor->striking = action == ATTACK;
}

static isobake_point way_to(const struct actor *actor, isobake_point goal) {
    return (isobake_point){goal.x - actor->at.x, goal.y - actor->at.y};
}

static double length_of(isobake_point way) {
    return sqrt(way.x * way.x + way.y * way.y);
}

double actor_way_left(const struct actor *actor) {
    return length_of(way_to(actor, center_of(actor->cell)));
}

double actor_walk(struct actor *actor, double tiles) {
    isobake_point way = way_to(actor, center_of(actor->cell));
    double length = length_of(way);
    if (length > 0)
        actor->facing = isobake_facing_of(way);
    if (length <= tiles) {
        actor->at = center_of(actor->cell);
        actor->z = actor->cell_z;
        return tiles - length;
    }
    actor->at.x += way.x * tiles / length;
    actor->at.y += way.y * tiles / length;
    actor->z += (actor->cell_z - actor->z) * tiles / length;
    return 0;
}

bool actor_reaches(const struct actor *actor, const struct actor *other) {
    return other->health > 0 && length_of(way_to(actor, other->at)) <= REACH &&
           fabs(actor->z - other->z) < TILE_H;
}

void actor_face(struct actor *actor, const struct actor *other) {
    actor->facing = isobake_facing_of(way_to(actor, other->at));
}

bool actor_strike(struct actor *actor, int64_t now_ms) {
    bool lands = actor->striking && now_ms - actor->action_ms >= BLOW_MS;
    if (lands)
        actor->striking = false;
    if (now_ms - actor->action_ms >= ATTACK_MS)
        actor_act(actor, STAND, now_ms);
    return lands;
}

void actor_wound(struct actor *actor, int64_t now_ms) {
    actor->flash_ms = now_ms + FLASH_MS;
    if (--actor->health == 0)
        actor_act(actor, FALL, now_ms);
}

isobake_sprite actor_sprite(const struct actor *actor, int64_t id, int64_t now_ms) {
    return (isobake_sprite){sizeof(isobake_sprite),
                            .id.number = id,
                            .x = actor->at.x - BODY / 2,
                            .y = actor->at.y - BODY / 2,
                            .w = BODY,
                            .d = BODY,
                            .z = actor->z,
                            .image = actor->sheet,
                            .facing = actor->facing,
                            .animation = animations[actor->action].name,
                            .start_ms = (double)actor->action_ms,
                            .tint = now_ms < actor->flash_ms ? "#ff5050" : NULL};
}
