/* The scripts of `isobake load`: read, and then played.
 *
 * Keywords: server/cli/load/script.c */
#include "cli/load/actor.h"
#include "fuzz/fuzz.h"
#include "geometry/grid.h"
#include "wire/protocol.h"

#include <math.h>

enum { FRAMES = 40 };

/* Whatever a script says, the daemon must be able to take the requests that come of it. */
static void check_actor(const struct actor *actor) {
    isobake_area area = actor->facts->area;
    EXPECT(fabs(actor->position.x) <= GRID_LIMIT + 1 && fabs(actor->position.y) <= GRID_LIMIT + 1);
    EXPECT(actor->zoom > MIN_ZOOM * 0.999 && actor->zoom < MAX_ZOOM * 1.001);
    for (size_t i = 0; i < actor->change_count; i++) {
        const isobake_tile_change *change = &actor->changes[i];
        EXPECT(change->x >= area.x && change->x < area.x + area.w);
        EXPECT(change->y >= area.y && change->y < area.y + area.h);
    }
}

static void play(const struct load_script *script, struct random *random) {
    static const double frame_times[] = {0.001, 1.0 / 60, 1, 100};
    struct map_facts facts = {.area = {-3, 5, 1, 1}, .tiles = {7, 8}};
    facts.area.w <<= random_int(random, 0, 12);
    facts.area.h <<= random_int(random, 0, 12);
    facts.tile_count = (size_t)random_int(random, 0, 2);
    struct actor actor;
    actor_init(&actor, script, &facts, random_next(random));
    for (int frame = 0; frame < FRAMES; frame++) {
        actor_advance(&actor, frame_times[random_int(random, 0, 3)]);
        check_actor(&actor);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct load_script script;
    struct fault fault = {0};
    if (script_parse(&script, (struct text){(const char *)bytes, size}, &fault)) {
        struct random random = fuzz_random(bytes, size);
        EXPECT(script.count > 0);
        play(&script, &random);
        script_finish(&script);
    } else {
        EXPECT(fault_is_explained(&fault) && !script.steps);
        EXPECT(!strncmp(fault.message, "line ", strlen("line ")) ||
               strstr(fault.message, "no steps"));
    }
    return 0;
}
