#include "cli/command.h"

#include "engine/tiled/tiled.h"
#include "util/log.h"

#include <stdio.h>
#include <stdlib.h>

struct tally {
    size_t errors, warnings;
};

static void on_warning(void *tally, const char *message) {
    ((struct tally *)tally)->warnings++;
    print_escaped(stdout, "warning: ", message);
}

static void on_error(void *tally, const char *message) {
    ((struct tally *)tally)->errors++;
    print_escaped(stdout, "error: ", message);
}

static struct tally check_map(const char *path, const char *root) {
    struct tally tally = {0};
    struct tiled_options options = {
        .root = root, .warn = on_warning, .report_error = on_error, .context = &tally};
    struct fault fault;
    struct map *map = tiled_load(path, &options, &fault);
    if (!map)
        on_error(&tally, fault.message);
    map_unref(map);

    char summary[64] = "ok", line[1024];
    if (tally.errors || tally.warnings)
        snprintf(summary, sizeof summary, "%zu error%s, %zu warning%s", tally.errors,
                 tally.errors == 1 ? "" : "s", tally.warnings, tally.warnings == 1 ? "" : "s");
    snprintf(line, sizeof line, "%.900s: %s", path, summary);
    print_escaped(stdout, "", line);
    return tally;
}

static int run_check(int argc, char **argv) {
    bool strict = false;
    const char *root = NULL;
    const struct flag flags[] = {
        {"strict", .help = "Fail for warnings too", .present = &strict},
        {"maps", 0, "DIR",
         "Find each MAP in this folder and read nothing outside it, as load_map does",
         .string = &root},
        {0}};
    struct string_list maps = {0};
    int status;
    if (!command_parse(&check_command, flags, argc, argv, &maps, &status))
        return status;
    if (!maps.count)
        return command_misused(&check_command, "name at least one Tiled map");

    bool failed = false;
    for (size_t i = 0; i < maps.count; i++) {
        struct tally tally = check_map(maps.items[i], root);
        failed |= tally.errors || (strict && tally.warnings);
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command check_command = {
    "check", "MAP... [OPTION]...",
    "List every problem of some Tiled maps, without a daemon.\n"
    "It exits with 1 if any of them has an error, which is what would keep it from loading.",
    run_check};
