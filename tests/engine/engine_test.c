/* The engine's tasks and typed calls, with no daemon above them. */
#include "engine/edit_map.h"
#include "engine/put_map.h"
#include "engine/read_map.h"
#include "engine/render.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct fixture {
    uv_loop_t loop;
    struct engine engine;
    struct engine_session session;
    struct list queue;
    bool is_open;
    char trace[16];
    uv_thread_t frame_thread;
};

static struct fixture *fixture;

struct counted_task {
    struct task task;
    int ends;
};

static int start(void **state) {
    (void)state;
    struct fault fault;
    fixture = test_calloc(1, sizeof *fixture);
    fixture->frame_thread = uv_thread_self();
    list_init(&fixture->queue);
    assert_int_equal(uv_loop_init(&fixture->loop), 0);
    assert_true(engine_init(&fixture->engine, &fixture->loop,
                            &(struct engine_options){.workers = 1}, &fault));
    engine_session_init(&fixture->session, &fixture->engine);
    return 0;
}

static int stop(void **state) {
    (void)state;
    engine_session_close(&fixture->session);
    engine_close(&fixture->engine);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    engine_finish(&fixture->engine);
    assert_int_equal(uv_loop_close(&fixture->loop), 0);
    test_free(fixture);
    return 0;
}

static void count_end(struct task *task) {
    container_of(task, struct counted_task, task)->ends++;
    uv_stop(&fixture->loop);
}

static void begin(struct counted_task *counted, task_step *first) {
    task_start(&counted->task, &fixture->session.tasks, first, NULL, count_end);
}

/* Its status, once it has ended. */
static isobake_status await_end(struct counted_task *counted) {
    while (!counted->ends)
        uv_run(&fixture->loop, UV_RUN_ONCE);
    uv_run(&fixture->loop, UV_RUN_NOWAIT);
    assert_int_equal(counted->ends, 1);
    task_reset(&counted->task, 0);
    return counted->task.failed ? counted->task.fault.status : ISOBAKE_OK;
}

static isobake_status run(task_step *first) {
    struct counted_task counted = {0};
    begin(&counted, first);
    return await_end(&counted);
}

/* Adds its letter to the trace: in upper case unless it runs on the frame thread. */
static bool note(struct task *task, void *letter) {
    uv_thread_t self = uv_thread_self();
    (void)task;
    fixture->trace[strlen(fixture->trace)] =
        (char)(*(const char *)letter - (uv_thread_equal(&self, &fixture->frame_thread) ? 0 : 32));
    return true;
}

static bool add_inner_steps(struct task *task, void *state) {
    (void)state;
    return task_add(task, ON_SAME_THREAD, note, "b") && task_add(task, ON_WORKER, note, "c") &&
           task_add(task, ON_SAME_THREAD, note, "d");
}

static bool add_outer_steps(struct task *task, void *state) {
    (void)state;
    return task_add(task, ON_BACKGROUND, note, "a") &&
           task_add(task, ON_FRAME_THREAD, add_inner_steps, NULL) &&
           task_add(task, ON_FRAME_THREAD, note, "e");
}

static void steps_run_in_the_order_of_calls_and_on_their_threads(void **state) {
    (void)state;
    assert_int_equal(run(add_outer_steps), ISOBAKE_OK);
    assert_string_equal(fixture->trace, "AbCDe");
}

static void note_cleanup(struct task *task, void *state) {
    (void)state;
    note(task, task->failed ? "f" : "s");
}

static bool conflict(struct task *task, void *state) {
    (void)state;
    return FAIL(&task->fault, ISOBAKE_CONFLICT, "no");
}

static bool add_failing_steps(struct task *task, void *state) {
    (void)state;
    return task_new_state(task, 1, note_cleanup) && task_add(task, ON_BACKGROUND, conflict, NULL) &&
           task_add(task, ON_SAME_THREAD, note, "x");
}

static void a_failure_skips_the_rest_but_not_the_cleanups(void **state) {
    (void)state;
    assert_int_equal(run(add_failing_steps), ISOBAKE_CONFLICT);
    assert_string_equal(fixture->trace, "f");
}

static bool wait_until_open(struct task *task, void *state) {
    (void)state;
    note(task, "w");
    return fixture->is_open || task_wait(task, &fixture->queue, NO_DEADLINE);
}

static void a_step_that_waits_runs_again_when_woken(void **state) {
    (void)state;
    struct counted_task counted = {0};
    begin(&counted, wait_until_open);
    task_wake_all(&fixture->queue);
    assert_int_equal(counted.ends, 0);
    fixture->is_open = true;
    task_wake_all(&fixture->queue);
    assert_int_equal(await_end(&counted), ISOBAKE_OK);
    assert_string_equal(fixture->trace, "www");
}

static bool wait_briefly(struct task *task, void *state) {
    (void)state;
    note(task, "w");
    return fixture->trace[1] || task_wait(task, &fixture->queue, uv_now(&fixture->loop) + 1);
}

static void a_deadline_wakes_it_too(void **state) {
    (void)state;
    assert_int_equal(run(wait_briefly), ISOBAKE_OK);
    assert_string_equal(fixture->trace, "ww");
    assert_true(list_is_empty(&fixture->queue));
}

static void closing_a_session_ends_its_tasks_once(void **state) {
    (void)state;
    struct counted_task waiting = {0}, working = {0}, in_line = {0};
    begin(&waiting, wait_until_open);
    begin(&working, add_outer_steps);
    begin(&in_line, add_outer_steps);
    engine_session_close(&fixture->session);
    assert_int_equal(waiting.ends + in_line.ends, 2);
    assert_int_equal(await_end(&waiting), ISOBAKE_IO_ERROR);
    assert_int_equal(await_end(&working), ISOBAKE_IO_ERROR);
    assert_int_equal(await_end(&in_line), ISOBAKE_IO_ERROR);
}

enum { RED = 0xff0000ff, BLUE = 0xffff0000 };

struct round_trip {
    struct palette palette;
    struct put_map_request put;
    struct set_tiles_request edit;
    struct read_map_request read;
    struct render_request render;
    int64_t put_revision, edit_revision;
    struct read_map_result cells;
    struct render_result picture;
};

static bool check_round_trip(struct task *task, void *state) {
    const struct round_trip *trip = state;
    (void)task;
    assert_true(trip->edit_revision > trip->put_revision);
    assert_int_equal(trip->cells.revision, trip->edit_revision);
    assert_memory_equal(trip->cells.cells, ((uint32_t[]){1, 1, 1, 2}), 4 * sizeof(uint32_t));
    assert_int_equal(trip->picture.size, sizeof(uint32_t));
    assert_int_equal(*(const uint32_t *)trip->picture.bytes, BLUE);
    return note(task, "k");
}

static bool add_round_trip(struct task *task, void *state) {
    static const uint8_t tiles[] = {1, 1, 1, 1};
    static const struct tile_write write = {1, 1, .cell = 2};
    struct text name = text_of("m");
    struct round_trip *trip = task_new_state(task, sizeof *trip, NULL);
    (void)state;
    *trip = (struct round_trip){
        .palette.tiles = {[1] = {.color = RED}, [2] = {.color = BLUE}},
        .put = {{.name = name},
                {MAP_FROM_GRID, {{64, 32}, 2, 2, .tiles = tiles}, .palette = &trip->palette}},
        .edit = {{.name = name}, .writes = &write, .count = 1},
        .read = {name, .box = {0, 0, 2, 2}},
        .render.view = {name, {1.5, 1.5}, .zoom = 1, .w = 1, .h = 1}};
    return engine_put_map(task, &trip->put, &trip->put_revision) &&
           engine_set_tiles(task, &trip->edit, &trip->edit_revision) &&
           engine_read_map(task, &trip->read, &trip->cells) &&
           engine_render(task, &trip->render, &trip->picture) &&
           task_add(task, ON_FRAME_THREAD, check_round_trip, trip);
}

static void a_map_is_put_edited_read_and_rendered(void **state) {
    (void)state;
    assert_int_equal(run(add_round_trip), ISOBAKE_OK);
    assert_string_equal(fixture->trace, "k");
}

#define with_engine(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_engine(steps_run_in_the_order_of_calls_and_on_their_threads),
        with_engine(a_failure_skips_the_rest_but_not_the_cleanups),
        with_engine(a_step_that_waits_runs_again_when_woken),
        with_engine(a_deadline_wakes_it_too),
        with_engine(closing_a_session_ends_its_tasks_once),
        with_engine(a_map_is_put_edited_read_and_rendered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
