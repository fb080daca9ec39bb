#include "cli/connection.h"
#include "cli/json_message.h"
#include "util/input_file.h"

#include <stdlib.h>
#include <unistd.h>

static bool read_request(const char *argument, struct wire_writer *request, struct fault *fault) {
    if (strcmp(argument, "-") != 0)
        return json_to_message(text_of(argument), request, fault);
    char *json;
    size_t size;
    bool ok = input_file_read("-", (size_t)4 * PROTOCOL_MAX_REQUEST_BYTES, &json, &size, fault) &&
              json_to_message((struct text){json, size}, request, fault);
    free(json);
    return ok;
}

static bool print_reply(isobake_bytes reply, struct json_style style, struct fault *fault) {
    struct wire_parser parser = {0};
    const wire_value *body = wire_parse(&parser, reply.data, reply.size, fault);
    bool ok = body && json_print(stdout, body, style, fault) && flush_output(fault);
    wire_parser_finish(&parser);
    return ok;
}

static bool call(struct connection *connection, const struct wire_writer *request,
                 struct json_style style, struct fault *fault) {
    isobake_client *client = connection_open(connection, (isobake_options){0}, fault);
    if (!client)
        return false;
    isobake_bytes reply = {0};
    isobake_status status =
        isobake_call(client, (isobake_bytes){request->bytes, request->size}, &reply, NULL);
    bool ok = (!reply.data || print_reply(reply, style, fault)) && succeeded(client, status, fault);
    isobake_client_destroy(client);
    return ok;
}

static int run(int argc, char **argv) {
    struct connection connection = {0};
    struct json_style style = {.indented = isatty(STDOUT_FILENO)};
    struct string_list arguments = {0};
    const struct flag flags[] = {
        {"brief", 0, NULL, "Show each bin as {\"$size\": BYTES}", .present = &style.bin_as_size},
        CONNECTION_FLAGS(connection),
        {0},
    };
    int status;
    if (!command_parse(&call_command, flags, argc, argv, &arguments, &status))
        return status;
    if (arguments.count != 1)
        return command_misused(&call_command, "give one request, such as '{\"op\": \"hello\"}'");

    struct wire_writer request = {0};
    struct fault fault;
    if (read_request(arguments.items[0], &request, &fault))
        status = call(&connection, &request, style, &fault) ? EXIT_SUCCESS : command_failed(&fault);
    else if (fault.status == ISOBAKE_BAD_REQUEST)
        status = command_misused(&call_command, "%s", fault.message);
    else
        status = command_failed(&fault);
    wire_writer_finish(&request);
    return status;
}

const struct command call_command = {
    "call", "JSON [OPTION]...",
    "Send a daemon one request written as JSON, and print the reply.\n\n"
    "With - for JSON, the request is read from standard input. A bin is written and shown as\n"
    "{\"$base64\": TEXT}, and {\"$file\": PATH} sends a file's bytes. A reply that is not ok is\n"
    "printed too, and the exit status is then 1.",
    run};
