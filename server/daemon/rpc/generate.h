/* Generated maps in requests and replies. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/worldgen/world.h"

/* The name under which a map that is generated from the command line is served. */
#define GENERATED_MAP_NAME "world"

/* Builds the map of a `put_map` that has `generate`. `palette` has what the request gave. */
struct map *generate_from_request(struct call *call, const struct palette *palette);

bool generate_at_start(struct service *service, const struct worldgen_params *worldgen,
                       struct fault *fault);

/* For `describe` and `stats`. */
void generate_describe(const struct worldgen_params *worldgen, struct wire_writer *reply);
void generate_write_stats(const struct block_cache *store, struct wire_writer *reply);
