/* The head of an HTTP request, and checks of its Host and Origin. No I/O. */
#pragma once

#include "daemon/net/net.h"

/* Each field points into the head, and is empty if it is absent. */
struct http_request {
    struct text method, path;
    struct text host, origin, bearer, upgrade;
    struct text websocket_key, websocket_version, websocket_protocols;
};

bool http_parse(struct text head, struct http_request *request);

/* Whether a header's comma-separated value has `word` in it, in any case. */
bool http_lists(struct text value, const char *word);

/* Whether the request names this daemon in a way that a stranger's DNS record cannot: by a number,
 * as localhost, or as one of the site's origins. */
bool http_host_is_trusted(const struct http_request *request, const struct net_site *site);

bool http_origin_is_listed(const struct http_request *request, const struct net_site *site);
bool http_origin_is_host(const struct http_request *request);
