#include "hud.h"

#include "font.h"

enum { MARGIN = 16, MESSAGE_MS = 3500, HELP_MS = 3000, HEART_SIZE = 4, HEALTH_PER_HEART = 2 };

static const SDL_Color CREAM = {255, 244, 214, 255}, GOLD = {255, 206, 72, 255};

static void draw_panel(SDL_Renderer *renderer, SDL_Rect inner) {
    SDL_SetRenderDrawColor(renderer, 12, 10, 20, 200);
    SDL_RenderFillRect(renderer, &(SDL_Rect){inner.x - 4, inner.y - 4, inner.w + 8, inner.h + 8});
    SDL_SetRenderDrawColor(renderer, 190, 150, 84, 255);
    SDL_RenderDrawRect(renderer, &(SDL_Rect){inner.x - 2, inner.y - 2, inner.w + 4, inner.h + 4});
}

static void draw_status(SDL_Renderer *renderer, const struct world *world, int left, int top) {
    static const SDL_Color hearts[] = {{70, 56, 70, 255}, {150, 50, 64, 255}, {240, 56, 72, 255}};
    draw_panel(renderer, (SDL_Rect){left, top, 212, 80});
    for (int i = 0; i < HERO_HEALTH / HEALTH_PER_HEART; i++) {
        int fill = SDL_clamp(world->hero.health - i * HEALTH_PER_HEART, 0, HEALTH_PER_HEART);
        font_draw(renderer, left + 11 + i * HEART_SIZE * FONT_ADVANCE, top + 4, HEART_SIZE,
                  hearts[fill], FONT_HEART);
    }
    char text[32];
    int open = world_chests(world, true);
    SDL_snprintf(text, sizeof text, "Gold   %d", world->gold);
    font_draw(renderer, left + 11, top + 38, 2, GOLD, text);
    SDL_snprintf(text, sizeof text, "Chests %d/%d", open, open + world_chests(world, false));
    font_draw(renderer, left + 11, top + 58, 2, CREAM, text);
}

static void draw_centered(SDL_Renderer *renderer, int width, int y, SDL_Color color,
                          const char *text) {
    int length = 2 * FONT_ADVANCE * (int)SDL_strlen(text),
        left = SDL_max((width - length) / 2, MARGIN);
    draw_panel(renderer, (SDL_Rect){left - 6, y - 4, length + 12, 2 * FONT_HEIGHT + 9});
    font_draw(renderer, left, y, 2, color, text);
}

void hud_draw(SDL_Renderer *renderer, const struct world *world, struct minimap *minimap) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    draw_status(renderer, world, MARGIN, MARGIN);

    SDL_Rect map = {width - MARGIN - MINIMAP_W, MARGIN, MINIMAP_W, MINIMAP_H};
    draw_panel(renderer, map);
    minimap_draw(minimap, world, renderer, map.x, map.y);

    if (world->now_ms - world->message_ms < MESSAGE_MS)
        draw_centered(renderer, width, height - 70, GOLD, world->message);
    if (world->hero.action == STAND && world->now_ms - world->hero.action_ms > HELP_MS)
        draw_centered(renderer, width, height - 34, CREAM,
                      "Click: walk   Space: strike   N: day or night   F5: save   F9: load");
}
