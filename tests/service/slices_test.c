/* Long jobs run in slices, and short ones get in between. */
#include "support/testing.h"

#include "engine/jobs/thread_pool.h"

#include <string.h>

struct traced_job {
    struct job job;
    char letter;
    int slices_left, ends;
    struct traced_job *children; /* submitted during its third slice from the end */
    size_t child_count;
};

static uv_loop_t loop;
static struct thread_pool *pool;
static char trace[64];

static void run(struct job *job, struct worker *worker) {
    struct traced_job *traced = container_of(job, struct traced_job, job);
    (void)worker;
    trace[strlen(trace)] = traced->letter;
    for (size_t i = 0; traced->slices_left == 3 && i < traced->child_count; i++)
        thread_pool_submit(pool, &traced->children[i].job, PRIORITY_NOW, (unsigned)i);
    job->has_more = --traced->slices_left > 0;
}

static void done(struct job *job) {
    container_of(job, struct traced_job, job)->ends++;
}

static struct traced_job traced_job(char letter, int slices) {
    return (struct traced_job){{.run = run, .done = done}, letter, .slices_left = slices};
}

/* On one thread, a job of 4 slices, during whose second these others arrive. */
static const char *trace_with(struct traced_job *others, size_t count) {
    struct fault fault;
    struct traced_job first = traced_job('L', 4);
    first.children = others;
    first.child_count = count;
    memset(trace, 0, sizeof trace);
    assert_int_equal(uv_loop_init(&loop), 0);
    pool = thread_pool_create(
        &loop, &(struct thread_pool_options){.name = "test", .threads = 1, .capacity = 32}, &fault);
    assert_true(pool && thread_pool_submit(pool, &first.job, PRIORITY_NOW, 0));
    while (!first.ends)
        uv_run(&loop, UV_RUN_ONCE);
    thread_pool_destroy(pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    assert_int_equal(first.ends, 1);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(others[i].ends, 1);
    return trace;
}

static void a_short_job_waits_for_one_slice(void **state) {
    (void)state;
    struct traced_job others[] = {traced_job('a', 1), traced_job('b', 1)};
    assert_string_equal(trace_with(others, 2), "LLabLL");
}

static void long_jobs_take_turns(void **state) {
    (void)state;
    struct traced_job other = traced_job('M', 4);
    assert_string_equal(trace_with(&other, 1), "LLMLMLMM");
}

static void short_jobs_do_not_starve_a_long_one(void **state) {
    (void)state;
    struct traced_job others[18];
    for (size_t i = 0; i < 18; i++)
        others[i] = traced_job('s', 1);
    assert_string_equal(trace_with(others, 18), "LLssssssssLssssssssLss");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_job_waits_for_one_slice),
        cmocka_unit_test(long_jobs_take_turns),
        cmocka_unit_test(short_jobs_do_not_starve_a_long_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
