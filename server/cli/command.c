#include "cli/command.h"

#include "util/log.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int command_misused(const struct command *command, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_error("%s", message);
    fprintf(stderr, "Try 'isobake %s --help'.\n", command->name);
    return EXIT_USAGE;
}

int command_failed(const struct fault *fault) {
    log_error("%s", fault->message);
    return EXIT_FAILURE;
}

bool parse_numbers(const char *text, char separator, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        /* Cut first, or strtod would read "0x10" as one hexadecimal number. */
        char digits[64], *end;
        const char *stop = strchrnul(text, separator);
        if (stop == text || stop - text >= (long)sizeof digits || !*stop != (i + 1 == count))
            return false;
        snprintf(digits, sizeof digits, "%.*s", (int)(stop - text), text);
        numbers[i] = strtod(digits, &end);
        if (*end || !isfinite(numbers[i]))
            return false;
        text = stop + 1;
    }
    return true;
}

static void print_help(const struct command *command, const struct flag *flags) {
    printf("Usage: isobake %s %s\n\n%s\n\n", command->name, command->arguments, command->summary);
    for (const struct flag *flag = flags; flag->name; flag++) {
        char letter[5] = "", synopsis[64];
        if (flag->letter)
            snprintf(letter, sizeof letter, "-%c, ", flag->letter);
        snprintf(synopsis, sizeof synopsis, "%s--%s %s", letter, flag->name,
                 flag->value_name ? flag->value_name : "");
        printf("  %-24s %s\n", synopsis, flag->help);
    }
    printf("  %-24s %s\n", "-h, --help", "Show this help");
}

/* The flag that `word` names, and the value that is joined to it, if any. */
static const struct flag *find_flag(const struct flag *flags, const char *word,
                                    const char **value) {
    const char *end = strchrnul(word, '=');
    size_t length = (size_t)(end - word);
    *value = *end ? end + 1 : NULL;
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (word[1] == '-'
                ? length == strlen(flag->name) + 2 && !strncmp(word + 2, flag->name, length - 2)
                : length == 2 && word[1] == flag->letter)
            return flag;
    }
    return NULL;
}

static bool append(struct string_list *list, const char *value, struct fault *fault) {
    if (list->count == FLAG_MAX_VALUES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "more than %d values", FLAG_MAX_VALUES);
    list->items[list->count++] = value;
    return true;
}

static bool store(const struct flag *flag, const char *value, struct fault *fault) {
    if (flag->strings)
        return append(flag->strings, value, fault);
    if (flag->string) {
        *flag->string = value;
        return true;
    }
    double number;
    if (!parse_numbers(value, ',', &number, 1) || number < (double)flag->min ||
        number > (double)flag->max || (flag->integer && number != floor(number)))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "--%s takes a %s from %" PRId64 " to %" PRId64 ", not '%s'", flag->name,
                    flag->integer ? "whole number" : "number", flag->min, flag->max, value);
    if (flag->integer)
        *flag->integer = (int64_t)number;
    else
        *flag->number = number;
    return true;
}

/* Reads the flag at argv[*at], and moves on past a value that is a word of its own. */
static bool read_flag(const struct flag *flags, int argc, char **argv, int *at,
                      struct fault *fault) {
    const char *value;
    const struct flag *flag = find_flag(flags, argv[*at], &value);
    if (!flag)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "unknown option '%s'", argv[*at]);
    if (flag->present) {
        *flag->present = true;
        return !value || FAIL(fault, ISOBAKE_BAD_REQUEST, "--%s takes no value", flag->name);
    }
    if (!value && *at + 1 == argc)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--%s needs a value", flag->name);
    return store(flag, value ? value : argv[++*at], fault);
}

bool command_parse(const struct command *command, const struct flag *flags, int argc, char **argv,
                   struct string_list *arguments, int *exit_status) {
    struct fault fault;
    bool ok = true, flags_ended = false;
    for (int at = 1; ok && at < argc; at++) {
        const char *word = argv[at];
        if (flags_ended || word[0] != '-' || !word[1]) {
            ok = arguments ? append(arguments, word, &fault)
                           : FAIL(&fault, ISOBAKE_BAD_REQUEST, "unexpected argument '%s'", word);
        } else if (!strcmp(word, "--")) {
            flags_ended = true;
        } else if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
            print_help(command, flags);
            *exit_status = EXIT_SUCCESS;
            return false;
        } else {
            ok = read_flag(flags, argc, argv, &at, &fault);
        }
    }
    if (!ok)
        *exit_status = command_misused(command, "%s", fault.message);
    return ok;
}
