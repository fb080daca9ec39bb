/* The routes under /maps/: web-map tiles and still pictures. */
#pragma once

#include "daemon/net/http_server.h"
#include "daemon/rpc/service.h"

/* Answers now or later. `path` is what follows "/maps/". The connection becomes a client of the
 * service, so the limits and the fairness of any request apply. */
void serve_picture(struct service *service, const struct http_exchange *exchange, struct text path);
