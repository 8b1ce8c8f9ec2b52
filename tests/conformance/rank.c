/* An engine's rank against the reference's scores. */
#include "conformance/suite.h"

#include "core/scoring.h"

#include <string.h>

/* A target is kept if fewer than `keep` others come before it. */
static void check_hits(const tested_engine *one, const int32_t *scores, size_t count,
                       const hit *hits, size_t keep)
{
    size_t kept = 0;
    for (size_t target = 0; target < count; target++) {
        size_t better = 0;
        for (size_t other = 0; other < count; other++)
            better += scores[other] > scores[target] ||
                      (scores[other] == scores[target] && other < target);
        if (better >= keep)
            continue;
        if (hits[kept].target != target || hits[kept].score != scores[target])
            fail_test("%s: hit %zu of %zu among %zu is target %u with %d, not %zu with %d",
                      one->name, kept, keep, count, hits[kept].target, hits[kept].score, target,
                      scores[target]);
        kept++;
    }
}

/* Frees the sample. */
static void check_sample(const engine_list *engines, sample *cases)
{
    const size_t queries = cases->queries.count;
    const size_t targets = cases->targets.count;
    int32_t *scores = scratch(cases, queries * targets, sizeof *scores);
    uint64_t cells = 0;
    for (size_t at = 0; at < queries * targets; at++) {
        const adiag_sequence query = cases->queries.items[at / targets];
        const adiag_sequence target = cases->targets.items[at % targets];
        const adiag_alignment expected = reference_alignment(cases->scoring, query, target,
                                                             ADIAG_STRAND_FORWARD, &cases->memory);
        scores[at] = (int32_t)lround(expected.score * cases->scoring->scale);
        cells += query.length * target.length;
    }

    coded work;
    encode_sample(cases, &work);
    const size_t keeps[] = {targets, random_between(cases->rng, 1, MIN(targets, 40))};
    for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++)
        for (size_t turn = 0; one->engine->rank && turn < COUNT_OF(keeps); turn++) {
            const size_t keep = keeps[turn];
            hit *hits = scratch(cases, queries * keep, sizeof *hits);
            work.monitor = (monitor){0};
            const ranking wanted = {work.queries, queries, work.targets, targets, keep, hits, NULL};
            MUST(one->engine->rank(one->engine, &work.job, &wanted, &error));
            for (size_t query = 0; query < queries; query++)
                check_hits(one, scores + query * targets, targets, hits + query * keep, keep);
            cr_assert_eq(work.monitor.done, cells, "%s reported other cells", one->name);
        }
    sample_free(cases);
}

/* Some targets are related to a query, and some repeat an earlier one, to tie with it. */
static void add_targets(sample *cases, size_t count, size_t shortest, size_t longest)
{
    sequence_list *targets = &cases->targets;
    while (count--) {
        const size_t kind = random_between(cases->rng, 0, 5);
        const size_t length = random_between(cases->rng, shortest, longest);
        if (kind == 0 && targets->count) {
            const adiag_sequence twin =
                targets->items[random_between(cases->rng, 0, targets->count - 1)];
            add_related(cases, targets, twin, 0, twin.length);
        } else if (kind < 3) {
            const size_t query = random_between(cases->rng, 0, cases->queries.count - 1);
            add_related(cases, targets, cases->queries.items[query], 10, length);
        } else {
            add_random(cases, targets, length);
        }
    }
}

SCENARIO(ranks_in_every_mode, ENGINES, ROOMY)
{
    for (size_t turn = 0; turn < MODE_COUNT + 7; turn++) {
        sample cases =
            sample_of(&engines->rng, random_scoring(&engines->rng, MIN(turn, MODE_LOCAL)));
        for (size_t queries = random_between(cases.rng, 1, 5); queries > 0; queries--)
            add_random(&cases, &cases.queries, random_between(cases.rng, 1, 70));
        add_targets(&cases, turn % 6 ? random_between(cases.rng, 2, 150) : 1, 1, 60);
        check_sample(engines, &cases);
    }
}

/* A word has 16 rows and a stretch 16 columns, in 16, 32 or 128 lanes. */
SCENARIO(ranks_by_edit_distance_beside_every_word_and_lane, ENGINES, ROOMY)
{
    static const size_t lanes[] = {16, 32, 128};
    for (size_t turn = 0; turn < 18; turn++) {
        sample cases = sample_of(&engines->rng, random_edit_scoring(&engines->rng));
        const size_t edge = 16 * (1 + turn % 4);
        for (size_t m = edge - 1; m <= edge + 1; m++)
            add_random(&cases, &cases.queries, m);
        add_random(&cases, &cases.queries, random_between(cases.rng, 1, 15));
        add_targets(&cases, lanes[turn % 3] - 1 + turn / 3 % 3, 1, edge + turn);
        check_sample(engines, &cases);
    }
}

SCENARIO(ranks_of_long_queries, ENGINES, ROOMY)
{
    for (size_t edge = 128; edge <= 2048; edge *= 2) {
        const size_t mode = random_mode(&engines->rng);
        sample cases = sample_of(&engines->rng, random_scoring(&engines->rng, mode));
        for (size_t m = edge - 1; m <= edge + 1; m++)
            add_random(&cases, &cases.queries, m);
        add_targets(&cases, 15, 1, 40);
        add_targets(&cases, 1, 200, 300);
        check_sample(engines, &cases);
    }
}

SCENARIO(ranks_where_some_scores_pass_16_bits, ENGINES, ROOMY)
{
    for (int turn = 0; turn < 2; turn++) {
        const size_t mode = turn ? MODE_LOCAL : MODE_GLOBAL;
        sample cases = sample_of(&engines->rng, dna_scoring(mode, 120, 110, 7, 100));
        cases.alphabet = "ACGT";
        const adiag_sequence query = {add_random(&cases, &cases.queries, 280), 280};
        add_random(&cases, &cases.queries, 270);
        for (size_t length = 271; length <= 275; length++) {
            add_related(&cases, &cases.targets, query, 0, length);
            add_targets(&cases, 3, 1, 50);
        }
        add_random(&cases, &cases.targets, 800);
        check_sample(engines, &cases);
    }
}

SCENARIO(ranks_in_a_tight_budget, ENGINES, TIGHT)
{
    sample cases = sample_of(&engines->rng, random_scoring(&engines->rng, MODE_LOCAL));
    for (int count = 0; count < 5; count++)
        add_random(&cases, &cases.queries, random_between(cases.rng, 5, 40));
    add_targets(&cases, 1500, 1, 30);
    add_random(&cases, &cases.targets, 3000);
    check_sample(engines, &cases);
}
