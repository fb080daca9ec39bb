/* Maps that come from files. */
#pragma once

#include "daemon/rpc/service.h"

/* Before any client is served: loads a file, or the built-in demo, under its stem. */
bool load_at_start(struct service *service, const char *path, struct fault *fault);
