/* A program on the release's headers that passes every struct which begins with `size`, and prints
 * what comes back. Each has rubbish in its padding and ends where unreadable memory begins, so a
 * library that reads or writes more than the release's members changes the output or crashes. */
#include <isobake/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static isobake_client *client;

static void *copy_with_rubbish(const void *value, size_t size, size_t members_end) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        abort();
    memset(pages, 0xa5, page);
    return memcpy(pages + page - size, value, members_end);
}

/* A pointer to a `type` whose last member is `last`. */
#define OLD(type, last, ...)                                                                       \
    ((type *)copy_with_rubbish(&(type){.size = sizeof(type), __VA_ARGS__}, sizeof(type),           \
                               offsetof(type, last) + sizeof((type *)0)->last))

#define MUST(call) must(call, #call)

static void must(isobake_status status, const char *call) {
    if (status == ISOBAKE_OK)
        return;
    fprintf(stderr, "%s: %s (%s)\n", call, isobake_status_name(status), isobake_message(client));
    exit(EXIT_FAILURE);
}

static void print_picture(const isobake_picture *picture) {
    uint32_t hash = 0;
    for (size_t i = 0; i < picture->pixels_size; i++)
        hash = hash * 31 + ((const uint8_t *)picture->pixels)[i];
    printf("picture %llu %dx%d %08x\n", (unsigned long long)picture->stamp, picture->w, picture->h,
           hash);
}

static void print_area(isobake_area area) {
    printf("area %d %d %d %d\n", area.x, area.y, area.w, area.h);
}

static void change_maps(void) {
    static const uint8_t tiles[] = {1, 1, 1, 1, 14, 1, 1, 1, 3};
    static const isobake_tile_change tile = {2, 0, 8};
    static const isobake_height_change height = {1, 1, 9};
    MUST(isobake_put_map(client, OLD(isobake_map, height_scale, "m", 3, 3, tiles, .biome = 1), NULL,
                         NULL));
    MUST(isobake_generate_map(client, OLD(isobake_world, if_revision, "w", 7), NULL, NULL));
    MUST(
        isobake_set_tiles(client, OLD(isobake_edit, if_revision, "m", NULL, &tile, 1), NULL, NULL));
    MUST(isobake_set_heights(client, OLD(isobake_height_edit, if_revision, "m", &height, 1), NULL,
                             NULL));
    puts(isobake_status_name(
        isobake_load_map(client, OLD(isobake_map_file, if_revision, "f", "f.tmx"), NULL, NULL)));
}

static void change_sprites(void) {
    static const uint8_t pixels[] = {9, 9, 9, 255, 1, 2, 3, 128};
    MUST(isobake_put_image(
        client, OLD(isobake_image, anchor_y, "m", "i", ISOBAKE_RGBA, 2, 1, {pixels, 8}), NULL));
    MUST(isobake_put_sprites(client, "m", OLD(isobake_sprite, tile, {1}, .image = "i"), 1, NULL));
    MUST(isobake_put_sprites(client, "m", OLD(isobake_sprite, tile, {2}, .tile = 16), 1, NULL));
    MUST(isobake_move_sprites(client, "m", OLD(isobake_move, tile, {2}, 2, 2), 1, NULL));
}

static void look(void) {
    const isobake_view *view = OLD(isobake_view, without_sprites, "m", 2, 2, .wait_ms = 50000,
                                   .moves = OLD(isobake_move, tile, {1}, 0, 2), .move_count = 1);
    const isobake_frame *frame;
    MUST(isobake_get_frame(client, view, &frame, NULL));
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next) {
        print_area(blit->target);
        print_picture(blit->picture);
    }
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next) {
        print_area(sprite->target);
        print_picture(sprite->picture);
    }
    const isobake_picture *picture;
    MUST(isobake_render(client, view, &picture, NULL));
    print_picture(picture);
    isobake_picked *picked = OLD(isobake_picked, sprite_tile);
    MUST(isobake_pick(client, view, (isobake_point){195, 422}, picked, NULL));
    printf("picked %d %d %u\n", picked->tile.x, picked->tile.y, picked->sprite_tile);
}

static void query(void) {
    isobake_map_info *info = OLD(isobake_map_info, revision);
    MUST(isobake_describe(client, "m", info, NULL));
    print_area(info->tile_bounds);
    isobake_stats *stats = OLD(isobake_stats, clients);
    MUST(isobake_get_stats(client, stats, NULL));
    int16_t height;
    MUST(isobake_get_heights(client, "m", OLD(isobake_heights, revision, {1, 1, 1, 1}, &height),
                             NULL));
    isobake_path *path = OLD(isobake_path, message);
    MUST(isobake_get_path(client, OLD(isobake_path_query, collision_layer, "m", {0, 0}, {2, 2}),
                          path, NULL));
    printf("baked %d, height %d, cost %lld\n", stats->bakes > 0, height, (long long)path->cost);
}

static isobake_ground striped_ground(void *context, isobake_tile tile) {
    (void)context;
    return (isobake_ground){.tile = 1, .cost = 1 + (tile.x & 3)};
}

static void find_path_locally(void) {
    isobake_terrain *terrain;
    isobake_pathfinder *finder;
    isobake_path *path = OLD(isobake_path, message);
    MUST(isobake_terrain_create_endless(
        OLD(isobake_terrain_functions, least_cost, .ground = striped_ground), &terrain));
    MUST(isobake_pathfinder_create(1000, &finder));
    MUST(isobake_find_path(finder, terrain, (isobake_tile){0, 0}, (isobake_tile){9, 4}, path));
    printf("%zu nodes, cost %lld\n", path->count, (long long)path->cost);
    isobake_pathfinder_destroy(finder);
    isobake_terrain_destroy(terrain);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return EXIT_FAILURE;
    client = isobake_client_create(
        OLD(isobake_options, must_connect, argv[1], .timeout_ms = 60000, .shared_memory = true),
        NULL);
    if (!client)
        return EXIT_FAILURE;
    change_maps();
    change_sprites();
    look();
    query();
    find_path_locally();
    isobake_client_destroy(client);
    return EXIT_SUCCESS;
}
