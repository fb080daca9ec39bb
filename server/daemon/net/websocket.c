/* The greeting on a ws:// listener: an HTTP request, for a WebSocket or for one page. */
#include "daemon/net/http_request.h"
#include "daemon/net/stream.h"

#include "base/array.h"

#include <sha1.h>
#include <stdio.h>

#define SUBPROTOCOL "rep.sp.nanomsg.org"

enum { KEY_LENGTH = 24, ACCEPT_LENGTH = 28 };

static const char *reason_for(int status) {
    static const struct {
        int status;
        const char *reason;
    } reasons[] = {{200, "OK"},        {400, "Bad Request"}, {401, "Unauthorized"},
                   {403, "Forbidden"}, {404, "Not Found"},   {405, "Method Not Allowed"}};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].status == status)
            return reasons[i].reason;
    return "Service Unavailable";
}

static void send_page(struct stream *stream, struct net_page page, bool with_body) {
    char head[512];
    snprintf(head, sizeof head,
             "HTTP/1.1 %d %s\r\n"
             "Content-Type: %.80s\r\n"
             "Content-Length: %zu\r\n"
             "%s"
             "Cache-Control: no-cache\r\n"
             "Content-Security-Policy: frame-ancestors 'self'\r\n"
             "X-Content-Type-Options: nosniff\r\n"
             "Connection: close\r\n\r\n",
             page.status, reason_for(page.status), page.type, page.body.size,
             page.status == 401   ? "WWW-Authenticate: Bearer\r\n"
             : page.status == 405 ? "Allow: GET, HEAD\r\n"
                                  : "");
    const struct net_part parts[] = {{.bytes = head, .size = strlen(head)}, page.body};
    stream_send(stream, parts, with_body ? 2 : 1);
}

static bool refuse_with_page(struct stream *stream, int status, const char *why) {
    send_page(stream, net_plain_page(status, why), true);
    return false;
}

/* RFC 6455, section 4.2.2: the SHA-1 of the key and a fixed text, in base 64. */
static void accept_key(struct text key, char accept[ACCEPT_LENGTH + 1]) {
    static const uint8_t suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digest[SHA1_DIGEST_LENGTH + 1] = {0};
    SHA1_CTX hash;
    SHA1Init(&hash);
    SHA1Update(&hash, (const uint8_t *)key.bytes, key.size);
    SHA1Update(&hash, suffix, sizeof suffix - 1);
    SHA1Final(digest, &hash);
    for (int i = 0, bit = 0; i < ACCEPT_LENGTH - 1; i++, bit += 6)
        accept[i] = digits[(digest[bit / 8] << 8 | digest[bit / 8 + 1]) >> (10 - bit % 8) & 63];
    accept[ACCEPT_LENGTH - 1] = '=';
    accept[ACCEPT_LENGTH] = '\0';
}

/* Any site can point a name of its own at 127.0.0.1, and its pages then seem to be ours. With a
 * token the name does not matter, since such a page does not know the token. */
static bool host_is_ours(const struct net *net, const struct http_request *request) {
    return net->options.has_token || http_host_is_trusted(request, &net->site);
}

/* Only browsers send an origin, and they always do. */
static bool origin_is_allowed(const struct net *net, const struct http_request *request) {
    return !request->origin.size || http_origin_is_listed(request, &net->site) ||
           (http_origin_is_host(request) && host_is_ours(net, request));
}

static bool upgrade(struct stream *stream, const struct http_request *request) {
    if (!origin_is_allowed(stream_net(stream), request))
        return refuse_with_page(stream, 403, "Pages from this origin need --allow-origin.\n");
    if (request->websocket_key.size != KEY_LENGTH || !http_lists(request->websocket_version, "13"))
        return refuse_with_page(stream, 400, "This is not a WebSocket handshake of version 13.\n");
    if (!http_lists(request->websocket_protocols, SUBPROTOCOL))
        return refuse_with_page(stream, 400, "The subprotocol must be " SUBPROTOCOL ".\n");

    char accept[ACCEPT_LENGTH + 1], head[256];
    accept_key(request->websocket_key, accept);
    snprintf(head, sizeof head,
             "HTTP/1.1 101 Switching Protocols\r\n"
             "Upgrade: websocket\r\n"
             "Connection: Upgrade\r\n"
             "Sec-WebSocket-Accept: %s\r\n"
             "Sec-WebSocket-Protocol: " SUBPROTOCOL "\r\n\r\n",
             accept);
    stream_send(stream, &(struct net_part){.bytes = head, .size = strlen(head)}, 1);
    return true;
}

static struct net_page find_page(const struct net *net, const struct http_request *request) {
    if (!host_is_ours(net, request))
        return net_plain_page(403, "This host name needs --allow-origin.\n");
    struct net_page page = net_plain_page(404, "There is no such page.\n");
    struct net_page_query query = {request->path, request->bearer};
    if (net->site.page)
        net->site.page(net->site.context, &query, &page);
    return page;
}

static bool greet(struct stream *stream, struct text head) {
    struct http_request request;
    if (!http_parse(head, &request))
        return refuse_with_page(stream, 400, "This is not an HTTP request.\n");
    bool get = text_is(request.method, "GET");
    if (!get && !text_is(request.method, "HEAD"))
        return refuse_with_page(stream, 405, "Only GET and HEAD are served.\n");
    if (get && http_lists(request.upgrade, "websocket"))
        return upgrade(stream, &request);
    send_page(stream, find_page(stream_net(stream), &request), get);
    return false;
}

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

const struct transport websocket_transport = {
    .parse = websocket_parse, .pack = pack, .greet = greet};
