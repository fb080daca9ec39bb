#include "daemon/http/routes.h"

#include "daemon/http/metrics.h"
#include "daemon/http/pictures.h"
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

static struct http_response metrics_page(struct routes *routes, struct text bearer) {
    const char *token = routes->service->options.token;
    if (token && !token_matches(token, bearer))
        return http_plain_response(401, "The metrics need the token, as Authorization: Bearer.\n");
    free(routes->metrics);
    routes->metrics = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&routes->metrics, &size);
    if (out) {
        metrics_write(routes->service, out);
        bool failed = ferror(out);
        if (fclose(out) == 0 && !failed && routes->metrics)
            return (struct http_response){200, METRICS_TYPE,
                                          .body = {.bytes = routes->metrics, .size = size}};
    }
    return http_plain_response(503, "The daemon is out of memory.\n");
}

static bool has_file(const struct routes *routes, const char *path) {
    return web_files_find(&routes->files, text_of(path)) != NULL;
}

static struct http_response find_page(struct routes *routes, const struct http_request *request) {
    struct text path = text_is(request->path, "/") ? text_of("/index.html") : request->path;
    if (text_is(path, "/healthz"))
        return http_plain_response(200, "ok\n");
    if (text_is(path, "/metrics"))
        return metrics_page(routes, request->bearer);
    struct web_file *file = web_files_find(&routes->files, path);
    if (!file)
        return http_plain_response(404, "There is no such page.\n");
    return (struct http_response){
        200, file->type, .body = {file->contents.bytes, file->contents.size, &file->contents}};
}

static void serve(void *context, const struct http_exchange *exchange) {
    struct routes *routes = context;
    struct text path = exchange->request.path;
    if (text_skip(&path, "/maps/")) {
        serve_picture(routes->service, exchange, path);
    } else {
        struct http_response response = find_page(routes, &exchange->request);
        http_respond(exchange, &response);
    }
}

bool routes_offer(struct routes *routes, struct service *service, struct net *net,
                  const char *const *origins, size_t origin_count, struct fault *fault) {
    const char *url;
    for (size_t i = 0; (url = net_listener_url(net, i)); i++)
        if (!strncmp(url, WS_PREFIX, strlen(WS_PREFIX)))
            break;
    if (!url)
        return true;
    routes->service = service;
    if (!web_files_load(&routes->files, fault))
        return false;
    net_set_site(net, &(struct net_site){routes, serve, origins, origin_count});
    if (!has_file(routes, "/index.html"))
        log_warning("the viewer's files are not installed beside this program");
    else if (!has_file(routes, "/msgpack/index.mjs"))
        log_warning("the viewer needs 'npm ci --omit=dev' in client_proto/web, and a restart");
    else
        log_info("the viewer is at http://%s/", url + strlen(WS_PREFIX));
    return true;
}

void routes_finish(struct routes *routes) {
    web_files_finish(&routes->files);
    free(routes->metrics);
}
