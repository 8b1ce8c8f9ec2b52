/* A pair's islands hold every best alignment of a part of it that reaches the least score. */
#include "core/scoring.h"
#include "cpu/compare.h"
#include "cpu/cpu.h"
#include "support/coded.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 3000, COLUMNS = 1 << 17, SPACING = 2048, COPIES = COLUMNS / SPACING - 5, PARTS = 6 };

/* Copies parts of the query across the places where lanes start, in pieces: close, barely related,
 * or after a long gap. Each copy gets some rectangles that cut it anywhere. */
static void plant(sample *cases, const char *query, char *target, pair *parts)
{
    random_source *rng = cases->rng;
    for (size_t copy = 1; copy <= COPIES; copy++) {
        const size_t longest = copy % 16 == 0 ? 500 : copy % 8 == 0 ? 200 : 60;
        const size_t top = random_between(rng, 0, ROWS - 3 * longest),
                     left = (copy + 4) * SPACING - random_between(rng, 0, 5 * MIN(longest, 120));
        size_t row = top, column = left;
        for (size_t pieces = random_between(rng, 1, 3); pieces > 0; pieces--) {
            const size_t length = random_between(rng, longest / 8, longest);
            related_letters(rng, cases->alphabet, (adiag_sequence){query + row, length},
                            random_between(rng, 0, 2) * 15, target + column, length);
            row += length;
            column += length + random_between(rng, 0, 1) * random_between(rng, 0, length);
        }
        for (size_t part = 0; part < PARTS; part++) {
            const size_t first = top + (part % 2 ? random_between(rng, 0, (row - top) / 2) : 0);
            const size_t end = row - (part > 1 ? random_between(rng, 0, (row - first) / 2) : 0);
            *parts++ = (pair){{first, (int32_t)(end - first)},
                              {ROWS + left - 50, (int32_t)(column - left) + 100}};
        }
    }
}

/* The query's halves, and between them nearly the longest gap that they pay for by default. */
static pair plant_halves(const char *query, char *target, size_t left)
{
    const size_t half = ROWS / 2, gap = half - 20;
    memcpy(target + left, query, half);
    memcpy(target + left + half + gap, query + half, half);
    return (pair){{0, ROWS}, {ROWS + left, (int32_t)(ROWS + gap)}};
}

typedef struct island_tally {
    size_t sifted, declined, held, narrow;
} island_tally;

static void check_islands(const sifting *wanted, const align_request *right, island_tally *tally)
{
    const island *first = wanted->found->at;
    size_t columns = 0;
    for (size_t at = 0; at < wanted->found->count; at++)
        columns += first[at].end - first[at].start;
    tally->narrow += columns < COLUMNS - COLUMNS / 8;
    for (size_t part = 0; part < right->count; part++) {
        const path *best = &right->paths[part];
        const size_t left = right->pairs[part].target.offset - ROWS;
        const size_t start = left + (size_t)best->target_start,
                     end = left + (size_t)best->target_end;
        size_t holders = 0;
        for (size_t at = 0; at < wanted->found->count; at++)
            holders += first[at].start <= start && end <= first[at].end;
        if (best->score >= wanted->least_score && holders != 1)
            fail_test("%zu islands for %d hold %zu-%zu, which scores %d", holders,
                      wanted->least_score, start, end, best->score);
        tally->held += best->score >= wanted->least_score;
    }
}

static void check_sample(sample *cases, int threads, island_tally *tally)
{
    pair parts[COPIES * PARTS + 1];
    path paths[COUNT_OF(parts)];
    const char *query = add_random(cases, &cases->queries, ROWS);
    char *target = add_random(cases, &cases->targets, COLUMNS - 7);
    plant(cases, query, target, parts + 1);
    *parts = plant_halves(query, target, random_between(cases->rng, 0, SPACING));
    coded work;
    encode_sample(cases, &work);
    cr_assert_eq(work.targets->offset, ROWS);
    work.job.prune = true;
    const align_request right = {TASK_PATH, parts, NULL, COUNT_OF(parts), paths, &cases->memory};
    workers *pool = NULL;
    MUST(workers_create(threads, &pool, &error));
    for (size_t set = 0; vector_path(set); set++) {
        engine *tested = NULL;
        MUST(cpu_engine_create(vector_path(set), pool, AMPLE, &tested, &error));
        if (set == 0)
            MUST(tested->align(tested, &work.job, &right, &error));
        /* The least score is some alignment's own. */
        int32_t least = 0;
        for (int tries = 0; tries < 50 && least < 35 * work.job.scheme->highest; tries++)
            least = paths[random_between(cases->rng, 0, COUNT_OF(paths) - 1)].score;
        island_list found = {0};
        const sifting wanted = {&found, MAX(least, 1), .whole = {*work.queries, *work.targets}};
        bool done = false;
        MUST(cpu_sift(tested, &work.job, &wanted, &done, &error));
        if (done)
            check_islands(&wanted, &right, tally);
        ++*(done ? &tally->sifted : &tally->declined);
        free(found.at);
        tested->destroy(tested);
    }
    workers_free(pool);
    sample_free(cases);
}

Test(islands, hold_every_alignment_that_passes)
{
    need_vectors();
    random_source rng = {273};
    island_tally tally = {0};
    for (size_t turn = 0; turn < 24 * (size_t)test_scale(); turn++) {
        sample cases = turn % 2 ? coarse_sample_of(&rng, turn)
                                : sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
        cases.alphabet = turn % 2 ? cases.alphabet : "ACGT";
        check_sample(&cases, 1 + (int)(turn / 2 % 2), &tally);
    }
    cr_assert(tally.declined && tally.narrow > tally.sifted / 4 && tally.held > 20 * tally.sifted,
              "%zu sifted, %zu declined, %zu narrow, %zu held", tally.sifted, tally.declined,
              tally.narrow, tally.held);
}
