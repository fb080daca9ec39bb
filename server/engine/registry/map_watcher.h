/* Loads a map again when one of its files changes. Frame thread only. */
#pragma once

#include "daemon/rpc/service.h"
#include "engine/tiled/file_list.h"

/* Watches over a map that was just loaded from `path`, until something else replaces or drops it.
 * It takes over `files`, and `root` must outlive the service. The map is served either way, so a
 * failure is only logged. */
void watch_start(struct service *service, const struct map_entry *entry, const char *root,
                 const char *path, struct file_list *files);

/* After the last chore has ended. */
void watch_stop_all(struct service *service);
