#include "daemon/http/routes.h"

#include "daemon/http/metrics.h"
#include "daemon/rpc/token.h"
#include "util/log.h"

#include <stdlib.h>

#define WS_PREFIX "ws://"

bool is_origin(const char *text) {
    const char *separator = strstr(text, "://");
    if (!separator)
        return !strcmp(text, "*") || !strcmp(text, "null");
    return separator > text && separator[3] && !strpbrk(separator + 3, "/*?# ");
}

static struct net_page metrics_page(struct pages *pages, struct text bearer) {
    const char *token = pages->service->options.token;
    if (token && !token_matches(token, bearer))
        return net_plain_page(401, "The metrics need the token, as Authorization: Bearer.\n");
    free(pages->metrics);
    pages->metrics = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&pages->metrics, &size);
    if (out) {
        metrics_write(pages->service, out);
        bool failed = ferror(out);
        if (fclose(out) == 0 && !failed && pages->metrics)
            return (struct net_page){200, METRICS_TYPE, {.bytes = pages->metrics, .size = size}};
    }
    return net_plain_page(503, "The daemon is out of memory.\n");
}

static bool has_file(const struct pages *pages, const char *path) {
    return web_files_find(&pages->files, text_of(path)) != NULL;
}

static void find_page(void *context, const struct net_page_query *query, struct net_page *page) {
    struct pages *pages = context;
    struct text path = text_is(query->path, "/") ? text_of("/index.html") : query->path;
    struct web_file *file = web_files_find(&pages->files, path);
    if (text_is(path, "/healthz"))
        *page = net_plain_page(200, "ok\n");
    else if (text_is(path, "/metrics"))
        *page = metrics_page(pages, query->bearer);
    else if (file)
        *page = (struct net_page){
            200, file->type, {file->contents.bytes, file->contents.size, &file->contents}};
}

bool pages_offer(struct pages *pages, struct service *service, struct net *net,
                 const struct string_list *origins, struct fault *fault) {
    const char *url;
    for (size_t i = 0; (url = net_listener_url(net, i)); i++)
        if (!strncmp(url, WS_PREFIX, strlen(WS_PREFIX)))
            break;
    if (!url)
        return true;
    pages->service = service;
    if (!web_files_load(&pages->files, fault))
        return false;
    net_set_site(net, &(struct net_site){pages, find_page, origins->items, origins->count});
    if (!has_file(pages, "/index.html"))
        log_warning("the viewer's files are not installed beside this program");
    else if (!has_file(pages, "/msgpack/index.mjs"))
        log_warning("the viewer needs 'npm ci --omit=dev' in client_proto/web, and a restart");
    else
        log_info("the viewer is at http://%s/", url + strlen(WS_PREFIX));
    return true;
}

void pages_finish(struct pages *pages) {
    web_files_finish(&pages->files);
    free(pages->metrics);
}
