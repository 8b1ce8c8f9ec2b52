/* The advice of antidiag/request.h: what is no error, but is likely a mistake. */
#include "api/options.h"
#include "base/numbers.h"
#include "base/status.h"

#include <stdio.h>

enum { ON_FRACTION, ON_STRAND, ON_CODES, ON_CUT };
/* In a longer sequence a few codes hardly change the alignment. */
enum { LONGEST_PROBE = 120, SAMPLED_RECORDS = 1000 };

#define ADVISE(advice, kind, ...) \
    (void)snprintf((advice)->lines[kind], sizeof(advice)->lines[kind], __VA_ARGS__)

void adiag_advise_on_request(const adiag_request *request, bool were_cut, adiag_advice *advice)
{
    double percent = 0;
    const char *option = percent_in_use(&request->filter, 1, &percent);
    if (option)
        ADVISE(advice, ON_FRACTION,
               "%s is in percent, so %.10g lets nearly all pass; did you mean %.10g?", option,
               percent, 100 * percent);
    const char *limit = adiag_request_filter(request);
    if (were_cut && request->options.top == ADIAG_TOP_DEFAULT &&
        (limit || request->options.hits == ADIAG_HITS_ALL))
        ADVISE(advice, ON_CUT,
               "more targets pass %s than the %d shown for a query; --top all shows every one",
               limit ? limit : "the threshold", DEFAULT_TOP);
}

typedef struct sequence_label {
    char text[101];
} sequence_label;

static sequence_label label_of(adiag_namer name, void *user, bool target, size_t index)
{
    sequence_label label;
    if (name)
        (void)snprintf(label.text, sizeof label.text, "%s", name(user, target, index));
    else
        (void)snprintf(label.text, sizeof label.text, "%s %zu", target ? "target" : "query",
                       index + 1);
    return label;
}

static void advise_on_codes(const adiag_batch *batch, bool target, adiag_namer name, void *user,
                            adiag_advice *advice)
{
    const adiag_sequence *list = target ? batch->targets : batch->queries;
    const size_t count = MIN(target ? batch->target_count : batch->query_count, SAMPLED_RECORDS);
    for (size_t i = 0; i < count && !*advice->lines[ON_CODES]; i++)
        if (list[i].length <= LONGEST_PROBE && adiag_has_ambiguity_codes(&list[i]))
            ADVISE(advice, ON_CODES,
                   "%s has ambiguity codes, which count as mismatches; --wildcards %s lets each "
                   "match the bases that it stands for",
                   label_of(name, user, target, i).text, target ? "target" : "query");
}

adiag_status adiag_advise_on_batch(const adiag_request *request, adiag_context *context,
                                   const adiag_scoring *scoring, const adiag_batch *batch,
                                   adiag_namer name, void *user, adiag_advice *advice,
                                   adiag_error *error)
{
    if (scoring->values.alphabet != ADIAG_ALPHABET_DNA)
        return ADIAG_OK;
    if (scoring->values.wildcards == ADIAG_WILDCARDS_NONE) {
        advise_on_codes(batch, false, name, user, advice);
        advise_on_codes(batch, true, name, user, advice);
    }
    adiag_strand_hint hint = {0};
    if (context && request->options.strand == ADIAG_STRAND_DEFAULT &&
        request->options.hits == ADIAG_HITS_BEST && !*advice->lines[ON_STRAND])
        TRY(adiag_check_strand(context, scoring, batch, &hint, error));
    if (!hint.found)
        return ADIAG_OK;
    const sequence_label query = label_of(name, user, false, hint.pair.query);
    const sequence_label target = label_of(name, user, true, hint.pair.target);
    if (isnan(hint.reverse))
        ADVISE(advice, ON_STRAND, "%s is more like %s on the reverse strand; try --strand both",
               query.text, target.text);
    else
        ADVISE(advice, ON_STRAND,
               "%s scores higher against %s on the reverse strand (%.12g, not %.12g); try "
               "--strand both",
               query.text, target.text, hint.reverse, hint.forward);
    return ADIAG_OK;
}
