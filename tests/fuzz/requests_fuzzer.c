/* A series of requests to a new service, as messages.h describes. A request's word says how it is
 * sent: "ask" awaits its reply, "post" goes on without, and "leave" hangs up at once.
 *
 * Keywords: server/daemon/rpc server/daemon/ops server/daemon/fields server/engine/worldgen */
#include "fuzz/art.h"
#include "fuzz/fuzz.h"
#include "fuzz/messages.h"
#include "support/local.h"
#include "support/testing.h"

#include <stdlib.h>

enum { MAX_REQUESTS = 24, MAX_STAMPS = 256, BUDGET_BYTES = 8 << 20 };

struct session {
    struct local local;
    void *client;
    struct wire_parser parser;
    struct fuzz_message requests[MAX_REQUESTS];
    struct exchange exchanges[MAX_REQUESTS];
    size_t sent, answered;
    struct {
        uint64_t stamp, pixels;
    } seen[MAX_STAMPS];
};

/* What `load_map` finds as "town.tmx". */
static const char town[] =
    "<map orientation='staggered' infinite='1' tilewidth='8' tileheight='4'>"
    "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='sheet.png'/>"
    "<tile id='0'><properties><property name='cost' type='int' value='3'/></properties>"
    "<animation><frame tileid='1' duration='50'/><frame tileid='2' duration='70'/></animation>"
    "</tile></tileset>"
    "<layer name='ground'><data encoding='csv'>"
    "<chunk x='0' y='0' width='3' height='3'>1,2,3,4,5,6,7,8,1</chunk></data></layer>"
    "<group name='upper' opacity='0.5'><layer name='roofs'/>"
    "<objectgroup name='things'><object id='1' name='well' gid='2' x='4' y='9'/></objectgroup>"
    "<imagelayer name='sky' visible='0' repeatx='1'><image source='tall.png'/></imagelayer>"
    "</group></map>";

static bool has_text(const wire_value *map, const char *key, struct text *text) {
    struct fault fault;
    return wire_as_text(wire_find(map, key), key, text, &fault) && text->size;
}

static void check_stamps(struct session *session, const wire_value *reply) {
    struct wire_list chunks;
    struct text pixels, format = text_of("rgba");
    struct fault fault;
    has_text(reply, "format", &format);
    if (!text_is(format, "rgba") || !wire_as_list(wire_find(reply, "chunks"), "", &chunks, &fault))
        return;
    for (size_t i = 0; i < chunks.count; i++) {
        const wire_value *stamp = wire_find(&chunks.items[i], "stamp");
        EXPECT(stamp);
        if (!wire_as_bin(wire_find(&chunks.items[i], "pixels"), "", &pixels, &fault))
            continue;
        EXPECT(pixels.size == CHUNK_BYTES);
        uint64_t hash = fuzz_hash(pixels.bytes, pixels.size);
        size_t slot = stamp->via.u64 % MAX_STAMPS;
        EXPECT(session->seen[slot].stamp != stamp->via.u64 || session->seen[slot].pixels == hash);
        session->seen[slot].stamp = stamp->via.u64;
        session->seen[slot].pixels = hash;
    }
}

static bool check_reply(struct session *session, const struct exchange *exchange) {
    const wire_value *reply = expect_message(&session->parser, exchange->bytes, exchange->size);
    int64_t epoch = session->local.service->epoch;
    struct text error, message;
    struct fault fault;
    bool ok;
    EXPECT(wire_as_bool(wire_find(reply, "ok"), "ok", &ok, &fault));
    EXPECT(wire_as_int(wire_find(reply, "epoch"), "epoch", epoch, epoch, &epoch, &fault));
    if (ok) {
        check_stamps(session, reply);
    } else {
        EXPECT(has_text(reply, "error", &error) && has_text(reply, "message", &message));
        isobake_status status = status_from_name(error.bytes, error.size);
        EXPECT(status != ISOBAKE_FAILED && status != ISOBAKE_NO_MEMORY);
    }
    return ok;
}

/* True if any of them succeeded. Nobody reads the replies to a client that has left. */
static bool await_all(struct session *session, bool has_left) {
    bool any_ok = false;
    for (; session->answered < session->sent; session->answered++) {
        struct exchange *exchange = &session->exchanges[session->answered];
        local_await(&session->local, exchange);
        if (!has_left)
            any_ok |= check_reply(session, exchange);
        exchange_finish(exchange);
    }
    return any_ok;
}

static uint64_t state_of_sprites(const struct sprite_set *set) {
    return set ? fuzz_hash(set->sprites, set->used * sizeof *set->sprites) + set->image_count : 0;
}

static uint64_t state_of(const struct map_registry *maps) {
    uint64_t state = hash_with(maps->bytes, (uint64_t)maps->last_revision);
    list_for_each (link, &maps->maps) {
        const struct map_entry *served = container_of(link, struct map_entry, link);
        state = hash_with(hash_with(state, (uintptr_t)served->map), (uint64_t)served->revision);
        state = hash_with(state, state_of_sprites(served->sprites));
    }
    return state;
}

static void send_next(struct session *session) {
    const struct map_registry *maps = &session->local.service->engine.maps;
    const struct fuzz_message *request = &session->requests[session->sent];
    bool alone = session->answered == session->sent;
    uint64_t before = state_of(maps);
    int64_t revision = maps->last_revision;
    local_send(&session->local, session->client, &session->exchanges[session->sent++],
               request->bytes, request->size);
    if (text_is(request->word, "leave")) {
        local_leave(&session->local, session->client);
        await_all(session, true);
        session->client = local_join(&session->local);
    } else if (!text_is(request->word, "post")) {
        bool ok = await_all(session, false);
        EXPECT(ok || !alone || state_of(maps) == before);
    }
    EXPECT(maps->last_revision >= revision && maps->bytes <= maps->max_bytes);
}

static const char *maps_folder(void) {
    static bool written;
    if (!written)
        fuzz_write_file(scratch_path("town.tmx"), text_of(town));
    written = true;
    return art_folder();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct session session = {0};
    struct service_options options = {.engine = {.workers = 1,
                                                 .maps_folder = maps_folder(),
                                                 .max_maps = 3,
                                                 .block_bytes = BUDGET_BYTES / 8,
                                                 .cache_bytes = BUDGET_BYTES / 2,
                                                 .max_map_bytes = BUDGET_BYTES,
                                                 .max_reply_bytes = BUDGET_BYTES}};
    struct fault fault;
    EXPECT(local_init(&session.local, options, &fault));
    session.client = local_join(&session.local);

    struct text input = {(const char *)bytes, size};
    while (session.sent < MAX_REQUESTS && messages_next(&input, &session.requests[session.sent]))
        send_next(&session);
    await_all(&session, false);

    local_leave(&session.local, session.client);
    local_finish(&session.local);
    wire_parser_finish(&session.parser);
    for (size_t i = 0; i < session.sent; i++)
        free(session.requests[i].bytes);
    return 0;
}
