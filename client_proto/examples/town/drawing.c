#include "drawing.h"

bool upload_texture(void *renderer, isobake_picture *picture) {
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, picture->w, picture->h);
    if (!texture)
        return false;
    SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    /* The software renderer lacks that mode, and so darkens translucent colours a little. */
    if (SDL_SetTextureBlendMode(texture, premultiplied))
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_UpdateTexture(texture, NULL, picture->pixels, picture->w * 4);
    picture->texture.pointer = texture;
    return true;
}

void release_texture(void *renderer, isobake_picture *picture) {
    (void)renderer;
    SDL_DestroyTexture(picture->texture.pointer);
}

#define RECT(area) (&(SDL_Rect){(area).x, (area).y, (area).w, (area).h})

static void fill_face(SDL_Renderer *renderer, const isobake_face *face) {
    static const int triangles[] = {0, 1, 2, 0, 2, 3};
    SDL_Color color = {face->rgba[0], face->rgba[1], face->rgba[2], face->rgba[3]};
    SDL_Vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            (SDL_Vertex){{(float)face->points[i].x, (float)face->points[i].y}, .color = color};
    SDL_RenderGeometry(renderer, NULL, corners, 4, triangles, 6);
}

void draw_frame(SDL_Renderer *renderer, const isobake_frame *frame) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 28, 34, 44, 255);
    SDL_RenderClear(renderer);
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
        SDL_RenderCopy(renderer, blit->picture->texture.pointer, RECT(blit->source),
                       RECT(blit->target));
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next) {
        if (sprite->picture)
            SDL_RenderCopy(renderer, sprite->picture->texture.pointer, NULL, RECT(sprite->target));
        for (int i = 0; sprite->faces && i < ISOBAKE_BOX_FACES; i++)
            fill_face(renderer, &sprite->faces[i]);
    }
}

bool save_screenshot(SDL_Renderer *renderer, const char *path) {
    int w = 0, h = 0;
    SDL_GetRendererOutputSize(renderer, &w, &h);
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, w, h, 24, SDL_PIXELFORMAT_RGB24);
    bool saved =
        shot &&
        !SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, shot->pixels, shot->pitch) &&
        !SDL_SaveBMP(shot, path);
    SDL_FreeSurface(shot);
    return saved;
}
