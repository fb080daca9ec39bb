#include "cli/connection.h"
#include "cli/json_message.h"
#include "client/request.h"

#include <stdlib.h>

static bool print_table(const wire_value *stats, struct fault *fault) {
    for (uint32_t i = 0; i < stats->via.map.size; i++) {
        const msgpack_object_kv *member = &stats->via.map.ptr[i];
        struct text key;
        if (!wire_as_text(&member->key, "a key", &key, fault))
            return false;
        if (text_is(key, "ok"))
            continue;
        for (size_t at = 0; at < key.size; at++)
            putchar(key.bytes[at] >= ' ' && key.bytes[at] <= '~' ? key.bytes[at] : '?');
        printf("%*s", key.size < 24 ? 24 - (int)key.size : 1, "");
        if (!json_print(stdout, &member->val, (struct json_style){0}, fault))
            return false;
    }
    return true;
}

static bool print_stats(isobake_client *client, struct reply *reply, void *as_json,
                        struct fault *fault) {
    (void)client;
    return *(bool *)as_json ? json_print(stdout, reply->body, (struct json_style){0}, fault)
                            : print_table(reply->body, fault);
}

static int run(int argc, char **argv) {
    struct connection connection = {0};
    bool as_json = false;
    const struct flag flags[] = {
        {"json", 0, NULL, "Print JSON instead of a table", .present = &as_json},
        CONNECTION_FLAGS(connection),
        {0},
    };
    int status;
    struct fault fault;
    if (!command_parse(&stats_command, flags, argc, argv, NULL, &status))
        return status;
    isobake_client *client = connection_open(&connection, (isobake_options){0}, &fault);
    if (!client)
        return command_failed(&fault);
    request_begin(client, "stats");
    struct request_options reading = {.read = print_stats, .result = &as_json};
    bool ok =
        succeeded(client, request_submit(client, reading, NULL), &fault) && flush_output(&fault);
    isobake_client_destroy(client);
    return ok ? EXIT_SUCCESS : command_failed(&fault);
}

const struct command stats_command = {"stats", "[OPTION]...", "Show a daemon's counters.", run};
