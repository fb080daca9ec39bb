/* The file is made of 32-bit little-endian words:
 *
 *     "TOWN", the version, and the length of the whole file in bytes
 *     the hero's level, x, y, z and health; the gold; 1 at night
 *     for each level:
 *         the number of chests, and for each, 1 if it is open
 *         the number of enemies, and the x, y and health of each
 *         a length, and that many bytes from isobake_explored_save()
 *     the CRC-32 of all that comes before
 */
#include "save.h"

#include "assets.h"
#include "enemies.h"
#include "errors.h"

enum { MAGIC = 'T' | 'O' << 8 | 'W' << 16 | 'N' << 24, VERSION = 1, WORD = 4, HEADER = 3 * WORD };

/* With null bytes, it only counts. */
struct writer {
    uint8_t *bytes;
    size_t length;
};

static void put(struct writer *out, uint32_t word) {
    for (int i = 0; out->bytes && i < WORD; i++)
        out->bytes[out->length + i] = (uint8_t)(word >> 8 * i);
    out->length += WORD;
}

static void put_level(struct writer *out, const struct level *level) {
    put(out, level->chest_count);
    for (int i = 0; i < level->chest_count; i++)
        put(out, level->chests[i].open);
    put(out, level->enemy_count);
    for (const struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++) {
        put(out, it->actor.cell.x);
        put(out, it->actor.cell.y);
        put(out, it->actor.health);
    }
    size_t size = 0;
    isobake_explored_save(level->explored, NULL, 0, &size);
    put(out, (uint32_t)size);
    if (out->bytes)
        isobake_explored_save(level->explored, out->bytes + out->length, size, &size);
    out->length += size;
}

static void put_world(struct writer *out, const struct world *world, size_t file_length) {
    const struct actor *hero = &world->hero;
    const uint32_t words[] = {
        MAGIC,        VERSION,      (uint32_t)file_length, (uint32_t)(world->level - world->levels),
        hero->cell.x, hero->cell.y, hero->cell_z,          hero->health,
        world->gold,  world->night};
    for (size_t i = 0; i < SDL_arraysize(words); i++)
        put(out, words[i]);
    for (int i = 0; i < LEVELS; i++)
        put_level(out, &world->levels[i]);
    put(out, out->bytes ? SDL_crc32(0, out->bytes, out->length) : 0);
}

bool save_write(const struct world *world, const char *folder) {
    if (!world->hero.health)
        return FAIL("the hero has fallen");
    struct writer count = {0};
    put_world(&count, world, 0);
    struct writer out = {.bytes = SDL_malloc(count.length)};
    if (!out.bytes)
        return FAIL("out of memory");
    put_world(&out, world, count.length);

    isobake_file file = {.name = SAVE_FILE, .bytes = {out.bytes, out.length}};
    isobake_error error;
    isobake_status status = isobake_write_files(&(isobake_files){&file, 1}, folder, &error);
    SDL_free(out.bytes);
    return status == ISOBAKE_OK || FAIL("%s", error.message);
}

struct reader {
    const uint8_t *bytes;
    size_t left;
    bool misfit; /* something was missing or out of range */
};

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* The result lies in the range even if the file's word does not. */
static int32_t get(struct reader *in, int32_t low, int32_t high) {
    if (in->left < WORD) {
        in->misfit = true;
        return low;
    }
    int32_t value = (int32_t)word_at(in->bytes);
    in->bytes += WORD;
    in->left -= WORD;
    in->misfit |= value < low || value > high;
    return SDL_clamp(value, low, high);
}

static isobake_tile get_cell(struct reader *in, const struct level *level) {
    int32_t x = get(in, 0, level->map->width - 1);
    return (isobake_tile){x, get(in, 0, level->map->height - 1)};
}

/* It gives the level a new `explored`, or null, and leaves the old one alive. */
static void get_level(struct reader *in, struct level *level) {
    get(in, level->chest_count, level->chest_count);
    for (int i = 0; i < level->chest_count; i++)
        level->chests[i].open = get(in, 0, 1);
    get(in, level->enemy_count, level->enemy_count);
    for (struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++) {
        isobake_tile cell = get_cell(in, level);
        int health = get(in, 0, MAX_ENEMY_HEALTH);
        *it = (struct enemy){.actor = actor_make(it->actor.sheet, cell, 0, health)};
    }
    size_t size = get(in, 0, INT32_MAX);
    level->explored = NULL;
    if (size > in->left || isobake_explored_load(in->bytes, size, &level->explored)) {
        in->misfit = true;
        return;
    }
    const isobake_fog *fog = isobake_explored_fog(level->explored);
    in->misfit |= fog->x || fog->y || fog->w != level->map->width || fog->h != level->map->height;
    in->bytes += size;
    in->left -= size;
}

/* The levels are read into copies, which replace the world's only when all is well. */
static bool get_world(struct reader *in, struct world *world) {
    struct level *here = &world->levels[get(in, 0, LEVELS - 1)], levels[LEVELS];
    isobake_tile cell = get_cell(in, here);
    int32_t z = get(in, 0, ISOBAKE_MAX_ELEVATION), health = get(in, 1, HERO_HEALTH);
    int32_t gold = get(in, 0, INT32_MAX / 2), night = get(in, 0, 1);
    for (int i = 0; i < LEVELS; i++) {
        levels[i] = world->levels[i];
        get_level(in, &levels[i]);
    }
    if (in->misfit || in->left) {
        for (int i = 0; i < LEVELS; i++)
            isobake_explored_destroy(levels[i].explored);
        return FAIL("the save does not fit these levels");
    }
    for (int i = 0; i < LEVELS; i++) {
        isobake_explored_destroy(world->levels[i].explored);
        world->levels[i] = levels[i];
        level_show_chests(&levels[i], world->client);
    }
    world->gold = gold;
    world->night = night;
    world->hero.health = health;
    world_enter(world, here, cell, z);
    return true;
}

static bool is_whole(const uint8_t *bytes, size_t size) {
    if (size >= WORD && word_at(bytes) != MAGIC)
        return FAIL("the file is not a save of this game");
    if (size < HEADER + WORD)
        return FAIL("the save is cut short");
    uint32_t version = word_at(bytes + WORD), length = word_at(bytes + 2 * (size_t)WORD);
    if (version != VERSION)
        return FAIL("the save has version %u, and this game reads version %d", version, VERSION);
    if (size < length)
        return FAIL("the save is cut short");
    if (size > length || word_at(bytes + size - WORD) != SDL_crc32(0, bytes, size - WORD))
        return FAIL("the save is damaged");
    return true;
}

bool save_read(struct world *world, const char *folder) {
    char path[MAX_PATH_BYTES];
    SDL_snprintf(path, sizeof path, "%s/%s", folder, SAVE_FILE);
    size_t size = 0;
    uint8_t *bytes = SDL_LoadFile(path, &size);
    if (!bytes)
        return FAIL("there is no save to read in %s", folder);
    bool loaded = is_whole(bytes, size) &&
                  get_world(&(struct reader){bytes + HEADER, .left = size - HEADER - WORD}, world);
    SDL_free(bytes);
    return loaded;
}
