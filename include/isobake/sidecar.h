/* A daemon of the game's own. The rules of client.h hold here. */
#ifndef ISOBAKE_SIDECAR_H
#define ISOBAKE_SIDECAR_H

#include <isobake/client.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_sidecar {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The daemon's program: a path, or a name to look for on the PATH. Default: "isobake". */
    const char *program;
    /* Maps and flags for `isobake serve`, ending with a null. Default: none. */
    const char *const *arguments;
    /* Milliseconds that the daemon may take to load its maps and listen. Default: 60,000. */
    int64_t start_timeout_ms;
} isobake_sidecar;

/* Starts a daemon, waits until it listens, and returns a client of it as isobake_client_create()
 * does. It listens at `options->url`, by default a socket that is private to this user. It is
 * started again whenever it ends, and stops when the client is destroyed or this process ends. Its
 * warnings and errors go to standard error. All three arguments may be null. */
ISOBAKE_API isobake_client *isobake_client_spawn(const isobake_options *options,
                                                 const isobake_sidecar *sidecar,
                                                 isobake_error *error);

/* Where the client connects, for making more clients of one daemon. The client owns the text. */
ISOBAKE_API const char *isobake_url(const isobake_client *client);

/* The process id of the client's own daemon, or 0 while none runs. */
ISOBAKE_API int64_t isobake_sidecar_pid(const isobake_client *client);

#ifdef __cplusplus
}
#endif
#endif
