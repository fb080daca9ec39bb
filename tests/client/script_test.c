/* The load generator's parts that need no daemon. */
#include "support/testing.h"

#include "cli/load/actor.h"
#include "cli/load/results.h"

#include <math.h>
#include <stdlib.h>

static const struct map_facts facts = {{-10, 20, 120, 90}, {7, 9}, 2};
static struct load_script script;
static struct actor actor;

static void cast(const char *source, uint64_t seed) {
    struct fault fault;
    script_finish(&script);
    assert_ok(script_parse(&script, text_of(source), &fault), fault);
    actor_init(&actor, &script, &facts, seed);
}

static void assert_at(double x, double y, double zoom) {
    assert_true(fabs(actor.position.x - x) + fabs(actor.position.y - y) + fabs(actor.zoom - zoom) <
                1e-9);
}

static void a_script_is_played_in_order_and_repeats(void **state) {
    (void)state;
    cast("# a comment\r\n\n  jump 0 50%  # another\r\nmove 30 105 25\nzoom 4 2\nedit 3\nwait 1", 1);
    actor_advance(&actor, 1);
    assert_at(15, 85, 1);
    actor_advance(&actor, 2);
    assert_at(30, 105, 2);
    actor_advance(&actor, 1.5);
    assert_int_equal(actor.change_count, 1);
    assert_int_equal(actor.changes[0].tile, 3);
    assert_in_range(actor.changes[0].x, 26, 34);
    actor_advance(&actor, 1.5);
    assert_at(15, 85, 4);
}

static void a_script_that_takes_no_time_runs_once_a_frame(void **state) {
    (void)state;
    cast("jump 5 25\nmove 5 25 1\nedit", 1);
    for (int i = 0; i < 10; i++)
        actor_advance(&actor, 1);
    assert_int_equal(actor.change_count, 10);
    assert_true(actor.changes[9].tile == 7 || actor.changes[9].tile == 9);
}

static void scattered_edits_spread_with_the_view_and_stay_on_the_map(void **state) {
    (void)state;
    cast("jump 0 25\nzoom 0.0625\nscatter 60 3\nwait 9", 1);
    actor_advance(&actor, 1);
    assert_int_equal(actor.change_count, 60);
    int far = 0;
    for (size_t i = 0; i < actor.change_count; i++) {
        assert_in_range(actor.changes[i].x + 10, 0, 119);
        assert_in_range(actor.changes[i].y, 20, 109);
        far += actor.changes[i].x >= 50;
    }
    assert_in_range(far, 15, 45);
}

static void a_fault_names_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"wait 1\nfly 2", "line 2: 'fly' is none of"},
        {"\n\nwait", "line 3: SECONDS is missing"},
        {"wait 1 2", "line 1: '2' is too much for wait"},
        {"wait nan", "SECONDS must be"},
        {"wait 2..1", "SECONDS must be"},
        {"zoom 0", "ZOOM must be"},
        {"walk 1 0", "SPEED must be"},
        {"jump 101% 0", "X must be"},
        {"jump 1", "Y is missing"},
        {"edit 1.5", "TILE must be a whole number"},
        {"scatter 65", "COUNT must be"},
        {"# nothing", "no steps"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct load_script faulty;
        struct fault fault;
        assert_false(script_parse(&faulty, text_of(cases[i][0]), &fault));
        assert_contains(fault.message, cases[i][1]);
    }
}

static void built_in_scripts_stay_on_the_map(void **state) {
    (void)state;
    static const char *const names[] = {"rest", "walk", "pan",     "teleport",
                                        "zoom", "edit", "strategy"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cast(script_built_in(names[i]), i);
        isobake_point start = actor.position;
        for (int frame = 0; frame < 10000; frame++) {
            actor_advance(&actor, 1 / 60.0);
            assert_true(actor.position.x >= -10 && actor.position.x <= 110);
            assert_true(actor.position.y >= 20 && actor.position.y <= 110);
        }
        assert_int_equal(actor.position.x == start.x, !strcmp(names[i], "rest"));
        bool is_strategy = !strcmp(names[i], "strategy");
        assert_int_equal(actor.zoom != 1, is_strategy || !strcmp(names[i], "zoom"));
        assert_int_equal(actor.change_count > 0, is_strategy || !strcmp(names[i], "edit"));
    }
}

static void the_pan_covers_the_whole_map(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        bool visited[6][4] = {0};
        cast(script_built_in("pan"), seed);
        for (int frame = 0; frame < 60 * 50; frame++) {
            actor_advance(&actor, 1 / 60.0);
            visited[(int)((actor.position.x + 10) / 20.01)]
                   [(int)((actor.position.y - 20) / 22.51)] = true;
        }
        assert_null(memchr(visited, false, sizeof visited));
    }
}

static void quantiles_are_within_a_hundredth_and_never_low(void **state) {
    (void)state;
    struct latency_histogram *histogram = calloc(1, sizeof *histogram);
    assert_int_equal(latency_histogram_quantile(histogram, 0.5), 0);
    for (int64_t i = 1; i <= 1000; i++)
        latency_histogram_add(histogram, i * i * i);
    for (int64_t i = 1; i <= 1000; i++)
        assert_in_range(latency_histogram_quantile(histogram, ((double)i - 0.5) / 1000), i * i * i,
                        i * i * i * 101 / 100);
    latency_histogram_add(histogram, INT64_MAX);
    assert_int_equal(latency_histogram_quantile(histogram, 1), INT64_MAX);
    free(histogram);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_is_played_in_order_and_repeats),
        cmocka_unit_test(a_script_that_takes_no_time_runs_once_a_frame),
        cmocka_unit_test(scattered_edits_spread_with_the_view_and_stay_on_the_map),
        cmocka_unit_test(a_fault_names_its_line),
        cmocka_unit_test(built_in_scripts_stay_on_the_map),
        cmocka_unit_test(the_pan_covers_the_whole_map),
        cmocka_unit_test(quantiles_are_within_a_hundredth_and_never_low),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
