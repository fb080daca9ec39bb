#include "cli/load/actor.h"

#include "base/hash.h"

#include <math.h>

enum {
    SWEEP_GAP = 8, /* tiles from one pass to the next, which a phone's screen spans twice over */
    EDIT_REACH = 4,
    SCATTER_REACH = 16 /* at zoom 1, which is about a desktop's screen */
};

static double draw(struct actor *actor, struct random_range range) {
    double share = (double)(hash_with(actor->seed, actor->draws++) >> 11) * 0x1p-53;
    return range.low + (range.high - range.low) * share;
}

static double draw_whole(struct actor *actor, struct random_range range) {
    return fmin(floor(draw(actor, (struct random_range){range.low, range.high + 1})), range.high);
}

static double draw_coordinate(struct actor *actor, struct coordinate coordinate, double start,
                              double span) {
    double value = draw(actor, coordinate.range);
    return coordinate.is_percent ? start + span * value / 100 : value;
}

static isobake_point draw_place(struct actor *actor, struct coordinate x, struct coordinate y) {
    isobake_area area = actor->facts->area;
    double across = draw_coordinate(actor, x, area.x, area.w);
    return (isobake_point){across, draw_coordinate(actor, y, area.y, area.h)};
}

static void turn(struct actor *actor, double most) {
    double angle = atan2(actor->heading.y, actor->heading.x);
    angle += draw(actor, (struct random_range){-most, most});
    actor->heading = (isobake_point){cos(angle), sin(angle)};
}

void actor_init(struct actor *actor, const struct load_script *script,
                const struct map_facts *facts, uint64_t seed) {
    const struct coordinate anywhere = {{0, 100}, true};
    *actor = (struct actor){.zoom = 1, .script = script, .facts = facts, .seed = seed};
    actor->position = draw_place(actor, anywhere, anywhere);
    turn(actor, M_PI);
}

static int32_t draw_nearby(struct actor *actor, double position, double reach, double start,
                           double span) {
    double last = start + span - 1, centre = fmin(fmax(floor(position), start), last);
    return (int32_t)draw_whole(
        actor, (struct random_range){fmax(centre - reach, start), fmin(centre + reach, last)});
}

static uint32_t draw_tile(struct actor *actor, const struct script_step *step) {
    const struct map_facts *facts = actor->facts;
    if (step->has_tile || !facts->tile_count)
        return (uint32_t)draw_whole(actor, step->tile);
    struct random_range index = {0, (double)facts->tile_count - 1};
    return facts->tiles[(size_t)draw_whole(actor, index)];
}

static void edit(struct actor *actor, const struct script_step *step, double reach) {
    isobake_area area = actor->facts->area;
    isobake_tile_change change;
    change.x = draw_nearby(actor, actor->position.x, reach, area.x, area.w);
    change.y = draw_nearby(actor, actor->position.y, reach, area.y, area.h);
    change.tile = draw_tile(actor, step);
    if (actor->change_count < ACTOR_MAX_CHANGES)
        actor->changes[actor->change_count++] = change;
}

static void scatter(struct actor *actor, const struct script_step *step) {
    for (int left = (int)draw_whole(actor, step->count); left > 0; left--)
        edit(actor, step, floor(SCATTER_REACH / actor->zoom));
}

/* Bouncing at a shallow angle zigzags over all of the map. */
static void aim_sweep(struct actor *actor) {
    double width = actor->facts->area.w, length = hypot(width, SWEEP_GAP);
    actor->heading = (isobake_point){copysign(width / length, actor->heading.x),
                                     copysign(SWEEP_GAP / length, actor->heading.y)};
}

static void begin_step(struct actor *actor, const struct script_step *step) {
    actor->kind = step->kind;
    actor->seconds_left = draw(actor, step->seconds);
    actor->speed = draw(actor, step->speed);
    actor->target_zoom = draw(actor, step->zoom);
    actor->target = draw_place(actor, step->x, step->y);
    if (step->kind == STEP_MOVE)
        actor->seconds_left =
            hypot(actor->target.x - actor->position.x, actor->target.y - actor->position.y) /
            actor->speed;
    else if (step->kind == STEP_SWEEP)
        aim_sweep(actor);
    else if (step->kind == STEP_EDIT)
        edit(actor, step, EDIT_REACH);
    else if (step->kind == STEP_SCATTER)
        scatter(actor, step);
}

/* Reflects a position back into the range, once for each time that it has passed an end. */
static void bounce(double *position, double *heading, double start, double span) {
    double along = *position - start;
    along -= 2 * span * floor(along / (2 * span));
    *heading = along > span ? -*heading : *heading;
    *position = start + (along > span ? 2 * span - along : along);
}

static void stride(struct actor *actor, double seconds) {
    isobake_area area = actor->facts->area;
    actor->position.x += actor->heading.x * actor->speed * seconds;
    actor->position.y += actor->heading.y * actor->speed * seconds;
    bounce(&actor->position.x, &actor->heading.x, area.x, area.w);
    bounce(&actor->position.y, &actor->heading.y, area.y, area.h);
}

static void play(struct actor *actor, double seconds) {
    double share = seconds < actor->seconds_left ? seconds / actor->seconds_left : 1;
    actor->seconds_left -= seconds;
    if (actor->kind == STEP_JUMP || actor->kind == STEP_MOVE) {
        actor->position.x += (actor->target.x - actor->position.x) * share;
        actor->position.y += (actor->target.y - actor->position.y) * share;
    } else if (actor->kind == STEP_WALK) {
        turn(actor, sqrt(seconds)); /* so that a path winds alike at every frame rate */
        stride(actor, seconds);
    } else if (actor->kind == STEP_SWEEP) {
        stride(actor, seconds);
    } else if (actor->kind == STEP_ZOOM) {
        actor->zoom = actor->target_zoom * pow(actor->zoom / actor->target_zoom, 1 - share);
    }
}

void actor_advance(struct actor *actor, double seconds) {
    const struct load_script *script = actor->script;
    for (size_t begun = 0; seconds > 0;) {
        if (actor->seconds_left <= 0) {
            if (begun++ == script->count)
                return;
            begin_step(actor, &script->steps[actor->next_step]);
            actor->next_step = (actor->next_step + 1) % script->count;
        }
        double spent = fmin(seconds, actor->seconds_left);
        play(actor, spent);
        seconds -= spent;
    }
}
