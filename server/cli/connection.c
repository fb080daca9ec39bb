#include "cli/connection.h"

#include "client/request.h"

#include <math.h>
#include <stdio.h>

isobake_client *connection_open(struct connection *connection, isobake_options options,
                                struct fault *fault) {
    if (connection->token_file && !connection->token[0] &&
        !token_file_read(connection->token_file, connection->token, fault))
        return NULL;
    options.url = connection->url;
    options.token = connection->token_file ? connection->token : NULL;
    options.timeout_ms = (int32_t)ceil(connection->timeout * 1000);
    options.must_connect = true;
    return client_create(&options, fault);
}

bool succeeded(const isobake_client *client, isobake_status status, struct fault *fault) {
    return status == ISOBAKE_OK || FAIL(fault, status, "%s", isobake_message(client));
}

static bool copy_name(struct text text, char name[MAX_NAME_BYTES + 1], struct fault *fault) {
    if (text.size > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "a map's name has at most %d bytes", MAX_NAME_BYTES);
    snprintf(name, MAX_NAME_BYTES + 1, "%.*s", (int)text.size, text.bytes);
    return true;
}

static bool read_first_map(isobake_client *client, struct reply *reply, void *name,
                           struct fault *fault) {
    struct wire_list maps;
    struct text first;
    if (!wire_as_list(wire_find(reply->body, "maps"), "maps", &maps, fault))
        return false;
    if (!maps.count)
        return FAIL(fault, ISOBAKE_UNKNOWN_MAP, "the daemon at %s has no maps", client->url);
    return wire_as_text(&maps.items[0], "maps", &first, fault) && copy_name(first, name, fault);
}

static bool ask_first_map(isobake_client *client, char *name, struct fault *fault) {
    request_begin(client, "hello");
    struct request_options reading = {.read = read_first_map, .result = name};
    return succeeded(client, request_submit(client, reading, NULL), fault);
}

bool choose_map(isobake_client *client, const char *wanted, char name[MAX_NAME_BYTES + 1],
                isobake_map_info *info, struct fault *fault) {
    *info = (isobake_map_info){.size = sizeof *info};
    return (wanted ? copy_name(text_of(wanted), name, fault)
                   : ask_first_map(client, name, fault)) &&
           succeeded(client, isobake_describe(client, name, info, NULL), fault);
}

static bool is_side(double side) {
    return side >= 1 && side <= MAX_VIEWPORT_SIDE && side == floor(side);
}

bool parse_viewport(const char *text, int32_t *width, int32_t *height, struct fault *fault) {
    double sides[2];
    if (!parse_numbers(text, 'x', sides, 2) || !is_side(sides[0]) || !is_side(sides[1]))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "--viewport takes WIDTHxHEIGHT, each from 1 to %d, not '%s'", MAX_VIEWPORT_SIDE,
                    text);
    *width = (int32_t)sides[0];
    *height = (int32_t)sides[1];
    return true;
}

bool flush_output(struct fault *fault) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(fault, ISOBAKE_IO_ERROR, "cannot write to standard output: %m");
}
