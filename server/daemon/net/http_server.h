/* HTTP on a ws:// listener. A connection has one request at a time, which is either the handshake
 * of a WebSocket or a request for a page, after which another may follow. */
#pragma once

#include "daemon/net/http_request.h"
#include "daemon/net/stream.h"

/* A request for a page. It lasts until its one http_respond(), even if the peer has left. */
struct http_exchange {
    struct http_request request;
    struct stream_request *origin;
};

struct http_response {
    int status;
    const char *type;
    struct net_part body;
    const char *etag; /* with its quotes, or null */

    /* If true, pages from the allowed origins may read the response, and the connection stays open
     * by HTTP's own default. After any other response it stays open only if the request said so,
     * because simple clients of /healthz and /metrics read to the end of the stream. */
    bool is_api;
};

static inline struct http_response http_plain_response(int status, const char *text) {
    return (struct http_response){status, "text/plain; charset=utf-8",
                                  .body = {.bytes = text, .size = strlen(text)}};
}

void http_respond(const struct http_exchange *exchange, const struct http_response *response);

/* Whether the request has no Origin, or comes from a web page that may use the daemon. */
bool http_origin_is_allowed(const struct http_exchange *exchange);

/* The WebSocket transport's `greet`, and its answer to a head that is too long. */
void http_serve(struct stream_request *head);
void http_refuse_long_head(struct stream *stream);
