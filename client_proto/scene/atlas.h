/* Packs pictures onto pages, in shelves. Each gets a border of its own edge pixels, so that
 * filtering takes in nothing of its neighbours. */
#pragma once

#include "base/fault.h"

#include <isobake/client.h>

/* The game's side of the pictures. Without `upload`, the client keeps the pixels. */
struct picture_callbacks {
    bool (*upload)(void *context, isobake_picture *picture);
    bool (*upload_part)(void *context, isobake_picture *page, isobake_area area,
                        const void *pixels);
    void (*release)(void *context, isobake_picture *picture);
    void *context;
};

/* Rows of premultiplied pixels, which may be unaligned. */
struct pixel_rows {
    const uint8_t *bytes;
    int32_t w, h;
    size_t stride; /* in pixels */
};

struct atlas_page;

/* Room on a page, with the border. */
struct atlas_slot {
    struct atlas_page *page;
    isobake_area area;
};

/* Set `callbacks` and `side`, and zero the rest. */
struct atlas {
    const struct picture_callbacks *callbacks;
    int32_t side;

    struct atlas_page *pages;
    size_t bytes; /* of all pages */
    uint8_t *bordered;
    size_t bordered_capacity;
};

/* Every slot must have been given back. */
void atlas_finish(struct atlas *atlas);

/* Takes a slot on an existing page, or gives false. Chunks have pages of their own, so that sprites
 * stay together on a few. */
bool atlas_find_room(struct atlas *atlas, int32_t w, int32_t h, struct atlas_slot *slot);
size_t atlas_page_bytes(const struct atlas *atlas, int32_t w, int32_t h);
bool atlas_add_page(struct atlas *atlas, int32_t w, int32_t h, struct fault *fault);

/* Copies pixels into a slot, and sets `*area` to where they lie on its page. `stamp` is their
 * stamp. */
bool atlas_fill(struct atlas *atlas, struct atlas_slot slot, struct pixel_rows rows, uint64_t stamp,
                isobake_area *area, struct fault *fault);

/* Frees a slot, and its page too if no other slot is in use there. */
void atlas_give_back(struct atlas *atlas, struct atlas_slot slot);

const isobake_picture *atlas_page_picture(const struct atlas_page *page);
