#include "support/echo.h"

#include "support/testing.h"

#include <stdlib.h>

static void reply_text(struct net_request *request, struct text text) {
    net_reply(request, &(struct net_part){.bytes = text.bytes, .size = text.size}, 1);
}

/* More parts than one write takes, and a last one that is gone as soon as the call returns. */
static void reply_big(struct echo *echo, struct net_request *request) {
    enum {
        BORROWED = 100,
        TAIL = ECHO_BIG_BYTES % BORROWED + 10 * BORROWED,
        STEP = (ECHO_BIG_BYTES - TAIL) / BORROWED
    };
    struct net_part parts[BORROWED + 1];
    for (size_t i = 0; i < BORROWED; i++)
        parts[i] = (struct net_part){echo->blob.bytes + i * STEP, STEP, &echo->blob};
    uint8_t tail[TAIL];
    memcpy(tail, echo->blob.bytes + ECHO_BIG_BYTES - TAIL, TAIL);
    parts[BORROWED] = (struct net_part){.bytes = tail, .size = TAIL};
    net_reply(request, parts, BORROWED + 1);
    explicit_bzero(tail, TAIL);
}

static void release(struct echo *echo) {
    while (echo->held)
        reply_text(echo->waiting[--echo->held], text_of("hold"));
}

static void on_request(void *client, struct net_request *request, const void *body, size_t size) {
    struct echo *echo = client;
    struct text text = {body, size};
    echo->requests++;
    if (text_is(text, "release"))
        release(echo);
    if (text_is(text, "big"))
        reply_big(echo, request);
    else if (text_is(text, "hang up"))
        net_reply(request, NULL, 0);
    else if (text_is(text, "hold") && echo->held < ECHO_MAX_HELD)
        echo->waiting[echo->held++] = request;
    else
        reply_text(request, text);
}

static void on_refused(void *client, struct net_request *request, const struct fault *fault) {
    (void)client;
    reply_text(request, text_of(isobake_status_name(fault->status)));
}

static void *on_joined(void *context, const struct net_peer *peer) {
    struct echo *echo = context;
    if (echo->full)
        return NULL;
    echo->saw_same_machine = peer->same_machine;
    echo->saw_needs_token = peer->needs_token;
    echo->joins++;
    echo->clients++;
    return echo;
}

static void on_left(void *client) {
    ((struct echo *)client)->clients--;
}

static void on_publish(uv_prepare_t *publish) {
    struct echo *echo = publish->data;
    echo->blob_references = (int)echo->blob.references;
}

static void on_stop(uv_async_t *stop) {
    struct echo *echo = stop->data;
    net_close(echo->net);
    if (echo->clients)
        abort();
    release(echo);
    uv_close((uv_handle_t *)&echo->stop, NULL);
    uv_close((uv_handle_t *)&echo->publish, NULL);
}

static void *run(void *argument) {
    uv_run(&((struct echo *)argument)->loop, UV_RUN_DEFAULT);
    return NULL;
}

static uint8_t *noise(void) {
    static uint64_t words[ECHO_BIG_BYTES / sizeof(uint64_t)];
    struct random random = {0};
    if (!words[0])
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            words[i] = random_next(&random);
    return (uint8_t *)words;
}

struct echo *echo_start(const char *url, const struct net_options *options,
                        const struct net_site *site, struct fault *fault) {
    struct echo *echo = calloc(1, sizeof *echo);
    assert_non_null(echo);
    echo->blob = (struct blob){noise(), ECHO_BIG_BYTES, .references = 1};
    assert_int_equal(uv_loop_init(&echo->loop), 0);
    uv_async_init(&echo->loop, &echo->stop, on_stop);
    uv_prepare_init(&echo->loop, &echo->publish);
    uv_prepare_start(&echo->publish, on_publish);
    echo->stop.data = echo->publish.data = echo;

    struct net_handlers handlers = {echo, on_joined, on_request, on_left, on_refused};
    echo->net = net_create(&echo->loop, options, &handlers, fault);
    assert_non_null(echo->net);
    if (site)
        net_set_site(echo->net, site);
    bool listening = net_listen(echo->net, url, fault);
    echo->url = net_listener_url(echo->net, 0);
    assert_null(net_listener_url(echo->net, 1));
    assert_int_equal(pthread_create(&echo->thread, NULL, run, echo), 0);
    if (listening)
        return echo;
    echo_stop(echo);
    return NULL;
}

void echo_stop(struct echo *echo) {
    uv_async_send(&echo->stop);
    pthread_join(echo->thread, NULL);
    net_destroy(echo->net);
    assert_int_equal(uv_loop_close(&echo->loop), 0);
    assert_int_equal(echo->blob.references, 1);
    free(echo);
}
