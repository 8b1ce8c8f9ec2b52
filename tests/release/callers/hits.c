/* A user's program of release 1.1: filters, several alignments of a pair, circles, a database, and
 * what is read off an alignment. */
#include <antidiag/antidiag.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

#define GENE "GATTACAGGCATCGATCGGATCAAGCTTGCCAGTACCTGA"
#define GENE_REVERSED "TCAGGTACTGGCAAGCTTGATCCGATCGATGCCTGTAATC"
#define LEFT "CCTAGTTGAACGTGCATAAGGCTTCACCGGTATTGCAGTC"
#define RIGHT "AGGCTCTTAACCGTGTCCAATGAGCGTTACTGGACATCCG"

static adiag_error why;
static adiag_context *context;
static adiag_scoring *dna;

static void require(adiag_status status)
{
    if (status != ADIAG_OK)
        errx(1, "%s", why.message);
}

static adiag_sequence sequence(const char *letters)
{
    return (adiag_sequence){letters, strlen(letters)};
}

static adiag_status print_rows(void *title, adiag_results *rows, adiag_error *error)
{
    (void)error;
    printf("%s%s\n", (const char *)title, adiag_results_were_cut(rows) ? ", cut" : "");
    for (size_t i = 0; i < adiag_results_count(rows); i++) {
        const adiag_alignment *row = adiag_results_get(rows, i);
        char cigar[256];
        const int length = (int)adiag_cigar_string(row, cigar);
        const char *role = row->role == ADIAG_ROLE_PRIMARY     ? "primary"
                           : row->role == ADIAG_ROLE_SECONDARY ? "secondary"
                                                               : "supplementary";
        printf("  %zu %zu %g %c %zu-%zu %zu-%zu %.*s %s\n", row->query, row->target, row->score,
               row->reverse ? '-' : '+', row->query_start, row->query_end, row->target_start,
               row->target_end, length, cigar, role);
    }
    adiag_results_free(rows);
    return ADIAG_OK;
}

static void print(const char *title, adiag_results *rows)
{
    require(print_rows((void *)title, rows, &why));
}

static adiag_results *align(const adiag_scoring *scoring, adiag_sequence query,
                            adiag_sequence target, const adiag_align_options *options)
{
    const adiag_batch batch = {sizeof batch, &query, 1, &target, 1, NULL, 0};
    adiag_results *results;
    require(adiag_align(context, scoring, &batch, options, &results, &why));
    return results;
}

static bool print_difference(void *user, const adiag_difference *difference)
{
    (void)user;
    printf("difference %zu-%zu %zu-%zu\n", difference->target_start, difference->target_end,
           difference->query_start, difference->query_end);
    return true;
}

static void read_an_alignment(void)
{
    const adiag_sequence query = sequence("TTGATTACAGGCTTCGATCGGAAAGCTTGCCAGTACCTGA"),
                         target = sequence(LEFT GENE);
    adiag_results *results = align(dna, query, target, NULL);
    const adiag_alignment *found = adiag_results_get(results, 0);
    const adiag_columns columns = adiag_count_columns(found);
    printf("columns %zu %zu %zu %zu %zu\n", columns.all, columns.matches, columns.mismatches,
           columns.gap_opens, columns.gap_letters);
    printf("percent %.2f %.2f %.2f %.2f\n",
           adiag_percent(
               adiag_identity(found, ADIAG_IDENTITY_OF_ALIGNMENT, query.length, target.length)),
           adiag_percent(adiag_similarity(dna, found, ADIAG_IDENTITY_OF_WHOLE, &query, &target)),
           adiag_percent(adiag_query_coverage(found, query.length)),
           adiag_percent(adiag_target_coverage(found, target.length)));
    char text[128];
    printf("%.*s\n", (int)adiag_gapped_query(found, &query, text), text);
    printf("%.*s\n", (int)adiag_match_line(dna, found, &query, &target, text), text);
    printf("%.*s\n", (int)adiag_gapped_target(found, &target, text), text);
    const adiag_statistics statistics =
        adiag_pair_statistics(dna, found->score, &query, &target, 1000000, 500);
    printf("E %.3g, %.1f bits\n", statistics.evalue, statistics.bit_score);
    printf("visited %d\n", adiag_visit_differences(found, &query, &target, print_difference, NULL));
    adiag_results_free(results);
}

static void find_several(void)
{
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_score = 50;
    filter.max_drop = 20;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    options.strand = ADIAG_STRAND_BOTH;
    options.hits = ADIAG_HITS_SPLIT;
    const adiag_sequence inverted = sequence(LEFT GENE_REVERSED RIGHT),
                         target = sequence(LEFT GENE RIGHT);
    adiag_results *pieces = align(dna, inverted, target, &options);
    adiag_summary *summary;
    require(adiag_summary_create(inverted.length, target.length, ADIAG_IDENTITY_OF_ALIGNMENT,
                                 &summary, &why));
    for (size_t i = 0; i < adiag_results_count(pieces); i++)
        require(adiag_summary_add(summary, adiag_results_get(pieces, i), &why));
    const adiag_summary_values *values = adiag_summary_describe(summary);
    printf("summary %zu %.2f %.2f %.2f\n", values->alignments,
           adiag_percent(values->query_coverage), adiag_percent(values->target_coverage),
           adiag_percent(values->identity));
    adiag_summary_free(summary);
    print("split", pieces);

    options.hits = ADIAG_HITS_ALL;
    options.sink = print_rows;
    options.user = "a part";
    print("all hits",
          align(dna, sequence(GENE), sequence(LEFT GENE RIGHT GENE_REVERSED), &options));
}

static void find_sites(void)
{
    adiag_scoring_options edits = ADIAG_SCORING_OPTIONS_INIT;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    adiag_filter filter = ADIAG_FILTER_INIT;
    adiag_allow_differences(2, &edits, &options, &filter);
    options.filter = &filter;
    options.strand = ADIAG_STRAND_BOTH;
    adiag_scoring *scoring;
    require(adiag_scoring_create(&edits, &scoring, &why));
    print("sites", align(scoring, sequence("GATTRCAGGCTTCGATCGGA"),
                         sequence(LEFT GENE RIGHT GENE_REVERSED), &options));
    adiag_scoring_free(scoring);
}

static void cross_an_origin(void)
{
    const adiag_sequence query = sequence(RIGHT LEFT), circle = sequence(LEFT GENE RIGHT);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.topology = ADIAG_CIRCULAR;
    adiag_results *whole = align(dna, query, circle, &options), *parts;
    require(adiag_restate(dna, adiag_results_get(whole, 0), &query, &circle,
                          ADIAG_CUT_AT_ORIGIN | ADIAG_STRICT_MATCHES, &parts, &why));
    print("on a circle", whole);
    print("cut at its origin", parts);
}

static void search_lists(void)
{
    const adiag_sequence query = sequence(GENE);
    const adiag_sequence targets[] = {sequence(LEFT GENE), sequence(RIGHT), sequence(GENE RIGHT),
                                      sequence(GENE_REVERSED)};
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.max_evalue = 1e-5;
    filter.min_identity = 90;
    filter.min_coverage = 40;
    filter.database_letters = 100000;
    filter.database_sequences = 100;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    adiag_batch batch = {sizeof batch, targets, 3, targets, 3, NULL, 0};
    adiag_results *results;
    require(adiag_align_all_vs_all(context, dna, &batch, &options, &results, &why));
    print("all against all", results);

    adiag_database *database;
    require(adiag_database_create(context, dna, targets, 4, &database, &why));
    options.strand = ADIAG_STRAND_BOTH;
    options.top = ADIAG_TOP_ALL;
    require(adiag_database_search(database, &query, 1, &options, &results, &why));
    print("all that pass", results);
    options.top = 2;
    require(adiag_database_search(database, &query, 1, &options, &results, &why));
    print("the best", results);
    adiag_database_free(database);
}

static void ask_about_letters(void)
{
    const adiag_sequence query = sequence(GENE), target = sequence(LEFT GENE_REVERSED);
    const adiag_batch batch = {sizeof batch, &query, 1, &target, 1, NULL, 0};
    adiag_results *results;
    require(adiag_align(context, dna, &batch, NULL, &results, &why));
    const adiag_alignment *found = adiag_results_get(results, 0);
    printf("better reversed %d, with %g\n", found->reverse, found->score);
    adiag_results_free(results);
    const adiag_sample sample = {"the gene", &query, 1, ADIAG_ALPHABET_AUTO};
    adiag_alphabet alphabet;
    require(adiag_guess_alphabet(&sample, &sample, &alphabet, NULL, &why));
    printf("DNA %d\n", alphabet == ADIAG_ALPHABET_DNA);
}

int main(void)
{
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = ADIAG_ALPHABET_DNA;
    require(adiag_context_create(NULL, &context, &why));
    require(adiag_scoring_create(&options, &dna, &why));
    read_an_alignment();
    find_several();
    find_sites();
    cross_an_origin();
    search_lists();
    ask_about_letters();
    adiag_scoring_free(dna);
    adiag_context_free(context);
    return 0;
}
