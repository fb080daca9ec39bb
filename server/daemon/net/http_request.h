/* The head of an HTTP request (RFC 9112), and checks of its Host and Origin. No I/O. */
#pragma once

#include "daemon/net/net.h"

/* Each text points into the head, has no control characters, and is empty if it is absent. */
struct http_request {
    struct text method;
    struct text path, query; /* as they were sent */
    bool is_version_1_0;
    bool has_body;
    struct text headers; /* all of their lines */
    struct text host, origin, bearer, websocket_key;
};

/* Null, or a sentence that says what is wrong. */
const char *http_parse(struct text head, struct http_request *request);

/* Goes through the members of a header that is a comma-separated list, on any number of lines.
 * Start with `lines` set to the request's `headers`. */
struct http_list {
    const char *name;
    struct text lines, members;
};

bool http_list_next(struct http_list *list, struct text *member);

/* Whether such a header has `word` in it, in any case. */
bool http_lists(const struct http_request *request, const char *name, const char *word);

/* Whether If-None-Match names this ETag, which includes its quotes. */
bool http_has_etag(const struct http_request *request, const char *etag);

/* Whether the request names this daemon in a way that a stranger's DNS record cannot: by a number,
 * as localhost, or as one of the site's origins. */
bool http_host_is_trusted(const struct http_request *request, const struct net_site *site);

bool http_origin_is_listed(const struct http_request *request, const struct net_site *site);
bool http_origin_is_host(const struct http_request *request);
