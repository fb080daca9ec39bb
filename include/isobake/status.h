/* How a call ended. The library and the daemon share one table of errors. */
#ifndef ISOBAKE_STATUS_H
#define ISOBAKE_STATUS_H

#include <stddef.h>

#if defined(__GNUC__)
#define ISOBAKE_API __attribute__((visibility("default")))
#else
#define ISOBAKE_API
#endif

/* Follows the last member that a release gave a struct, where padding comes next. Old programs have
 * rubbish in that padding, so this empty bit-field makes later members start beyond it. */
#if defined(__GNUC__)
#define ISOBAKE_SKIP_PADDING __extension__ size_t : 0
#else
#define ISOBAKE_SKIP_PADDING                                                                       \
    size_t:                                                                                        \
    0
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values never change, and later releases may add more. */
typedef enum isobake_status {
    ISOBAKE_OK = 0,
    ISOBAKE_BAD_REQUEST = 1, /* an argument or a field is missing, mistyped or out of range */
    ISOBAKE_UNKNOWN_OP = 2,
    ISOBAKE_UNKNOWN_MAP = 3,
    ISOBAKE_TOO_LARGE = 4, /* beyond a limit: the same call will fail again */
    ISOBAKE_BUSY = 5,      /* beyond a limit for now: try again later */
    ISOBAKE_CONFLICT = 6,  /* `if_revision` is not the map's revision */
    ISOBAKE_BAD_MAP = 7,   /* a map's file, tileset or image cannot be used */
    ISOBAKE_UNAUTHORIZED = 8,
    ISOBAKE_READ_ONLY = 9,
    ISOBAKE_NO_MEMORY = 10,
    ISOBAKE_IO_ERROR = 11,
    ISOBAKE_TIMED_OUT = 12,
    ISOBAKE_BAD_REPLY = 13,
    ISOBAKE_PENDING = 14, /* a call that does not block has no result yet */
    ISOBAKE_STALE = 15,   /* the answer was worked out from something that has since changed */
    ISOBAKE_FAILED = 16,  /* the daemon sent an error that this library does not know */
} isobake_status;

/* The stable word for a status, as a reply's `error` spells it. Never null. Any thread. */
ISOBAKE_API const char *isobake_status_name(isobake_status status);

#ifdef __cplusplus
}
#endif
#endif
