#include "script_saves.h"

#include "assets.h"
#include "errors.h"
#include "save.h"

#include <string.h>

enum { WORD = 4, HEADER = 3 * WORD, STRIDE = 37 };

struct trial {
    struct world *world;
    const char *folder;
    char path[MAX_PATH_BYTES];
    uint8_t *bytes;
    size_t size;
};

static bool write_file(const struct trial *trial, size_t size) {
    SDL_RWops *file = SDL_RWFromFile(trial->path, "wb");
    bool written = file && SDL_RWwrite(file, trial->bytes, 1, size) == size;
    return file && !SDL_RWclose(file) && written;
}

static bool is_refused(const struct trial *trial, size_t size, const char *reason) {
    uint32_t before = SDL_crc32(0, trial->world, sizeof *trial->world);
    if (!write_file(trial, size))
        return false;
    if (save_read(trial->world, trial->folder) || !strstr(SDL_GetError(), reason))
        return FAIL("failed: a save of %zu bytes was not refused as \"%s\"", size, reason);
    return before == SDL_crc32(0, trial->world, sizeof *trial->world) ||
           FAIL("failed: a bad save changed the world");
}

static bool is_refused_with(const struct trial *trial, size_t at, uint8_t byte,
                            const char *reason) {
    uint8_t former = trial->bytes[at];
    trial->bytes[at] = byte;
    bool refused = is_refused(trial, trial->size, reason);
    trial->bytes[at] = former;
    return refused;
}

static void seal(const struct trial *trial) {
    uint32_t crc = SDL_SwapLE32(SDL_crc32(0, trial->bytes, trial->size - WORD));
    SDL_memcpy(trial->bytes + trial->size - WORD, &crc, WORD);
}

/* With a right checksum, as a save from other levels would have. */
static bool is_refused_as_misfit(const struct trial *trial, size_t at) {
    trial->bytes[at] ^= 0x80;
    seal(trial);
    bool refused = is_refused(trial, trial->size, "does not fit");
    trial->bytes[at] ^= 0x80;
    seal(trial);
    return refused;
}

bool script_bad_saves(struct world *world, const char *folder) {
    struct trial trial = {world, .folder = folder};
    SDL_snprintf(trial.path, sizeof trial.path, "%s/%s", folder, SAVE_FILE);
    trial.bytes = SDL_LoadFile(trial.path, &trial.size);
    bool ok = trial.bytes && is_refused_with(&trial, 0, 'X', "not a save") &&
              is_refused_with(&trial, WORD, 2, "version 2") &&
              is_refused(&trial, trial.size - 1, "cut short") &&
              is_refused_as_misfit(&trial, trial.size - WORD - 1);
    for (size_t at = 0; ok && at < trial.size; at += at < HEADER + WORD ? 1 : STRIDE)
        ok = is_refused(&trial, at, "cut short") &&
             (at < HEADER || is_refused_with(&trial, at, trial.bytes[at] ^ 1, "damaged"));
    for (size_t word = 0; ok && word < 32; word++)
        ok = is_refused_as_misfit(&trial, HEADER + word * WORD + WORD - 1);
    ok = ok && write_file(&trial, trial.size);
    SDL_free(trial.bytes);
    return ok;
}
