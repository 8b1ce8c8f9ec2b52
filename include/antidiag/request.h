/* For front ends: the options by name, with their words, checks and advice. The program and the
 * Python module only pass text in and print what comes back. Names are spelled as in the program,
 * such as "--min-score", here and in every message. */
#ifndef ANTIDIAG_REQUEST_H
#define ANTIDIAG_REQUEST_H

#include <antidiag/align.h>

/* In the order of the program's help. */
typedef enum adiag_topic {
    ADIAG_TOPIC_SEARCH,
    ADIAG_TOPIC_INPUT,
    ADIAG_TOPIC_SCORING,
    ADIAG_TOPIC_FINDING,
    ADIAG_TOPIC_FILTER,
    ADIAG_TOPIC_OUTPUT
} adiag_topic;

enum {
    ADIAG_OPTION_SCORES = 1,  /* it changes the scoring */
    ADIAG_OPTION_FILTERS = 2, /* it leaves out rows */
    ADIAG_OPTION_HITS = 4     /* it is for several rows of a pair */
};

typedef struct adiag_option {
    const char *name;
    const char *value; /* what the help calls it; NULL for a switch */
    adiag_topic topic;
    unsigned traits; /* ADIAG_OPTION_ flags */
    const char *help;
} adiag_option;

/* NULL past the last. */
ADIAG_API const adiag_option *adiag_option_at(size_t index);

/* What a user asked for: set each option, finish it, make its scoring, and settle it. */
typedef struct adiag_request {
    adiag_scoring_options scoring;
    adiag_align_options options;
    adiag_filter filter;
    size_t max_differences;
    bool linear;    /* records that say circular are not to be marked in the options */
    uint64_t given; /* a bit for each option */
} adiag_request;
#define ADIAG_REQUEST_INIT                                                                   \
    {                                                                                        \
        ADIAG_SCORING_OPTIONS_INIT, ADIAG_ALIGN_OPTIONS_INIT, ADIAG_FILTER_INIT, 0, false, 0 \
    }

enum { ADIAG_ADVICE_KINDS = 3 };

/* Signs that the options may not be the ones that the user needs: a line of each kind, or "". The
 * first of a kind stays. Starts with every line empty. */
typedef struct adiag_advice {
    char lines[ADIAG_ADVICE_KINDS][384];
    bool coverage_in_reach; /* of some pair so far */
} adiag_advice;

/* A switch ignores its value. No pointer to the text is kept. */
ADIAG_CHECKED adiag_status adiag_request_set(adiag_request *request, const char *name,
                                             const char *value, adiag_error *error);
/* Once, after the last option: refuses contradictions, and sets what one option implies. */
ADIAG_CHECKED adiag_status adiag_request_finish(adiag_request *request, adiag_error *error);
/* The options for a scoring of two inputs: the request's, with what it leaves open told from their
 * letters. That is the alphabet, and wildcards for each side that is a list of oligos, some of them
 * degenerate. `doubt` gets a warning for the user, or NULL. */
ADIAG_CHECKED adiag_status adiag_request_scoring(const adiag_request *request,
                                                 const adiag_sample *query,
                                                 const adiag_sample *target,
                                                 adiag_scoring_options *chosen, const char **doubt,
                                                 adiag_error *error);
/* Makes the checks that need the scoring, and gives a copy with every default filled in, whose
 * options point at its filter. */
ADIAG_CHECKED adiag_status adiag_request_settle(const adiag_request *request,
                                                const adiag_scoring *scoring, bool searching,
                                                adiag_request *settled, adiag_error *error);
/* The name of the first option given that has one of these traits, or NULL. */
ADIAG_API const char *adiag_request_option(const adiag_request *request, unsigned traits);

/* The name of a batch's query or target, valid until the next one of that side is asked for. */
typedef const char *(*adiag_namer)(void *user, bool target, size_t index);

/* Advice on the options alone. */
ADIAG_API void adiag_advise_on_request(const adiag_request *request, adiag_advice *advice);
/* Advice on each batch of a run. With no namer, sequences go by their numbers. */
ADIAG_API void adiag_advise_on_batch(const adiag_request *request, const adiag_scoring *scoring,
                                     const adiag_batch *batch, adiag_namer name, void *user,
                                     adiag_advice *advice);

#endif
