/* After a daemon restarts, sends it this client's changes again. */
#pragma once

#include "client/change_log.h"
#include "client/client_socket.h"
#include "client/warnings.h"

struct restore;

/* `budget` is for the log, in bytes, with 0 for the default. Null if there is no memory. */
struct restore *restore_create(size_t budget, const struct warnings *warnings);

/* Accepts null. */
void restore_destroy(struct restore *restore, struct client_socket *socket);

/* Remembers a change that the daemon has accepted. */
void restore_log(struct restore *restore, isobake_bytes request);

/* Queues the logged changes on CHANNEL_CALLS, in place of any from an earlier restore. False if
 * some are missing, because the log's budget or the memory ran out. */
bool restore_start(struct restore *restore, struct client_socket *socket, const char *token);

/* Whether queued changes have yet to be collected. Accepts null. */
bool restore_is_running(const struct restore *restore);

/* Takes in the replies that come by the deadline; with 0 it does not wait. False, after a warning,
 * if the daemon of this epoch refused a change. The other changes still go ahead. */
bool restore_collect(struct restore *restore, struct client_socket *socket, int64_t epoch,
                     int64_t deadline);
