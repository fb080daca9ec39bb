#include "cli/load/monitor.h"

#include "cli/connection.h"
#include "client/request.h"
#include "geometry/box.h"

enum { ENDLESS_SIDE = 4096, SURVEY_SIDE = 48 };

static void note_tile(struct map_facts *facts, uint32_t tile) {
    for (size_t i = 0; i < facts->tile_count; i++)
        if (facts->tiles[i] == tile)
            return;
    if (facts->tile_count < MAP_FACTS_MAX_TILES)
        facts->tiles[facts->tile_count++] = tile;
}

static bool read_tiles(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)client;
    struct map_facts *facts = result;
    struct wire_list tiles;
    if (!wire_as_list(wire_find(reply->body, "tiles"), "tiles", &tiles, fault))
        return false;
    for (size_t i = 0; i < tiles.count; i++) {
        int64_t tile;
        if (!wire_as_int(&tiles.items[i], "a tile", 0, UINT32_MAX, &tile, fault))
            return false;
        note_tile(facts, (uint32_t)tile);
    }
    if (facts->tile_count < 2)
        note_tile(facts, 0); /* or no edit would change anything */
    return true;
}

/* Tiles that the map has already are sure to be valid in it. */
static bool survey_tiles(struct monitor *monitor, struct fault *fault) {
    isobake_area area = monitor->facts.area;
    int64_t w = min64(area.w, SURVEY_SIDE), h = min64(area.h, SURVEY_SIDE);
    struct wire_writer *out = request_begin(monitor->client, "get_tiles");
    wire_put_string(out, "map", monitor->map);
    wire_put_int(out, "x", area.x + (area.w - w) / 2);
    wire_put_int(out, "y", area.y + (area.h - h) / 2);
    wire_put_int(out, "w", w);
    wire_put_int(out, "h", h);
    struct request_options reading = {.read = read_tiles, .result = &monitor->facts};
    return succeeded(monitor->client, request_submit(monitor->client, reading, NULL), fault);
}

bool monitor_read_map(struct monitor *monitor, const char *map, bool for_edits,
                      struct fault *fault) {
    isobake_map_info info;
    if (!choose_map(monitor->client, map, monitor->map, &info, fault))
        return false;
    isobake_area area = info.tile_bounds;
    if (info.endless || !area.w || !area.h)
        area = (isobake_area){-ENDLESS_SIDE / 2, -ENDLESS_SIDE / 2, ENDLESS_SIDE, ENDLESS_SIDE};
    monitor->grid = info.grid;
    monitor->facts.area = area;
    monitor->latest.size = sizeof monitor->latest;
    return !for_edits || survey_tiles(monitor, fault);
}

static void count(struct monitor *monitor, struct load_results *results) {
    if (isobake_restarted(monitor->client)) {
        results->restarts++; /* and the counters are another daemon's */
    } else if (monitor->has_baseline) {
        results->bakes += monitor->latest.bakes - monitor->counted.bakes;
        results->hits += monitor->latest.hits - monitor->counted.hits;
        results->misses += monitor->latest.misses - monitor->counted.misses;
    }
    monitor->counted = monitor->latest;
    monitor->has_baseline = true;
}

void monitor_update(struct monitor *monitor, struct load_results *results, bool wait) {
    isobake_client *client = monitor->client;
    isobake_status status = isobake_poll(client, monitor->ticket);
    if (status == ISOBAKE_OK)
        count(monitor, results);
    if (!wait && status != ISOBAKE_PENDING)
        isobake_get_stats(client, &monitor->latest, &monitor->ticket);
    if (wait && isobake_connected(client)) {
        isobake_forget(client, monitor->ticket);
        if (isobake_get_stats(client, &monitor->latest, NULL) == ISOBAKE_OK)
            count(monitor, results);
    }
}
