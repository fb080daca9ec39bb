/* Fails each allocation of a --watch reload in turn. */
#include "faults/requests.h"

#include "engine/registry/map_watcher.h"
#include "support/counted_allocations.h"
#include "support/map_files.h"
#include "support/waiting.h"

static const char *draft_path, *map_path;

static void write_draft(int width) {
    write_text(draft_path,
               "<map orientation='isometric' width='%d' height='1' tilewidth='64' tileheight='32'>"
               "<tileset firstgid='1' tilewidth='64' tileheight='32'><image source='art.png'/>"
               "</tileset><layer name='ground' width='%d' height='1'><data encoding='csv'>%.*s"
               "</data></layer></map>",
               width, width, 2 * width - 1, "1,1,1");
}

static void save(int width) {
    write_draft(width);
    assert_int_equal(rename(draft_path, map_path), 0);
}

/* It allocates nothing, so it cannot take the failure that is meant for the reload. */
static int64_t served_width(struct party *party) {
    uv_run(&party->local.loop, UV_RUN_NOWAIT);
    return map_registry_find(&party->local.service->engine.maps, text_of("m"))->map->def->cells.x1;
}

static bool has_failed_to_reload(struct party *party) {
    struct engine *engine = &party->local.service->engine;
    return map_watcher_error(&engine->watchers, map_registry_find(&engine->maps, text_of("m")));
}

/* Lets the reload go on to what follows it, which is to watch the folders afresh. */
static void run_a_little(struct party *party) {
    for (int turn = 0; turn < 4; turn++) {
        usleep(1500);
        uv_run(&party->local.loop, UV_RUN_NOWAIT);
    }
}

static void a_reload_without_memory_loses_neither_the_map_nor_the_watch(void **state) {
    (void)state;
    write_plain_png(scratch_path("art.png"), 64, 32, 0xff4080c0);
    draft_path = scratch_path("next");
    map_path = scratch_path("m.tmx");
    save(1);
    int descriptors = 0, kept = 0;
    for (long nth = 1;; nth++) {
        struct party *party = party_start((struct service_options){
            .engine = {.maps_folder = scratch_folder(), .watch = true, .watch_quiet_ms = 1}});
        peer_call(&party->a, "{'op': 'load_map', 'map': 'm', 'file': 'm.tmx'}");
        peer_call(&party->a, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 0, "
                             "'y': 0, 'tile': 1}]}");
        write_draft(2);
        allocations = 0;
        doomed = nth;
        assert_int_equal(rename(draft_path, map_path), 0);
        assert_eventually(served_width(party) == 2 || has_failed_to_reload(party));
        kept += has_failed_to_reload(party); /* now, since a second event may load it after all */
        run_a_little(party);
        bool was_reached = allocations >= nth;
        doomed = 0;

        const wire_value *reply = peer_call(&party->a, "{'op': 'describe', 'map': 'm'}");
        assert_int_equal(field_int(reply, "sprite_count"), 1);
        assert_renders_rightly(&party->a, "'map': 'm', 'viewport': {'w': 8, 'h': 8}");
        save(3);
        assert_eventually(served_width(party) == 3);
        party_end(party);
        save(1);

        descriptors = descriptors ? descriptors : open_descriptors(getpid());
        assert_int_equal(open_descriptors(getpid()), descriptors);
        if (!was_reached)
            break;
    }
    assert_true(kept > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_without_memory_loses_neither_the_map_nor_the_watch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
