/* An error to report: a status, and a message that names the cause. */
#pragma once

#include <isobake/status.h>

#include <stdbool.h>
#include <stddef.h>

struct fault {
    isobake_status status;
    char message[512];
};

void fault_set(struct fault *fault, isobake_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the message, for a caller that knows where the fault happened. */
void fault_prefix(struct fault *fault, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `return FAIL(fault, status, "why");` sets the fault and gives false. */
#define FAIL(...) (fault_set(__VA_ARGS__), false)

static inline bool fail_no_memory(struct fault *fault) {
    return FAIL(fault, ISOBAKE_NO_MEMORY, "out of memory");
}

/* The status that a reply's `error` names, or ISOBAKE_FAILED. */
isobake_status status_from_name(const char *name, size_t length);
