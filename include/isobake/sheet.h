/* Sprite sheets: one image that holds a character's frames, for each animation and facing. */
#ifndef ISOBAKE_SHEET_H
#define ISOBAKE_SHEET_H

#include <isobake/curve.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_FACINGS 8 /* the values of isobake_facing */

/* A run of a sheet's frames, which are numbered from 0, row by row. */
typedef struct isobake_animation {
    size_t size;         /* Set it to sizeof this struct. */
    const char *name;    /* Up to 63 bytes, for sprites to refer to. Required. */
    int32_t first;       /* Its first frame in the sheet's first facing. */
    int32_t count;       /* The number of its frames. Default: 1. */
    int32_t frame_ms;    /* Milliseconds that each frame shows. Default: 100. */
    int32_t facing_step; /* Frames from one facing to the next. Default: one row of the sheet. */
    bool once;           /* Stay on the last frame. Default: loop. */
    ISOBAKE_SKIP_PADDING;
} isobake_animation;

#ifdef __cplusplus
}
#endif
#endif
