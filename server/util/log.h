/* One line on standard error for each call, from any thread. Control characters are escaped, so
 * text from a user cannot forge a line or drive a terminal. */
#pragma once

#include <stdio.h>

/* Prints one escaped line on any stream. The label is not escaped. */
void print_escaped(FILE *out, const char *label, const char *text);

enum log_level { LOG_INFO, LOG_WARNING, LOG_ERROR };

void log_line(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_info(...) log_line(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_line(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_line(LOG_ERROR, __VA_ARGS__)
