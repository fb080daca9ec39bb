/* Light and tints. Like fog (sight.h) they belong to a view, so players who see different light
 * still share all chunks. In an array, every member must have the same `size`. */
#ifndef ISOBAKE_LIGHT_H
#define ISOBAKE_LIGHT_H

#include <isobake/status.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_MAX_LIGHTS 256        /* sources in one view */
#define ISOBAKE_MAX_LIGHT_RADIUS 4096 /* in tiles */
#define ISOBAKE_MAX_TINTS 1024        /* in one view */
#define ISOBAKE_MAX_REVEALED 64       /* sprites in one view */

typedef struct isobake_light_source {
    size_t size;       /* Set it to sizeof this struct. */
    double x, y;       /* On the grid, in tiles. */
    double radius;     /* It fades to nothing this many tiles away. */
    const char *color; /* "#rrggbb", at its centre. Default: white. */
} isobake_light_source;

/* The picture is multiplied by the sum of the ambient light and the sources, clamped to white. A
 * sprite takes the light of the place where it stands. */
typedef struct isobake_light {
    size_t size;                         /* Set it to sizeof this struct. */
    const char *ambient;                 /* "#rrggbb", everywhere. Default: black. */
    const isobake_light_source *sources; /* An array of point lights. Default: none. */
    size_t source_count;                 /* The length of `sources`. */
    const char *blocked_by;              /* A tile layer that casts shadows. Default: none. */
} isobake_light;

/* Tints or fades a layer, some of its cells, or all that is on some cells. */
typedef struct isobake_tint {
    size_t size;       /* Set it to sizeof this struct. */
    const char *layer; /* A layer or a group. Default: the ground and every sorted layer. */
    int32_t x, y;      /* The first cell. */
    int32_t w, h;      /* The numbers of columns and rows. Default: the whole layer. */
    const char *color; /* "#rrggbb", which multiplies what is there. Default: white. */
    double opacity;    /* Up to 1, or ISOBAKE_ZERO. Default: 1. */
} isobake_tint;

#ifdef __cplusplus
}
#endif
#endif
