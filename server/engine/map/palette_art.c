#include "engine/map/palette_art.h"

/* Light in 256ths. */
enum { OUTLINE_LIGHT = 232, LIT_SIDE = 200, DARK_SIDE = 152 };

struct palette_colors palette_colors(isobake_grid grid, const struct tile *tile,
                                     struct facet facet) {
    int64_t rise_x = facet.right + facet.bottom - facet.top - facet.left;
    int64_t rise_y = facet.left + facet.bottom - facet.top - facet.right;
    uint32_t top = color_on_slope(tile->color, slope_light(rise_x, rise_y) / grid.tile_h);
    bool raised = tile->elevation >= 0; /* a pit's walls face the other way */
    return (struct palette_colors){top,
                                   color_lit(top, OUTLINE_LIGHT),
                                   {color_lit(tile->color, raised ? LIT_SIDE : DARK_SIDE),
                                    color_lit(tile->color, raised ? DARK_SIDE : LIT_SIDE)}};
}

static void draw_stripe(const struct image *image, int32_t x, int32_t origin, struct stripe stripe,
                        uint32_t fill, uint32_t ends) {
    for (int32_t y = stripe.y0; y < stripe.y1; y++)
        image_row(image, origin + y)[x] = y == stripe.y0 || y == stripe.y1 - 1 ? ends : fill;
}

static struct art *level_art(isobake_grid grid, const struct tile *tile, bool backdrop) {
    int32_t above = (int32_t)max64(tile->elevation, 0), below = (int32_t)max64(-tile->elevation, 0);
    struct image image;
    if (!image_init(&image, grid.tile_w, above + grid.tile_h + below))
        return NULL;
    struct palette_colors colors = palette_colors(grid, tile, (struct facet){0});
    for (int32_t x = 0; x < grid.tile_w; x++) {
        struct ground_column column = ground_column(grid, (struct facet){0}, tile->elevation, x);
        uint32_t side = colors.sides[x >= grid.tile_w / 2];
        if (backdrop == (below > 0))
            draw_stripe(&image, x, above, column.side, side, side);
        if (!backdrop)
            draw_stripe(&image, x, above, column.top, colors.top, colors.outline);
    }
    struct art *art = art_create(&image, 0, -grid.tile_h - above);
    image_finish(&image);
    return art;
}

struct tile_animation *palette_art_create(isobake_grid grid, const struct tile *tile) {
    bool sunken = tile->elevation < 0;
    struct art *art = level_art(grid, tile, false);
    struct art *walls = sunken ? level_art(grid, tile, true) : NULL;
    struct tile_animation *animation =
        art && (walls || !sunken) ? tile_animation_create(grid, &art, NULL, walls) : NULL;
    art_unref(art);
    art_unref(walls);
    return animation;
}

struct extent palette_art_extent(isobake_grid grid, const struct tile *tile, struct facet facet) {
    /* Every pixel's centre lies within the hull of the four corners, at the tile's foot and top. */
    int32_t w = grid.tile_w, h = grid.tile_h;
    const int32_t corners[4][2] = {{w / 2, -h - facet.top},
                                   {w, -h / 2 - facet.right},
                                   {w / 2, -facet.bottom},
                                   {0, -h / 2 - facet.left}};
    struct extent total = {0};
    for (int i = 0; i < 4; i++) {
        struct extent post = extent_of_box(
            grid, (struct box){corners[i][0] - 1, corners[i][1] - max64(tile->elevation, 0) - 1,
                               corners[i][0] + 1, corners[i][1] - min64(tile->elevation, 0) + 1});
        extent_add(&total, &post);
    }
    total.box.x0 = 0;
    total.box.x1 = w;
    return total;
}

static bool stripe_meets(struct stripe stripe, struct box box) {
    return max64(stripe.y0, box.y0) < min64(stripe.y1, box.y1);
}

bool palette_art_has_ink_in(isobake_grid grid, const struct tile *tile, struct facet facet,
                            struct box box) {
    box = box_moved(box, 0, grid.tile_h);
    for (int64_t x = max64(box.x0, 0); x < min64(box.x1, grid.tile_w); x++) {
        struct ground_column column = ground_column(grid, facet, tile->elevation, (int32_t)x);
        if (stripe_meets(column.top, box) || stripe_meets(column.side, box))
            return true;
    }
    return false;
}
