#include "daemon/net/http_server.h"

#include "base/array.h"

#include <sha1.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define SUBPROTOCOL "rep.sp.nanomsg.org"

enum { KEY_LENGTH = 24, ACCEPT_LENGTH = 28, MAX_ORIGIN_BYTES = 300 };

static const struct status {
    int code;
    const char *reason, *headers;
} statuses[] = {
    {200, "OK", ""},
    {204, "No Content",
     "Access-Control-Allow-Methods: GET, HEAD\r\n"
     "Access-Control-Allow-Headers: Authorization, If-None-Match\r\n"
     "Access-Control-Max-Age: 7200\r\n"},
    {304, "Not Modified", ""},
    {400, "Bad Request", ""},
    {401, "Unauthorized", "WWW-Authenticate: Bearer\r\n"},
    {403, "Forbidden", ""},
    {404, "Not Found", ""},
    {405, "Method Not Allowed", "Allow: GET, HEAD\r\n"},
    {431, "Request Header Fields Too Large", ""},
    {503, "Service Unavailable", "Retry-After: 1\r\n"},
};

/* Every part of a head has a bounded length, so the head always fits. */
struct response_head {
    char bytes[1024 + MAX_ORIGIN_BYTES];
    size_t size;
};

__attribute__((format(printf, 2, 3))) static void add(struct response_head *head,
                                                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    head->size += (size_t)vsnprintf(head->bytes + head->size, sizeof head->bytes - head->size,
                                    format, arguments);
    va_end(arguments);
}

static void add_status(struct response_head *head, int code) {
    const struct status *status = statuses;
    while (status->code != code && status < statuses + COUNT_OF(statuses) - 1)
        status++;
    char date[40];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &(struct tm){0}));
    add(head, "HTTP/1.1 %d %s\r\nDate: %s\r\n%s", status->code, status->reason, date,
        status->headers);
}

static bool has_content(const struct http_response *response) {
    return response->status != 204 && response->status != 304;
}

static void add_content_headers(struct response_head *head, const struct http_response *response) {
    if (has_content(response))
        add(head, "Content-Type: %.80s\r\nContent-Length: %zu\r\n", response->type,
            response->body.size);
    if (response->etag)
        add(head, "ETag: %.80s\r\n", response->etag);
    add(head, "Cache-Control: no-cache\r\n"
              "Content-Security-Policy: frame-ancestors 'self'\r\n"
              "X-Content-Type-Options: nosniff\r\n");
}

static const struct net *net_of(const struct http_exchange *exchange) {
    return stream_net(exchange->origin->stream);
}

/* Any site can point a name of its own at 127.0.0.1, and its pages then seem to be ours. With a
 * token the name does not matter, since such a page does not know the token. */
static bool host_is_ours(const struct http_exchange *exchange) {
    const struct net *net = net_of(exchange);
    return net->options.has_token || http_host_is_trusted(&exchange->request, &net->site);
}

bool http_origin_is_allowed(const struct http_exchange *exchange) {
    const struct http_request *request = &exchange->request;
    return !request->origin.size || http_origin_is_listed(request, &net_of(exchange)->site) ||
           (http_origin_is_host(request) && host_is_ours(exchange));
}

static bool asks_for_websocket(const struct http_request *request) {
    return text_is(request->method, "GET") && http_lists(request, "upgrade", "websocket");
}

/* A body is never read, so it could not be told from the next request. */
static bool stays_open(const struct http_request *request, const struct http_response *response) {
    return !request->has_body && !asks_for_websocket(request) &&
           !http_lists(request, "connection", "close") &&
           (http_lists(request, "connection", "keep-alive") ||
            (response->is_api && !request->is_version_1_0));
}

void http_respond(const struct http_exchange *exchange, const struct http_response *response) {
    const struct http_request *request = &exchange->request;
    struct response_head head = {.size = 0};
    add_status(&head, response->status);
    add_content_headers(&head, response);
    if (response->is_api)
        add(&head, "Vary: Origin\r\n");
    if (response->is_api && request->origin.size && request->origin.size <= MAX_ORIGIN_BYTES &&
        http_origin_is_allowed(exchange))
        add(&head, "Access-Control-Allow-Origin: %.*s\r\nAccess-Control-Expose-Headers: ETag\r\n",
            (int)request->origin.size, request->origin.bytes);
    if (asks_for_websocket(request))
        add(&head, "Sec-WebSocket-Version: 13\r\n");
    bool keep = stays_open(request, response);
    add(&head, "Connection: %s\r\n\r\n", keep ? "keep-alive" : "close");

    const struct net_part parts[] = {{.bytes = head.bytes, .size = head.size}, response->body};
    bool with_body = has_content(response) && !text_is(request->method, "HEAD");
    stream_answer_greeting(exchange->origin, parts, with_body ? 2 : 1,
                           keep ? THEN_GREETING : THEN_CLOSE);
}

static void refuse(const struct http_exchange *exchange, int status, const char *why) {
    struct http_response response = http_plain_response(status, why);
    http_respond(exchange, &response);
}

void http_refuse_long_head(struct stream *stream) {
    struct http_response response =
        http_plain_response(431, "The request's line and headers are longer than 16 KiB.\n");
    _Static_assert(SMALL_REQUEST_BYTES == 16 << 10, "the message names the limit");
    struct response_head head = {.size = 0};
    add_status(&head, response.status);
    add_content_headers(&head, &response);
    add(&head, "Connection: close\r\n\r\n");
    stream_send(stream,
                (struct net_part[]){{.bytes = head.bytes, .size = head.size}, response.body}, 2);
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

static void upgrade(const struct http_exchange *exchange) {
    const struct http_request *request = &exchange->request;
    if (!http_origin_is_allowed(exchange)) {
        refuse(exchange, 403, "Pages from this origin need --allow-origin.\n");
    } else if (request->websocket_key.size != KEY_LENGTH ||
               !http_lists(request, "sec-websocket-version", "13")) {
        refuse(exchange, 400, "This is not a WebSocket handshake of version 13.\n");
    } else if (!http_lists(request, "sec-websocket-protocol", SUBPROTOCOL)) {
        refuse(exchange, 400, "The subprotocol must be " SUBPROTOCOL ".\n");
    } else {
        char accept[ACCEPT_LENGTH + 1];
        struct response_head head = {.size = 0};
        accept_key(request->websocket_key, accept);
        add(&head,
            "HTTP/1.1 101 Switching Protocols\r\n"
            "Upgrade: websocket\r\n"
            "Connection: Upgrade\r\n"
            "Sec-WebSocket-Accept: %s\r\n"
            "Sec-WebSocket-Protocol: " SUBPROTOCOL "\r\n\r\n",
            accept);
        stream_answer_greeting(exchange->origin,
                               &(struct net_part){.bytes = head.bytes, .size = head.size}, 1,
                               THEN_MESSAGES);
    }
}

/* What a browser asks before it lets a page of another origin send a token. */
static bool is_preflight(const struct http_request *request) {
    return text_is(request->method, "OPTIONS") && request->origin.size &&
           (http_lists(request, "access-control-request-method", "GET") ||
            http_lists(request, "access-control-request-method", "HEAD"));
}

void http_serve(struct stream_request *head) {
    struct http_exchange exchange = {.origin = head};
    const struct http_request *request = &exchange.request;
    const struct net_site *site = &net_of(&exchange)->site;
    const char *wrong =
        http_parse((struct text){(const char *)head->bytes, head->size}, &exchange.request);

    if (wrong)
        refuse(&(struct http_exchange){.origin = head}, 400, wrong);
    else if (is_preflight(request) && http_origin_is_allowed(&exchange))
        http_respond(&exchange, &(struct http_response){204, .is_api = true});
    else if (is_preflight(request))
        refuse(&exchange, 403, "Pages from this origin need --allow-origin.\n");
    else if (!text_is(request->method, "GET") && !text_is(request->method, "HEAD"))
        refuse(&exchange, 405, "Only GET and HEAD are served.\n");
    else if (asks_for_websocket(request))
        upgrade(&exchange);
    else if (!host_is_ours(&exchange))
        refuse(&exchange, 403, "This host name needs --allow-origin.\n");
    else if (site->serve)
        site->serve(site->context, &exchange);
    else
        refuse(&exchange, 404, "There is no such page.\n");
}
