#include "support/plain_frame.h"

#include "support/waiting.h"

#include "base/color.h"
#include "geometry/box.h"

#include <isobake/hit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t pixel_at(const isobake_picture *picture, int64_t x, int64_t y) {
    uint32_t pixel;
    assert_true(x >= 0 && y >= 0 && x < picture->w && y < picture->h);
    memcpy(&pixel, (const uint8_t *)picture->pixels + (y * picture->w + x) * 4, sizeof pixel);
    return pixel;
}

static uint32_t color_of(const uint8_t rgba[4]) {
    uint32_t color;
    memcpy(&color, rgba, sizeof color);
    return color;
}

static struct box on_screen(const struct image *screen, struct box box) {
    return box_intersection(box, (struct box){0, 0, screen->w, screen->h});
}

static void draw_picture(const struct image *screen, const isobake_picture *picture,
                         isobake_area from, isobake_area to, uint32_t color, bool flip) {
    struct box part = on_screen(screen, (struct box){to.x, to.y, to.x + to.w, to.y + to.h});
    assert_true(from.w == to.w && from.h == to.h);
    for (int64_t y = part.y0; y < part.y1; y++) {
        for (int64_t x = part.x0; x < part.x1; x++) {
            uint32_t *out = &image_row(screen, y)[x];
            uint32_t pixel = pixel_at(picture, from.x + (flip ? to.x + to.w - 1 - x : x - to.x),
                                      from.y + y - to.y);
            *out = pixel_over(color == COLOR_WHITE ? pixel : color_multiply(pixel, color), *out);
        }
    }
}

/* A pixel belongs to a column of a convex shape from the first row whose centre is not above its
 * upper edge. */
static bool is_inside(const isobake_point corners[4], int64_t x, int64_t y) {
    isobake_point turned[4];
    for (int i = 0; i < 4; i++)
        turned[i] = (isobake_point){corners[i].y, corners[i].x};
    return isobake_point_in_polygon((isobake_point){(double)y + 0.5, (double)x + 0.5}, turned, 4);
}

static void fill(const struct image *screen, const isobake_point corners[4], uint32_t color,
                 isobake_blend blend) {
    struct box box = {0};
    for (int i = 0; i < 4; i++)
        box = box_union(
            box, box_moved((struct box){0, 0, 1, 1}, (int64_t)corners[i].x, (int64_t)corners[i].y));
    box = on_screen(screen, box);
    for (int64_t y = box.y0; y < box.y1; y++)
        for (int64_t x = box.x0; x < box.x1; x++)
            if (is_inside(corners, x, y))
                image_row(screen, y)[x] = (blend == ISOBAKE_OVER ? pixel_over : color_multiply)(
                    color, image_row(screen, y)[x]);
}

/* Stretches the picture with a linear filter. */
static void multiply_by(const struct image *screen, const isobake_picture *light, isobake_rect to) {
    for (int32_t y = 0; y < screen->h; y++) {
        for (int32_t x = 0; x < screen->w; x++) {
            double u = (x + 0.5 - to.x) / to.w * light->w - 0.5,
                   v = (y + 0.5 - to.y) / to.h * light->h - 0.5;
            double sums[3] = {0}, across = u - floor(u), down = v - floor(v);
            for (int i = 0; i < 4; i++) {
                uint32_t tap =
                    pixel_at(light, (int64_t)floor(u) + i % 2, (int64_t)floor(v) + i / 2);
                double weight = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
                for (int channel = 0; channel < 3; channel++)
                    sums[channel] += weight * (tap >> 8 * channel & 0xff);
            }
            uint8_t *out = (uint8_t *)&image_row(screen, y)[x];
            for (int channel = 0; channel < 3; channel++)
                out[channel] = (uint8_t)(out[channel] * sums[channel] / 255 + 0.5);
        }
    }
}

static void draw_quad(const struct image *screen, const isobake_frame *frame,
                      const isobake_batch *batch, const isobake_vertex *quad) {
    const isobake_picture *page = batch->picture;
    if (page == frame->light) {
        assert_int_equal(batch->blend, ISOBAKE_MULTIPLY);
        multiply_by(screen, page,
                    (isobake_rect){quad->x, quad->y, quad[2].x - quad->x, quad[2].y - quad->y});
        return;
    }
    if (quad[0].u == quad[2].u) {
        isobake_point corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = (isobake_point){quad[i].x, quad[i].y};
        assert_int_equal(pixel_at(page, (int64_t)(quad->u * page->w), (int64_t)(quad->v * page->h)),
                         COLOR_WHITE);
        fill(screen, corners, color_of(quad->rgba), batch->blend);
        return;
    }
    int32_t u0 = (int32_t)lroundf(quad[0].u * page->w), u1 = (int32_t)lroundf(quad[2].u * page->w);
    int32_t v0 = (int32_t)lroundf(quad[0].v * page->h), v1 = (int32_t)lroundf(quad[2].v * page->h);
    isobake_area to = {(int32_t)quad[0].x, (int32_t)quad[0].y, (int32_t)(quad[2].x - quad[0].x),
                       (int32_t)(quad[2].y - quad[0].y)};
    draw_picture(screen, page, (isobake_area){(int32_t)min64(u0, u1), v0, abs(u1 - u0), v1 - v0},
                 to, color_of(quad->rgba), u1 < u0);
}

void draw_frame_plainly(const isobake_frame *frame, const struct image *screen) {
    memset(screen->pixels, 0, screen->stride * (size_t)screen->h * 4);
    for (const isobake_batch *batch = frame->batches; batch; batch = batch->next)
        for (size_t i = 0; i < batch->quad_count; i++)
            draw_quad(screen, frame, batch, &batch->vertices[batch->indices[6 * i]]);
    if (frame->batches)
        return;
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
        draw_picture(screen, blit->picture, blit->source, blit->target, COLOR_WHITE, false);
    for (size_t i = 0; i < frame->ground_tint_count; i++)
        fill(screen, frame->ground_tints[i].points, color_of(frame->ground_tints[i].rgba),
             ISOBAKE_MULTIPLY);
    if (frame->light)
        multiply_by(screen, frame->light, frame->light_target);
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next) {
        if (sprite->picture)
            draw_picture(screen, sprite->picture, sprite->source, sprite->target,
                         color_of(sprite->rgba), sprite->flip);
        for (int i = 0; !sprite->picture && i < ISOBAKE_BOX_FACES; i++)
            fill(screen, sprite->faces[i].points,
                 color_premultiply(color_of(sprite->faces[i].rgba)), ISOBAKE_OVER);
    }
}

static bool has_arrived(isobake_client *client, const isobake_view *view, int64_t revision,
                        const isobake_frame **frame) {
    isobake_status status = isobake_update(client, view, frame);
    if (status != ISOBAKE_OK && status != ISOBAKE_PENDING)
        fail_msg("an update failed: %s", isobake_message(client));
    return status == ISOBAKE_OK && (*frame)->complete && (*frame)->revision >= revision;
}

const isobake_frame *update_until_complete(isobake_client *client, const isobake_view *view,
                                           int64_t revision) {
    const isobake_frame *frame;
    assert_eventually(has_arrived(client, view, revision, &frame));
    return frame;
}

int difference_from_render(isobake_client *client, const isobake_view *view,
                           const struct image *screen) {
    const isobake_picture *rendered;
    int worst = 0;
    if (isobake_render(client, view, &rendered, NULL) != ISOBAKE_OK)
        fail_msg("a render failed: %s", isobake_message(client));
    assert_int_equal(rendered->pixels_size, (size_t)screen->w * screen->h * 4);
    const uint8_t *ours = (const uint8_t *)screen->pixels, *theirs = rendered->pixels;
    for (size_t i = 0; i < rendered->pixels_size; i++)
        worst = (int)max64(worst, abs(ours[i] - theirs[i]));
    return worst;
}
