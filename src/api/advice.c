/* What antidiag/request.h reads off the input: the scoring that it calls for, and the advice on
 * what is no error, but is likely a mistake. */
#include "api/options.h"
#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"

#include <stdio.h>
#include <strings.h>

enum { ON_FRACTION, ON_CODES, ON_COVERAGE };
/* In a longer sequence a few codes hardly change the alignment. */
enum { LONGEST_OLIGO = 120, SAMPLED_RECORDS = 1000 };

#define ADVISE(advice, kind, ...) \
    (void)snprintf((advice)->lines[kind], sizeof(advice)->lines[kind], __VA_ARGS__)
#define DOUBT(taken, other)                                       \
    "the letters could be DNA or protein, and are read as " taken \
    "; if that is wrong, give --alphabet " other

/* A matrix scores the codes itself, and these presets are defined letter by letter. */
static bool leaves_wildcards_open(const adiag_request *request)
{
    const adiag_scoring_options *scoring = &request->scoring;
    static const char *const presets[] = {"water", "needle", "textbook", "edit"};
    for (size_t at = 0; scoring->preset && at < COUNT_OF(presets); at++)
        if (strcasecmp(scoring->preset, presets[at]) == 0)
            return false;
    return !scoring->matrix && !scoring->matrix_text && !scoring->wildcards &&
           !if_given(request, "--wildcards");
}

static bool are_degenerate_oligos(const adiag_sample *sample)
{
    bool degenerate = false;
    for (size_t at = 0, letters = 0; at < sample->count && letters < ADIAG_SAMPLE_LETTERS; at++) {
        const adiag_sequence *next = &sample->sequences[at];
        if (next->length > LONGEST_OLIGO)
            return false;
        degenerate |= next->letters && adiag_has_ambiguity_codes(next);
        letters += next->length;
    }
    return degenerate;
}

adiag_status adiag_request_scoring(const adiag_request *request, const adiag_sample *query,
                                   const adiag_sample *target, adiag_scoring_options *chosen,
                                   const char **doubt, adiag_error *error)
{
    *chosen = request->scoring;
    *doubt = NULL;
    adiag_alphabet guess = chosen->alphabet;
    bool doubtful = false;
    if (guess == ADIAG_ALPHABET_AUTO)
        TRY(adiag_guess_alphabet(query, target, &guess, &doubtful, error));
    if (chosen->matrix && guess <= ADIAG_ALPHABET_PROTEIN) /* it settles all but a translation */
        return ADIAG_OK;
    chosen->alphabet = doubtful && chosen->wildcards ? ADIAG_ALPHABET_DNA : guess;
    if (doubtful && !chosen->wildcards)
        *doubt = guess == ADIAG_ALPHABET_DNA ? DOUBT("DNA", "protein") : DOUBT("protein", "dna");
    if (chosen->alphabet != ADIAG_ALPHABET_DNA)
        return ADIAG_OK;
    const unsigned sides = (are_degenerate_oligos(query) ? ADIAG_WILDCARDS_QUERY : 0) |
                           (are_degenerate_oligos(target) ? ADIAG_WILDCARDS_TARGET : 0);
    if (sides && leaves_wildcards_open(request))
        chosen->wildcards = (adiag_wildcards)sides;
    return ADIAG_OK;
}

void adiag_advise_on_request(const adiag_request *request, adiag_advice *advice)
{
    double percent = 0;
    const char *option = percent_in_use(&request->filter, 1, &percent);
    if (option)
        ADVISE(advice, ON_FRACTION,
               "%s is in percent, so %.10g lets nearly all pass; did you mean %.10g?", option,
               percent, 100 * percent);
}

static void advise_on_codes(const adiag_batch *batch, bool target, adiag_namer name, void *user,
                            adiag_advice *advice)
{
    const adiag_sequence *list = target ? batch->targets : batch->queries;
    const size_t count = MIN(target ? batch->target_count : batch->query_count, SAMPLED_RECORDS);
    const char *side = target ? "target" : "query";
    for (size_t i = 0; i < count && !*advice->lines[ON_CODES]; i++) {
        if (list[i].length > LONGEST_OLIGO || !adiag_has_ambiguity_codes(&list[i]))
            continue;
        char number[32];
        (void)snprintf(number, sizeof number, "%s %zu", side, i + 1);
        ADVISE(advice, ON_CODES,
               "%.100s may be a degenerate primer, but its input is no list of primers; "
               "--wildcards %s lets each code match the bases that it stands for",
               name ? name(user, target, i) : number, side);
    }
}

/* Whether the other sequence of some pair has so many percent of the letters of this side's. */
static bool can_cover(const adiag_batch *batch, bool target, double percent)
{
    const adiag_sequence *own = target ? batch->targets : batch->queries;
    const adiag_sequence *other = target ? batch->queries : batch->targets;
    for (size_t i = 0; batch->pairs && i < batch->pair_count; i++) {
        const adiag_pair which = batch->pairs[i];
        if (100.0 * (double)other[target ? which.query : which.target].length >=
            percent * (double)own[target ? which.target : which.query].length)
            return true;
    }
    size_t shortest = SIZE_MAX, longest = 0;
    for (size_t i = 0; i < (target ? batch->target_count : batch->query_count); i++)
        shortest = MIN(shortest, own[i].length);
    for (size_t i = 0; i < (target ? batch->query_count : batch->target_count); i++)
        longest = MAX(longest, other[i].length);
    return !batch->pairs && 100.0 * (double)longest >= percent * (double)shortest;
}

static void advise_on_coverage(const adiag_filter *filter, const adiag_scoring *scoring,
                               const adiag_batch *batch, adiag_advice *advice)
{
    const bool target = !(filter->min_coverage > 0);
    const double percent = target ? filter->min_target_coverage : filter->min_coverage;
    if (advice->coverage_in_reach || !(percent > 0) || !batch->query_count ||
        !batch->target_count || !(scoring->scheme.free_ends & (target ? TARGET_ENDS : QUERY_ENDS)))
        return;
    const bool own_dna = target == (scoring->values.sides == ADIAG_ALPHABET_PROTEIN_DNA);
    const double codons = !scoring->values.genetic_code ? 1 : own_dna ? 1 / 3.001 : 3;
    advice->coverage_in_reach = can_cover(batch, target, percent * codons);
    ADVISE(advice, ON_COVERAGE, "%s",
           advice->coverage_in_reach ? ""
           : target ? "every target is too long for a query to reach --min-target-coverage; "
                      "for the share of the query, use --min-coverage"
                    : "every query is too long for a target to reach --min-coverage; "
                      "for the share of the target, use --min-target-coverage");
}

void adiag_advise_on_batch(const adiag_request *request, const adiag_scoring *scoring,
                           const adiag_batch *batch, adiag_namer name, void *user,
                           adiag_advice *advice)
{
    advise_on_coverage(&request->filter, scoring, batch, advice);
    if (scoring->values.alphabet == ADIAG_ALPHABET_DNA && !scoring->values.wildcards &&
        leaves_wildcards_open(request)) {
        advise_on_codes(batch, false, name, user, advice);
        advise_on_codes(batch, true, name, user, advice);
    }
}
