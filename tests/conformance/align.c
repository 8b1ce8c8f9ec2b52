/* An engine's align against the reference: scores alone and traced, in batches and one by one. */
#include "conformance/suite.h"

#include <stdio.h>
#include <string.h>

enum { TOGETHER = 1, ALONE = 2 };

typedef struct test_case {
    sample *cases;
    coded coded;
    pair *pairs;
    adiag_alignment *expected;
} test_case;

static void check_call(test_case *self, const tested_engine *one, size_t first, size_t count,
                       bool traced)
{
    const adiag_batch batch = batch_of(self->cases);
    path *paths = scratch(self->cases, count, sizeof *paths);
    arena runs = {0};
    self->coded.monitor = (monitor){0};
    const align_request wanted = {traced ? TASK_PATH : TASK_SCORE,
                                  self->pairs + first,
                                  NULL,
                                  count,
                                  paths,
                                  traced ? &runs : NULL};
    MUST(one->engine->align(one->engine, &self->coded.job, &wanted, &error));
    uint64_t cells = 0;
    for (size_t at = first; at < first + count; at++) {
        const adiag_sequence query = batch.queries[batch.pairs[at].query];
        const adiag_sequence target = batch.targets[batch.pairs[at].target];
        const adiag_alignment found = path_as_alignment(self->cases->scoring, &paths[at - first]);
        char who[128];
        snprintf(who, sizeof who, "%s, pair %zu of %zu", one->name, at - first + 1, count);
        check_alignment(who, self->cases->scoring, query, target, &found, &self->expected[at],
                        traced);
        cells += query.length * target.length;
    }
    if (self->coded.monitor.done != cells)
        fail_test("%s reported %llu cells of %llu", one->name,
                  (unsigned long long)self->coded.monitor.done, (unsigned long long)cells);
    arena_free(&runs);
}

/* With least scores under, at and over the optimum, and then from the end cells. */
static void check_known_facts(test_case *self, const tested_engine *one)
{
    const adiag_batch batch = batch_of(self->cases);
    const size_t count = batch.pair_count;
    path *ends = scratch(self->cases, count, sizeof *ends),
         *paths = scratch(self->cases, count, sizeof *paths);
    pair_facts *known = scratch(self->cases, count, sizeof *known);
    const align_request find_ends = {TASK_END_CELL, self->pairs, NULL, count, ends, NULL};
    MUST(one->engine->align(one->engine, &self->coded.job, &find_ends, &error));
    for (int from_ends = 0; from_ends < 2; from_ends++) {
        static const int32_t offsets[] = {0, -1, 1, -30, 0, 30};
        for (size_t at = 0; at < count; at++)
            known[at] =
                from_ends
                    ? (pair_facts){ends[at].score, true, ends[at].query_end, ends[at].target_end}
                    : (pair_facts){.least_score = ends[at].score + offsets[at % COUNT_OF(offsets)]};
        const align_request wanted = {TASK_PATH, self->pairs, known,
                                      count,     paths,       &self->cases->memory};
        MUST(one->engine->align(one->engine, &self->coded.job, &wanted, &error));
        for (size_t at = 0; at < count; at++) {
            const adiag_alignment found = path_as_alignment(self->cases->scoring, &paths[at]);
            if (known[at].least_score > ends[at].score)
                cr_assert_lt(paths[at].score, known[at].least_score, "%s", one->name);
            else
                check_alignment(
                    one->name, self->cases->scoring, batch.queries[batch.pairs[at].query],
                    batch.targets[batch.pairs[at].target], &found, &self->expected[at], true);
        }
    }
}

static void prepare(test_case *self, sample *cases)
{
    const adiag_batch batch = batch_of(cases);
    self->cases = cases;
    encode_sample(cases, &self->coded);
    self->pairs = scratch(cases, batch.pair_count, sizeof *self->pairs);
    self->expected = scratch(cases, batch.pair_count, sizeof *self->expected);
    for (size_t at = 0; at < batch.pair_count; at++) {
        const adiag_pair which = batch.pairs[at];
        self->pairs[at] =
            (pair){self->coded.queries[which.query], self->coded.targets[which.target]};
        self->expected[at] =
            reference_alignment(cases->scoring, batch.queries[which.query],
                                batch.targets[which.target], ADIAG_STRAND_FORWARD, &cases->memory);
    }
}

/* Frees the sample. */
static void check_sample(const engine_list *engines, sample *cases, int ways)
{
    test_case self;
    prepare(&self, cases);
    for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++)
        for (int traced = 0; traced < 2; traced++) {
            if (ways & TOGETHER)
                check_call(&self, one, 0, cases->pair_count, traced);
            for (size_t at = 0; (ways & ALONE) && at < cases->pair_count; at++)
                check_call(&self, one, at, 1, traced);
        }
    sample_free(cases);
}

static sample random_sample(engine_list *engines, size_t mode)
{
    return sample_of(&engines->rng, random_scoring(&engines->rng, mode));
}

static void add_pairs(sample *cases, size_t count, size_t shortest, size_t longest)
{
    while (count--) {
        const size_t m = random_between(cases->rng, shortest, longest);
        add_random_pair(cases, m, random_between(cases->rng, shortest, longest));
    }
}

SCENARIO(small_batches_in_every_mode, ENGINES, ROOMY)
{
    for (size_t turn = 0; turn < 4 * MODE_COUNT; turn++) {
        sample cases = random_sample(engines, MIN(turn / 3, MODE_LOCAL));
        add_pairs(&cases, 10, 1, 4);
        add_pairs(&cases, random_between(cases.rng, 1, 70), 1, 40);
        check_sample(engines, &cases, TOGETHER);
    }
}

SCENARIO(least_scores_and_end_cells_in_every_mode, ENGINES, ROOMY)
{
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        sample cases = random_sample(engines, mode);
        add_pairs(&cases, 18, 1, 60);
        add_pairs(&cases, 2, 200, gpu_is_emulated() ? 300 : 1200);
        test_case self;
        prepare(&self, &cases);
        self.coded.job.prune = true;
        for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++)
            check_known_facts(&self, one);
        sample_free(&cases);
    }
}

SCENARIO(single_pairs_in_every_mode, ENGINES, ROOMY)
{
    for (size_t turn = 0; turn < 2 * MODE_COUNT; turn++) {
        sample cases = random_sample(engines, MIN(turn * 2 / 3, MODE_LOCAL));
        add_random_pair(&cases, 1, 1);
        add_pairs(&cases, 2, 1, 12);
        add_pairs(&cases, 2, 1, 300);
        check_sample(engines, &cases, ALONE);
    }
}

SCENARIO(zero_penalties_and_zero_scores, ENGINES, ROOMY)
{
    for (unsigned nonzero = 0; nonzero < 16; nonzero++)
        for (int turn = 0; turn < 2; turn++) {
            const size_t mode =
                turn ? MODE_LOCAL : random_between(&engines->rng, 0, MODE_LOCAL - 1);
            sample cases = sample_of(&engines->rng, dna_scoring(mode, nonzero & 1, nonzero & 2,
                                                                nonzero >> 2 & 1, nonzero >> 3));
            add_pairs(&cases, 21, 1, 50);
            add_pairs(&cases, 1, 100, 300);
            check_sample(engines, &cases, TOGETHER);
        }
}

/* Rows in a lane, lanes in a group, and the widths of chunks, tiles and strips. */
static const size_t edges[] = {4,   8,   12,  16,  24,  32,  48,  64,   96,  128,
                               160, 192, 256, 320, 384, 512, 768, 1024, 2048};

SCENARIO(lengths_beside_every_edge, ENGINES, ROOMY)
{
    for (size_t turn = 0; turn < 2 * COUNT_OF(edges); turn++) {
        const size_t mode =
            turn % 2 ? MODE_LOCAL : random_between(&engines->rng, 0, MODE_LOCAL - 1);
        sample cases = random_sample(engines, mode);
        for (size_t length = edges[turn / 2] - 1; length <= edges[turn / 2] + 1; length++) {
            const size_t other = edges[random_between(cases.rng, 0, 7)] - 1;
            add_random_pair(&cases, length, other + random_between(cases.rng, 0, 2));
            add_random_pair(&cases, other + random_between(cases.rng, 0, 2), length);
        }
        check_sample(engines, &cases, TOGETHER | ALONE);
    }
}

SCENARIO(squares_beside_strip_edges, ENGINES, ROOMY)
{
    for (size_t edge = 128; edge <= 1024; edge *= 2) {
        sample cases = random_sample(engines, random_mode(&engines->rng));
        for (size_t m = edge - 1; m <= edge + 1; m++)
            add_random_pair(&cases, m, random_between(cases.rng, edge - 1, edge + 1));
        check_sample(engines, &cases, TOGETHER | ALONE);
    }
}

/* A word has 32 rows, and a strip 256, 512 or 1,024. A fourth strip brings the beam. */
SCENARIO(edit_distances_beside_every_word_and_strip, ENGINES, ROOMY)
{
    static const size_t rows[] = {2, 32, 64, 96, 256, 512, 768, 1024, 1536, 3072};
    for (size_t turn = 0; turn < (gpu_is_emulated() ? 5 : 2 * COUNT_OF(rows)); turn++) {
        sample cases = sample_of(&engines->rng, random_edit_scoring(&engines->rng));
        const size_t edge = rows[turn % COUNT_OF(rows)];
        for (size_t m = edge - 1; m <= edge + 1; m++)
            add_random_pair(&cases, m, random_between(cases.rng, edge / 2, edge + edge / 4 + 40));
        add_random_pair(&cases, edge, random_between(cases.rng, 1, 33));
        test_case self;
        prepare(&self, &cases);
        self.coded.job.prune = true;
        for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++) {
            if (edge > 1024 && strstr(one->name, "scalar"))
                continue;
            check_known_facts(&self, one);
            for (size_t at = 0; at < cases.pair_count; at++)
                check_call(&self, one, at, 1, true);
        }
        sample_free(&cases);
    }
}

/* The traceback of a strip then outgrows the scratch, and the pair goes to the tiles. */
SCENARIO(edit_distances_in_a_tight_budget, ENGINES, TIGHT)
{
    sample cases = sample_of(&engines->rng, random_edit_scoring(&engines->rng));
    add_random_pair(&cases, 200, 220);
    add_random_pair(&cases, 1100, 1100);
    add_random_pair(&cases, 60, 5000);
    check_sample(engines, &cases, ALONE);
}

SCENARIO(lopsided_pairs, ENGINES, ROOMY)
{
    for (int turn = 0; turn < 3; turn++) {
        sample cases = random_sample(engines, turn ? random_mode(&engines->rng) : MODE_GLOCAL);
        const size_t narrow = turn == 1 ? 1 : random_between(cases.rng, 2, 24);
        add_random_pair(&cases, narrow, random_between(cases.rng, 9000, 14000));
        add_random_pair(&cases, random_between(cases.rng, 9000, 34000), narrow);
        check_sample(engines, &cases, turn ? ALONE : TOGETHER);
    }
}

static void ragged_batch(engine_list *engines, size_t mode)
{
    sample cases = random_sample(engines, mode);
    add_pairs(&cases, 40, 1, 30);
    add_pairs(&cases, 2, 300, 1100);
    add_pairs(&cases, 50, 20, 160);
    add_random_pair(&cases, 8, 2500);
    for (size_t extra = random_between(cases.rng, 20, 41); extra > 0; extra--) {
        const size_t query = random_between(cases.rng, 0, cases.queries.count - 1);
        add_pair(&cases, query, random_between(cases.rng, 0, cases.targets.count - 1));
    }
    check_sample(engines, &cases, TOGETHER);
}

SCENARIO(ragged_batches, ENGINES, ROOMY)
{
    ragged_batch(engines, MODE_LOCAL);
    for (int turn = 0; turn < 3; turn++)
        ragged_batch(engines, random_mode(&engines->rng));
}

SCENARIO(ragged_batches_in_a_tight_budget, ENGINES, TIGHT)
{
    ragged_batch(engines, MODE_LOCAL);
    ragged_batch(engines, random_between(&engines->rng, 0, MODE_LOCAL - 1));
}

SCENARIO(reads_of_one_length, ENGINES, ROOMY)
{
    for (int turn = 0; turn < 4; turn++) {
        const size_t mode =
            turn % 2 ? MODE_LOCAL : random_between(&engines->rng, 0, MODE_LOCAL - 1);
        sample cases = sample_of(&engines->rng, dna_scoring(mode, 1, 4, 6, 1));
        const size_t m = random_between(cases.rng, 30, 160);
        const size_t n = random_between(cases.rng, m, 2 * m);
        for (size_t count = 0; count < 131; count++)
            add_random_pair(&cases, m, n);
        /* Many reads on one target, or one query on many targets. */
        for (size_t count = 0; count < 20; count++)
            add_pair(&cases, turn < 2 ? count : 0, turn < 2 ? 0 : count);
        check_sample(engines, &cases, TOGETHER);
    }
}

/* A run of one letter against itself, or against a run of another. */
static void add_runs(sample *cases, size_t m, size_t n, char other)
{
    add_pair(cases, cases->queries.count, cases->targets.count);
    memset(add_random(cases, &cases->queries, m), 'A', m);
    memset(add_random(cases, &cases->targets, n), other, n);
}

/* Each extreme pair stands between two whose scores are small, as the other half of a register. */
SCENARIO(scores_beside_8_and_16_bits, ENGINES, ROOMY)
{
    static const size_t limits[][2] = {{1, 127},     {1, 255},     {5, 255},     {100, 32767},
                                       {127, 32767}, {128, 32767}, {127, 65535}, {4681, 32767}};
    for (size_t at = 0; at < 2 * COUNT_OF(limits); at++) {
        const bool upward = at % 2;
        const size_t unit = limits[at / 2][0];
        const size_t middle = limits[at / 2][1] / unit;
        const size_t mode = upward ? random_mode(&engines->rng) : MODE_GLOBAL;
        const double value = (double)unit;
        sample cases = sample_of(&engines->rng, upward ? dna_scoring(mode, value, 3, 5, 2)
                                                       : dna_scoring(mode, 1, value, 0, value));
        for (size_t length = middle - 1; length <= middle + 2; length++) {
            add_runs(&cases, length, length, upward ? 'A' : 'C');
            add_runs(&cases, length, length, upward ? 'C' : 'A');
            add_runs(&cases, length, 1, 'C');
        }
        check_sample(engines, &cases, middle < 300 ? TOGETHER | ALONE : TOGETHER);
    }
}

SCENARIO(scores_near_32_bits, ENGINES, ROOMY)
{
    sample high = sample_of(&engines->rng, dna_scoring(MODE_LOCAL, 10000, 10000, 9999.99, 10000));
    add_runs(&high, 2139, 2139, 'A');
    add_pairs(&high, 3, 1, 100);
    check_sample(engines, &high, TOGETHER);

    sample low = sample_of(&engines->rng, dna_scoring(MODE_GLOBAL, 0.01, 10000, 10000, 10000));
    add_runs(&low, 2130, 7, 'C');
    add_runs(&low, 7, 2130, 'C');
    add_pairs(&low, 3, 1, 100);
    check_sample(engines, &low, TOGETHER | ALONE);
}

/* Two similar sequences, one of which lacks a stretch that spans many tiles. */
static void long_gap(engine_list *engines, size_t mode, bool in_query, int stretch)
{
    const double extend = (double)random_between(&engines->rng, 0, 1);
    sample cases = sample_of(&engines->rng, dna_scoring(mode, 4, 5, 9, extend));
    const size_t flank = random_between(cases.rng, 700, 900) * (size_t)stretch;
    const size_t gap = random_between(cases.rng, 1100, 1400);
    const char *whole =
        add_random(&cases, in_query ? &cases.targets : &cases.queries, 2 * flank + gap);
    char *cut = add_random(&cases, in_query ? &cases.queries : &cases.targets, 2 * flank);
    for (size_t side = 0; side < 2; side++)
        related_letters(cases.rng, cases.alphabet,
                        (adiag_sequence){whole + side * (flank + gap), flank}, 5,
                        cut + side * flank, flank);
    add_pair(&cases, 0, 0);
    check_sample(engines, &cases, ALONE);
}

SCENARIO(gaps_across_checkpoints, ENGINES, ROOMY)
{
    const int stretch = 1 + engines->round % 5;
    long_gap(engines, MODE_LOCAL, true, stretch);
    long_gap(engines, random_between(&engines->rng, 0, MODE_LOCAL - 1), false, stretch);
}

SCENARIO(gaps_across_checkpoints_in_a_tight_budget, ENGINES, TIGHT)
{
    long_gap(engines, MODE_LOCAL, false, 1);
    long_gap(engines, MODE_GLOBAL, true, 1);
}

/* Where pruning has most to skip, and where a tie that it wrongly skips would show. */
SCENARIO(long_pairs_in_a_tight_budget, ENGINES, TIGHT)
{
    for (int turn = 0; turn < 3; turn++) {
        sample cases = random_sample(engines, turn ? random_mode(&engines->rng) : MODE_LOCAL);
        const size_t m = random_between(cases.rng, 1500, 2600);
        char *query = add_random(&cases, &cases.queries, m);
        if (turn == 1)
            repetitive_letters(cases.rng, cases.alphabet, query, m);
        add_related(&cases, &cases.targets, (adiag_sequence){query, m}, turn == 2 ? 30 : 2,
                    random_between(cases.rng, 1500, 2600));
        add_pair(&cases, 0, 0);
        check_sample(engines, &cases, ALONE);
    }
}

SCENARIO(an_engine_outlives_a_cancelled_call, ENGINES, ROOMY)
{
    sample cases = random_sample(engines, MODE_LOCAL);
    add_pairs(&cases, 1, 600, 700);
    add_pairs(&cases, 70, 1, 60);
    test_case self;
    prepare(&self, &cases);
    path *paths = scratch(&cases, cases.pair_count, sizeof *paths);
    for (const tested_engine *one = engines->all; one < engines->all + engines->count; one++)
        for (size_t count = 1; count <= cases.pair_count; count += cases.pair_count - 1) {
            self.coded.monitor = (monitor){.callback = cancel_at_once, .total = 1};
            const align_request wanted = {TASK_PATH, self.pairs, NULL, count, paths, &cases.memory};
            cr_assert_eq(one->engine->align(one->engine, &self.coded.job, &wanted, NULL),
                         ADIAG_ERROR_CANCELLED, "%s", one->name);
            check_call(&self, one, 0, count, true);
        }
    sample_free(&cases);
}
