#include "client/gallery.h"

#include "base/array.h"

#include <stdlib.h>

enum { DEFAULT_BUDGET = 64 << 20 };

struct held_picture {
    isobake_picture picture;
    uint64_t stamp; /* out of the callbacks' reach, as is `cost` */
    size_t cost;
    uint64_t last_round;
    size_t room;
    _Alignas(max_align_t) uint8_t copy[];
};

void gallery_init(struct gallery *gallery, const isobake_options *options) {
    *gallery = (struct gallery){
        .upload = options->upload,
        .release = options->release,
        .context = options->context,
        .budget = options->cache_bytes ? options->cache_bytes : DEFAULT_BUDGET,
    };
}

static void make_spare(struct gallery *gallery, struct held_picture *held) {
    free(gallery->spare);
    gallery->spare = held;
}

static void evict(struct gallery *gallery, size_t index) {
    struct held_picture **slot = &gallery->pictures[index], *held = *slot;
    memmove(slot, slot + 1, (--gallery->count - index) * sizeof *slot);
    gallery->bytes -= held->cost;
    if (gallery->release)
        gallery->release(gallery->context, &held->picture);
    make_spare(gallery, held);
}

void gallery_finish(struct gallery *gallery) {
    while (gallery->count)
        evict(gallery, gallery->count - 1);
    free(gallery->spare);
    free(gallery->pictures);
}

void gallery_put_stamps(const struct gallery *gallery, struct wire_writer *writer,
                        const char *key) {
    wire_open_array(writer, key);
    for (size_t i = 0; i < gallery->count; i++)
        wire_put_int(writer, NULL, (int64_t)gallery->pictures[i]->stamp);
    wire_close(writer);
}

void gallery_begin(struct gallery *gallery) {
    gallery->round++;
}

/* Where the stamp is, or belongs. */
static size_t position_of(const struct gallery *gallery, uint64_t stamp) {
    size_t low = 0, high = gallery->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (gallery->pictures[middle]->stamp < stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const isobake_picture *gallery_use(struct gallery *gallery, uint64_t stamp) {
    size_t at = position_of(gallery, stamp);
    if (at == gallery->count || gallery->pictures[at]->stamp != stamp)
        return NULL;
    gallery->pictures[at]->last_round = gallery->round;
    return &gallery->pictures[at]->picture;
}

static bool evict_oldest(struct gallery *gallery) {
    size_t oldest = gallery->count;
    uint64_t round = gallery->round;
    for (size_t i = 0; i < gallery->count; i++) {
        if (gallery->pictures[i]->last_round < round) {
            round = gallery->pictures[i]->last_round;
            oldest = i;
        }
    }
    if (oldest == gallery->count)
        return false;
    evict(gallery, oldest);
    return true;
}

static void make_room(struct gallery *gallery, size_t bytes, size_t count) {
    while ((gallery->bytes + bytes > gallery->budget ||
            gallery->count + count > GALLERY_MAX_PICTURES) &&
           evict_oldest(gallery))
        continue;
}

static struct held_picture *take_memory(struct gallery *gallery, size_t room) {
    struct held_picture *held = gallery->spare;
    if (held && held->room >= room) {
        gallery->spare = NULL;
        return held;
    }
    held = malloc(sizeof *held + room);
    if (held)
        held->room = room;
    return held;
}

static bool take_pixels(struct gallery *gallery, struct held_picture *held) {
    isobake_picture *picture = &held->picture;
    if (!gallery->upload) {
        picture->pixels = memcpy(held->copy, picture->pixels, picture->pixels_size);
        return true;
    }
    bool uploaded = gallery->upload(gallery->context, picture);
    picture->pixels = NULL;
    picture->pixels_size = 0;
    return uploaded;
}

const isobake_picture *gallery_add(struct gallery *gallery, const isobake_picture *picture,
                                   struct fault *fault) {
    size_t cost = (size_t)picture->w * picture->h * 4;
    make_room(gallery, cost, 1);
    struct held_picture *held = NULL;
    if (ARRAY_RESERVE(gallery->pictures, gallery->capacity, gallery->count + 1))
        held = take_memory(gallery, gallery->upload ? 0 : picture->pixels_size);
    if (!held) {
        fail_no_memory(fault);
        return NULL;
    }
    *held = (struct held_picture){*picture, picture->stamp, cost, gallery->round, held->room};
    if (!take_pixels(gallery, held)) {
        make_spare(gallery, held);
        fault_set(fault, ISOBAKE_FAILED, "the game's upload function refused a picture");
        return NULL;
    }
    size_t at = position_of(gallery, held->stamp);
    struct held_picture **slot = &gallery->pictures[at];
    memmove(slot + 1, slot, (gallery->count++ - at) * sizeof *slot);
    *slot = held;
    gallery->bytes += cost;
    return &held->picture;
}

void gallery_end(struct gallery *gallery) {
    make_room(gallery, 0, 0);
}
