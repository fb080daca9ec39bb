/* The exact depth order against libc's qsort on the same footprints' depth numbers. */
#include "bench/harness.h"

#include "base/array.h"
#include "support/town.h"

#include <stdio.h>
#include <stdlib.h>

/* A round sorts different towns that add up to this, so that no branch predictor learns one. */
enum { FOOTPRINTS_PER_ROUND = 100000 };

struct towns {
    size_t size, count;
    struct plot **plots;
    isobake_sorter *sorter;
    double *depths;
};

static void sort_exactly(void *context) {
    const struct towns *towns = context;
    for (size_t i = 0; i < towns->count; i++)
        sort_plots(towns->sorter, towns->plots[i], towns->size);
}

static int compare_depths(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void sort_depths(void *context) {
    const struct towns *towns = context;
    for (size_t i = 0; i < towns->count; i++) {
        const struct plot *plots = towns->plots[i];
        for (size_t j = 0; j < towns->size; j++)
            towns->depths[j] = plots[j].x + plots[j].y + (plots[j].w + plots[j].d) / 2;
        qsort(towns->depths, towns->size, sizeof *towns->depths, compare_depths);
    }
}

static void keep_as_is(struct plot *plot) {
    (void)plot;
}

static void shrink_to_square(struct plot *plot) {
    plot->w = plot->d = plot->w < plot->d ? plot->w : plot->d;
}

static void grow_into_neighbours(struct plot *plot) {
    plot->w *= 3;
    plot->d *= 3;
}

/* Returns the sorter's time as a multiple of qsort's. */
static double race(struct bench *bench, const char *kind, size_t size,
                   void (*reshape)(struct plot *)) {
    struct towns towns = {size, FOOTPRINTS_PER_ROUND / size, NULL, NULL,
                          calloc(size, sizeof(double))};
    towns.plots = calloc(towns.count, sizeof *towns.plots);
    assert_int_equal(isobake_sorter_create(size, &towns.sorter), ISOBAKE_OK);
    assert_true(towns.plots && towns.depths);
    for (size_t i = 0; i < towns.count; i++) {
        towns.plots[i] = town_create(i, size);
        for (size_t j = 0; j < size; j++)
            reshape(&towns.plots[i][j]);
    }
    char work[64];
    snprintf(work, sizeof work, "%zu %s", size, kind);
    struct contender contenders[] = {
        {.name = "isobake_sorter: add and sort", .context = &towns, .run = sort_exactly},
        {.name = "qsort of depth numbers", .context = &towns, .run = sort_depths},
    };
    bench_race(bench, work, contenders, COUNT_OF(contenders), 21, (double)towns.count);
    double ratio = contenders[0].median / contenders[1].median;
    bench_figure(bench, work, "time", ratio, "times qsort's");

    for (size_t i = 0; i < towns.count; i++)
        free(towns.plots[i]);
    free(towns.plots);
    free(towns.depths);
    isobake_sorter_destroy(towns.sorter);
    return ratio;
}

struct storeys {
    const struct plot *plots;
    isobake_sorter *sorter;
    int count;
};

enum { STOREY_BOXES = 10000 };

/* Each storey has the same footprints, in boxes that reach the one above. */
static void sort_storeys(void *context) {
    const struct storeys *storeys = context;
    isobake_sorter_clear(storeys->sorter);
    for (int i = 0; i < STOREY_BOXES; i++) {
        struct plot plot = storeys->plots[i / storeys->count];
        isobake_box box = {{plot.x, plot.y, plot.w, plot.d}, i % storeys->count * 32, 32};
        isobake_sorter_add_box(storeys->sorter, (isobake_grid){64, 32}, box);
    }
    isobake_sorter_sort(storeys->sorter);
}

static void sort_footprints(void *context) {
    const struct storeys *storeys = context;
    sort_plots(storeys->sorter, storeys->plots, STOREY_BOXES);
}

static void race_heights(struct bench *bench) {
    struct plot *wide = town_create(1, STOREY_BOXES), *narrow = town_create(1, STOREY_BOXES / 2);
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(STOREY_BOXES, &sorter), ISOBAKE_OK);
    struct storeys one = {wide, sorter, 1}, two = {narrow, sorter, 2};
    struct contender all[] = {{"bare footprints", &one, .run = sort_footprints},
                              {"boxes on the ground", &one, .run = sort_storeys},
                              {"boxes in two storeys", &two, .run = sort_storeys}};
    bench_race(bench, "10000 boxes", all, COUNT_OF(all), 101, 1);
    for (size_t i = 1; i < COUNT_OF(all); i++)
        bench_figure(bench, "10000 boxes", all[i].name, all[i].median / all[0].median,
                     "times bare footprints");
    isobake_sorter_destroy(sorter);
    free(narrow);
    free(wide);
}

BENCH_SUITE(depth) {
    race(bench, "footprints", 50, keep_as_is);
    double small = race(bench, "footprints", 1000, keep_as_is);
    double medium = race(bench, "footprints", 10000, keep_as_is);
    double large = race(bench, "footprints", 100000, keep_as_is);
    race(bench, "squares", 10000, shrink_to_square);
    race(bench, "footprints that overlap", 10000, grow_into_neighbours);
    race_heights(bench);
    bench_target(bench, "10000 footprints", "times qsort's time", medium, AT_MOST, 2);
    bench_target(bench, "1000 to 100000 footprints", "times qsort's growth", large / small, AT_MOST,
                 1);
}
