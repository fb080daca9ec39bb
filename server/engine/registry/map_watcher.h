/* Loads a map again when one of its files changes. Frame thread only. */
#pragma once

#include "engine/registry/map_registry.h"

/* Starts watching a map that was just built from `spec`, until something else replaces or drops it.
 * It takes over `files`, and the spec's `root` must outlive it. The map is served either way, so a
 * failure is only logged. `watchers` is a list that starts empty. */
void map_watcher_start(struct list *watchers, struct map_registry *maps,
                       const struct map_entry *entry, const struct map_spec *spec,
                       struct file_list *files, unsigned quiet_ms);

/* Why the map's latest reload failed. Null if it did not, or the map is not watched. */
const char *map_watcher_error(const struct list *watchers, const struct map_entry *entry);

/* After the background threads have ended. */
void map_watcher_stop_all(struct list *watchers);
