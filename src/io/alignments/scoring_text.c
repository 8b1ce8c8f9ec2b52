#include "io/alignments/scoring_text.h"

#include "base/numbers.h"

#include <stdio.h>
#include <string.h>

#define APPEND(text, ...) \
    snprintf(strchr((text).line, '\0'), sizeof((text).line) - strlen((text).line), __VA_ARGS__)

const char *mode_name(size_t index)
{
    static const char *const names[] = {"local", "global", "glocal", "semi-global"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

const char *end_name(size_t index)
{
    static const char *const names[] = {"query-start", "query-end", "target-start", "target-end"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

scoring_text describe_scoring(const adiag_scoring *scoring)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    scoring_text words = {""};
    APPEND(words, "%s", mode_name(values->mode - ADIAG_MODE_LOCAL));
    const char *joint = " with free ";
    for (size_t end = 0; values->mode == ADIAG_MODE_GLOBAL && end_name(end); end++)
        if (values->free_ends >> end & 1) {
            APPEND(words, "%s%s", joint, end_name(end));
            joint = " and ";
        }
    APPEND(words, ", %s, ", values->alphabet == ADIAG_ALPHABET_DNA ? "DNA" : "protein");
    if (values->matrix)
        APPEND(words, "%.200s", values->matrix);
    else
        APPEND(words, "%+.7g/-%.7g", values->match, values->mismatch);
    APPEND(words, ", a gap of k letters costs %.7g + ", values->gap_open);
    if (values->gap_extend != 1)
        APPEND(words, "%.7g", values->gap_extend);
    APPEND(words, "k");
    return words;
}
