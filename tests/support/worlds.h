/* Generated maps for tests and benchmarks. */
#pragma once

#include "engine/raster/bake.h"
#include "engine/worldgen/world.h"
#include "support/peer.h"

/* From text such as "7,scale=64". */
struct worldgen_params worldgen_params_from_text(const char *text);

/* Each setting is as likely to be at an end of its range as to be its default or in between. */
struct random;
struct worldgen_params random_worldgen_params(struct random *random);

void peer_generate(struct peer *peer, const char *name, const struct worldgen_params *params);

/* The current version of a map that a local service has. */
struct map *local_map(const struct local *local, const char *name);

/* Renders exactly one chunk. `fields` are more of the request, such as ", 'fresh': true". */
struct image peer_render_chunk(struct peer *peer, const char *name, struct chunk_key key,
                               const char *fields);

/* The tile that lies at a chunk's centre on flat ground, and the chunk of a level over a tile. */
isobake_tile chunk_centre(struct chunk_key key);
struct chunk_key chunk_over(isobake_tile tile, int level);
