#include "cli/command.h"

#include "base/array.h"
#include "cli/supervisor.h"
#include "cli/token_file.h"
#include "client/default_url.h"
#include "daemon/http/routes.h"
#include "daemon/ops/operations.h"
#include "engine/map/demo.h"
#include "engine/put_map.h"
#include "platform/memory.h"
#include "util/log.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_WORKERS = 256, MAX_MB = 1 << 20, GRACE_SECONDS = 2 };

struct settings {
    struct string_list maps, urls, origins, sorted;
    pid_t followed; /* the process to exit with, or 0 */
    const char *token_file, *generate;
    struct worldgen_params worldgen;
    struct service_options service;
};

static const int stop_signals[] = {SIGTERM, SIGINT};

struct daemon {
    uv_loop_t loop;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    struct service *service;
    struct net *net;
    struct routes routes;
    struct supervisor supervisor;
};

static void on_stop_signal(uv_signal_t *handle, int number) {
    log_info("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    uv_stop(handle->loop);
}

/* Every client takes a descriptor, and the usual soft limit is only 1024. */
static void allow_more_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool check_folder(const char *folder, struct fault *fault) {
    struct stat status;
    if (folder && stat(folder, &status))
        return FAIL(fault, ISOBAKE_IO_ERROR, "--maps %s: %s", folder, strerror(errno));
    return !folder || S_ISDIR(status.st_mode) ||
           FAIL(fault, ISOBAKE_IO_ERROR, "--maps %s: not a folder", folder);
}

static struct text stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (struct text){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

/* `argument` is what the command line called it. */
static const struct map_entry *add_map(struct engine *engine, const char *argument,
                                       struct text name, struct map_spec spec,
                                       struct fault *fault) {
    if (!map_registry_find(&engine->maps, name))
        return engine_put_map_now(engine, &(struct put_map_request){{.name = name}, spec}, fault);
    fault_set(fault, ISOBAKE_BAD_REQUEST, "%s: another map is already named '%.*s'", argument,
              TEXT_ARG(name));
    return NULL;
}

static bool load_map(struct engine *engine, const char *path, struct fault *fault) {
    struct map_spec spec = map_spec_of_path(path);
    spec.sorted = engine->options.sorted;
    spec.allows_missing = engine->options.allows_missing;
    const struct map_entry *entry = add_map(engine, path, stem_of(path), spec, fault);
    for (size_t i = 0; entry && i < spec.sorted.count; i++)
        if (!map_def_has_layer(entry->map->def, spec.sorted.items[i]))
            log_warning("map '%s' has no layer '%s' to sort", entry->name,
                        spec.sorted.items[i].bytes);
    return entry != NULL;
}

static bool load_maps(struct engine *engine, const struct settings *settings, struct fault *fault) {
    const struct string_list *maps = &settings->maps;
    for (size_t i = 0; i < maps->count; i++)
        if (!load_map(engine, maps->items[i], fault))
            return false;
    if (!settings->generate)
        return maps->count || load_map(engine, DEMO_MAP_NAME, fault);
    struct map_spec spec = {.origin = MAP_FROM_GENERATOR, .worldgen = settings->worldgen};
    return add_map(engine, "--generate", text_of("world"), spec, fault) != NULL;
}

static bool listen_all(struct daemon *daemon, const struct settings *settings,
                       struct fault *fault) {
    struct net_handlers handlers = service_handlers(daemon->service);
    struct net_options options = {.max_request_bytes = PROTOCOL_MAX_REQUEST_BYTES,
                                  .has_token = settings->service.token != NULL};
    daemon->net = net_create(&daemon->loop, &options, &handlers, fault);
    if (!daemon->net)
        return false;
    for (size_t i = 0; i < settings->urls.count; i++)
        if (!net_listen(daemon->net, settings->urls.items[i], fault))
            return false;
    char url[URL_MAX_BYTES];
    return settings->urls.count ||
           (default_url(url, sizeof url, fault) && net_listen(daemon->net, url, fault));
}

static bool start(struct daemon *daemon, const struct settings *settings, struct fault *fault) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_stop_signal, stop_signals[i]);
    }
    if (settings->followed &&
        !supervisor_follow(&daemon->supervisor, &daemon->loop, settings->followed, fault))
        return false;
    daemon->service = service_create(&daemon->loop, &settings->service, operations, fault);
    return daemon->service && load_maps(&daemon->service->engine, settings, fault) &&
           listen_all(daemon, settings, fault) &&
           routes_offer(&daemon->routes, daemon->service, daemon->net, settings->origins.items,
                        settings->origins.count, fault);
}

static void announce(const struct daemon *daemon) {
    const struct engine *engine = &daemon->service->engine;
    log_info("version " ISOBAKE_VERSION ", %zu map%s, %u workers, %s kernels, %zu MiB of cache",
             engine->maps.count, engine->maps.count == 1 ? "" : "s", engine->options.workers,
             kernels_select()->name, engine->options.cache_bytes >> 20);
    fputs("isobake is ready on", stdout);
    for (size_t i = 0; net_listener_url(daemon->net, i); i++)
        printf(" %s", net_listener_url(daemon->net, i));
    putchar('\n');
    fflush(stdout);
}

static void leave_now(int number) {
    (void)number;
    _exit(EXIT_SUCCESS);
}

static void stop(struct daemon *daemon, bool served) {
    supervisor_close(&daemon->supervisor);
    if (daemon->net)
        net_close(daemon->net);
    /* The sockets are gone and nothing is ever saved, so a long job is not worth waiting for. */
    if (served) {
        signal(SIGALRM, leave_now);
        alarm(GRACE_SECONDS);
    }
    if (daemon->service)
        service_close(daemon->service);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        signal(stop_signals[i], SIG_IGN);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    if (daemon->net)
        net_destroy(daemon->net);
    routes_finish(&daemon->routes);
    service_destroy(daemon->service);
    uv_loop_close(&daemon->loop);
    alarm(0);
}

static bool serve(const struct settings *settings, struct fault *fault) {
    struct daemon daemon = {0};
    allow_more_descriptors();
    conserve_address_space();
    int error = uv_loop_init(&daemon.loop);
    if (error)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot start: %s", uv_strerror(error));
    bool started = start(&daemon, settings, fault);
    if (started) {
        announce(&daemon);
        supervisor_ready(&daemon.supervisor, &daemon.loop);
        uv_run(&daemon.loop, UV_RUN_DEFAULT);
    }
    stop(&daemon, started);
    return started;
}

static int run(int argc, char **argv) {
    struct settings settings = {0};
    struct engine_options *options = &settings.service.engine;
    int64_t workers = 0, cache_mb = ENGINE_CACHE_MB, maps = 0, map_mb = 0, clients = 0,
            reply_mb = 0;
    int64_t followed = 0, block_mb = BLOCK_CACHE_DEFAULT_MB;
    bool follow_parent = false;
    const struct flag flags[] = {
        {"listen", 0, "URL",
         "ipc://, tcp:// or ws://; may be repeated (default: a private ipc socket)",
         .strings = &settings.urls},
        {"workers", 0, "N", "Threads that bake (default: one for each core)", .integer = &workers,
         .min = 1, .max = MAX_WORKERS},
        {"cache-mb", 0, "N", "MiB of baked chunks to keep (default: 256)", .integer = &cache_mb,
         .min = 0, .max = MAX_MB},
        {"generate", 0, "SEED[,NAME=VALUE]...", "Serve an endless generated map as 'world'",
         .string = &settings.generate},
        {"block-mb", 0, "N", "MiB of generated blocks to keep (default: 16)", .integer = &block_mb,
         .max = MAX_MB},
        {"no-verdicts", .help = "Take no shortcuts on generated maps, for comparison",
         .present = &options->without_verdicts},
        {"maps", 0, "DIR", "The folder that load_map may read", .string = &options->maps_folder},
        {"sorted", 0, "LAYER",
         "Sort this layer with the sprites instead of baking it; may be repeated",
         .strings = &settings.sorted},
        {"watch", .help = "Reload a map when its file, a tileset or an image changes",
         .present = &options->watch},
        {"allow-missing", .help = "Load maps with a marker in place of art that is missing",
         .present = &options->allows_missing},
        {"token-file", 0, "FILE", "Ask every client that is not on ipc for the token in this file",
         .string = &settings.token_file},
        {"allow-origin", 0, "ORIGIN",
         "Let pages from this origin use a ws:// listener; may be repeated",
         .strings = &settings.origins},
        {"exit-with-parent", .help = "Stop when the process that started the daemon ends",
         .present = &follow_parent},
        {"exit-with-pid", 0, "PID", "Stop when this process ends", .integer = &followed, .min = 1,
         .max = INT32_MAX},
        {"read-only", .help = "Refuse every request that changes something",
         .present = &settings.service.read_only},
        {"max-maps", 0, "N", "Maps at once (default: 256)", .integer = &maps, .min = 1,
         .max = 1 << 16},
        {"max-map-mb", 0, "N", "MiB for all maps together (default: 4096)", .integer = &map_mb,
         .min = 1, .max = MAX_MB},
        {"max-clients", 0, "N", "Clients at once (default: 4096)", .integer = &clients, .min = 1,
         .max = 1 << 20},
        {"max-reply-mb", 0, "N",
         "MiB of pixels in unsent replies, beyond the cache (default: 2048)", .integer = &reply_mb,
         .min = 1, .max = MAX_MB},
        {0},
    };
    int status;
    if (!command_parse(&serve_command, flags, argc, argv, &settings.maps, &status))
        return status;
    for (size_t i = 0; i < settings.origins.count; i++)
        if (!is_origin(settings.origins.items[i]))
            return command_misused(&serve_command,
                                   "--allow-origin takes SCHEME://HOST[:PORT] or *, not '%s'",
                                   settings.origins.items[i]);
    if (follow_parent && followed)
        return command_misused(&serve_command,
                               "give --exit-with-parent or --exit-with-pid, not both");
    settings.followed = (pid_t)followed;
    options->workers = (unsigned)workers;
    options->cache_bytes = cache_mb ? (size_t)cache_mb << 20 : 1; /* 0 would mean the default */
    options->block_bytes = block_mb ? (size_t)block_mb << 20 : 1;
    struct text sorted[FLAG_MAX_VALUES];
    options->sorted = texts_of(settings.sorted.items, settings.sorted.count, sorted);
    options->max_maps = (size_t)maps;
    options->max_map_bytes = (size_t)map_mb << 20;
    settings.service.max_clients = (size_t)clients;
    options->max_reply_bytes = (size_t)reply_mb << 20;

    struct fault fault;
    if (settings.generate && !worldgen_params_parse(settings.generate, &settings.worldgen, &fault))
        return command_misused(&serve_command, "--generate: %s", fault.message);
    char token[TOKEN_MAX_BYTES + 1];
    settings.service.token = settings.token_file ? token : NULL;
    if ((follow_parent && !supervisor_parent(&settings.followed, &fault)) ||
        (settings.token_file && !token_file_read(settings.token_file, token, &fault)) ||
        !check_folder(options->maps_folder, &fault) || !serve(&settings, &fault))
        return command_failed(&fault);
    return EXIT_SUCCESS;
}

const struct command serve_command = {
    "serve",
    "[MAP...] [OPTION]...",
    "Run the daemon.\n"
    "Each MAP is a Tiled file, served under its stem. With none, the built-in map 'demo' is "
    "served.",
    run,
};
