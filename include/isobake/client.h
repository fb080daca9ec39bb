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
 * calls; only frames overtake them. */
#ifndef ISOBAKE_CLIENT_H
#define ISOBAKE_CLIENT_H

#include <isobake/geometry.h>
#include <isobake/light.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_client isobake_client;

/* Pictures */

/* A rectangle of whole pixels, tiles or corners. */
typedef struct isobake_area {
    int32_t x, y; /* The first column and row. */
    int32_t w, h; /* The numbers of columns and rows. */
} isobake_area;

typedef enum isobake_format {
    ISOBAKE_RGBA = 0, /* rows from the top; the bytes R, G, B, A; premultiplied */
    ISOBAKE_LZ4 = 1,  /* those bytes in LZ4's frame format */
    ISOBAKE_PNG = 2,  /* a PNG file; not premultiplied */
    ISOBAKE_JPEG = 3, /* a JPEG file, in which transparent is black */
} isobake_format;

typedef struct isobake_picture {
    /* Equal stamps mean equal pixels. It is 0 for the result of isobake_render(). */
    uint64_t stamp;
    /* The size in pixels. */
    int32_t w, h;
    /* How `pixels` is encoded. */
    isobake_format format;
    /* The client owns these bytes, and they may be unaligned. With an `upload` callback, a frame's
     * pixels last only until that callback returns. */
    const void *pixels;
    /* The length of `pixels` in bytes. */
    size_t pixels_size;
    /* The game's own handle, for `upload` to set. The library never reads it. */
    union {
        void *pointer;
        uint64_t id;
    } texture;
} isobake_picture;

/* The client */

typedef struct isobake_options {
    /* Set it to sizeof this struct. */
    size_t size;
    /* An ipc://, tcp:// or ws:// URL. Default: where `isobake serve` listens by default. */
    const char *url;
    /* Sent with every request, for a listener that asks for one. Default: none. */
    const char *token;

    /* Gets each new picture, whose pixels last only until it returns, and sets `texture`. If it
     * returns false, the picture is fetched again for a later frame. It must not call the client.
     * Default: none, and the client keeps a copy of the pixels of each picture that it holds. */
    bool (*upload)(void *context, isobake_picture *picture);
    /* Gets each uploaded picture once, when the client evicts it or is destroyed. It must not call
     * the client. Default: none. */
    void (*release)(void *context, isobake_picture *picture);
    /* Passed to both callbacks. */
    void *context;

    /* The budget for pictures in bytes, counted at 4 bytes a pixel. Those of the current frame stay
     * even beyond it. Default: 64 MiB. */
    size_t cache_bytes;
    /* Milliseconds from a call to its reply. Default: 10,000. */
    int32_t timeout_ms;
    /* Screen pixels that isobake_update() fetches beyond each edge, or -1 for none. Default: 32. */
    int32_t lookahead;
    /* Take pixels through shared memory wherever that works. Default: through the socket. */
    bool shared_memory;
    /* Wait for the first connection, and fail if it is refused. Default: do not wait. */
    bool must_connect;
    ISOBAKE_SKIP_PADDING;

    /* Remember the changes that the daemon accepts, and send them again after it has restarted,
     * ahead of any other request. Default: the game sends them again itself. */
    bool restore;
    /* The budget in bytes for the changes that `restore` remembers. Beyond it, the game must send
     * them again itself. Default: 256 MiB. */
    size_t restore_bytes;
    /* Gets `context` and a sentence about a problem that failed no call, such as a key that the
     * daemon ignored. It must not call the client. Default: print it on standard error. */
    void (*warn)(void *context, const char *message);

    /* Put pictures on atlas pages, and give each frame as `batches` (batch.h) in place of `blits`.
     * `upload` then gets each new page, without pixels, to make an empty texture. */
    bool quads;
    /* The most pixels along a page's side, from 1024 to 16384. Default: 2048. */
    int32_t page_side;
    /* With `quads` and `upload`: copies rows of `area.w` raw pixels to that area of a page. The
     * rules of `upload` hold. */
    bool (*upload_part)(void *context, isobake_picture *page, isobake_area area,
                        const void *pixels);
} isobake_options;

typedef struct isobake_error {
    isobake_status status; /* ISOBAKE_OK, or the kind of failure. */
    char message[512];     /* A sentence that names the cause; empty on success. */
} isobake_error;

/* Connects in the background, now and whenever the connection is lost, so the daemon need not be
 * running. The caller owns the client, and destroys it. Returns null and fills `error` on failure.
 * Both arguments may be null. Any thread may call it. */
ISOBAKE_API isobake_client *isobake_client_create(const isobake_options *options,
                                                  isobake_error *error);

/* Waits up to a second for unfinished operations, whose results are not written, and releases every
 * picture. Accepts null, as no other call does. */
ISOBAKE_API void isobake_client_destroy(isobake_client *client);

/* Why the last failed call failed. The client owns the text, and the next failure changes it. */
ISOBAKE_API const char *isobake_message(const isobake_client *client);

/* Whether there is a connection to the daemon now. */
ISOBAKE_API bool isobake_connected(const isobake_client *client);

/* The epoch of the daemon that answered last, or 0 before any has. An epoch is a number that
 * differs each time that a daemon starts. */
ISOBAKE_API uint64_t isobake_epoch(const isobake_client *client);

/* True once when the game should send its maps and edits again: the daemon has restarted, or it
 * first answered only after a change had timed out. With `restore`, only if the client could not
 * send all of them itself. The pictures that the client holds stay good. */
ISOBAKE_API bool isobake_restarted(isobake_client *client);

/* Tickets */

typedef struct isobake_ticket {
    uint64_t id; /* Names one operation of one client. The library never hands out 0. */
} isobake_ticket;

/* ISOBAKE_PENDING, or else the operation's own status, which ends the ticket. Never waits. */
ISOBAKE_API isobake_status isobake_poll(isobake_client *client, isobake_ticket ticket);

/* Waits for the operation, ends the ticket, and gives the status. */
ISOBAKE_API isobake_status isobake_wait(isobake_client *client, isobake_ticket ticket);

/* Ends the ticket. The operation still goes ahead, but writes no result and reports no failure. */
ISOBAKE_API void isobake_forget(isobake_client *client, isobake_ticket ticket);

/* Views */

/* For a view's `wait_ms`: reply with what is baked already. */
#define ISOBAKE_NO_WAIT (-1)

/* What to look at, and how. */
typedef struct isobake_view {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The map's name. Required. */
    const char *map;
    /* The grid position at the viewport's centre, in tiles. Default: the origin. */
    double x, y;
    /* The elevation of that position, in world pixels. Default: 0, whatever the terrain. */
    double z;
    /* Screen pixels for a world pixel, clamped to the range from 1/64 to 8. Default: 1. */
    double zoom;
    /* The viewport in screen pixels. Default, if both are 0: 390 by 844. */
    int32_t width, height;
    /* The moment that animated tiles show, in milliseconds. Default: 0. */
    double time_ms;
    /* Names of layers or groups to leave out, ending with a null. Default: none. */
    const char *const *hide;
    /* Names of hidden layers or groups to draw, ending with a null. `hide` wins. Default: none. */
    const char *const *show;
    /* The encoding of pictures. The library does not decode them. Default: ISOBAKE_RGBA. */
    isobake_format format;
    /* The quality of JPEG, from 1 to 100. Default: 85. */
    int32_t quality;
    /* For frames: milliseconds to wait for bakes, or ISOBAKE_NO_WAIT. Default: 50 in
     * isobake_update(), and 1000 in isobake_get_frame(). */
    int32_t wait_ms;
    /* For frames: list the blocks in view. Default: no list. */
    bool blocks;
    /* For renders: scale without smoothing. Default: bilinear. */
    bool nearest;
    /* For renders: bake everything anew and leave the daemon's cache alone. Default: use it. */
    bool fresh;
    /* For renders: "#rrggbb" or "#rrggbbaa". Default: transparent. */
    const char *background;

    /* For frames and renders: sprites to move first (sprites.h). An update that gives
     * ISOBAKE_PENDING may not have sent them, so keep listing a sprite until one gives ISOBAKE_OK.
     * Default: none. */
    const struct isobake_move *moves;
    /* The length of `moves`. */
    size_t move_count;
    /* Show no sprites, and bake the sorted layers like any other. Default: show them. */
    bool without_sprites;
    ISOBAKE_SKIP_PADDING;

    /* Sprites of this view alone (sprites.h), which are not put on the map. Default: none. */
    const struct isobake_sprite *actors;
    /* The length of `actors`. */
    size_t actor_count;

    /* Ambient light and light sources (light.h). Default: everything is fully lit. */
    const isobake_light *light;
    /* Fog of war, as from isobake_explored_fog(). Sprites and actors out of sight are neither drawn
     * nor picked. Default: everything is in sight. */
    const isobake_fog *fog;
    /* Colours and opacities for layers or cells (light.h). Default: none. */
    const isobake_tint *tints;
    /* The length of `tints`. */
    size_t tint_count;
    /* Actors or sprites to keep in sight: whatever hides one fades. Default: none. */
    const struct isobake_sprite_id *reveal;
    /* The length of `reveal`. */
    size_t reveal_count;
    /* The opacity of whatever hides one of `reveal`: up to 1, or ISOBAKE_ZERO. Default: 0.35. */
    double reveal_opacity;

    /* Let isobake_pick_frame() name the tiles of baked layers too, which fetches more data.
     * Default: it names only the tiles of sorted layers. */
    bool pickable;
    ISOBAKE_SKIP_PADDING;

    /* Draw exactly the layers at these places in isobake_describe_map()'s list, which tells apart
     * layers of one name. `show` and `hide` apply afterwards. Default: the map's visible ones. */
    const int32_t *visible_layers;
    /* The length of `visible_layers`. */
    size_t visible_layer_count;
} isobake_view;

/* Sets the view's position, zoom and viewport to the camera's. */
ISOBAKE_API void isobake_view_follow(isobake_view *view, const isobake_camera *camera);

/* Frames */

/* Draw `source` of the picture into `target` on the screen. */
typedef struct isobake_blit {
    const struct isobake_blit *next; /* The next to draw, or null. */
    const isobake_picture *picture;  /* Never null. */
    isobake_area source;             /* In the picture's pixels. */
    isobake_area target;             /* In screen pixels. It may reach beyond the viewport. */
    int64_t cx, cy;                  /* The chunk's column and row at its level. */
    int32_t level;                   /* 0 is full size, and each level up to 6 halves it. */
    bool stand_in;                   /* An older or coarser picture, until the chunk is baked. */
} isobake_blit;

/* The client owns its frame, which changes only when a frame operation ends or in an update. */
typedef struct isobake_frame {
    /* A linked list in drawing order, or null: chunks, and then animated tiles to blend over them.
     */
    const isobake_blit *blits;
    /* The length of that list. */
    size_t blit_count;
    /* An array of the blocks in view, counted in blocks of 16x16 tiles, if the view asked for it.
     */
    const isobake_tile *blocks;
    /* The length of that array. */
    size_t block_count;
    /* The revision of the map that the frame shows. */
    int64_t revision;
    /* The zoom that was used. */
    double zoom;
    /* The view's zoom lay beyond the limits. */
    bool clamped;
    /* The frame shows this map and this view exactly: nothing is missing or a stand-in. */
    bool complete;

    /* A linked list (sprites.h) to draw in its order after the blits, or null. */
    const struct isobake_sprite_blit *sprites;
    /* The length of that list. */
    size_t sprite_count;
    /* Too many sprites were in view, so only an even sample is listed. */
    bool sprites_thinned;
    /* The sorted layers had too many sprites in view, so they are baked into the chunks. */
    bool sorted_baked;

    /* With `quads`: a linked list (batch.h) that draws all of the frame, or null. */
    const struct isobake_batch *batches;
    /* The length of that list. */
    size_t batch_count;
    /* How many of the view's actors are missing because they are malformed, or name no image. */
    size_t actors_left_out;
    /* The screen's top left corner, in world pixels times the zoom. It is set only in a frame that
     * the client composed. */
    int64_t left, top;

    /* An array of tinted cells (sprites.h). After `blits` and before `sprites`, multiply the screen
     * by each one's colour. `batches` includes them already. */
    const struct isobake_face *ground_tints;
    /* The length of that array. */
    size_t ground_tint_count;
    /* The view's light and fog as a small raw picture, or null. After `ground_tints`, stretch it
     * with a linear filter and multiply the screen by it. `batches` includes it already. When it
     * changes it goes to `upload_part` if there is one, and else to `release` and `upload`. */
    const isobake_picture *light;
    /* Where to stretch all of `light`, in screen pixels. */
    isobake_rect light_target;
} isobake_frame;

/* A game loop's one call. It never waits: it takes in the reply that has come, if any, composes the
 * frame for this view from what the client holds, and asks the daemon for what is missing. Whatever
 * the status, `*frame` is set and can be drawn. ISOBAKE_OK says that a reply came or that none is
 * needed, and ISOBAKE_PENDING that one is awaited. A bad actor or move gives ISOBAKE_BAD_REQUEST,
 * and only that one is left out. The client owns the frame. */
ISOBAKE_API isobake_status isobake_update(isobake_client *client, const isobake_view *view,
                                          const isobake_frame **frame);

/* The frame for exactly this view. The client owns it. A client awaits one frame at a time:
 * asking for another ends the earlier ticket. With `quads`, or with any of the view's members from
 * `actors` on, the client composes it as in an update, and `ticket` must be null. */
ISOBAKE_API isobake_status isobake_get_frame(isobake_client *client, const isobake_view *view,
                                             const isobake_frame **frame, isobake_ticket *ticket);

/* The view as one finished picture. The client owns it until another render succeeds. */
ISOBAKE_API isobake_status isobake_render(isobake_client *client, const isobake_view *view,
                                          const isobake_picture **picture, isobake_ticket *ticket);

/* Maps
 *
 * A change whose `if_revision` is set fails with ISOBAKE_CONFLICT at any other revision. A map that
 * does not exist has the revision ISOBAKE_ZERO. */

/* Asks for the value 0 in a member where 0 would mean the default. */
#define ISOBAKE_ZERO (-1)

typedef struct isobake_palette_entry {
    int32_t tile;      /* The tile's number, from 1 to 255. Required. */
    const char *color; /* "#rrggbb". Required. */
    int32_t elevation; /* In world pixels, from -1024 to 1024. Default: 0. */
    int32_t cost;      /* For paths: up to 65535, or ISOBAKE_BLOCKED. Default: 1. */
} isobake_palette_entry;

/* For a palette entry's `cost`: nothing can walk onto the tile. */
#define ISOBAKE_BLOCKED (-1)

/* A map of palette tiles, which the game sends. */
typedef struct isobake_map {
    /* Set it to sizeof this struct. */
    size_t size;
    /* From 1 to 255 bytes of UTF-8. Required. */
    const char *name;
    /* The size in tiles. Required. */
    int32_t width, height;
    /* A byte for each tile, row by row. 0 is empty. Required. */
    const uint8_t *tiles;
    /* What the tiles look like. With a `biome`, it replaces or adds to that palette's entries. */
    const isobake_palette_entry *palette;
    /* The length of `palette`. */
    size_t palette_count;
    /* A built-in palette: 1 meadow, 2 desert, 3 tundra, 4 volcano. Default: none. */
    int32_t biome;
    /* Fail unless the map is at this revision. Default: any revision. */
    int64_t if_revision;
    /* A tile's size in world pixels: even, and up to 512. Default: 64 by 32. */
    isobake_grid grid;
    /* The heights of `width` + 1 by `height` + 1 corners, row by row. Default: flat. */
    const int16_t *heights;
    /* World pixels for a unit of `heights`. Default: 1. */
    double height_scale;
} isobake_map;

/* An endless map that the daemon generates. */
typedef struct isobake_world {
    /* Set it to sizeof this struct. */
    size_t size;
    /* From 1 to 255 bytes of UTF-8. Required. */
    const char *name;
    /* Chooses the world. It lies within 2^53 of 0. */
    int64_t seed;
    /* The size of continents and oceans, from 8 to 16384 tiles. Default: 1024. */
    double scale;
    /* Layers of noise, from 1 to 12, each with features half as large. Default: 8. */
    int32_t octaves;
    /* Each octave's weight over the one before: up to 1, or ISOBAKE_ZERO. Default: 0.55. */
    double roughness;
    /* How far the land is bent, in units of `scale`: up to 2, or ISOBAKE_ZERO. Default: 0.125. */
    double warp;
    /* From -1, no water, to 1, all water. Default: 0, which floods about half. */
    double sea_level;
    /* The greatest height in world pixels: up to 8192, or ISOBAKE_ZERO. Default: 2048. */
    double relief;
    /* Sample the noise everywhere, even where the ground is proved uniform or out of view. Only the
     * speed changes. Default: skip such ground. */
    bool no_verdicts;
    /* A built-in palette, as in isobake_map. Default: 1. */
    int32_t biome;
    /* Replaces or adds to the biome's entries. Default: none. */
    const isobake_palette_entry *palette;
    /* The length of `palette`. */
    size_t palette_count;
    /* Fail unless the map is at this revision. Default: any revision. */
    int64_t if_revision;
} isobake_world;

/* A Tiled map that the daemon loads. */
typedef struct isobake_map_file {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The name to serve it under. Required. */
    const char *name;
    /* A path relative to the daemon's --maps folder. Required. */
    const char *file;
    /* Names of layers to draw as sprites, ending with a null. Default: the daemon's --sorted. */
    const char *const *sorted;
    /* Fail unless the map is at this revision. Default: any revision. */
    int64_t if_revision;
    /* Draw a marker in place of art that is missing. isobake_describe_map() gives the warnings.
     * Default: refuse such a map. */
    bool allow_missing;
    ISOBAKE_SKIP_PADDING;
} isobake_map_file;

typedef struct isobake_tile_change {
    int32_t x, y;  /* The cell, in tiles. */
    uint32_t tile; /* Its new tile, with Tiled's flip bits on a Tiled map. 0 empties it. */
} isobake_tile_change;

typedef struct isobake_edit {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The map's name. Required. */
    const char *map;
    /* The layer's name. Default: the first tile layer. */
    const char *layer;
    /* The cells to change. */
    const isobake_tile_change *changes;
    /* The length of `changes`. */
    size_t change_count;
    /* Fail unless the map is at this revision. Default: any revision. */
    int64_t if_revision;
} isobake_edit;

typedef struct isobake_map_info {
    size_t size;              /* Set it to sizeof this struct. */
    isobake_grid grid;        /* A tile's size in world pixels. */
    isobake_rect bounds;      /* Around the visible art, in world pixels. */
    isobake_area tile_bounds; /* Around the cells, in tiles. */
    bool endless;             /* The map is generated and has no edge. */
    int64_t revision;         /* Rises with every change to the map. */
} isobake_map_info;

/* These three replace any map of the same name, and write the new map's revision. */
ISOBAKE_API isobake_status isobake_put_map(isobake_client *client, const isobake_map *map,
                                           int64_t *revision, isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_generate_map(isobake_client *client, const isobake_world *world,
                                                int64_t *revision, isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_load_map(isobake_client *client, const isobake_map_file *map,
                                            int64_t *revision, isobake_ticket *ticket);

/* Removes a map with its sprites and images. An unknown name is no error. */
ISOBAKE_API isobake_status isobake_drop_map(isobake_client *client, const char *map,
                                            isobake_ticket *ticket);

/* Makes all of the changes or none. */
ISOBAKE_API isobake_status isobake_set_tiles(isobake_client *client, const isobake_edit *edit,
                                             int64_t *revision, isobake_ticket *ticket);

/* Fills the caller's `info`, whose `size` must be set. */
ISOBAKE_API isobake_status isobake_describe(isobake_client *client, const char *map,
                                            isobake_map_info *info, isobake_ticket *ticket);

/* The daemon */

typedef struct isobake_stats {
    size_t size;         /* Set it to sizeof this struct. */
    int64_t bakes;       /* Chunks painted since the daemon started. */
    int64_t hits;        /* Chunks that a reply needed and found in the daemon's cache. */
    int64_t misses;      /* Chunks that a reply needed and did not find there. */
    int64_t evictions;   /* Chunks dropped from that cache to keep to its budget. */
    int64_t cache_bytes; /* The bytes in that cache now. */
    int64_t clients;     /* The connections that are open now. */
} isobake_stats;

/* Fills the caller's `stats`, whose `size` must be set. */
ISOBAKE_API isobake_status isobake_get_stats(isobake_client *client, isobake_stats *stats,
                                             isobake_ticket *ticket);

typedef struct isobake_bytes {
    const void *data; /* The first byte. */
    size_t size;      /* The length in bytes. */
} isobake_bytes;

/* Any operation. `request` is one msgpack map, to which the client adds its token. `reply` is set
 * whenever the daemon answered, with a failure too. The client owns its bytes, until the reply to
 * another isobake_call(). */
ISOBAKE_API isobake_status isobake_call(isobake_client *client, isobake_bytes request,
                                        isobake_bytes *reply, isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif

/* More operations, which build on all of the above. */
#include <isobake/batch.h>
#include <isobake/export.h>
#include <isobake/map_data.h>
#include <isobake/map_edit.h>
#include <isobake/patches.h>
#include <isobake/queries.h>
#include <isobake/sidecar.h>
#include <isobake/sprites.h>

#endif
