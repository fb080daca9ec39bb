#include "daemon/http/pictures.h"

#include "daemon/http/picture_url.h"
#include "daemon/rpc/remote_client.h"
#include "daemon/rpc/token.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct picture_call {
    struct task task;
    struct remote_client *client;
    struct http_exchange exchange;
    struct text path;
    uint64_t arrived_ns;
    struct picture_request request;
    struct picture_result result;
    struct blob *body; /* the result's, kept beyond the task's end */
};

struct etag {
    char text[sizeof "\"0123456789abcdef\""];
};

static struct etag etag_of(uint64_t stamp) {
    struct etag etag;
    snprintf(etag.text, sizeof etag.text, "\"%016" PRIx64 "\"", stamp);
    return etag;
}

static bool is_held(struct task *task, uint64_t stamp) {
    const struct picture_call *call = container_of(task, struct picture_call, task);
    struct etag etag = etag_of(stamp);
    return http_has_etag(&call->exchange.request, etag.text);
}

static int http_status_of(isobake_status status) {
    switch (status) {
    case ISOBAKE_BAD_REQUEST:
    case ISOBAKE_TOO_LARGE:
        return 400;
    case ISOBAKE_UNAUTHORIZED:
        return 401;
    case ISOBAKE_UNKNOWN_OP:
    case ISOBAKE_UNKNOWN_MAP:
        return 404;
    default:
        return 503;
    }
}

static void refuse(const struct http_exchange *exchange, int status, const char *why) {
    char line[sizeof((struct fault *)NULL)->message + 1];
    snprintf(line, sizeof line, "%s\n", why);
    struct http_response response = http_plain_response(status, line);
    response.is_api = true;
    http_respond(exchange, &response);
}

static void send_picture(const struct picture_call *call) {
    struct blob *body = call->body;
    struct etag etag = etag_of(call->result.stamp);
    bool is_png = call->request.render.encoding.format == FORMAT_PNG;
    struct http_response response = {body ? 200 : 304, is_png ? "image/png" : "image/jpeg",
                                     .etag = etag.text, .is_api = true};
    if (body)
        response.body = (struct net_part){body->bytes, body->size, body};
    call->client->service->counters.bytes_sent += response.body.size;
    http_respond(&call->exchange, &response);
}

static void end(struct task *task) {
    struct picture_call *call = container_of(task, struct picture_call, task);
    struct request_counters *counters = &call->client->service->counters;
    if (task->failed) {
        counters->errors[task->fault.status] += !task->group->is_cancelled;
        refuse(&call->exchange, http_status_of(task->fault.status), task->fault.message);
    } else {
        send_picture(call);
    }
    histogram_add(&counters->request_time, uv_hrtime() - call->arrived_ns);
    blob_unref(call->body);
    task_reset(task, 0);
    remote_client_unref(call->client);
    free(call);
}

/* An <img> cannot send a header, so the token may be in the query. */
static bool check_token(struct picture_call *call) {
    const struct http_request *request = &call->exchange.request;
    const char *token = call->client->service->options.token;
    struct text given = request->bearer;
    if (!call->client->peer.needs_token)
        return true;
    if (!given.size && !find_query_token(&call->task, request->query, &given))
        return false;
    return (token && token_matches(token, given)) ||
           FAIL(&call->task.fault, ISOBAKE_UNAUTHORIZED,
                "token is missing or wrong: give it as Authorization: Bearer, or as ?token=");
}

static bool keep_body(struct task *task, void *state) {
    struct picture_call *call = state;
    (void)task;
    call->body = call->result.bytes ? blob_ref(call->result.bytes) : NULL;
    return true;
}

static bool begin(struct task *task, void *state) {
    struct picture_call *call = state;
    call->request.is_held = is_held;
    return check_token(call) && remote_client_admit(call->client, &task->fault) &&
           parse_picture_url(task, call->path, call->exchange.request.query,
                             &call->request.render) &&
           engine_picture(task, &call->request, &call->result) &&
           task_add(task, ON_FRAME_THREAD, keep_body, call);
}

void serve_picture(struct service *service, const struct http_exchange *exchange,
                   struct text path) {
    if (!http_origin_is_allowed(exchange)) {
        refuse(exchange, 403, "pages from this origin need --allow-origin");
        return;
    }
    service->counters.requests++;
    struct remote_client *client = stream_client(exchange->origin->stream);
    struct picture_call *call = client ? malloc(sizeof *call) : NULL;
    if (!call) {
        refuse(exchange, 503, "out of memory");
        return;
    }
    *call = (struct picture_call){
        .client = client, .exchange = *exchange, .path = path, .arrived_ns = uv_hrtime()};
    client->references++;
    task_start(&call->task, &client->session.tasks, begin, call, end);
}
