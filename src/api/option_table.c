/* Every option that decides a result: its name, its help, its values and its place in a request. */
#include "api/options.h"
#include "base/numbers.h"
#include "base/words.h"
#include "core/scoring.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_DIFFERENCES = 1000000, PAM_BYTES = sizeof((adiag_align_options){0}).pam };

typedef enum value_kind {
    AS_TRUE,
    AS_WORD, /* one of `words`, or none for a switch that sets an enum */
    AS_NAME, /* one of `names` */
    AS_ENDS,
    AS_NUMBER,
    AS_LIMIT, /* may be infinite */
    AS_PERCENT,
    AS_DIFFERENCES,
    AS_GENETIC_CODE,
    AS_PAM,
    AS_TOP
} value_kind;

typedef struct option_row {
    adiag_option shown;
    value_kind kind;
    unsigned offset;
    unsigned first;           /* the value of the first word, or that of a switch */
    const char *const *words; /* in the order of their enum */
    size_t word_count;
    name_list names;
} option_row;

static adiag_status read_ends(const char *text, unsigned *ends, adiag_error *error)
{
    *ends = 0;
    do {
        char word[64];
        const size_t length = strcspn(text, ",");
        (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
        size_t end = 0;
        TRY(read_word("end", word, free_end_names, COUNT_OF(free_end_names), &end, error));
        *ends |= 1U << end;
        text += length;
    } while (*text++);
    return ADIAG_OK;
}

static adiag_status read_real(const option_row *row, const char *text, double *number,
                              adiag_error *error)
{
    if (row->kind == AS_LIMIT && strcmp(text + (*text == '-'), "inf") == 0)
        *number = *text == '-' ? -INFINITY : INFINITY;
    else
        TRY(read_number(row->shown.name, text, number, error));
    if (row->kind == AS_PERCENT && (*number < 0 || *number > 100))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s needs a percentage from 0 to 100, not %g",
                    row->shown.name, *number);
    return ADIAG_OK;
}

static adiag_status read_value(const option_row *row, const char *text, void *field,
                               adiag_error *error)
{
    const char *option = row->shown.name;
    size_t number = 0;
    switch (row->kind) {
    case AS_TRUE:
        *(bool *)field = true;
        return ADIAG_OK;
    case AS_WORD:
        if (row->words)
            TRY(read_word(option + 2, text, row->words, row->word_count, &number, error));
        *(unsigned *)field = row->first + (unsigned)number;
        return ADIAG_OK;
    case AS_NAME: {
        const word_list names = list_words(row->names);
        TRY(read_word(option + 2, text, names.at, names.count, &number, error));
        *(const char **)field = names.at[number];
        return ADIAG_OK;
    }
    case AS_ENDS:
        return read_ends(text, field, error);
    case AS_DIFFERENCES:
        return read_count(option, text, 0, MOST_DIFFERENCES, field, error);
    case AS_GENETIC_CODE:
        TRY(read_count(option, text, 0, UINT32_MAX, &number, error));
        *(unsigned *)field = (unsigned)number;
        return check_genetic_code(number, error);
    case AS_PAM:
        if (!*text || snprintf(field, PAM_BYTES, "%s", text) >= PAM_BYTES)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s needs 1 to %d letters", option,
                        PAM_BYTES - 1);
        return ADIAG_OK;
    case AS_TOP:
        *(size_t *)field = ADIAG_TOP_ALL;
        return strcasecmp(text, "all") == 0 ? ADIAG_OK
                                            : read_count(option, text, 1, UINT32_MAX, field, error);
    default:
        return read_real(row, text, field, error);
    }
}

static const char *const alphabets[] = {"auto", "dna", "protein", "dna-protein", "protein-dna"};
static const char *const sides[] = {"none", "query", "target", "both"};
static const char *const strands[] = {"forward", "reverse", "both", "auto"};
static const char *const identities[] = {"alignment", "whole", "shorter"};
static const char *const corrections[] = {"auto", "off"};

#define AT(field) .offset = offsetof(adiag_request, field)
#define WORDS(list) .words = (list), .word_count = COUNT_OF(list)
#define SCORING ADIAG_TOPIC_SCORING, ADIAG_OPTION_SCORES
#define FINDING(traits) ADIAG_TOPIC_FINDING, (traits)
#define SITES FINDING(ADIAG_OPTION_SCORES | ADIAG_OPTION_FILTERS | ADIAG_OPTION_HITS)
#define FILTER ADIAG_TOPIC_FILTER, ADIAG_OPTION_FILTERS

static const option_row rows[] = {
    {{"--top", "N|all", ADIAG_TOPIC_SEARCH, 0,
      "Keep each query's best N targets that pass, with one row for each. The default is 10, but "
      "under a filter all of them, and for DNA every place in each"},
     AS_TOP,
     AT(options.top)},
    {{"--mapping-quality", NULL, ADIAG_TOPIC_SEARCH, 0,
      "Add the column mapq, from 0 to 60, which sam, bam and paf have anyway"},
     AS_TRUE,
     AT(options.mapping_quality)},
    {{"--alphabet", "KIND", ADIAG_TOPIC_INPUT, ADIAG_OPTION_SCORES,
      "auto (default), dna or protein; or for the query and the target, dna-protein or "
      "protein-dna"},
     AS_WORD,
     AT(scoring.alphabet),
     WORDS(alphabets)},
    {{"--genetic-code", "N", ADIAG_TOPIC_INPUT, ADIAG_OPTION_SCORES,
      "For DNA against protein: NCBI's number of the code that translates it (default: 1)"},
     AS_GENETIC_CODE,
     AT(scoring.genetic_code)},

    {{"--preset", "NAME", SCORING,
      "blast (default), water, needle, ssearch, bwa, edit or textbook; other options override it"},
     AS_NAME,
     AT(scoring.preset),
     .names = adiag_preset_name},
    {{"--mode", "MODE", SCORING,
      "local (default), global, glocal (the whole query, anywhere in the target) or semi-global"},
     AS_WORD,
     AT(scoring.mode),
     ADIAG_MODE_LOCAL,
     WORDS(mode_names)},
    {{"--free-ends", "LIST", SCORING,
      "Global, with free overhangs at any of query-start, query-end, target-start, target-end"},
     AS_ENDS,
     AT(scoring.free_ends)},
    {{"--match", "N", SCORING, "Score of two equal letters"}, AS_NUMBER, AT(scoring.match)},
    {{"--mismatch", "N", SCORING, "Penalty for two different letters"},
     AS_NUMBER,
     AT(scoring.mismatch)},
    {{"--matrix", "NAME|FILE", SCORING,
      "BLOSUM45, 50, 62, 80 or 90, PAM30, 70 or 250, EBLOSUM62, EDNAFULL, or a file in NCBI "
      "format"},
     AS_NAME,
     AT(scoring.matrix),
     .names = adiag_matrix_name},
    {{"--gap-open", "N", SCORING, "Penalty for each gap"}, AS_NUMBER, AT(scoring.gap_open)},
    {{"--gap-extend", "N", SCORING, "Penalty for each letter in a gap"},
     AS_NUMBER,
     AT(scoring.gap_extend)},
    {{"--wildcards", "SIDE", SCORING,
      "query, target or both: there an ambiguity code of DNA matches each base that it stands for"},
     AS_WORD,
     AT(scoring.wildcards),
     WORDS(sides)},

    {{"--strand", "STRAND", FINDING(0),
      "For DNA: forward, reverse, both, or auto (default), which takes the reverse strand where it "
      "is clearly better. In search and under --all-hits and --split, auto is both"},
     AS_WORD,
     AT(options.strand),
     WORDS(strands)},
    {{"--circular", NULL, FINDING(0), "All targets are circles: align across their origin too"},
     AS_WORD,
     AT(options.topology),
     ADIAG_CIRCULAR},
    {{"--linear", NULL, FINDING(0), "No target is a circle, even if its record says so"},
     AS_TRUE,
     AT(linear)},
    {{"--all-hits", NULL, FINDING(ADIAG_OPTION_HITS),
      "Every place in a target where the query passes the filters, as for gene copies"},
     AS_WORD,
     AT(options.hits),
     ADIAG_HITS_ALL},
    {{"--split", NULL, FINDING(ADIAG_OPTION_HITS),
      "Each stretch of the query at its own best place, as for genomes with inversions"},
     AS_WORD,
     AT(options.hits),
     ADIAG_HITS_SPLIT},
    {{"--max-differences", "K", SITES,
      "Every site of a primer or guide within K edits; its ambiguity codes are wildcards"},
     AS_DIFFERENCES,
     AT(max_differences)},
    {{"--max-mismatches", "K", SITES, "The same within K substitutions, with no gaps"},
     AS_DIFFERENCES,
     AT(max_differences)},
    {{"--pam", "LETTERS", FINDING(ADIAG_OPTION_HITS),
      "Only the sites whose 3' end these letters follow, such as NGG"},
     AS_PAM,
     AT(options.pam)},
    {{"--max-drop", "S", FINDING(ADIAG_OPTION_HITS),
      "Under --all-hits and --split, cut a local alignment where its score falls by more than S "
      "(default: 200 times the highest score of two letters)"},
     AS_LIMIT,
     AT(filter.max_drop)},

    {{"--min-score", "S", FILTER, "Leave out alignments that score below S"},
     AS_LIMIT,
     AT(filter.min_score)},
    {{"--max-evalue", "E", FILTER,
      "Leave out those with an E-value above E. With neither limit, a hit needs 0.001 or 80 "
      "percent of the query's perfect score: in search, and under --all-hits, --split or a filter "
      "below. inf lets chance hits through"},
     AS_LIMIT,
     AT(filter.max_evalue)},
    {{"--min-identity", "P", FILTER, "Leave out those under P percent identity"},
     AS_PERCENT,
     AT(filter.min_identity)},
    {{"--min-coverage", "P", FILTER, "Leave out those that cover under P percent of the query"},
     AS_PERCENT,
     AT(filter.min_coverage)},
    {{"--min-target-coverage", "P", FILTER, "The same for the target, as in a database of genes"},
     AS_PERCENT,
     AT(filter.min_target_coverage)},

    {{"--identity-of", "WHAT", ADIAG_TOPIC_OUTPUT, 0,
      "Count matches against the alignment's columns (alignment, the default), those and the "
      "unaligned letters (whole, the default of --preset needle), or the shorter sequence "
      "(shorter)"},
     AS_WORD,
     AT(filter.identity_of),
     WORDS(identities)},
    {{"--composition", "HOW", ADIAG_TOPIC_OUTPUT, ADIAG_OPTION_SCORES,
      "auto (default) corrects E-values for a biased composition; off does not"},
     AS_WORD,
     AT(scoring.composition),
     WORDS(corrections)},
    {{"--score-only", NULL, ADIAG_TOPIC_OUTPUT, 0, "No coordinates and no CIGAR, which is faster"},
     AS_TRUE,
     AT(options.score_only)},
};
_Static_assert(COUNT_OF(rows) <= 64, "a request has a bit for each option");

const adiag_option *adiag_option_at(size_t index)
{
    return index < COUNT_OF(rows) ? &rows[index].shown : NULL;
}

adiag_status adiag_request_set(adiag_request *request, const char *name, const char *value,
                               adiag_error *error)
{
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (strcmp(name, row->shown.name) == 0) {
            request->given |= (uint64_t)1 << (row - rows);
            return read_value(row, value ? value : "", (char *)request + row->offset, error);
        }
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "there is no option %s", name);
}

const char *if_given(const adiag_request *request, const char *name)
{
    for (uint64_t rest = request->given; rest; rest &= rest - 1)
        if (strcmp(name, rows[__builtin_ctzll(rest)].shown.name) == 0)
            return name;
    return NULL;
}

static double number_in(const adiag_filter *filter, const option_row *row)
{
    return *(const double *)((const char *)filter + row->offset - offsetof(adiag_request, filter));
}

/* A limit of 0 percent is none. */
const char *adiag_request_option(const adiag_request *request, unsigned traits)
{
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if ((request->given >> (row - rows) & 1) && (row->shown.traits & traits) &&
            (row->kind != AS_PERCENT || number_in(&request->filter, row) > 0))
            return row->shown.name;
    return NULL;
}

const char *percent_in_use(const adiag_filter *filter, double under, double *value)
{
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->kind == AS_PERCENT && (*value = number_in(filter, row)) > 0 && *value < under)
            return row->shown.name;
    return NULL;
}
