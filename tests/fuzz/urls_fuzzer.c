/* The head of an HTTP request, through the parser and the routes of pictures.
 *
 * Keywords: server/daemon/http/picture_url.c server/daemon/net/http_request.c */
#include "fuzz/fuzz.h"

#include "daemon/http/picture_url.h"
#include "daemon/net/http_request.h"
#include "engine/put_map.h"

#include <stdlib.h>

static uv_loop_t loop;
static struct engine engine;
static struct engine_session session;

static void open_engine(void) {
    struct fault fault;
    struct put_map_request demo = {{.name = text_of("demo")}, {.origin = MAP_FROM_DEMO}};
    EXPECT(uv_loop_init(&loop) == 0);
    EXPECT(engine_init(&engine, &loop, &(struct engine_options){.workers = 1}, &fault));
    EXPECT(engine_put_map_now(&engine, &demo, &fault));
    engine_session_init(&session, &engine);
}

static bool parse_url(struct task *task, void *state) {
    const struct http_request *request = state;
    struct text path = request->path, token;
    struct render_request render = {0};
    struct view view;
    text_skip(&path, "/maps/");
    if (!find_query_token(task, request->query, &token) ||
        !parse_picture_url(task, path, request->query, &render))
        return false;
    const struct map_entry *entry = require_map(task, render.view.map);
    return entry && view_resolve(&view, &render.view, entry, &task->fault);
}

static void check_end(struct task *task) {
    EXPECT(!task->failed || fault_is_explained(&task->fault));
    task_reset(task, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct http_request request;
    if (!session.engine)
        open_engine();
    if (http_parse((struct text){(const char *)bytes, size}, &request))
        return 0;
    /* The origin goes into a header of the response. */
    for (size_t i = 0; i < request.origin.size; i++)
        EXPECT(request.origin.bytes[i] != '\r' && request.origin.bytes[i] != '\n');
    http_has_etag(&request, "\"0\"");
    if (request.path.size)
        task_start(&(struct task){0}, &session.tasks, parse_url, &request, check_end);
    return 0;
}
