#pragma once

#include "base/fault.h"

enum { URL_MAX_BYTES = 256 };

/* Where the daemon listens and clients connect unless told otherwise: isobake.sock in
 * $XDG_RUNTIME_DIR, or else in the folder /tmp/isobake-UID. That folder is made if it is missing,
 * and refused unless it is this user's alone. */
bool default_url(char *url, size_t size, struct fault *fault);

/* The same, with `shared_folder` in place of /tmp. `runtime_folder` may be null. */
bool default_url_under(const char *runtime_folder, const char *shared_folder, char *url,
                       size_t size, struct fault *fault);
