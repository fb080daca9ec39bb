/* A client of the isobake daemon.
 *
 * Threads. One thread at a time may use a client, and callbacks run on that thread, inside the
 * call. Clients are independent of each other. A client does not survive fork().
 *
 * Structs. Whatever begins with `size` must have it set to the struct's sizeof. Later releases add
 * members at the end, and zero always means the default. Structs that the library hands out grow
 * too, so keep only pointers to them. Arguments are copied before a call returns.
 *
 * Waiting. Every operation ends with `isobake_ticket *ticket`. With null, it waits for the reply.
 * Otherwise it returns ISOBAKE_PENDING and a ticket at once, and its results are written by the
 * isobake_poll() or isobake_wait() that ends the ticket, so their memory must last until then. Any
 * other status means that nothing was sent. Results are written only on success, and a result that
 * is not wanted may be null. Operations reach the daemon one after another, in the order of the
 * calls; only frames go past them. */
#ifndef ISOBAKE_CLIENT_H
#define ISOBAKE_CLIENT_H

#include <isobake/geometry.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_client isobake_client;

/* Pictures */

typedef enum isobake_format {
    ISOBAKE_RGBA = 0, /* rows from the top; the bytes R, G, B, A; premultiplied */
    ISOBAKE_LZ4 = 1,  /* those bytes in LZ4's frame format */
    ISOBAKE_PNG = 2,
    ISOBAKE_JPEG = 3,
} isobake_format;

typedef struct isobake_picture {
    uint64_t stamp; /* names the pixels; 0 for a finished frame */
    int32_t w, h;
    isobake_format format;
    const void *pixels; /* not always aligned */
    size_t pixels_size;
    union {
        void *pointer;
        uint64_t id;
    } texture; /* the game's own */
} isobake_picture;

/* The client */

typedef struct isobake_options {
    size_t size;
    const char *url;   /* default: where `isobake serve` listens by default */
    const char *token; /* for a listener that asks for one */

    /* `upload` gets each new picture, whose pixels last only until it returns, and sets `texture`.
     * If it returns false, the picture is fetched again for a later frame. `release` gets each
     * uploaded picture once, when the client lets go of it. Neither may call the client. Without
     * `upload`, the client keeps a copy of the pixels of every picture that it holds. */
    bool (*upload)(void *context, isobake_picture *picture);
    void (*release)(void *context, isobake_picture *picture);
    void *context;

    size_t cache_bytes; /* for pictures, at 4 bytes a pixel; a frame's own always stay; 64 MiB */
    int32_t timeout_ms; /* from a call to its reply; 10,000 */
    int32_t lookahead;  /* pixels that isobake_update() fetches around the view; 32; -1 for none */
    bool shared_memory; /* take pixels through shared memory wherever that works */
    bool must_connect;  /* wait for the first connection, and fail if it is refused */
    ISOBAKE_SKIP_PADDING;
} isobake_options;

typedef struct isobake_error {
    isobake_status status;
    char message[512];
} isobake_error;

/* Connects in the background, now and whenever the connection is lost, so the daemon need not be
 * running. Returns null and fills `error` on failure. Both arguments may be null. */
ISOBAKE_API isobake_client *isobake_client_create(const isobake_options *options,
                                                  isobake_error *error);

/* Waits up to a second for unfinished operations, whose results are not written, and releases every
 * picture. Accepts null, as no other call does. */
ISOBAKE_API void isobake_client_destroy(isobake_client *client);

/* Why the last failed call failed. It changes with the next failure. */
ISOBAKE_API const char *isobake_message(const isobake_client *client);

ISOBAKE_API bool isobake_connected(const isobake_client *client);

/* The epoch of the daemon that answered last, or 0 before any has. */
ISOBAKE_API uint64_t isobake_epoch(const isobake_client *client);

/* True once after the epoch has changed: the daemon is a new one, so send it the game's maps and
 * edits again. The pictures that the client holds stay good. */
ISOBAKE_API bool isobake_restarted(isobake_client *client);

/* Tickets */

typedef struct isobake_ticket {
    uint64_t id; /* never 0 */
} isobake_ticket;

/* ISOBAKE_PENDING, or else the operation's own status, which ends the ticket. Never waits. */
ISOBAKE_API isobake_status isobake_poll(isobake_client *client, isobake_ticket ticket);
ISOBAKE_API isobake_status isobake_wait(isobake_client *client, isobake_ticket ticket);

/* Ends the ticket. The operation still goes ahead, but writes no result and reports no failure. */
ISOBAKE_API void isobake_forget(isobake_client *client, isobake_ticket ticket);

/* Views */

#define ISOBAKE_NO_WAIT (-1)

typedef struct isobake_view {
    size_t size;
    const char *map;
    double x, y;             /* the grid position at the viewport's centre */
    double z;                /* its elevation in pixels */
    double zoom;             /* 1 */
    int32_t width, height;   /* 390 by 844 if both are 0 */
    double time_ms;          /* for animated tiles */
    const char *const *hide; /* names of layers, up to a null */
    const char *const *show; /* likewise */
    isobake_format format;   /* pictures reach the game as they are: nothing decodes them */
    int32_t quality;         /* of JPEG, from 1 to 100 */
    int32_t wait_ms;         /* frames: how long to wait for bakes, or ISOBAKE_NO_WAIT */
    bool blocks;             /* frames: list the blocks in view */
    bool nearest;            /* renders: scale without smoothing */
    bool fresh;              /* renders: bake everything anew, past the daemon's cache */
    const char *background;  /* renders: "#rrggbb" or "#rrggbbaa" */

    /* Frames and renders: sprites to move first (sprites.h). An update that gives ISOBAKE_PENDING
     * may not have sent them, so keep listing a sprite until one gives ISOBAKE_OK. */
    const struct isobake_move *moves;
    size_t move_count;
    bool without_sprites; /* show none, and bake the sorted layers like any other */
    ISOBAKE_SKIP_PADDING;
} isobake_view;

/* Sets the view's position, zoom and viewport to the camera's. */
ISOBAKE_API void isobake_view_follow(isobake_view *view, const isobake_camera *camera);

/* Frames */

typedef struct isobake_area {
    int32_t x, y, w, h;
} isobake_area;

/* Draw `source` of the picture into `target` on the screen. */
typedef struct isobake_blit {
    const struct isobake_blit *next;
    const isobake_picture *picture;
    isobake_area source, target;
    int64_t cx, cy; /* the chunk */
    int32_t level;
    bool stand_in; /* an older or coarser picture, shown until the chunk is baked */
} isobake_blit;

/* The client owns its frame, which changes only when a frame operation ends or in an update. */
typedef struct isobake_frame {
    const isobake_blit *blits; /* a list, in the order in which to draw */
    size_t blit_count;
    const isobake_tile *blocks;
    size_t block_count;
    int64_t revision;
    double zoom;
    bool clamped;  /* the view's zoom lay beyond the limits */
    bool complete; /* no picture is missing */

    /* A list (sprites.h), to draw in its order after the blits. */
    const struct isobake_sprite_blit *sprites;
    size_t sprite_count;
    bool sprites_thinned; /* too many were in view, so only some are listed */
    bool sorted_baked;    /* likewise for the sorted layers, which are in the chunks instead */
} isobake_frame;

/* A game loop's one call. It never waits: it takes in the reply that has come, if any, asks for the
 * next, and places the newest chunks for this very view. Whatever the status, `*frame` is set and
 * can be drawn. ISOBAKE_OK says that a reply came and ISOBAKE_PENDING that none did. `wait_ms`
 * defaults to 50. */
ISOBAKE_API isobake_status isobake_update(isobake_client *client, const isobake_view *view,
                                          const isobake_frame **frame);

/* The frame for exactly this view. `wait_ms` defaults to 1000. A client awaits one frame at a time:
 * asking for another ends the earlier ticket. */
ISOBAKE_API isobake_status isobake_get_frame(isobake_client *client, const isobake_view *view,
                                             const isobake_frame **frame, isobake_ticket *ticket);

/* The view as one finished picture. The client owns it until another render succeeds. */
ISOBAKE_API isobake_status isobake_render(isobake_client *client, const isobake_view *view,
                                          const isobake_picture **picture, isobake_ticket *ticket);

/* Maps
 *
 * A change whose `if_revision` is set fails with ISOBAKE_CONFLICT at any other revision. A map that
 * does not exist has the revision ISOBAKE_ZERO. */

/* For a member that is to be 0, where 0 itself means the default. */
#define ISOBAKE_ZERO (-1)

typedef struct isobake_palette_entry {
    int32_t tile;      /* from 1 to 255 */
    const char *color; /* "#rrggbb" */
    int32_t elevation; /* in pixels */
    int32_t cost;      /* for paths; 0 means 1 here, so a wall takes ISOBAKE_BLOCKED */
} isobake_palette_entry;

#define ISOBAKE_BLOCKED (-1)

typedef struct isobake_map {
    size_t size;
    const char *name;
    int32_t width, height;
    const uint8_t *tiles; /* row by row; 0 is empty */
    const isobake_palette_entry *palette;
    size_t palette_count;
    int32_t biome; /* from 1: a built-in palette instead */
    int64_t if_revision;
    isobake_grid grid;      /* a tile's size; both sides even */
    const int16_t *heights; /* of `width` + 1 by `height` + 1 corners, row by row; or null */
    double height_scale;    /* world pixels for a unit of those heights; 1 */
} isobake_map;

/* An endless map that the daemon generates. */
typedef struct isobake_world {
    size_t size;
    const char *name;
    int64_t seed;                         /* within 2^53 of 0 */
    double scale;                         /* the size of the largest features, in tiles: 1024 */
    int32_t octaves;                      /* 8 */
    double roughness;                     /* up to 1, or ISOBAKE_ZERO: 0.55 */
    double warp;                          /* up to 2, or ISOBAKE_ZERO: 0.125 */
    double sea_level;                     /* from -1 to 1 */
    double relief;                        /* the greatest height in pixels, or ISOBAKE_ZERO: 2048 */
    bool no_verdicts;                     /* take no shortcuts, for comparison */
    int32_t biome;                        /* 1 */
    const isobake_palette_entry *palette; /* replaces or adds to the biome's entries */
    size_t palette_count;
    int64_t if_revision;
} isobake_world;

/* A Tiled map that the daemon loads. */
typedef struct isobake_map_file {
    size_t size;
    const char *name;
    const char *file;          /* relative to the daemon's --maps folder */
    const char *const *sorted; /* layers to draw as sprites, up to a null; the daemon's --sorted */
    int64_t if_revision;
} isobake_map_file;

typedef struct isobake_tile_change {
    int32_t x, y;
    uint32_t tile;
} isobake_tile_change;

typedef struct isobake_edit {
    size_t size;
    const char *map;
    const char *layer; /* the first */
    const isobake_tile_change *changes;
    size_t change_count;
    int64_t if_revision;
} isobake_edit;

typedef struct isobake_map_info {
    size_t size;
    isobake_grid grid;
    isobake_rect bounds;      /* of the art, in world pixels */
    isobake_area tile_bounds; /* on the grid */
    bool endless;
    int64_t revision;
} isobake_map_info;

/* Each replaces a map of the same name. */
ISOBAKE_API isobake_status isobake_put_map(isobake_client *client, const isobake_map *map,
                                           int64_t *revision, isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_generate_map(isobake_client *client, const isobake_world *world,
                                                int64_t *revision, isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_load_map(isobake_client *client, const isobake_map_file *map,
                                            int64_t *revision, isobake_ticket *ticket);

ISOBAKE_API isobake_status isobake_drop_map(isobake_client *client, const char *map,
                                            isobake_ticket *ticket);

/* Makes all of the changes or none. */
ISOBAKE_API isobake_status isobake_set_tiles(isobake_client *client, const isobake_edit *edit,
                                             int64_t *revision, isobake_ticket *ticket);

ISOBAKE_API isobake_status isobake_describe(isobake_client *client, const char *map,
                                            isobake_map_info *info, isobake_ticket *ticket);

/* The daemon */

typedef struct isobake_stats {
    size_t size;
    int64_t bakes, hits, misses, evictions, cache_bytes, clients;
} isobake_stats;

ISOBAKE_API isobake_status isobake_get_stats(isobake_client *client, isobake_stats *stats,
                                             isobake_ticket *ticket);

typedef struct isobake_bytes {
    const void *data;
    size_t size;
} isobake_bytes;

/* Any operation. `request` is one msgpack map, to which the client adds its token. `reply` is set
 * whenever the daemon answered, with a failure too, and lasts until another such reply. */
ISOBAKE_API isobake_status isobake_call(isobake_client *client, isobake_bytes request,
                                        isobake_bytes *reply, isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif

/* More operations, which build on all of the above. */
#include <isobake/queries.h>
#include <isobake/sprites.h>

#endif
