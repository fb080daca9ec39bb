#include "support/testing.h"

#include "engine/tiled/tiled.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/pictures.h"
#include "support/plain_render.h"

#include <glob.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define RENDER(...) ARGUMENTS(ISOBAKE_PROGRAM, "render", __VA_ARGS__)

static const char *map_path, *output;
static struct map *map;

static int write_map(void **state) {
    (void)state;
    struct fault fault;
    map_path = scratch_path("town.tmx");
    output = scratch_path("out.png");
    write_textured_map(map_path, (struct textured_map){.w = 40, .h = 30, .layers = 3});
    map = tiled_load(map_path, NULL, &fault);
    return !map;
}

static int drop_map(void **state) {
    (void)state;
    map_unref(map);
    return 0;
}

static void assert_renders(const char *const *words, struct draw_params params, struct box box) {
    struct outcome outcome;
    program_run(&outcome, words);
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
    struct image actual = picture_of_file(output), expected = picture_of_map(map, &params, box);
    assert_same_picture(&actual, &expected);
    image_finish(&actual);
    image_finish(&expected);
}

static void frames_the_art_the_canvas_or_a_rectangle(void **state) {
    (void)state;
    struct draw_params params = draw_params_default(map->def);
    assert_renders(RENDER(map_path, "-o", output, "--workers=1"), params,
                   visible_bounds(&params, map));
    assert_renders(RENDER(map_path, "-o", output, "--canvas", "tiled", "--workers=40"), params,
                   (struct box){-960, 0, 1280, 1120});
    draw_params_show(&params, map->def, text_of("trees"), false);
    assert_renders(RENDER(map_path, "-o", output, "--rect=-7,300,515,3", "--hide", "trees"), params,
                   (struct box){-7, 300, 508, 303});
}

static size_t drafts(void) {
    glob_t found;
    size_t count = glob(scratch_path(".*.part"), 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_output_untouched(void) {
    char *text = file_contents(output, NULL);
    assert_string_equal(text, "before");
    assert_int_equal(drafts(), 0);
    free(text);
}

static void assert_fails(const char *const *words, int status, const char *cause) {
    struct outcome outcome;
    write_text(output, "before");
    program_run(&outcome, words);
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, status);
    assert_output_untouched();
}

static void errors_name_the_cause_and_write_nothing(void **state) {
    (void)state;
    assert_fails(RENDER(map_path), 2, "-o");
    assert_fails(RENDER(map_path, "-o", output, "--rect=0,0,0,5"), 2, "--rect takes");
    assert_fails(RENDER(map_path, "-o", output, "--canvas=all"), 2, "--canvas takes");
    assert_fails(RENDER("absent.tmx", "-o", output), 1, "cannot read absent.tmx");
    assert_fails(RENDER(map_path, "-o", output, "--hide=roofs"), 1, "no layer named 'roofs'");
    assert_fails(RENDER(map_path, "-o", output, "--rect=0,0,9999999,1"), 1, "the limit is");
    assert_fails(RENDER("demo", "-o", scratch_path("absent/out.png")), 1, "No such file");
    assert_fails(RENDER(map_path, "-o", scratch_path("trees.png")), 1, "a part of the map");
}

static void a_limit_on_file_size_leaves_the_old_file(void **state) {
    (void)state;
    assert_fails(ARGUMENTS("sh", "-c", "ulimit -f 64 && exec \"$@\"", "sh", ISOBAKE_PROGRAM,
                           "render", map_path, "-o", output),
                 1, "File too large");
}

/* The picture is too tall to be finished before the signal comes. */
static void shows_progress_on_a_terminal_and_cleans_up_after_ctrl_c(void **state) {
    (void)state;
    int terminal, status;
    write_text(output, "before");
    pid_t pid = forkpty(&terminal, NULL, NULL, NULL);
    assert_true(pid >= 0);
    if (!pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_DFL);
        execv(ISOBAKE_PROGRAM, (char *const *)RENDER(map_path, "-o", output,
                                                     "--rect=0,0,100000,4000000", "--workers=2"));
        _exit(127);
    }
    char shown[128] = "";
    for (size_t size = 0; size < sizeof shown - 1 && !strchr(shown, '%'); size++)
        assert_int_equal(read(terminal, shown + size, 1), 1);
    size_t drafts_meanwhile = drafts();
    kill(pid, SIGINT);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    close(terminal);
    assert_contains(shown, "]   0%");
    assert_int_equal(drafts_meanwhile, 1);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_output_untouched();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_the_art_the_canvas_or_a_rectangle),
        cmocka_unit_test(errors_name_the_cause_and_write_nothing),
        cmocka_unit_test(a_limit_on_file_size_leaves_the_old_file),
        cmocka_unit_test(shows_progress_on_a_terminal_and_cleans_up_after_ctrl_c),
    };
    return cmocka_run_group_tests(tests, write_map, drop_map);
}
