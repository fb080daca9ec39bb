#include "geometry/fades.h"

#include "geometry/sprite_style.h"

bool tint_read(struct tint *tint, struct box cells, uint32_t color, double opacity,
               struct fault *fault) {
    struct sprite_style style = {.tint = color};
    bool is_whole = cells.x0 == cells.x1 && cells.y0 == cells.y1;
    if (!is_whole && box_is_empty(cells))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "w and h must be 1 or more");
    if (is_whole && !tint->layer.size)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs a layer, or cells, or both");
    if (!opacity_read(opacity, "opacity", &style.opacity, fault))
        return false;
    tint->cells = cells;
    tint->color = sprite_style_color(&style);
    return true;
}

bool tint_count_check(size_t count, struct fault *fault) {
    return count <= ISOBAKE_MAX_TINTS ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "tints has %zu, and the limit is %d", count,
                ISOBAKE_MAX_TINTS);
}

bool reveal_count_check(size_t count, struct fault *fault) {
    return count <= ISOBAKE_MAX_REVEALED ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "reveal names %zu sprites, and the limit is %d", count,
                ISOBAKE_MAX_REVEALED);
}

/* Corners of a box are mostly clear, so only the middle of the sprite counts: half of its width,
 * and all but its feet. Covering a third of that is enough to fade in full. */
uint8_t reveal_opacity(const struct drawn_box *revealed, const struct drawn_box *cover,
                       uint8_t opacity) {
    struct box core = revealed->world;
    int64_t w = core.x1 - core.x0, h = core.y1 - core.y0;
    core = (struct box){core.x0 + w / 4, core.y0, core.x1 - w / 4, core.y1 - h / 4};
    size_t covered = 3 * box_area(box_intersection(core, cover->world)), whole = box_area(core);
    if (!covered || cover->solid.base + cover->solid.height <= revealed->solid.base)
        return 255;
    return covered >= whole ? opacity : (uint8_t)(255 - (255u - opacity) * covered / whole);
}
