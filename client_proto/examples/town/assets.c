#include "assets.h"

void asset_path(char path[MAX_PATH_BYTES], const char *relative) {
    char *base = SDL_GetBasePath();
    SDL_snprintf(path, MAX_PATH_BYTES, "%s%s", base ? base : "./", relative);
    SDL_free(base);
}

isobake_bytes asset_load_png(const char *name) {
    char relative[64], path[MAX_PATH_BYTES];
    SDL_snprintf(relative, sizeof relative, "town-data/%s.png", name);
    asset_path(path, relative);
    isobake_bytes bytes = {0};
    bytes.data = SDL_LoadFile(path, &bytes.size);
    if (!bytes.data)
        SDL_SetError("cannot read %s", path);
    return bytes;
}

void asset_free(isobake_bytes bytes) {
    SDL_free((void *)bytes.data);
}
