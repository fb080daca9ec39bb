/* What the commands that are clients of a daemon share. */
#pragma once

#include "cli/command.h"
#include "cli/token_file.h"
#include "client/client_state.h"

/* Zero it to start. */
struct connection {
    const char *url, *token_file;
    double timeout;
    char token[TOKEN_MAX_BYTES + 1];
};

/* clang-format off */
#define CONNECTION_FLAGS(connection)                                                               \
    {"connect", 0, "URL", "The daemon (default: where 'isobake serve' listens by default)",        \
     .string = &(connection).url},                                                                 \
    {"token-file", 0, "FILE", "The token, for a listener that asks for one",                       \
     .string = &(connection).token_file},                                                          \
    {"timeout", 0, "SECONDS", "How long to wait for a reply (default 10)",                         \
     .number = &(connection).timeout, .max = 86400}
/* clang-format on */

/* A client with these options, plus the URL, token and timeout from the flags. It fails at once if
 * no daemon listens. */
isobake_client *connection_open(struct connection *connection, isobake_options options,
                                struct fault *fault);

/* Turns a call's status into true, or false and a fault with its message. */
bool succeeded(const isobake_client *client, isobake_status status, struct fault *fault);

/* Sets `name` to `wanted`, or if that is null to the daemon's first map, and fills `info` for that
 * map. */
bool choose_map(isobake_client *client, const char *wanted, char name[MAX_NAME_BYTES + 1],
                isobake_map_info *info, struct fault *fault);

/* Reads "WIDTHxHEIGHT", within the protocol's limit. */
bool parse_viewport(const char *text, int32_t *width, int32_t *height, struct fault *fault);

/* Fails if anything that was printed could not be written. */
bool flush_output(struct fault *fault);
