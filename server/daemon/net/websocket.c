/* The transport of a ws:// listener. Its greetings are HTTP requests. */
#include "daemon/net/http_server.h"

/* libnng's clients take no frame beyond 1 MiB, so a longer reply goes in several. */
struct frame_writer {
    struct send_queue *unsent;
    uint8_t *last_header;
    size_t unframed, room; /* bytes of the reply beyond this frame, and those that it still needs */
    bool started;
};

static bool start_frame(struct frame_writer *writer) {
    enum { FRAME_BYTES = 1 << 20 };
    static const uint8_t full_headers[2][10] = {
        {WEBSOCKET_BINARY, 127, [7] = FRAME_BYTES >> 16},
        {WEBSOCKET_CONTINUATION, 127, [7] = FRAME_BYTES >> 16},
    };
    struct net_part header = {.bytes = full_headers[writer->started], .size = sizeof *full_headers};
    writer->room = FRAME_BYTES;
    if (writer->unframed <= FRAME_BYTES) {
        writer->room = writer->unframed;
        header.size =
            websocket_header(writer->last_header, full_headers[writer->started][0], writer->room);
        header.bytes = writer->last_header;
    }
    writer->unframed -= writer->room;
    writer->started = true;
    return send_queue_add(writer->unsent, &header, 1);
}

static bool add_to_frames(struct frame_writer *writer, struct net_part part) {
    while (part.size) {
        if (!writer->room && !start_frame(writer))
            return false;
        struct net_part fitting = part;
        if (fitting.size > writer->room)
            fitting.size = writer->room;
        if (!send_queue_add(writer->unsent, &fitting, 1))
            return false;
        writer->room -= fitting.size;
        part.bytes = (const uint8_t *)part.bytes + fitting.size;
        part.size -= fitting.size;
    }
    return true;
}

static bool pack(struct send_queue *unsent, struct net_part route, const struct net_part *parts,
                 size_t count, uint8_t scratch[MAX_HEADER_BYTES]) {
    struct frame_writer writer = {unsent, scratch,
                                  .unframed = route.size + parts_size(parts, count)};
    bool packed = add_to_frames(&writer, route);
    for (size_t i = 0; packed && i < count; i++)
        packed = add_to_frames(&writer, parts[i]);
    return packed;
}

const struct transport websocket_transport = {.parse = websocket_parse,
                                              .pack = pack,
                                              .greet = http_serve,
                                              .refuse_long_greeting = http_refuse_long_head,
                                              .has_close_frames = true};
