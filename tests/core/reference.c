/* The reference's scores against parasail's scalar functions, which share no code with it. */
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

#include <parasail.h>
#include <string.h>

static parasail_matrix_t *copy_table(const adiag_scoring *scoring, int scale)
{
    const char *letters = adiag_scoring_describe(scoring)->letters;
    parasail_matrix_t *table = parasail_matrix_create(letters, 0, 0);
    /* Its scalar functions look up the query's letter first, whatever its set_value calls a row. */
    for (const char *query = letters; *query; query++)
        for (const char *target = letters; *target; target++)
            parasail_matrix_set_value(
                table, table->mapper[(uint8_t)*query], table->mapper[(uint8_t)*target],
                (int)lround(scale * adiag_scoring_substitution(scoring, *query, *target)));
    return table;
}

static double parasail_score(const adiag_scoring *scoring, size_t mode, adiag_sequence query,
                             adiag_sequence target)
{
    enum { SCALE = 100 };
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    parasail_matrix_t *table = copy_table(scoring, SCALE);
    const int extend = (int)lround(SCALE * values->gap_extend);
    const int open = (int)lround(SCALE * values->gap_open) + extend;
    const int m = (int)query.length;
    const int n = (int)target.length;
    const bool query_start = mode & ADIAG_FREE_QUERY_START;
    const bool query_end = mode & ADIAG_FREE_QUERY_END;
    const bool target_start = mode & ADIAG_FREE_TARGET_START;
    const bool target_end = mode & ADIAG_FREE_TARGET_END;
    parasail_result_t *result =
        mode == MODE_LOCAL ? parasail_sw(query.letters, m, target.letters, n, open, extend, table)
        : mode == MODE_GLOBAL
            ? parasail_nw(query.letters, m, target.letters, n, open, extend, table)
            : parasail_sg_flags(query.letters, m, target.letters, n, open, extend, table,
                                query_start, query_end, target_start, target_end);
    double score = (double)parasail_result_get_score(result) / SCALE;
    parasail_result_free(result);
    parasail_matrix_free(table);

    /* parasail never ends an alignment on a border. */
    if (target_end)
        score = fmax(score, query_start ? 0 : -(open + (m - 1) * extend) / (double)SCALE);
    if (query_end)
        score = fmax(score, target_start ? 0 : -(open + (n - 1) * extend) / (double)SCALE);
    return score;
}

Test(reference, scores_as_parasail_does_in_every_mode)
{
    random_source source = {1};
    for (size_t turn = 0; turn < 200 * MODE_COUNT; turn++) {
        const size_t mode = turn % MODE_COUNT;
        sample cases = sample_of(&source, random_scoring(&source, mode));
        if (strchr(cases.alphabet, 'u'))
            cases.alphabet = "ACGTN";
        const size_t m = random_between(&source, 1, 80);
        add_random_pair(&cases, m, random_between(&source, 1, 80));
        const adiag_sequence query = cases.queries.items[0];
        const adiag_sequence target = cases.targets.items[0];
        const double ours =
            reference_alignment(cases.scoring, query, target, ADIAG_STRAND_FORWARD, &cases.memory)
                .score;
        const double theirs = parasail_score(cases.scoring, mode, query, target);
        if (ours != theirs)
            fail_test("turn %zu, mode %zu: %g, but parasail has %g", turn, mode, ours, theirs);
        sample_free(&cases);
    }
}
