/* The two ways in which an operation changes a map: all of it or nothing, in both. */
#pragma once

#include "daemon/rpc/call.h"

/* Builds a map from the request, on another thread. Null with the call's fault set if it cannot. */
typedef struct map *map_builder(struct call *call);

/* Puts the built map under the request's `map`, and replies with its revision. */
bool change_replace(struct call *call, map_builder *build);

/* Its two ends, for an operation with steps of its own: whether the request may replace its `map`,
 * and then doing so and writing the revision. The atlas takes a reference of its own. */
bool change_may_replace(struct call *call);
const struct map_entry *change_install(struct call *call, struct map *map,
                                       struct sorted_layers *sorted_layers);

/* Writes the request's edits to a draft, perhaps on another thread. It stops with `too_large` once
 * a tree's `new_bytes` pass `room`. */
typedef bool map_editor(struct call *call, struct map *draft, size_t room);

/* Each may copy and sum up a block, so this many take about a millisecond at worst. */
enum { CHANGE_WRITES_AT_ONCE = 128 };

/* Edits the request's `map`, and replies with its revision. A few `writes` are made at once; more
 * are made off the frame thread while other edits of that map wait. `again` is the operation's
 * first step, for starting over. */
bool change_edit(struct call *call, size_t writes, map_editor *edit, call_step *again);

/* The check for an editor to make as it goes. */
bool change_fits(const struct block_tree *tree, size_t room, struct fault *fault);
