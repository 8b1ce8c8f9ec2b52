/* Each shortcut, forced on at small sizes, must give the whole result of a full fill. */
#include "shortcuts/fixture.h"

#include "base/numbers.h"
#include "support/coded.h"
#include "support/oracle.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST = 2000 };

typedef struct draft {
    char letters[LONGEST];
    size_t length;
} draft;

static size_t pick(sample *cases, size_t low, size_t high)
{
    return random_between(cases->rng, low, high);
}

/* Replaces `removed` letters at a place with `added` others. */
static void splice(draft *self, size_t at, size_t removed, const char *letters, size_t added)
{
    char copy[LONGEST];
    memcpy(copy, letters, added);
    removed = MIN(removed, self->length - at);
    memmove(self->letters + at + added, self->letters + at + removed, self->length - at - removed);
    memcpy(self->letters + at, copy, added);
    self->length += added - removed;
}

static void splice_random(sample *cases, draft *self, size_t at, size_t removed, const char *choice,
                          size_t added)
{
    char letters[LONGEST];
    random_letters(cases->rng, choice, letters, added);
    splice(self, at, removed, letters, added);
}

static void edit(sample *cases, draft *self, size_t count)
{
    for (; count > 0; count--) {
        const size_t kind = pick(cases, 0, 3), length = pick(cases, 0, 3) ? 1 : pick(cases, 2, 6);
        splice_random(cases, self, pick(cases, 0, self->length), kind == 0 ? 0 : length, "ACGT",
                      kind == 1 ? 0 : length);
    }
}

/* What makes ties, or tempts a proof. Each changes a query and a target that start out equal. */
typedef void hazard(sample *cases, draft *query, draft *target);

static void tandem_repeat(sample *cases, draft *query, draft *target)
{
    const size_t at = pick(cases, 0, MIN(query->length, target->length)),
                 period = pick(cases, 1, 9);
    char unit[9];
    random_letters(cases->rng, "ACGT", unit, period);
    const size_t copies = pick(cases, 2, 40 / period + 2);
    for (size_t copy = 0; copy < copies; copy++)
        splice(query, at, 0, unit, period);
    for (size_t copy = pick(cases, 0, 4); copy < copies + 2; copy++)
        splice(target, at, 0, unit, period);
}

/* A second copy gives another path of the same or nearly the same cost, far from the first. */
static void duplicated_segment(sample *cases, draft *query, draft *target)
{
    draft *side = pick(cases, 0, 2) ? target : query;
    const size_t from = pick(cases, 0, 1) * pick(cases, 0, side->length);
    const size_t length =
        pick(cases, 0, 1) ? side->length - from : pick(cases, 0, side->length - from);
    splice(side, pick(cases, 0, 1) ? from : pick(cases, 0, side->length), 0, side->letters + from,
           MIN(length, 300));
}

static void long_gaps(sample *cases, draft *query, draft *target)
{
    const size_t at = pick(cases, 0, MIN(query->length, target->length));
    const size_t apart = pick(cases, 0, 1) * pick(cases, 0, MIN(40, target->length - at));
    splice_random(cases, query, at, 0, "ACGT", pick(cases, 0, 3) ? pick(cases, 8, 70) : 0);
    splice_random(cases, target, at + apart, 0, "ACGT", pick(cases, 0, 3) ? pick(cases, 8, 70) : 0);
}

static void ambiguous_run(sample *cases, draft *query, draft *target)
{
    draft *side = pick(cases, 0, 2) ? query : target;
    const size_t length = pick(cases, 0, 1) ? pick(cases, 1, 3) : pick(cases, 4, 50);
    const size_t places[] = {0, side->length - MIN(length, side->length),
                             pick(cases, 0, side->length), pick(cases, 0, side->length)};
    splice_random(cases, side, places[pick(cases, 0, 3)], length, pick(cases, 0, 3) ? "N" : "NRYKB",
                  length);
}

static void ragged_end(sample *cases, draft *query, draft *target)
{
    draft *side = pick(cases, 0, 1) ? query : target;
    const size_t removed = pick(cases, 0, 1) ? pick(cases, 0, MIN(30, side->length)) : 0;
    splice_random(cases, side, pick(cases, 0, 1) * (side->length - removed), removed, "ACGT",
                  pick(cases, 0, 1) * pick(cases, 0, 60));
}

static void add_draft(sample *cases, sequence_list *side, const draft *self)
{
    memcpy(add_random(cases, side, self->length), self->letters, self->length);
}

static void add_similar_pair(sample *cases, size_t length, bool reverse)
{
    static hazard *const hazards[] = {tandem_repeat, tandem_repeat, duplicated_segment,
                                      long_gaps,     ambiguous_run, ragged_end};
    draft target = {.length = length};
    random_letters(cases->rng, "ACGT", target.letters, length);
    draft query = target;
    for (size_t count = pick(cases, 0, 3); count > 0; count--)
        hazards[pick(cases, 0, COUNT_OF(hazards) - 1)](cases, &query, &target);
    edit(cases, &query, pick(cases, 0, length / 25 + 1));
    edit(cases, &target, pick(cases, 0, 1));
    if (reverse) {
        char *letters = reverse_complement((adiag_sequence){query.letters, query.length});
        memcpy(query.letters, letters, query.length);
        free(letters);
    }
    add_draft(cases, &cases->queries, &query);
    add_draft(cases, &cases->targets, &target);
    add_pair(cases, cases->queries.count - 1, cases->targets.count - 1);
}

static double check_similar_pairs(shortcut_fixture *fixture, adiag_scoring *scoring,
                                  adiag_strand strand)
{
    sample cases = sample_of(&fixture->rng, scoring);
    const size_t count = gpu_is_emulated() ? 4 : 12;
    for (size_t at = 0; at < count; at++)
        add_similar_pair(&cases, pick(&cases, 0, 2) ? pick(&cases, 20, 90) : pick(&cases, 90, 260),
                         strand == ADIAG_STRAND_REVERSE || (strand == ADIAG_STRAND_BOTH && at % 2));
    return check_every_method(fixture, &cases, strand, (int32_t)pick(&cases, 4, 7));
}

SHORTCUT_TEST(similar_pairs_in_every_mode)
{
    double spared = 0;
    for (size_t mode = 0; mode < MODE_COUNT + 7; mode++)
        spared += check_similar_pairs(fixture, dna_scoring(MIN(mode, MODE_LOCAL), 2, 3, 5, 2),
                                      ADIAG_STRAND_FORWARD);
    cr_assert(spared / (MODE_COUNT + 7) > 0.05, "too few anchors were proven to test them");
}

/* Small values make the most ties, and each term of the credit the least in turn. */
SHORTCUT_TEST(zero_penalties_and_a_match_of_zero)
{
    for (size_t turn = 0; turn < 3 * MODE_COUNT; turn++) {
        double values[4];
        for (size_t at = 0; at < COUNT_OF(values); at++)
            values[at] = (double)random_between(&fixture->rng, 0, at % 3 ? 6 : 2);
        const size_t mode = turn < MODE_COUNT ? turn : turn % 2 ? MODE_LOCAL : MODE_GLOBAL;
        (void)check_similar_pairs(fixture,
                                  dna_scoring(mode, values[0], values[1], values[2], values[3]),
                                  ADIAG_STRAND_FORWARD);
    }
}

/* Scaled to integers, each value is 1 or a million, so costs and prices come near 32 bits. */
SHORTCUT_TEST(the_largest_values_beside_the_smallest)
{
    for (size_t large = 1; large < 15; large++) {
        double values[4];
        for (size_t at = 0; at < COUNT_OF(values); at++)
            values[at] = large >> at & 1 ? 10000 : 0.01;
        const size_t mode = large % 4 ? random_between(&fixture->rng, 0, MODE_LOCAL) : MODE_LOCAL;
        (void)check_similar_pairs(fixture,
                                  dna_scoring(mode, values[0], values[1], values[2], values[3]),
                                  ADIAG_STRAND_BOTH);
    }
}

SHORTCUT_TEST(either_strand_and_any_matrix)
{
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        (void)check_similar_pairs(fixture, dna_scoring(mode, 2, 3, 5, 2), ADIAG_STRAND_BOTH);
        (void)check_similar_pairs(fixture, random_dna_scoring(&fixture->rng, mode),
                                  mode % 2 ? ADIAG_STRAND_BOTH : ADIAG_STRAND_REVERSE);
    }
}

SHORTCUT_TEST(wildcards_on_either_side)
{
    for (size_t turn = 0; turn < 12; turn++) {
        adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
        options.alphabet = ADIAG_ALPHABET_DNA;
        options.wildcards = (adiag_wildcards)(ADIAG_WILDCARDS_QUERY + turn % 3);
        options.preset = turn < 9 ? NULL : "edit";
        const size_t modes[] = {MODE_LOCAL, MODE_GLOBAL, MODE_SEMI_GLOBAL, MODE_GLOCAL};
        (void)check_similar_pairs(fixture, scoring_in_mode(options, modes[turn / 3]),
                                  ADIAG_STRAND_BOTH);
    }
}

/* A code on the other side scores as a match here, but its column is an X. */
SHORTCUT_TEST(wildcards_under_a_matrix_that_rewards_n)
{
    for (size_t turn = 0; turn < 8; turn++) {
        adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
        options.matrix_text = "   A  C  G  T N\n"
                              "A  2 -3 -3 -3 2\n"
                              "C -3  2 -3 -3 2\n"
                              "G -3 -3  2 -3 2\n"
                              "T -3 -3 -3  2 2\n"
                              "N  2  2  2  2 2\n";
        options.wildcards = (adiag_wildcards)(turn % 4);
        sample cases =
            sample_of(&fixture->rng, scoring_in_mode(options, turn < 4 ? MODE_LOCAL : MODE_GLOBAL));
        cases.alphabet = "ACGT";
        for (size_t at = 0; at < 4; at++) {
            char *query = add_random(&cases, &cases.queries, 60);
            char *target = memcpy(add_random(&cases, &cases.targets, 60), query, 60);
            (at % 2 ? query : target)[pick(&cases, 0, 59)] = at < 2 ? 'N' : 'R';
            add_pair(&cases, at, at);
        }
        (void)check_every_method(fixture, &cases, ADIAG_STRAND_FORWARD, 5);
    }
}

/* Unrelated and repetitive pairs, proteins and empty sequences among them. */
SHORTCUT_TEST(any_pairs_under_any_scoring)
{
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        sample cases = sample_of(&fixture->rng, random_scoring(&fixture->rng, mode));
        for (size_t at = 0; at < 12; at++)
            add_random_pair(&cases, pick(&cases, 0, 70), pick(&cases, 0, 70));
        (void)check_every_method(fixture, &cases, ADIAG_STRAND_FORWARD,
                                 (int32_t)pick(&cases, 2, 5));
    }
}

SHORTCUT_TEST(palindromes_tie_between_the_strands)
{
    sample cases = sample_of(&fixture->rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    for (size_t at = 0; at < 8; at++) {
        draft both = {.length = pick(&cases, 20, 60)};
        random_letters(cases.rng, "ACGT", both.letters, both.length);
        char *mirrored = reverse_complement((adiag_sequence){both.letters, both.length});
        splice(&both, both.length, 0, mirrored, both.length);
        free(mirrored);
        add_draft(&cases, &cases.targets, &both);
        edit(&cases, &both, at % 3);
        add_draft(&cases, &cases.queries, &both);
        add_pair(&cases, at, at);
    }
    (void)check_every_method(fixture, &cases, ADIAG_STRAND_BOTH, 5);
}

/* Whole circles and parts of them, which start or end at the origin, beside it or anywhere. */
SHORTCUT_TEST(queries_on_circles)
{
    fixture->topology = ADIAG_CIRCULAR;
    for (size_t turn = 0; turn < 4; turn++) {
        sample cases =
            sample_of(&fixture->rng, dna_scoring(turn % 2 ? MODE_LOCAL : MODE_GLOCAL, 2, 3, 5, 2));
        for (size_t at = 0; at < (gpu_is_emulated() ? 4 : 60); at++) {
            draft circle = {.length = pick(&cases, 200, 300)}, query = {0};
            const size_t lap = circle.length,
                         beside = lap - 12 + pick(&cases, 0, at % 8 < 4 ? 24 : 80);
            random_letters(cases.rng, "ACGT", circle.letters, lap);
            query.length = turn < 2 ? beside : pick(&cases, 20, 70);
            const size_t starts[] = {0, 2 * lap - beside + pick(&cases, 0, 8), pick(&cases, 0, lap),
                                     lap + beside - query.length};
            for (size_t row = 0, start = starts[at % 4]; row < query.length; row++)
                query.letters[row] = circle.letters[(start + row) % lap];
            edit(&cases, &query, pick(&cases, 0, query.length / 50 + 1));
            if (pick(&cases, 0, 1))
                splice_random(&cases, &query, pick(&cases, 0, 8), pick(&cases, 0, 3), "ACGT",
                              pick(&cases, 0, 3));
            if (pick(&cases, 0, 3) == 0)
                ragged_end(&cases, &query, &circle);
            add_draft(&cases, &cases.queries, &query);
            add_draft(&cases, &cases.targets, &circle);
            add_pair(&cases, at, at);
        }
        cr_assert(check_every_method(fixture, &cases, ADIAG_STRAND_BOTH, 7) > 0.1 ||
                  gpu_is_emulated());
    }
}

SHORTCUT_TEST(reads_on_a_shared_target)
{
    const size_t modes[] = {MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
    const size_t turns = 2 * COUNT_OF(modes);
    double spared = 0;
    for (size_t turn = 0; turn < turns; turn++) {
        sample cases = sample_of(&fixture->rng, dna_scoring(modes[turn / 2], 2, 3, 5, 2));
        draft target = {.length = 1200};
        random_letters(cases.rng, "ACGT", target.letters, target.length);
        splice(&target, 900, 0, target.letters + 100, 150);
        add_draft(&cases, &cases.targets, &target);
        /* Of few reads only the seeds are indexed, and of more every word of the target. */
        for (size_t at = 0; at < (turn % 2 ? 16 : 8); at++) {
            draft read = {0};
            splice(&read, 0, 0, target.letters + pick(&cases, 0, target.length - 120), 120);
            edit(&cases, &read, at % 7);
            add_draft(&cases, &cases.queries, &read);
        }
        spared += check_every_method(fixture, &cases, ADIAG_STRAND_BOTH, 8);
    }
    cr_assert_gt(spared / (double)turns, 0.4);
}

/* The target has two copies of the query. In the first, every seed is spoilt as cheaply as can be,
 * or most are, so that it costs just the credits and no chain takes it. The second draws the quick
 * path, and has about as many differences, but close together. */
static void add_decoy_pair(sample *cases, size_t seed_length)
{
    const size_t seeds = pick(cases, 4, 20), kind = pick(cases, 0, 3);
    draft query = {.length = seeds * seed_length};
    random_letters(cases->rng, "ACGT", query.letters, query.length);
    for (size_t seed = 1; kind == 0 && seed < seeds; seed++) /* so that no shift mends a seed */
        splice(&query, seed * seed_length - 2, 4, "ACGT", 4);
    draft target = query, second = query;
    for (size_t seed = seeds; seed-- > 0;) {
        const size_t start = seed * seed_length;
        const size_t at = seed == 0 ? 0 : start + (seed == seeds - 1 ? seed_length - 1 : 1);
        if (kind == 0 && seed > 0) /* one insertion spoils two seeds */
            splice(&target, seed-- * seed_length - 1, 2, "", 0);
        else if (kind == 1 && seed > 0 && seed < seeds - 1)
            splice_random(cases, &target, at, 0, "ACGT", 1);
        else if (kind != 2 || seed >= (seeds - 1) / 2)
            target.letters[at] = target.letters[at] == 'A' ? 'C' : 'A';
    }
    const size_t errors = pick(cases, seeds / 3, seeds), stretch = (seeds - 1) / 2 * seed_length;
    const size_t in_front = pick(cases, 0, 2) ? errors : errors / 2;
    for (size_t count = 0; count < errors; count++) {
        const size_t inside = 1 + count * (stretch - 1) / errors;
        char *letter = &second.letters[count < in_front ? inside : second.length - inside];
        *letter = *letter == 'G' ? 'T' : 'G';
    }
    if (pick(cases, 0, 1)) { /* letters that the first copy skips, and the second must cross */
        const size_t count = pick(cases, 1, 12);
        splice_random(cases, &query, 0, 0, "N", count * seed_length / 4);
        splice_random(cases, &second, 0, 0, "ACGT", count * seed_length / 4);
    }
    splice(&target, pick(cases, 0, 1) * target.length, 0, second.letters, second.length);
    add_draft(cases, &cases->queries, &query);
    add_draft(cases, &cases->targets, &target);
    add_pair(cases, cases->queries.count - 1, cases->targets.count - 1);
}

/* Short pairs in which equal costs are common: shifted stretches, N, and near palindromes. */
static void add_tiny_pair(sample *cases)
{
    draft target = {.length = pick(cases, 8, 44)};
    random_letters(cases->rng, "ACGT", target.letters, target.length);
    if (pick(cases, 0, 3) == 0) {
        target.length /= 2;
        char *mirrored = reverse_complement((adiag_sequence){target.letters, target.length});
        splice(&target, target.length, 0, mirrored, target.length);
        free(mirrored);
    }
    draft query = target;
    if (pick(cases, 0, 1)) {
        const size_t at = pick(cases, 0, query.length - 1);
        splice(&query, at, 1, "", 0);
        splice_random(cases, &query, MIN(at + 3, query.length), 0, "ACGT", 1);
    }
    edit(cases, &query, pick(cases, 0, 2));
    if (pick(cases, 0, 2) == 0)
        splice_random(cases, &query, pick(cases, 0, query.length), 3, "N", pick(cases, 1, 9));
    add_draft(cases, &cases->queries, &query);
    add_draft(cases, &cases->targets, &target);
    add_pair(cases, cases->queries.count - 1, cases->targets.count - 1);
}

/* These find a credit or a bound that is too generous by one. They need no card. */
static void many_close_calls(shortcut_fixture *fixture)
{
    static const double scorings[][4] = {{2, 3, 5, 2}, {1, 4, 2, 1}, {1, 9, 10, 1},
                                         {3, 1, 0, 1}, {0, 1, 0, 1}, {1, 1, 1, 0}};
    static const size_t modes[] = {MODE_GLOBAL, MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
    shortcut_fixture one_path = {{fixture->contexts[0]}, 1, .rng = fixture->rng};
    for (size_t turn = 0; turn < COUNT_OF(scorings) * COUNT_OF(modes); turn++) {
        const double *values = scorings[turn / COUNT_OF(modes)];
        for (int decoys = 0; decoys < 2; decoys++) {
            sample cases =
                sample_of(&one_path.rng, dna_scoring(modes[turn % COUNT_OF(modes)], values[0],
                                                     values[1], values[2], values[3]));
            const size_t seed_length = decoys ? pick(&cases, 7, 8) : pick(&cases, 3, 5);
            for (size_t at = 0; at < (decoys ? 100U : 200U); at++)
                decoys ? add_decoy_pair(&cases, seed_length) : add_tiny_pair(&cases);
            (void)check_every_method(&one_path, &cases,
                                     decoys ? ADIAG_STRAND_FORWARD : ADIAG_STRAND_BOTH,
                                     (int32_t)seed_length);
        }
    }
}

Test(cpu, many_close_calls)
{
    run_with_fixture(many_close_calls, "many_close_calls", false);
}
