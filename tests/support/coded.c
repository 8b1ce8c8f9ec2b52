#include "support/coded.h"

#include "base/numbers.h"
#include "core/recurrence.h"
#include "shortcuts/workspace.h"
#include "support/harness.h"

#include <string.h>

void *scratch(sample *cases, size_t count, size_t size)
{
    void *memory = arena_take(&cases->memory, count, size, NULL);
    if (!memory)
        fail_test("the test is out of memory");
    return memset(memory, 0x5a, count * size);
}

static span *lay_out(sample *cases, const sequence_list *side, size_t *offset)
{
    span *spans = scratch(cases, side->count, sizeof *spans);
    for (size_t at = 0; at < side->count; at++) {
        spans[at] = (span){*offset, (int32_t)side->items[at].length};
        *offset += side->items[at].length;
    }
    return spans;
}

void encode_sample(sample *cases, coded *result)
{
    size_t count = 0;
    *result = (coded){.queries = lay_out(cases, &cases->queries, &count)};
    result->targets = lay_out(cases, &cases->targets, &count);
    uint8_t *codes = scratch(cases, count + 64, 1);
    memset(codes + count, 0, 64);
    for (size_t at = 0; at < cases->queries.count; at++)
        write_codes(NULL, &cases->scoring->alphabet, whole_slice(&cases->queries.items[at]),
                    codes + result->queries[at].offset);
    for (size_t at = 0; at < cases->targets.count; at++)
        write_codes(NULL, &cases->scoring->alphabet, whole_slice(&cases->targets.items[at]),
                    codes + result->targets[at].offset);
    result->job = (job){.scheme = &cases->scoring->scheme,
                        .codes = codes,
                        .code_count = count,
                        .prune = random_between(cases->rng, 0, 3) > 0,
                        .monitor = &result->monitor};
    for (size_t at = 0; at < count; at++)
        result->job.codes_used = MAX(result->job.codes_used, codes[at] + 1);
}

sample coarse_sample_of(random_source *source, size_t turn)
{
    for (;;) {
        adiag_scoring *scoring = turn % 3
                                     ? random_scoring(source, MODE_LOCAL)
                                     : dna_scoring(MODE_LOCAL, (double)random_between(source, 2, 5),
                                                   40, (double)random_between(source, 6, 14), 1);
        sample cases = sample_of(source, scoring);
        cases.alphabet = turn % 3 ? cases.alphabet : "ACGT";
        if (may_fill_coarsely(&(job){.scheme = &scoring->scheme, .prune = true}))
            return cases;
        sample_free(&cases);
    }
}
