#include "cli/command.h"

#include "util/log.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {
    &serve_command,    &render_command, &check_command,
    &snapshot_command, &export_command, &stats_command,
    &call_command,     &load_command,   NULL,
};

static void print_usage(FILE *out) {
    fputs("Usage: isobake COMMAND [OPTION]...\n\n"
          "A render server for isometric tile maps.\n\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
                (*command)->summary);
    fputs("\n'isobake COMMAND --help' describes a command, and 'isobake --version' the release.\n",
          out);
}

int main(int argc, char **argv) {
    /* A peer that left, or a file at its size limit, is an error to report and no cause to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    const char *word = argc > 1 ? argv[1] : "";
    for (const struct command *const *command = commands; *command; command++)
        if (!strcmp(word, (*command)->name))
            return (*command)->run(argc - 1, argv + 1);
    if (!strcmp(word, "--version")) {
        puts("isobake " ISOBAKE_VERSION);
        return EXIT_SUCCESS;
    }
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        log_error("unknown command '%s'", word);
    print_usage(stderr);
    return EXIT_USAGE;
}
