/* Alignments, and all that is read off them. Where a function takes an alignment's `query` and
 * `target`, they are the whole sequences that were given to the call. */
#ifndef ANTIDIAG_RESULTS_H
#define ANTIDIAG_RESULTS_H

#include <antidiag/scoring.h>

/* One element of a CIGAR. */
typedef struct adiag_run {
    uint32_t length;
    char op; /* '=', 'X', 'I' (query letters against a gap) or 'D' (target letters) */
} adiag_run;

/* As in SAM: a query's first row with its highest score is primary. adiag_align gives no other role
 * to scores or totals alone. */
typedef enum adiag_role {
    ADIAG_ROLE_PRIMARY,
    ADIAG_ROLE_SECONDARY,    /* another place for the same query letters */
    ADIAG_ROLE_SUPPLEMENTARY /* a place for other letters of the query */
} adiag_role;

/* The columns that say nothing of their bases, by their op. They count in neither the matches, the
 * identity nor the coverage. They are mismatches of letters that may be the same base, and under
 * wildcards any with an N. Without wildcards, only a row that would miss the least identity has
 * them. */
typedef struct adiag_unknown {
    uint32_t matched, mismatched, inserted, deleted;
} adiag_unknown;

enum { ADIAG_TOP_QUALITY = 60 };

/* Spans are 0-based and half-open, on the forward strand of each sequence, and the CIGAR runs
 * along the target. Both are all zero under score_only and for an alignment of no columns.
 * Across the origin of a circle, target_end is above the target's length.
 *
 * Where DNA is translated, its span is in bases and `reverse` is its strand. The CIGAR is in amino
 * acids, and runs along the protein. */
typedef struct adiag_alignment {
    size_t query, target; /* indices into the batch */
    double score;
    bool reverse;
    uint8_t mapping_quality; /* 0 to 60 in a primary row, if the options ask for it; else 0 */
    uint16_t lead; /* where that gives under 60: whole points over the best rival, from 0 */
    int8_t frame;  /* 1 to 3, or -1 to -3 counted from the end; 0 if not translated */
    unsigned genetic_code : 7;
    bool dna_query : 1; /* the query was translated, and not the target */
    adiag_role role : 8;
    size_t query_start, query_end;
    size_t target_start, target_end;
    const adiag_run *cigar;
    size_t cigar_length;
    adiag_unknown unknown;
} adiag_alignment;

typedef struct adiag_results adiag_results;

ADIAG_API size_t adiag_results_count(const adiag_results *results);
/* NULL past the last. Valid until the results are freed, which may be after their context. */
ADIAG_API const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index);
/* Whether a search's `top`, if above 1, left out a target that passed. */
ADIAG_API bool adiag_results_were_cut(const adiag_results *results);
ADIAG_API void adiag_results_free(adiag_results *results);

/* ---- Counts ---- */

typedef struct adiag_columns {
    size_t all;
    size_t matches, mismatches;
    size_t gap_opens, gap_letters;
    size_t known; /* all but those of adiag_unknown */
} adiag_columns;

ADIAG_API adiag_columns adiag_count_columns(const adiag_alignment *alignment);

/* Kept as two counts, so that it can be shown as 70/100. */
typedef struct adiag_fraction {
    size_t part, whole;
} adiag_fraction;

/* 0 if the whole is 0. */
ADIAG_API double adiag_percent(adiag_fraction fraction);

ADIAG_API adiag_fraction adiag_identity(const adiag_alignment *alignment, adiag_identity_of of,
                                        size_t query_length, size_t target_length);

/* As identity, but a mismatch that scores above 0 counts too. */
ADIAG_API adiag_fraction adiag_similarity(const adiag_scoring *scoring,
                                          const adiag_alignment *alignment, adiag_identity_of of,
                                          const adiag_sequence *query,
                                          const adiag_sequence *target);
/* The share of a sequence that lies in the alignment's known columns. */
ADIAG_API adiag_fraction adiag_query_coverage(const adiag_alignment *alignment,
                                              size_t query_length);
ADIAG_API adiag_fraction adiag_target_coverage(const adiag_alignment *alignment,
                                               size_t target_length);

/* The E-value and bit score, corrected for the composition of the sequences and of their aligned
 * stretches; NaN for a scoring without statistics. A database of 0 sequences means the target
 * alone. */
ADIAG_API adiag_statistics adiag_alignment_statistics(
    const adiag_scoring *scoring, const adiag_alignment *alignment, const adiag_sequence *query,
    const adiag_sequence *target, uint64_t database_letters, uint64_t database_sequences);

/* ---- Text ----
 * These write no terminator, and return the bytes written. */

enum { ADIAG_RUN_BYTES = 11 }; /* the most that one run takes in a CIGAR string */

/* Such as 12=1X3I; nothing for an alignment of no columns. */
ADIAG_API size_t adiag_cigar_string(const adiag_alignment *alignment, char *out);
/* A byte for each column: a letter, or '-'. The query is on the strand that aligned. */
ADIAG_API size_t adiag_gapped_query(const adiag_alignment *alignment, const adiag_sequence *query,
                                    char *out);
ADIAG_API size_t adiag_gapped_target(const adiag_alignment *alignment, const adiag_sequence *target,
                                     char *out);

/* A byte for each column: '|' for a match, ':' for a mismatch that scores above 0, '.' for another,
 * and ' ' for a gap. */
ADIAG_API size_t adiag_match_line(const adiag_scoring *scoring, const adiag_alignment *alignment,
                                  const adiag_sequence *query, const adiag_sequence *target,
                                  char *out);

/* A sequence that was aligned, which may be a region of a longer record. */
typedef struct adiag_record {
    const char *name;
    adiag_sequence sequence;
    size_t offset, length; /* where the region starts, and the whole record's length */
} adiag_record;

/* An alignment's frame, counted from the ends of the whole record of DNA. */
ADIAG_API int adiag_frame_in_record(const adiag_alignment *alignment, const adiag_record *query,
                                    const adiag_record *target);

typedef struct adiag_pretty {
    const adiag_scoring *scoring;
    const adiag_alignment *alignment;
    adiag_record query, target;
    adiag_statistics statistics; /* shown unless they are NaN */
    adiag_identity_of identity_of;
    bool score_only;
    bool colour; /* with a terminal's codes */
} adiag_pretty;

/* The program's pretty format: a summary, then numbered blocks of the two rows. `out` needs
 * adiag_pretty_room bytes, some of them as scratch space. */
ADIAG_API size_t adiag_pretty_room(const adiag_pretty *shown);
ADIAG_API size_t adiag_pretty_text(const adiag_pretty *shown, char *out);

/* ---- For formats with rules of their own ---- */

enum {
    ADIAG_STRICT_MATCHES = 1, /* in DNA, '=' for equal bases and no others, as in SAM */
    /* An alignment for each side of a circle's origin, in the CIGAR's order, with positions on the
     * circle and a score of its own. A deletion or a codon on the origin is left out. The best part
     * of a primary alignment is primary, and the others are supplementary. */
    ADIAG_CUT_AT_ORIGIN = 2
};

/* The alignment again, under those flags, as results to be freed. */
ADIAG_CHECKED adiag_status adiag_restate(const adiag_scoring *scoring,
                                         const adiag_alignment *alignment,
                                         const adiag_sequence *query, const adiag_sequence *target,
                                         unsigned how, adiag_results **parts, adiag_error *error);

/* ---- Variants of DNA ---- */

/* These target letters are replaced by these query letters; either span may be empty. The spans
 * are as in an alignment, but never pass the origin of a circle. */
typedef struct adiag_difference {
    size_t target_start, target_end;
    size_t query_start, query_end;
} adiag_difference;

/* Returning false ends the visit. */
typedef bool (*adiag_difference_visitor)(void *user, const adiag_difference *difference);

/* Visits them in the CIGAR's order, and returns false if the visitor did. Mismatches and gaps that
 * touch are one difference, or two across the origin. An ambiguous query letter is no mismatch, and
 * an insertion of such letters alone is no difference. */
ADIAG_API bool adiag_visit_differences(const adiag_alignment *alignment,
                                       const adiag_sequence *query, const adiag_sequence *target,
                                       adiag_difference_visitor visit, void *user);

/* ---- The alignments of one pair, taken together ---- */

typedef struct adiag_summary adiag_summary;

/* A letter in several alignments is covered once, but counts in the identity each time. */
typedef struct adiag_summary_values {
    size_t alignments; /* those that have columns */
    adiag_fraction query_coverage, target_coverage, identity;
} adiag_summary_values;

ADIAG_CHECKED adiag_status adiag_summary_create(size_t query_length, size_t target_length,
                                                adiag_identity_of of, adiag_summary **summary,
                                                adiag_error *error);
/* In any order. */
ADIAG_CHECKED adiag_status adiag_summary_add(adiag_summary *summary,
                                             const adiag_alignment *alignment, adiag_error *error);
/* The same with the letters, which tell which of them the unknown columns leave uncovered. */
ADIAG_CHECKED adiag_status adiag_summary_add_known(adiag_summary *summary,
                                                   const adiag_alignment *alignment,
                                                   const adiag_sequence *query,
                                                   const adiag_sequence *target,
                                                   adiag_error *error);
/* Valid until the summary is next used. */
ADIAG_API const adiag_summary_values *adiag_summary_describe(adiag_summary *summary);
ADIAG_API void adiag_summary_free(adiag_summary *summary);

/* ---- Filters ---- */

/* What an alignment must reach. A limit that is ADIAG_UNSET lets all pass. */
typedef struct adiag_filter {
    size_t size;
    double min_score, max_evalue;
    /* The database that E-values are for. 0 and 0: a search's targets, or else the one target. */
    uint64_t database_letters, database_sequences;
    double min_identity, min_coverage; /* in percent; the coverage is the query's */
    /* Under ADIAG_HITS_ALL and ADIAG_HITS_SPLIT, a local alignment is cut where its score falls by
     * more than this. ADIAG_UNSET: 200 times the highest substitution score, and a split on both
     * strands is cut at shorter inversions too. */
    double max_drop;
    adiag_identity_of identity_of;
    double min_target_coverage; /* in percent */
    /* A row with this percentage of its query's perfect score passes whatever its E-value; 0 for
     * none. The default limit against chance hits sets it. */
    double enough_of_perfect;
    bool database_grows; /* more of it may follow, so what could pass in the end does */
} adiag_filter;
#define ADIAG_FILTER_INIT                                                        \
    {                                                                            \
        sizeof(adiag_filter), ADIAG_UNSET, ADIAG_UNSET, 0, 0, 0, 0, ADIAG_UNSET, \
            ADIAG_IDENTITY_OF_DEFAULT, 0, 0, false                               \
    }

#endif
