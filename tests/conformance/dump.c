/* Matrix dumps against the reference's, value for value. */
#include "conformance/suite.h"

static void compare_dumps(const engine_list *engines, sample *cases, adiag_window window)
{
    const adiag_sequence *query = cases->queries.items;
    const adiag_sequence *target = cases->targets.items;
    const size_t stride = (window.last_column - window.first_column) / window.column_step + 1;
    const size_t count = stride * ((window.last_row - window.first_row) / window.row_step + 1);
    double *expected = scratch(cases, count, sizeof *expected);
    window.reference = true;
    MUST(adiag_dump(engines->all->context, cases->scoring, query, target, &window, expected,
                    &error));
    window.reference = false;
    for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++) {
        double *found = scratch(cases, count, sizeof *found);
        MUST(adiag_dump(one->context, cases->scoring, query, target, &window, found, &error));
        for (size_t at = 0; at < count; at++)
            if (found[at] != expected[at])
                fail_test("%s: show %d, rows %zu-%zu by %zu, columns %zu-%zu by %zu, free ends %u: "
                          "value %zu, %zu is %g, not %g",
                          one->name, (int)window.show, window.first_row, window.last_row,
                          window.row_step, window.first_column, window.last_column,
                          window.column_step, adiag_scoring_describe(cases->scoring)->free_ends,
                          at / stride, at % stride, found[at], expected[at]);
    }
}

static void dump_pairs(engine_list *engines, size_t count, size_t shortest, size_t longest,
                       bool whole)
{
    random_source *source = &engines->rng;
    for (size_t turn = 0; turn < count; turn++) {
        sample cases = sample_of(source, random_scoring(source, random_mode(source)));
        adiag_window window = ADIAG_WINDOW_INIT;
        window.show = (adiag_show)(turn % (ADIAG_SHOW_DIAGONAL + 1));
        window.last_row = random_between(source, shortest, longest);
        window.last_column = random_between(source, shortest, longest);
        add_random_pair(&cases, window.last_row + (whole ? 0 : 9),
                        window.last_column + (whole ? 0 : 40));
        if (!whole) {
            window.first_row =
                random_between(source, 0, 2) ? random_between(source, 0, window.last_row) : 0;
            window.first_column =
                random_between(source, 0, 2) ? random_between(source, 0, window.last_column) : 0;
            window.row_step = random_between(source, 1, 9) * (1 + longest / 500);
            window.column_step = random_between(source, 1, 9) * (1 + longest / 500);
        }
        compare_dumps(engines, &cases, window);
        sample_free(&cases);
    }
}

SCENARIO(whole_matrices, CONTEXTS, ROOMY)
{
    dump_pairs(engines, 10, 0, 3, true);
    dump_pairs(engines, 20, 1, 70, true);
    dump_pairs(engines, 5, 250, 600, true);
}

SCENARIO(pooled_windows_on_matrices, CONTEXTS, ROOMY)
{
    dump_pairs(engines, 25, 0, 150, false);
}

SCENARIO(windows_deep_in_a_matrix_in_a_tight_budget, CONTEXTS, TIGHT)
{
    dump_pairs(engines, 5, 1000, 1400, false);
}
