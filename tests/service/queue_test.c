#include "support/testing.h"

#include "engine/jobs/job_queue.h"

enum { JOBS = 200 };

static void urgent_jobs_go_first_and_requests_take_turns(void **state) {
    (void)state;
    struct job later = {0}, promoted = {0}, flood[100] = {0}, small[2] = {0};
    struct job_queue queue;
    assert_true(job_queue_init(&queue, JOBS));
    assert_true(job_queue_push(&queue, &later, PRIORITY_LATER, 0));
    assert_true(job_queue_push(&queue, &promoted, PRIORITY_LATER, 1));
    for (unsigned i = 0; i < 100; i++)
        assert_true(job_queue_push(&queue, &flood[i], PRIORITY_NOW, i));
    assert_false(job_queue_push(&queue, &small[0], PRIORITY_SOON, 0));
    assert_ptr_equal(job_queue_pop(&queue), &flood[0]);

    for (unsigned i = 0; i < 2; i++)
        assert_true(job_queue_push(&queue, &small[i], PRIORITY_NOW, i));
    job_queue_promote(&queue, &promoted, PRIORITY_NOW, 2);
    job_queue_promote(&queue, &flood[1], PRIORITY_LATER, 0);
    const struct job *const expected[] = {&flood[1], &small[0], &flood[2], &small[1], &promoted};
    for (int i = 0; i < 5; i++)
        assert_ptr_equal(job_queue_pop(&queue), expected[i]);
    for (int i = 3; i < 100; i++)
        assert_ptr_equal(job_queue_pop(&queue), &flood[i]);
    assert_ptr_equal(job_queue_pop(&queue), &later);
    assert_null(job_queue_pop(&queue));
    job_queue_finish(&queue);
}

static void random_use_always_pops_the_first(void **state) {
    (void)state;
    struct job jobs[JOBS] = {0};
    struct random random = {1};
    struct job_queue queue;
    assert_true(job_queue_init(&queue, JOBS));
    for (int step = 0; step < 20000; step++) {
        struct job *job = &jobs[random_int(&random, 0, JOBS - 1)];
        enum priority priority = (enum priority)random_int(&random, 0, PRIORITY_COUNT - 1);
        unsigned sequence = (unsigned)random_int(&random, 0, 30);
        int action = random_int(&random, 0, 2);
        if (!job->slot) {
            job_queue_push(&queue, job, priority, sequence);
        } else if (action == 0) {
            job_queue_promote(&queue, job, priority, sequence);
        } else if (action == 1) {
            job_queue_remove(&queue, job);
        } else {
            const struct job *first = job_queue_pop(&queue);
            for (const struct job *other = jobs; other < jobs + JOBS; other++)
                assert_true(!other->slot || other->priority > first->priority ||
                            (other->priority == first->priority && other->turn >= first->turn));
        }
    }
    job_queue_finish(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(urgent_jobs_go_first_and_requests_take_turns),
        cmocka_unit_test(random_use_always_pops_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
