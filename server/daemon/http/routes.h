/* What a ws:// listener serves over HTTP: the viewer, pictures, /metrics and /healthz. */
#pragma once

#include "daemon/http/web_files.h"
#include "daemon/rpc/service.h"

/* Zero it to start. */
struct routes {
    struct service *service;
    struct web_files files;
    char *metrics; /* the text of the latest /metrics response */
};

/* Whether a value of --allow-origin is one that a browser could send. */
bool is_origin(const char *text);

/* Does nothing unless `net` has a ws:// listener. `origins` must outlive it. */
bool routes_offer(struct routes *routes, struct service *service, struct net *net,
                  const char *const *origins, size_t origin_count, struct fault *fault);

/* After net_close(). */
void routes_finish(struct routes *routes);
