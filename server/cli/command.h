/* What the commands of the `isobake` program share: their table, and the parsing of flags. */
#pragma once

#include "base/fault.h"

#include <stdint.h>

enum { EXIT_USAGE = 2 };

enum { FLAG_MAX_VALUES = 1024 };

struct string_list {
    const char *items[FLAG_MAX_VALUES];
    size_t count;
};

/* Exactly one of the pointers from `present` to `number` is set. Its variable keeps its value
 * unless the flag is given. */
struct flag {
    const char *name; /* without the dashes */
    char letter;
    const char *value_name; /* for the help */
    const char *help;

    bool *present;
    const char **string;
    struct string_list *strings; /* may be repeated */
    int64_t *integer;            /* from min to max */
    double *number;              /* finite, from min to max */
    int64_t min, max;
};

struct command {
    const char *name;
    const char *arguments; /* for the usage line */
    const char *summary;
    int (*run)(int argc, char **argv); /* argv[0] is the command's name */
};

/* Reads flags and arguments in any order. `flags` ends with a zeroed member, and `arguments` is
 * null if the command takes none. False means that help or an error was printed, and the command
 * should return `*exit_status`. */
bool command_parse(const struct command *command, const struct flag *flags, int argc, char **argv,
                   struct string_list *arguments, int *exit_status);

/* Each prints the error and returns the status to exit with. */
int command_misused(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
int command_failed(const struct fault *fault);

/* Reads exactly `count` finite numbers with `separator` between them, as in "10,20" or "4x3". */
bool parse_numbers(const char *text, char separator, double *numbers, size_t count);

extern const struct command serve_command, render_command, snapshot_command, export_command,
    stats_command, call_command, load_command, check_command;
