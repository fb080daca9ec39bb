/* Draws a client's frames with the renderer of SDL 2.0.18 or later. All of it is in this header, so
 * libisobake itself does not need SDL. Use it on the renderer's thread.
 *
 *     isobake_sdl2 sdl = {.renderer = renderer};
 *     isobake_sdl2_configure(&sdl, &options);
 *     client = isobake_client_create(&options, NULL);
 *     ...
 *     isobake_update(client, &view, &frame);
 *     isobake_sdl2_draw(&sdl, frame);
 *     ...
 *     isobake_client_destroy(client);
 *     isobake_sdl2_finish(&sdl);
 */
#ifndef ISOBAKE_SDL2_H
#define ISOBAKE_SDL2_H

#include <isobake/client.h>

#include <SDL.h>

/* Set `renderer` and `nearest`, and zero the rest. It must outlive the client, and stay where it
 * is. */
typedef struct isobake_sdl2 {
    SDL_Renderer *renderer; /* The renderer to draw with. Required. */
    bool nearest;           /* Scale without smoothing, for pixel art. Default: smooth. */

    /* The rest is private. */
    SDL_BlendMode over;  /* SDL_BLENDMODE_BLEND if the renderer lacks premultiplied blending */
    SDL_Texture *canvas; /* the frame at its level's resolution */
    int canvas_w, canvas_h;
    void *scratch;
    size_t scratch_size;
} isobake_sdl2;

/* A transform that draws a frame's point (x, y) at (x * scale + dx, y * scale + dy). */
typedef struct isobake_sdl2_transform {
    double scale, dx, dy;
} isobake_sdl2_transform;

static inline void *isobake_sdl2_copy_(isobake_sdl2 *sdl, const void *bytes, size_t size) {
    if (size > sdl->scratch_size) {
        void *larger = SDL_realloc(sdl->scratch, size);
        if (!larger)
            return NULL;
        sdl->scratch = larger;
        sdl->scratch_size = size;
    }
    return SDL_memcpy(sdl->scratch, bytes, size);
}

static inline void isobake_sdl2_unpremultiply_(uint8_t *rgba) {
    for (int i = 0; i < 3 && rgba[3] && rgba[3] < 255; i++)
        rgba[i] = (uint8_t)SDL_min(255, (rgba[i] * 255 + rgba[3] / 2) / rgba[3]);
}

static inline bool isobake_sdl2_upload_part_(void *context, isobake_picture *page,
                                             isobake_area area, const void *pixels) {
    isobake_sdl2 *sdl = (isobake_sdl2 *)context;
    SDL_Rect rect = {area.x, area.y, area.w, area.h};
    size_t size = (size_t)area.w * (size_t)area.h * 4;
    if (sdl->over == SDL_BLENDMODE_BLEND) {
        uint8_t *copy = (uint8_t *)isobake_sdl2_copy_(sdl, pixels, size);
        for (size_t at = 0; copy && at < size; at += 4)
            isobake_sdl2_unpremultiply_(copy + at);
        pixels = copy;
    }
    return pixels &&
           !SDL_UpdateTexture((SDL_Texture *)page->texture.pointer, &rect, pixels, area.w * 4);
}

static inline void isobake_sdl2_release_(void *context, isobake_picture *picture) {
    (void)context;
    SDL_DestroyTexture((SDL_Texture *)picture->texture.pointer);
}

static inline bool isobake_sdl2_upload_(void *context, isobake_picture *picture) {
    isobake_area all = {0, 0, picture->w, picture->h};
    picture->texture.pointer =
        SDL_CreateTexture(((isobake_sdl2 *)context)->renderer, SDL_PIXELFORMAT_RGBA32,
                          SDL_TEXTUREACCESS_STATIC, picture->w, picture->h);
    if (!picture->texture.pointer || !picture->pixels)
        return picture->texture.pointer != NULL;
    if (isobake_sdl2_upload_part_(context, picture, all, picture->pixels))
        return true;
    isobake_sdl2_release_(context, picture);
    return false;
}

/* Sets `quads`, the three callbacks for pictures, and `context`. */
static inline void isobake_sdl2_configure(isobake_sdl2 *sdl, isobake_options *options) {
    SDL_BlendMode former = SDL_BLENDMODE_NONE;
    sdl->over = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    SDL_GetRenderDrawBlendMode(sdl->renderer, &former);
    if (SDL_SetRenderDrawBlendMode(sdl->renderer, sdl->over))
        sdl->over = SDL_BLENDMODE_BLEND;
    SDL_SetRenderDrawBlendMode(sdl->renderer, former);
    options->quads = true;
    options->upload = isobake_sdl2_upload_;
    options->upload_part = isobake_sdl2_upload_part_;
    options->release = isobake_sdl2_release_;
    options->context = sdl;
}

/* Frees the texture and the memory that drawing used. Call it after destroying the client. */
static inline void isobake_sdl2_finish(isobake_sdl2 *sdl) {
    if (sdl->canvas)
        SDL_DestroyTexture(sdl->canvas);
    SDL_free(sdl->scratch);
    sdl->canvas = NULL;
    sdl->scratch = NULL;
    sdl->scratch_size = 0;
}

/* SDL's software renderer filters in SDL_RenderCopyF(), but not in SDL_RenderGeometry(). `quad`
 * must be an upright rectangle. */
static inline int isobake_sdl2_stretch_(isobake_sdl2 *sdl, SDL_Texture *texture,
                                        const SDL_Vertex *quad) {
    SDL_FRect to = {quad[0].position.x, quad[0].position.y, quad[2].position.x - quad[0].position.x,
                    quad[2].position.y - quad[0].position.y};
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return SDL_RenderCopyF(sdl->renderer, texture, NULL, &to);
}

/* Rounding to 1/256 of a pixel removes floating-point error. */
static inline float isobake_sdl2_move_(float place, double scale, double shift) {
    return (float)(SDL_floor((place * scale + shift) * 256 + 0.5) / 256);
}

static inline int isobake_sdl2_draw_batches_(isobake_sdl2 *sdl, const isobake_frame *frame,
                                             isobake_sdl2_transform to) {
    int failed = 0;
    for (const isobake_batch *batch = frame->batches; batch && !failed; batch = batch->next) {
        SDL_Texture *texture = (SDL_Texture *)batch->picture->texture.pointer;
        const SDL_Vertex *vertices = (const SDL_Vertex *)(const void *)batch->vertices;
        int count = (int)batch->quad_count;
        if (to.scale != 1 || to.dx != 0 || to.dy != 0 || sdl->over == SDL_BLENDMODE_BLEND) {
            isobake_vertex *copy = (isobake_vertex *)isobake_sdl2_copy_(
                sdl, vertices, 4 * batch->quad_count * sizeof *copy);
            if (!copy)
                return SDL_OutOfMemory();
            for (isobake_vertex *vertex = copy; vertex < copy + 4 * batch->quad_count; vertex++) {
                vertex->x = isobake_sdl2_move_(vertex->x, to.scale, to.dx);
                vertex->y = isobake_sdl2_move_(vertex->y, to.scale, to.dy);
                if (sdl->over == SDL_BLENDMODE_BLEND)
                    isobake_sdl2_unpremultiply_(vertex->rgba);
            }
            vertices = (const SDL_Vertex *)sdl->scratch;
        }
        SDL_SetTextureBlendMode(texture,
                                batch->blend == ISOBAKE_MULTIPLY ? SDL_BLENDMODE_MOD : sdl->over);
        if (batch->picture == frame->light) {
            failed = isobake_sdl2_stretch_(sdl, texture, vertices);
        } else {
            SDL_SetTextureScaleMode(texture, SDL_ScaleModeNearest);
            failed = SDL_RenderGeometry(sdl->renderer, texture, vertices, 4 * count, batch->indices,
                                        6 * count);
        }
    }
    return failed;
}

static inline bool isobake_sdl2_fit_canvas_(isobake_sdl2 *sdl, int w, int h) {
    if (sdl->canvas && sdl->canvas_w >= w && sdl->canvas_h >= h)
        return true;
    if (sdl->canvas)
        SDL_DestroyTexture(sdl->canvas);
    sdl->canvas_w = SDL_max(sdl->canvas_w, (w + 255) / 256 * 256);
    sdl->canvas_h = SDL_max(sdl->canvas_h, (h + 255) / 256 * 256);
    sdl->canvas = SDL_CreateTexture(sdl->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET,
                                    sdl->canvas_w, sdl->canvas_h);
    return sdl->canvas != NULL;
}

static inline int isobake_sdl2_draw_canvas_(isobake_sdl2 *sdl, const isobake_frame *frame,
                                            isobake_sdl2_transform to, SDL_Rect used,
                                            SDL_FRect shown) {
    SDL_Renderer *renderer = sdl->renderer;
    SDL_Texture *target = SDL_GetRenderTarget(renderer);
    SDL_Color former = {0, 0, 0, 0};
    if (SDL_SetRenderTarget(renderer, sdl->canvas))
        return -1;
    SDL_GetRenderDrawColor(renderer, &former.r, &former.g, &former.b, &former.a);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
    int failed = SDL_RenderClear(renderer) || isobake_sdl2_draw_batches_(sdl, frame, to);
    SDL_SetRenderDrawColor(renderer, former.r, former.g, former.b, former.a);
    SDL_SetRenderTarget(renderer, target);
    SDL_SetTextureBlendMode(sdl->canvas, sdl->over);
    SDL_SetTextureScaleMode(sdl->canvas, sdl->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    return failed ? -1 : SDL_RenderCopyF(renderer, sdl->canvas, &used, &shown);
}

/* Blends the frame over what the renderer's viewport holds. Gives 0, or else a negative number, and
 * then SDL_GetError() says why.
 *
 * Tiles that are filtered one by one show seams. So between powers of two it draws at the
 * resolution of the frame's level, without a filter, and scales that picture once. */
static inline int isobake_sdl2_draw(isobake_sdl2 *sdl, const isobake_frame *frame) {
    double step = 1; /* world pixels for one of the level's */
    while (frame->zoom * step <= 0.5 && step < 64)
        step *= 2;
    /* At a coarse level, the centre of a pixel would otherwise fall between two pixels of a
     * sprite. */
    double nudge = step > 1 ? -0.5 / step : 0, scale = 1 / (frame->zoom * step);
    double left = (double)frame->left * scale, top = (double)frame->top * scale;
    isobake_sdl2_transform plain = {1, nudge, nudge};
    SDL_Rect screen;
    SDL_RenderGetViewport(sdl->renderer, &screen);
    SDL_Rect used = {0, 0, (int)(screen.w * scale) + 4, (int)(screen.h * scale) + 4};
    if (scale == 1 || !frame->batches || !isobake_sdl2_fit_canvas_(sdl, used.w, used.h))
        return isobake_sdl2_draw_batches_(sdl, frame, plain);

    double dx = left - SDL_floor(left) + 1, dy = top - SDL_floor(top) + 1;
    isobake_sdl2_transform to = {scale, dx + nudge, dy + nudge};
    SDL_FRect shown = {(float)(-dx / scale), (float)(-dy / scale), (float)(used.w / scale),
                       (float)(used.h / scale)};
    return isobake_sdl2_draw_canvas_(sdl, frame, to, used, shown);
}

#endif
