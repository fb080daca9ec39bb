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
/* clang-format off */
#if defined(__GNUC__)
#define ISOBAKE_SKIP_PADDING __extension__ size_t : 0
#else
#define ISOBAKE_SKIP_PADDING size_t : 0
#endif
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

/* The values never change, and later releases may add more. */
typedef enum isobake_status {
    ISOBAKE_OK = 0,
    ISOBAKE_BAD_REQUEST = 1,  /* an argument or a field is missing, mistyped or out of range */
    ISOBAKE_UNKNOWN_OP = 2,   /* the daemon has no such operation */
    ISOBAKE_UNKNOWN_MAP = 3,  /* the daemon has no map of that name */
    ISOBAKE_TOO_LARGE = 4,    /* beyond a limit: the same call will fail again */
    ISOBAKE_BUSY = 5,         /* beyond a limit for now: try again later */
    ISOBAKE_CONFLICT = 6,     /* `if_revision` is not the map's revision */
    ISOBAKE_BAD_MAP = 7,      /* a map's file, tileset or image cannot be used */
    ISOBAKE_UNAUTHORIZED = 8, /* the token is missing or wrong */
    ISOBAKE_READ_ONLY = 9,    /* the daemon refuses changes */
    ISOBAKE_NO_MEMORY = 10,   /* the library or the daemon could not allocate */
    ISOBAKE_IO_ERROR = 11,    /* a socket or a file failed */
    ISOBAKE_TIMED_OUT = 12,   /* no reply came in time; the operation may have happened */
    ISOBAKE_BAD_REPLY = 13,   /* the reply is malformed */
    ISOBAKE_PENDING = 14,     /* a call that does not block has no result yet */
    ISOBAKE_STALE = 15,       /* the answer was worked out from something that has since changed */
    ISOBAKE_FAILED = 16,      /* the daemon sent an error that this library does not know */
} isobake_status;

/* The stable word for a status, as a reply's `error` spells it. Static, and never null. Any thread
 * may call it. */
ISOBAKE_API const char *isobake_status_name(isobake_status status);

#ifdef __cplusplus
}
#endif
#endif
