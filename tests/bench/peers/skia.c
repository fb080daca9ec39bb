/* Skia runs in Node, as tests/bench/skia/draw.mjs, which takes one command a line. */
#include "bench/bake_scene.h"
#include "bench/harness.h"

#include "support/map_files.h"
#include "support/pictures.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER ISOBAKE_SOURCE_DIR "/tests/bench/skia"

struct skia {
    pid_t pid;
    FILE *commands, *answers;
};

static void send_scene(FILE *out, const struct bake_scene *scene) {
    for (size_t i = 0; i < scene->image_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "skia-%zu.png", i);
        write_png(scratch_path(name), &scene->images[i]->image);
        fprintf(out, "image %s\n", scratch_path(name));
    }
    for (size_t i = 0; i < scene->chunk_count; i++) {
        const struct scene_chunk *chunk = &scene->chunks[i];
        fprintf(out, "chunk %d\n", chunk->has_gaps);
        for (size_t b = 0; b < chunk->blit_count; b++)
            fprintf(out, "blit %d %d %d\n", chunk->blits[b].image, chunk->blits[b].x,
                    chunk->blits[b].y);
    }
}

static void *open_skia(const struct bake_scene *scene) {
    if (access(FOLDER "/node_modules", F_OK) != 0)
        return NULL;
    int commands[2], answers[2];
    assert_int_equal(pipe2(commands, O_CLOEXEC), 0);
    assert_int_equal(pipe2(answers, O_CLOEXEC), 0);
    struct skia *self = test_calloc(1, sizeof *self);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, commands[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    char *words[] = {"node", FOLDER "/draw.mjs", NULL};
    assert_int_equal(posix_spawnp(&self->pid, words[0], &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(commands[0]);
    close(answers[1]);
    self->commands = fdopen(commands[1], "w");
    self->answers = fdopen(answers[0], "r");
    send_scene(self->commands, scene);
    return self;
}

static double answer(const struct skia *self) {
    char line[64];
    fflush(self->commands);
    assert_non_null(fgets(line, sizeof line, self->answers));
    return strtod(line, NULL);
}

static double draw(void *context, size_t first, size_t end, size_t buffers) {
    const struct skia *self = context;
    fprintf(self->commands, "draw %zu %zu %zu\n", first, end, buffers);
    return answer(self);
}

static void fetch(void *context) {
    const struct skia *self = context;
    const char *path = scratch_path("skia-drawn.png");
    fprintf(self->commands, "save %s\n", path);
    answer(self);
    struct image drawn = picture_of_file(path);
    memcpy(chunk_buffer(0), drawn.pixels, CHUNK_BYTES);
    image_finish(&drawn);
}

static void close_skia(void *context) {
    struct skia *self = context;
    fclose(self->commands);
    fclose(self->answers);
    waitpid(self->pid, NULL, 0);
    test_free(self);
}

const struct library skia_library = {.name = "Skia, raster only",
                                     .open = open_skia,
                                     .draw = draw,
                                     .fetch = fetch,
                                     .close = close_skia};
