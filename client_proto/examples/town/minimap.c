#include "minimap.h"

#include "errors.h"

static isobake_camera camera_over(const struct level *level) {
    const isobake_map_details *map = level->map;
    isobake_camera camera = isobake_camera_make(map->grid, MINIMAP_W, MINIMAP_H);
    isobake_camera_fit(&camera, isobake_map_bounds(map->grid, map->width, map->height, 0), 2);
    return camera;
}

bool minimap_init(struct minimap *minimap, const struct world *world, SDL_Renderer *renderer) {
    for (int i = 0; i < LEVELS; i++) {
        isobake_camera camera = camera_over(&world->levels[i]);
        isobake_view view = {sizeof view, world->levels[i].name, .without_sprites = true};
        const isobake_picture *picture;
        isobake_view_follow(&view, &camera);
        if (!succeeded(world->client, isobake_render(world->client, &view, &picture, NULL)))
            return false;
        SDL_memcpy(minimap->pictures[i], picture->pixels, sizeof minimap->pictures[i]);
    }
    minimap->texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                         MINIMAP_W, MINIMAP_H);
    return minimap->texture && !SDL_SetTextureBlendMode(minimap->texture, SDL_BLENDMODE_BLEND);
}

void minimap_finish(struct minimap *minimap) {
    if (minimap->texture)
        SDL_DestroyTexture(minimap->texture);
}

/* A view's own fog has soft edges, which at this size would hide whole corridors. */
static void apply_fog(struct minimap *minimap, const struct world *world,
                      const isobake_camera *camera) {
    static const Uint8 opacity[] = {
        [ISOBAKE_UNSEEN] = 0, [ISOBAKE_REMEMBERED] = 150, [ISOBAKE_IN_SIGHT] = 255};
    SDL_Color pixels[MINIMAP_H][MINIMAP_W];
    SDL_memcpy(pixels, minimap->pictures[world->level - world->levels], sizeof pixels);
    for (int y = 0; y < MINIMAP_H; y++) {
        for (int x = 0; x < MINIMAP_W; x++) {
            isobake_tile cell = isobake_screen_to_tile(camera, (isobake_point){x, y});
            pixels[y][x].a = opacity[isobake_explored_at(world->level->explored, cell)];
        }
    }
    SDL_UpdateTexture(minimap->texture, NULL, pixels, sizeof *pixels);
    minimap->looks = world->looks;
}

struct pen {
    SDL_Renderer *renderer;
    isobake_camera camera;
    int left, top;
};

static void mark(const struct pen *pen, isobake_point at, int side, SDL_Color color) {
    isobake_point to = isobake_grid_to_screen(&pen->camera, at, 0);
    SDL_SetRenderDrawColor(pen->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(pen->renderer, &(SDL_Rect){pen->left + (int)to.x - side / 2,
                                                  pen->top + (int)to.y - side / 2, side, side});
}

void minimap_draw(struct minimap *minimap, const struct world *world, SDL_Renderer *renderer,
                  int left, int top) {
    const struct level *level = world->level;
    struct pen pen = {renderer, camera_over(level), left, top};
    if (minimap->looks != world->looks)
        apply_fog(minimap, world, &pen.camera);
    SDL_RenderCopy(renderer, minimap->texture, NULL, &(SDL_Rect){left, top, MINIMAP_W, MINIMAP_H});
    for (const struct chest *it = level->chests; it < level->chests + level->chest_count; it++)
        if (!it->open && isobake_explored_at(level->explored, it->object->cell) != ISOBAKE_UNSEEN)
            mark(&pen, center_of(it->object->cell), 4, (SDL_Color){255, 210, 60, 255});
    for (const struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++)
        if (it->actor.health &&
            isobake_explored_at(level->explored, it->actor.cell) == ISOBAKE_IN_SIGHT)
            mark(&pen, it->actor.at, 2, (SDL_Color){255, 60, 50, 255});
    mark(&pen, world->hero.at, 7, (SDL_Color){0, 0, 0, 255});
    mark(&pen, world->hero.at, 5, (SDL_Color){255, 255, 255, 255});
}
