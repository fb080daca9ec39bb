#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const status_names[] = {
    [ISOBAKE_OK] = "ok",
    [ISOBAKE_BAD_REQUEST] = "bad_request",
    [ISOBAKE_UNKNOWN_OP] = "unknown_op",
    [ISOBAKE_UNKNOWN_MAP] = "unknown_map",
    [ISOBAKE_TOO_LARGE] = "too_large",
    [ISOBAKE_BUSY] = "busy",
    [ISOBAKE_CONFLICT] = "conflict",
    [ISOBAKE_BAD_MAP] = "bad_map",
    [ISOBAKE_UNAUTHORIZED] = "unauthorized",
    [ISOBAKE_READ_ONLY] = "read_only",
    [ISOBAKE_NO_MEMORY] = "no_memory",
    [ISOBAKE_IO_ERROR] = "io_error",
    [ISOBAKE_TIMED_OUT] = "timed_out",
    [ISOBAKE_BAD_REPLY] = "bad_reply",
    [ISOBAKE_PENDING] = "pending",
    [ISOBAKE_STALE] = "stale",
    [ISOBAKE_FAILED] = "failed",
};

enum { STATUS_COUNT = sizeof status_names / sizeof *status_names };

const char *isobake_status_name(isobake_status status) {
    return status_names[(unsigned)status < STATUS_COUNT ? status : ISOBAKE_FAILED];
}

isobake_status status_from_name(const char *name, size_t length) {
    for (int status = ISOBAKE_OK + 1; status < STATUS_COUNT; status++)
        if (strlen(status_names[status]) == length && !memcmp(status_names[status], name, length))
            return (isobake_status)status;
    return ISOBAKE_FAILED;
}

void fault_set(struct fault *fault, isobake_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault->status = status;
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
}

void fault_prefix(struct fault *fault, const char *format, ...) {
    struct fault cause = *fault;
    char context[sizeof fault->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    fault_set(fault, cause.status, "%s: %s", context, cause.message);
}
