/* Batches large and even enough to fill the lanes of the widest vector. */
#include "cpu/compare.h"

#include <string.h>

enum { FULL = 70 };

/* The target shares its first `matches` letters with the query, and none after. */
static void add_prefix_pair(sample *cases, size_t length, size_t matches, bool shares_query)
{
    add_pair(cases, shares_query ? 0 : cases->queries.count, cases->targets.count);
    memset(add_random(cases, &cases->queries, length), 'A', length);
    memset(memset(add_random(cases, &cases->targets, length), 'C', length), 'A', matches);
}

Test(inter_sequence, one_query_or_many_in_every_mode)
{
    random_source source = {11};
    for (size_t turn = 0; turn < 3 * MODE_COUNT * (size_t)test_scale(); turn++) {
        const size_t mode = turn % 3 ? turn / 3 % MODE_COUNT : MODE_LOCAL;
        sample cases = sample_of(&source, random_scoring(&source, mode));
        const size_t m = random_between(&source, 1, 120), n = random_between(&source, 1, 200);
        for (size_t count = 0; count < FULL; count++) {
            const size_t rows = m + random_between(&source, 0, m / 4);
            add_random_pair(&cases, rows, n + random_between(&source, 0, n / 2));
        }
        for (size_t count = 0; count < FULL; count++) {
            add_pair(&cases, 0, cases.targets.count);
            add_related(&cases, &cases.targets, cases.queries.items[0],
                        random_between(&source, 0, 60), n + random_between(&source, 0, n / 2));
        }
        compare_with_scalar(&cases, AMPLE);
    }
}

Test(inter_sequence, enough_pairs_for_several_threads_to_plan)
{
    enum { SIDE = 181 };
    random_source source = {16};
    for (size_t turn = 0; turn < 3; turn++) {
        sample cases = sample_of(&source, random_scoring(&source, MODE_LOCAL));
        for (size_t count = 0; count < SIDE; count++) {
            add_random(&cases, &cases.queries, random_between(&source, 1, 24));
            add_random(&cases, &cases.targets, random_between(&source, 1, 24));
        }
        for (size_t count = 0; count < (size_t)SIDE * SIDE; count++)
            add_pair(&cases, count % SIDE, count / SIDE);
        compare_with_scalar(&cases, AMPLE);
    }
}

/* Too wide to keep: the group finds the ends, and tiles trace from there. */
Test(inter_sequence, reads_on_a_long_target)
{
    random_source source = {12};
    for (size_t turn = 0; turn < 12 * (size_t)test_scale(); turn++) {
        static const size_t modes[] = {MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
        const size_t mode = turn % 4 < 3 ? modes[turn % 4] : random_between(&source, 0, MODE_LOCAL);
        sample cases = sample_of(&source, random_dna_scoring(&source, mode));
        const size_t m = random_between(&source, 20, 40), n = random_between(&source, 2000, 3000);
        char *target = add_random(&cases, &cases.targets, n);
        memcpy(target + n / 2, target + 100, 300); /* ties far apart */
        for (size_t read = 0; read < FULL; read++) {
            const size_t start = read % 8    ? random_between(&source, 0, n - m)
                                 : read % 16 ? 0
                                             : n - m / 2;
            add_related(&cases, &cases.queries, (adiag_sequence){target + start, MIN(m, n - start)},
                        random_between(&source, 0, 20), m + random_between(&source, 0, 3));
            add_pair(&cases, read, 0);
        }
        compare_with_scalar(&cases, SCANT);
    }
}

/* Too large to keep and too square for a window: tiles trace between the group's checkpoints. */
Test(inter_sequence, square_pairs_traced_between_checkpoints)
{
    random_source source = {19};
    for (size_t turn = 0; turn < 4 * (size_t)test_scale(); turn++) {
        const size_t mode = turn % 2 ? random_between(&source, 0, MODE_LOCAL - 1) : MODE_LOCAL;
        const double open = (double)random_between(&source, 0, 6),
                     extend = (double)random_between(&source, 0, 2);
        sample cases = sample_of(&source, turn % 4 < 2 ? random_scoring(&source, mode)
                                                       : dna_scoring(mode, 1, 20, open, extend));
        const size_t m = random_between(&source, 700, 780), n = random_between(&source, 780, 860);
        for (size_t count = 0; count < FULL / 2; count++) {
            const size_t rows = m + random_between(&source, 0, 8),
                         columns = n - random_between(&source, 0, 20);
            if (count % 8 == 1)
                add_prefix_pair(&cases, MAX(m + 8, n), count / 8 * 190, false);
            else if (count % 2)
                add_mosaic_pair(&cases, rows, columns);
            else
                add_random_pair(&cases, rows, columns);
        }
        compare_with_scalar(&cases, AMPLE);
    }
}

/* Every cell of the path lies on the lowest score there can be, beside a checkpoint. */
Test(inter_sequence, a_walk_does_not_take_the_floor_for_a_gap)
{
    random_source source = {20};
    sample cases = sample_of(&source, dna_scoring(MODE_GLOCAL, 1, 20, 5, 0));
    for (size_t count = 0; count < FULL / 2; count++) {
        add_prefix_pair(&cases, 730, 0, false);
        ((char *)cases.targets.items[count].letters)[729 - count] = 'A';
    }
    compare_with_scalar(&cases, AMPLE);
}

Test(inter_sequence, related_pairs_that_outgrow_8_bits_together)
{
    random_source source = {15};
    for (size_t turn = 0; turn < 12 * (size_t)test_scale(); turn++) {
        static const size_t modes[] = {MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
        const double match = (double)random_between(&source, 2, 6),
                     extend = (double)random_between(&source, 0, 1);
        sample cases = sample_of(&source, dna_scoring(modes[turn % 3], match, 4, 6, extend));
        const size_t m = random_between(&source, 90, 130), n = turn % 2 ? 1500 : m + 20;
        for (size_t count = 0; count < FULL; count++) {
            add_pair(&cases, turn % 4 ? count : 0, count);
            add_random(&cases, &cases.queries, m - random_between(&source, 0, 7));
            add_related(&cases, &cases.targets, cases.queries.items[turn % 4 ? count : 0],
                        count % 9 ? 4 : 70, n - random_between(&source, 0, m / 2));
        }
        compare_with_scalar(&cases, AMPLE);
    }
}

/* A lane holds 254 or 65,534 above its floor, less margins of up to 60. */
Test(inter_sequence, lanes_either_side_of_their_highest)
{
    static const size_t limits[][2] = {{1, 254},     {2, 254},     {5, 255},     {126, 254},
                                       {434, 65534}, {771, 65535}, {4681, 65534}};
    random_source source = {13};
    for (size_t turn = 0; turn < 2 * COUNT_OF(limits); turn++) {
        const size_t unit = limits[turn / 2][0], middle = limits[turn / 2][1] / unit;
        sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, (double)unit, 3, 5, 2));
        for (size_t count = 0; count < FULL; count++)
            add_prefix_pair(&cases, middle + 2, middle + 2 - count % MIN(middle + 2, FULL),
                            turn % 2);
        compare_with_scalar(&cases, AMPLE);
    }
}

/* Two gaps bound a global score from below, and pairs with no match reach that bound. */
Test(inter_sequence, lanes_either_side_of_their_lowest)
{
    static const size_t limits[][3] = {{100, 2, 254}, {5, 2, 254}, {10000, 500, 65534}};
    random_source source = {14};
    for (size_t turn = 0; turn < 120; turn++) {
        const size_t *limit = limits[turn % 3], extend = limit[1];
        const size_t length = limit[2] / extend / 2 + 1 - turn / 3;
        sample cases = sample_of(&source, dna_scoring(MODE_GLOBAL, 1, (double)limit[0],
                                                      (double)extend / 2, (double)extend));
        for (size_t count = 0; count < FULL; count++)
            add_prefix_pair(&cases, length, count % 3 * length / 2, false);
        compare_with_scalar(&cases, AMPLE);
    }
}

/* The floor looks like a gap from an H of open + extend, which these scores are either side of. */
Test(inter_sequence, scores_near_the_cost_of_a_gap)
{
    random_source source = {17};
    for (size_t turn = 0; turn < 12; turn++) {
        const size_t open = 3 + turn, extend = turn % 3;
        sample cases =
            sample_of(&source, dna_scoring(MODE_LOCAL, 1, 3, (double)open, (double)extend));
        const size_t least = turn % 4 < 2 ? 0 : open + extend;
        for (size_t count = 0; count < FULL; count++)
            add_prefix_pair(&cases, 40, least + count % 20, turn % 2);
        compare_with_scalar(&cases, AMPLE);
    }
}

/* The floor plus an opening is past the top of a lane, though the scores fit. */
Test(inter_sequence, openings_that_take_half_of_a_lane)
{
    random_source source = {18};
    for (size_t turn = 0; turn < 12; turn++) {
        const double open = (double)(104 + 2 * turn), unit = turn % 2 ? 2.57 : 1;
        sample cases =
            sample_of(&source, dna_scoring(MODE_LOCAL, unit, 9 * unit, open * unit, unit));
        for (size_t count = 0; count < FULL; count++)
            add_random_pair(&cases, 70, 70);
        compare_with_scalar(&cases, AMPLE);
    }
}
