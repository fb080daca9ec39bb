/* What a ws:// listener serves over HTTP: the viewer, /metrics and /healthz. */
#pragma once

#include "cli/command.h"
#include "daemon/http/web_files.h"
#include "daemon/rpc/service.h"

/* Zero it to start. */
struct pages {
    struct service *service;
    struct web_files files;
    char *metrics; /* the latest */
};

/* Whether a value of --allow-origin is one that a browser could send. */
bool is_origin(const char *text);

/* Does nothing unless `net` has a ws:// listener. `origins` must outlive it. */
bool pages_offer(struct pages *pages, struct service *service, struct net *net,
                 const struct string_list *origins, struct fault *fault);

/* After net_close(). */
void pages_finish(struct pages *pages);
