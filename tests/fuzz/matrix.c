/* Any text is either refused in one printable line, or a matrix with a whole table of scores. */
#include "require.h"

#include <antidiag/antidiag.h>
#include <string.h>

static void check_scores(const adiag_scoring *scoring)
{
    const char *letters = adiag_scoring_describe(scoring)->letters;
    size_t scored = 0;
    for (const char *query = letters; *query; query++)
        for (const char *target = letters; *target; target++) {
            const double score = adiag_scoring_substitution(scoring, *query, *target);
            const bool both_known = !isnan(adiag_scoring_substitution(scoring, *query, *query)) &&
                                    !isnan(adiag_scoring_substitution(scoring, *target, *target));
            REQUIRE(both_known ? fabs(score) <= 10000 : isnan(score));
            scored += both_known;
        }
    REQUIRE(scored > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix_text = text;
    adiag_scoring *scoring = NULL;
    adiag_error error;
    const adiag_status status = adiag_scoring_create(&options, &scoring, &error);
    free(text);
    if (status == ADIAG_OK) {
        check_scores(scoring);
        adiag_scoring_free(scoring);
        return 0;
    }
    REQUIRE(status == ADIAG_ERROR_INPUT && !scoring && error.message[0]);
    for (const char *at = error.message; *at; at++)
        REQUIRE(*at >= ' ' && *at <= '~');
    return 0;
}
