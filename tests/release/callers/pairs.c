/* A user's program of release 1.1: scorings, the calls that give a pair one alignment, dumps, the
 * companions and failures. It prints the results that do not depend on the machine. */
#include <antidiag/compute.h>
#include <stdio.h>
#include <stdlib.h>

static adiag_error error;

static void require(adiag_status status)
{
    if (status != ADIAG_OK) {
        fprintf(stderr, "status %d: %s\n", (int)status, error.message);
        exit(1);
    }
}

#define SEQUENCE(letters)            \
    {                                \
        letters, sizeof(letters) - 1 \
    }

static const adiag_sequence reads[] = {SEQUENCE("TTGATTACAGGCATCGATCGGATCAAGC"),
                                       SEQUENCE("cgtaaggcttgatccgNtcgtgcc"), SEQUENCE("")};
static const adiag_sequence genomes[] = {SEQUENCE("CCGATTACAGGCACGATCGGATCAAGCCTTACGAA"),
                                         SEQUENCE("GATTACAGGTTTCATCGATCGCATCAAGC")};
static const adiag_sequence proteins[] = {SEQUENCE("MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF"),
                                          SEQUENCE("MVHLTPEEKSAVTALWGKVNVDEVGGEALGRLL")};

static adiag_batch batch_of(const adiag_sequence *queries, size_t query_count,
                            const adiag_sequence *targets)
{
    adiag_batch batch = ADIAG_BATCH_INIT;
    batch.queries = queries;
    batch.query_count = query_count;
    batch.targets = targets;
    batch.target_count = 2;
    return batch;
}

static void print_results(const char *title, adiag_results *results)
{
    const size_t count = adiag_results_count(results);
    printf("%s: %zu, then %s\n", title, count, adiag_results_get(results, count) ? "more" : "NULL");
    for (size_t i = 0; i < count; i++) {
        const adiag_alignment *found = adiag_results_get(results, i);
        printf("  %zu %zu %g %c %zu-%zu %zu-%zu ", found->query, found->target, found->score,
               found->reverse ? '-' : '+', found->query_start, found->query_end,
               found->target_start, found->target_end);
        for (size_t k = 0; k < found->cigar_length; k++)
            printf("%u%c", found->cigar[k].length, found->cigar[k].op);
        puts(".");
    }
    adiag_results_free(results);
}

static adiag_scoring *create_scoring(adiag_scoring_options options)
{
    adiag_scoring *scoring;
    require(adiag_scoring_create(&options, &scoring, &error));
    return scoring;
}

static void align_under(adiag_context *context, adiag_scoring_options options)
{
    adiag_scoring *scoring = create_scoring(options);
    const bool dna = options.alphabet == ADIAG_ALPHABET_DNA;
    adiag_batch batch = dna ? batch_of(reads, 1, genomes) : batch_of(proteins, 1, proteins);
    adiag_results *results;
    require(adiag_align(context, scoring, &batch, NULL, &results, &error));
    print_results("align", results);
    adiag_scoring_free(scoring);
}

static void try_scorings(adiag_context *context)
{
    static const char *const presets[] = {"blast", "water", "needle", "ssearch", "bwa", "textbook"};
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix = "PAM30";
    align_under(context, options);
    options.matrix = NULL;
    options.alphabet = ADIAG_ALPHABET_PROTEIN;
    align_under(context, options);
    options.alphabet = ADIAG_ALPHABET_DNA;
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        options.preset = presets[i];
        align_under(context, options);
    }
    options.preset = NULL;
    options.match = 1.5;
    options.mismatch = options.gap_open = 2;
    options.gap_extend = 0.25;
    for (options.mode = ADIAG_MODE_LOCAL; options.mode <= ADIAG_MODE_SEMI_GLOBAL; options.mode++)
        align_under(context, options);
    options.mode = ADIAG_MODE_DEFAULT;
    options.free_ends = ADIAG_FREE_QUERY_START | ADIAG_FREE_TARGET_END;
    options.match = options.mismatch = ADIAG_UNSET;
    options.matrix = "own";
    options.matrix_text = " A C G T\nA 3 -4 -1 -4\nC -4 3 -4 -1\nG -1 -4 3 -4\nT -4 -1 -4 3\n";
    align_under(context, options);
}

static void try_options(adiag_context *context, const adiag_scoring *scoring)
{
    static const adiag_pair pairs[] = {{1, 0}, {0, 1}, {0, 1}};
    adiag_batch batch = batch_of(reads, 3, genomes);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    adiag_results *results;
    options.strand = ADIAG_STRAND_BOTH;
    require(adiag_search(context, scoring, &batch, &options, &results, &error));
    print_results("search", results);
    options.top = 1;
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_score = 40;
    options.filter = &filter;
    require(adiag_search(context, scoring, &batch, &options, &results, &error));
    print_results("search, the best of at least 40", results);
    options.filter = NULL;
    require(adiag_align(context, scoring, &batch, &options, &results, &error));
    print_results("align, which does not heed top", results);
    options.strand = ADIAG_STRAND_REVERSE;
    options.score_only = true;
    batch.pairs = pairs;
    batch.pair_count = 3;
    require(adiag_align(context, scoring, &batch, &options, &results, &error));
    print_results("listed pairs, reversed, scores", results);
}

static void try_dumps(adiag_context *context, const adiag_scoring *scoring)
{
    adiag_window window = ADIAG_WINDOW_INIT;
    window.last_row = window.last_column = 7;
    window.first_column = window.row_step = window.column_step = 2;
    for (window.show = ADIAG_SHOW_H; window.show <= ADIAG_SHOW_DIAGONAL; window.show++) {
        double values[4 * 3];
        window.reference = !window.reference;
        require(adiag_dump(context, scoring, reads, genomes, &window, values, &error));
        printf("dump %d:", (int)window.show);
        for (size_t i = 0; i < sizeof values / sizeof *values; i++)
            printf(" %g", values[i]);
        puts("");
    }
}

static void try_companions(adiag_context *context)
{
    static const double values[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 35, 8, 9};
    adiag_array array = ADIAG_ARRAY_INIT;
    array.values = values;
    array.rows = 3;
    array.columns = 4;
    adiag_extremes extremes[2];
    require(adiag_minmax(context, &array, 7, extremes, &error));
    for (size_t i = 0; i < 2; i++)
        printf("minmax %zu %zu %zu\n", extremes[i].min_index, extremes[i].max_index,
               extremes[i].count);
    uint8_t edges[12];
    require(adiag_sobel(context, &array, edges, &error));
    uint64_t hits;
    require(adiag_pi(context, 42, 7, 10000, &hits, &error));
    printf("sobel %d %d %d; pi %llu\n", edges[4], edges[5], edges[6], (unsigned long long)hits);
}

static bool stop(void *user, double fraction)
{
    (void)user, (void)fraction;
    return false;
}

static void try_failures(adiag_context *context, const adiag_scoring *scoring)
{
    static const adiag_sequence bad = SEQUENCE("GATT!CA");
    adiag_batch batch = batch_of(&bad, 1, genomes);
    adiag_results *results;
    printf("a bad letter: %d\n",
           adiag_align(context, scoring, &batch, NULL, &results, NULL) == ADIAG_ERROR_INPUT);

    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    adiag_scoring *refused;
    printf("no alphabet: %d\n",
           adiag_scoring_create(&options, &refused, &error) == ADIAG_ERROR_ARGUMENT);
    options.matrix_text = " A C\nA 1 one\nC -1 1\n";
    printf("a bad matrix: %d\n",
           adiag_scoring_create(&options, &refused, &error) == ADIAG_ERROR_INPUT);

    adiag_context_options stopping = ADIAG_CONTEXT_OPTIONS_INIT;
    stopping.device = ADIAG_DEVICE_CPU;
    stopping.progress = stop;
    require(adiag_context_create(&stopping, &context, &error));
    batch = batch_of(reads, 2, genomes);
    printf("cancelled: %d\n",
           adiag_align(context, scoring, &batch, NULL, &results, &error) == ADIAG_ERROR_CANCELLED);
    adiag_context_free(context);
}

int main(void)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.threads = 2;
    options.max_memory = 64 << 20;
    options.no_pruning = true;
    adiag_context *context;
    require(adiag_context_create(&options, &context, &error));
    require(adiag_context_wait(context, &error));
    try_scorings(context);
    const adiag_usage *usage = adiag_context_usage(context);
    printf("usage %.3s %g %d\n", usage->engine, usage->cells, usage->seconds > 0);

    adiag_scoring_options dna = ADIAG_SCORING_OPTIONS_INIT;
    dna.alphabet = ADIAG_ALPHABET_DNA;
    adiag_scoring *scoring = create_scoring(dna);
    try_options(context, scoring);
    try_dumps(context, scoring);
    try_companions(context);
    try_failures(context, scoring);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
    return 0;
}
