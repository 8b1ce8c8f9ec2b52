/* antidiag: exact pairwise sequence alignment on a CPU or a GPU.
 *
 * A call that can fail returns a status and, if `error` is not NULL, explains it there. The library
 * never prints or exits. A context serves one thread at a time and is independent of all others;
 * a scoring never changes and may be shared.
 *
 * Later releases only add. Any enum may gain values, and a struct is of one of three kinds:
 * - One with an _INIT macro begins with its size and may gain fields. Start it from the macro.
 * - One marked "may grow" belongs to the library and may gain fields at its end. Read it through
 *   the pointer that you were given, and do not step that pointer as in an array.
 * - One marked "frozen" never changes, so you may make arrays of it. */
#ifndef ANTIDIAG_ANTIDIAG_H
#define ANTIDIAG_ANTIDIAG_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ADIAG_API __attribute__((visibility("default")))
#define ADIAG_CHECKED __attribute__((visibility("default"), warn_unused_result))

#define ADIAG_MAX_LENGTH 2000000000 /* letters in one sequence */
#define ADIAG_UNSET ((double)NAN)   /* a number left to its default */

typedef enum adiag_status {
    ADIAG_OK = 0,
    ADIAG_ERROR_ARGUMENT, /* options that are wrong or contradict each other */
    ADIAG_ERROR_INPUT,    /* a bad letter, a malformed matrix */
    ADIAG_ERROR_LIMIT,    /* past a stated limit */
    ADIAG_ERROR_MEMORY,   /* out of memory, or a budget too small */
    ADIAG_ERROR_DEVICE,   /* no usable GPU, or it failed */
    ADIAG_ERROR_CANCELLED /* the progress callback said stop */
} adiag_status;

/* Frozen. */
typedef struct adiag_error {
    char message[512]; /* one line, without a newline */
} adiag_error;

ADIAG_API const char *adiag_version(void);

/* ---- Contexts: where work runs ---- */

typedef struct adiag_context adiag_context;

typedef enum adiag_device { ADIAG_DEVICE_AUTO, ADIAG_DEVICE_CPU, ADIAG_DEVICE_GPU } adiag_device;

/* Told the share of the running call that is done, from any thread but never from two at once.
 * Returning false cancels the call. */
typedef bool (*adiag_progress)(void *user, double fraction);

typedef struct adiag_context_options {
    size_t size;
    adiag_device device;
    int threads;       /* 0: the cores this process may use */
    size_t max_memory; /* bytes of work space on the host and on each GPU; 0: a share of the free */
    const int *gpus;   /* the GPUs to use; none means GPU 0 */
    size_t gpu_count;
    const char *simd; /* "scalar", "sse4.1", "avx2", "avx512", "neon"; NULL: the best */
    adiag_progress progress;
    void *user;
    bool no_pruning; /* compute even the cells that are proven not to matter, for benchmarks */
} adiag_context_options;
#define ADIAG_CONTEXT_OPTIONS_INIT                                                               \
    {                                                                                            \
        sizeof(adiag_context_options), ADIAG_DEVICE_AUTO, 0, 0, NULL, 0, NULL, NULL, NULL, false \
    }

/* What a context has done so far. May grow. */
typedef struct adiag_usage {
    const char *engine; /* such as "cpu (avx2, 16 threads)" */
    int threads;
    double cells;          /* query letters times target letters, over all pairs and strands */
    double pruned_cells;   /* those of them that a proof made needless */
    double seconds;        /* inside calls, less the wait for a GPU to start */
    double kernel_seconds; /* GPU kernels alone, by CUDA events */
    size_t device_peak;    /* most bytes held on one GPU */
} adiag_usage;

typedef struct adiag_gpu {
    size_t size;
    char name[256];
    int major, minor; /* compute capability */
    int multiprocessors;
    size_t memory;
} adiag_gpu;
#define ADIAG_GPU_INIT                    \
    {                                     \
        sizeof(adiag_gpu), "", 0, 0, 0, 0 \
    }

/* A GPU starts in the background, so that the caller can read its input meanwhile. The first call
 * that needs it, or adiag_context_wait, reports a failure to start. */
ADIAG_CHECKED adiag_status adiag_context_create(const adiag_context_options *options,
                                                adiag_context **context, adiag_error *error);
ADIAG_CHECKED adiag_status adiag_context_wait(adiag_context *context, adiag_error *error);
/* Valid until the context is next used. */
ADIAG_API const adiag_usage *adiag_context_usage(adiag_context *context);
ADIAG_API void adiag_context_free(adiag_context *context);

/* The CPU paths that this machine runs, best first; NULL past the last. */
ADIAG_API const char *adiag_simd_name(size_t index);
/* Fails with the cause when there is no usable GPU. */
ADIAG_CHECKED adiag_status adiag_gpu_count(int *count, adiag_error *error);
ADIAG_CHECKED adiag_status adiag_gpu_describe(int index, adiag_gpu *gpu, adiag_error *error);

/* ---- Scoring ---- */

typedef struct adiag_scoring adiag_scoring;

typedef enum adiag_alphabet {
    ADIAG_ALPHABET_AUTO, /* the matrix decides; an error without one */
    ADIAG_ALPHABET_DNA,
    ADIAG_ALPHABET_PROTEIN
} adiag_alphabet;

typedef enum adiag_mode {
    ADIAG_MODE_DEFAULT, /* the preset's; global if free_ends is set */
    ADIAG_MODE_LOCAL,
    ADIAG_MODE_GLOBAL,
    ADIAG_MODE_GLOCAL,
    ADIAG_MODE_SEMI_GLOBAL
} adiag_mode;

enum {
    ADIAG_FREE_QUERY_START = 1,
    ADIAG_FREE_QUERY_END = 2,
    ADIAG_FREE_TARGET_START = 4,
    ADIAG_FREE_TARGET_END = 8
};

/* The preset gives every value that is left NULL, DEFAULT or ADIAG_UNSET. Numbers go up to 10,000
 * with two decimals, and a penalty's sign is ignored. A gap of k letters costs open + k * extend.
 */
typedef struct adiag_scoring_options {
    size_t size;
    adiag_alphabet alphabet;
    adiag_mode mode;
    unsigned free_ends;      /* ADIAG_FREE_ flags, for the global mode */
    const char *preset;      /* NULL: "blast" */
    const char *matrix;      /* a built-in matrix, or the name to call matrix_text by */
    const char *matrix_text; /* a matrix in NCBI format */
    double match, mismatch;
    double gap_open, gap_extend;
} adiag_scoring_options;
#define ADIAG_SCORING_OPTIONS_INIT                                                             \
    {                                                                                          \
        sizeof(adiag_scoring_options), ADIAG_ALPHABET_AUTO, ADIAG_MODE_DEFAULT, 0, NULL, NULL, \
            NULL, ADIAG_UNSET, ADIAG_UNSET, ADIAG_UNSET, ADIAG_UNSET                           \
    }

/* The values in force. Penalties are positive. May grow. */
typedef struct adiag_scoring_values {
    adiag_alphabet alphabet;
    adiag_mode mode;
    unsigned free_ends;
    const char *matrix; /* NULL under match and mismatch */
    double match, mismatch;
    double gap_open, gap_extend;
    const char *letters; /* the alphabet, in the order of the score table */
    bool has_statistics; /* E-values and bit scores exist */
} adiag_scoring_values;

ADIAG_CHECKED adiag_status adiag_scoring_create(const adiag_scoring_options *options,
                                                adiag_scoring **scoring, adiag_error *error);
/* Valid until the scoring is freed. */
ADIAG_API const adiag_scoring_values *adiag_scoring_describe(const adiag_scoring *scoring);
/* NaN for a letter outside the alphabet. */
ADIAG_API double adiag_scoring_substitution(const adiag_scoring *scoring, char query, char target);
/* Both are NaN for a scheme without statistics. The database includes the target. */
ADIAG_API double adiag_bit_score(const adiag_scoring *scoring, double score);
ADIAG_API double adiag_evalue(const adiag_scoring *scoring, double score, size_t query_length,
                              size_t target_length, uint64_t database_letters,
                              uint64_t database_sequences);
ADIAG_API void adiag_scoring_free(adiag_scoring *scoring);

/* The built-in names; NULL past the last. */
ADIAG_API const char *adiag_preset_name(size_t index);
ADIAG_API const char *adiag_matrix_name(size_t index);

/* ---- Alignment ---- */

/* Letters in either case; no terminator is needed. Frozen. */
typedef struct adiag_sequence {
    const char *letters;
    size_t length;
} adiag_sequence;

/* Frozen. */
typedef struct adiag_pair {
    size_t query, target; /* indices into a batch */
} adiag_pair;

/* With pairs NULL, every query meets every target, query by query. */
typedef struct adiag_batch {
    size_t size;
    const adiag_sequence *queries;
    size_t query_count;
    const adiag_sequence *targets;
    size_t target_count;
    const adiag_pair *pairs;
    size_t pair_count;
} adiag_batch;
#define ADIAG_BATCH_INIT                               \
    {                                                  \
        sizeof(adiag_batch), NULL, 0, NULL, 0, NULL, 0 \
    }

typedef enum adiag_strand {
    ADIAG_STRAND_FORWARD,
    ADIAG_STRAND_REVERSE, /* the query's reverse complement */
    ADIAG_STRAND_BOTH     /* the better one, forward on a tie */
} adiag_strand;

typedef struct adiag_align_options {
    size_t size;
    adiag_strand strand;
    bool score_only;
    size_t top;       /* adiag_search: hits kept for each query */
    double min_score; /* adiag_search: the lowest score kept */
} adiag_align_options;
#define ADIAG_ALIGN_OPTIONS_INIT                                                  \
    {                                                                             \
        sizeof(adiag_align_options), ADIAG_STRAND_FORWARD, false, 10, ADIAG_UNSET \
    }

/* One element of a CIGAR. Frozen. */
typedef struct adiag_run {
    uint32_t length;
    char op; /* '=', 'X', 'I' (query letters against a gap) or 'D' (target letters) */
} adiag_run;

/* Spans are 0-based and half-open, on the forward strand of each sequence, and the CIGAR runs
 * along the target. Both are all zero under score_only and for an alignment of no columns.
 * May grow. */
typedef struct adiag_alignment {
    size_t query, target; /* indices into the batch */
    double score;
    bool reverse;
    size_t query_start, query_end;
    size_t target_start, target_end;
    const adiag_run *cigar;
    size_t cigar_length;
} adiag_alignment;

typedef struct adiag_results adiag_results;

/* One alignment for each pair, in the batch's order. NULL options are the defaults. */
ADIAG_CHECKED adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                                       const adiag_batch *batch, const adiag_align_options *options,
                                       adiag_results **results, adiag_error *error);
/* Each query's best targets: by query, then score, then target. Pairs where nothing aligns are
 * left out. The batch must have no list of pairs. */
ADIAG_CHECKED adiag_status adiag_search(adiag_context *context, const adiag_scoring *scoring,
                                        const adiag_batch *batch,
                                        const adiag_align_options *options, adiag_results **results,
                                        adiag_error *error);
ADIAG_API size_t adiag_results_count(const adiag_results *results);
/* NULL past the last. Valid until the results are freed, which may be after their context. */
ADIAG_API const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index);
ADIAG_API void adiag_results_free(adiag_results *results);

/* ---- Scoring matrices ---- */

typedef enum adiag_show {
    ADIAG_SHOW_H,
    ADIAG_SHOW_E,
    ADIAG_SHOW_F,
    ADIAG_SHOW_TRACE,   /* 0 stop, 1 diagonal, 2 E, 3 F */
    ADIAG_SHOW_DIAGONAL /* i + j - 1, and 0 on the border */
} adiag_show;

/* Rows are query letters and columns target letters; 0 is the border and the ranges are inclusive.
 * Each value written is the maximum of a block of row_step by column_step cells. */
typedef struct adiag_window {
    size_t size;
    adiag_show show;
    size_t first_row, last_row;
    size_t first_column, last_column;
    size_t row_step, column_step;
    bool reference; /* compute with the scalar reference, whatever the context's device */
} adiag_window;
#define ADIAG_WINDOW_INIT                                           \
    {                                                               \
        sizeof(adiag_window), ADIAG_SHOW_H, 0, 0, 0, 0, 1, 1, false \
    }

/* Writes ceil(rows / row_step) rows of ceil(columns / column_step) values, -INFINITY where a state
 * cannot be reached. */
ADIAG_CHECKED adiag_status adiag_dump(adiag_context *context, const adiag_scoring *scoring,
                                      const adiag_sequence *query, const adiag_sequence *target,
                                      const adiag_window *window, double *values,
                                      adiag_error *error);

#ifdef __cplusplus
}
#endif
#endif
