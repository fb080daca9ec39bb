/* A daemon that the client started. A thread reads the daemon's output, and starts a new daemon
 * when that output ends. So a restart does not depend on the game calling the client. */
#pragma once

#include "base/fault.h"

#include <isobake/sidecar.h>

struct sidecar;

/* Returns once the daemon listens at `url`, or with null at a private socket. */
struct sidecar *sidecar_create(const isobake_sidecar *settings, const char *url,
                               struct fault *fault);

/* Stops the daemon, and removes its socket. Accepts null. */
void sidecar_destroy(struct sidecar *sidecar);

const char *sidecar_url(const struct sidecar *sidecar);

/* 0 while no daemon runs. */
int64_t sidecar_pid(struct sidecar *sidecar);

/* If a daemon has ended and no other is ready yet, sets the fault to the reason and gives true. */
bool sidecar_explain(struct sidecar *sidecar, isobake_status status, struct fault *fault);
