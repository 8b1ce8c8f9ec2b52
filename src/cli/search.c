/* antidiag search: each block of queries meets the database, a piece at a time. */
#include "base/numbers.h"
#include "base/status.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "pipeline/pipeline.h"

enum { KEY_TOP = 256, KEY_MAX_EVALUE };
/* A piece must hold enough targets of every length to fill the lanes. */
enum { MIN_PIECE_LETTERS = 1 << 25, HITS_PER_RECORD = 16 };

static const struct argp_option options[] = {
    {"top", KEY_TOP, "N", 0, "Keep each query's best N targets (default 10)", 0},
    {"max-evalue", KEY_MAX_EVALUE, "E", 0, "Leave out hits with an E-value above E", 0},
    {0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    comparison_options *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = self;
        return 0;
    case KEY_TOP:
        self->how.top = parse_count("--top", value, 1, UINT32_MAX);
        return 0;
    case KEY_MAX_EVALUE:
        self->filter.max_evalue = parse_number("--max-evalue", value);
        if (self->filter.max_evalue < 0)
            usage_error("--max-evalue cannot be negative");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &comparison_argp}, {0}};

static const struct argp search_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "QUERY DATABASE",
    .doc = "Find each query's best targets in a database, by exact alignment with all of them.\v"
           "Inputs are FASTA, FASTQ, SAM or BAM, plain or gzip; - is standard input.\n\n"
           "Examples:\n"
           "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search --max-evalue 1e-5 -f blast6 \\\n"
           "      data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa",
    .children = children,
};

/* A database of one piece is ranked and traced in one call. Otherwise only scores are kept. */
static adiag_status rank_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    result_batch *results = state;
    result_batch part = {.sides = {results->sides[QUERY], whole_block(piece)}};
    const bool only_piece = reader_is_one_block(&self->readers[TARGET]);
    const adiag_batch batch = result_batch_input(&part);
    adiag_align_options how = self->how;
    how.score_only |= !only_piece;
    progress_part(span_within(part.sides[QUERY].block->share, piece->share));
    TRY(adiag_search(self->work.context, self->in.scoring, &batch, &how, &part.alignments, error));
    if (only_piece) {
        *results = part;
        return ADIAG_OK;
    }
    const adiag_status status =
        running_top_merge(&results->top, part.alignments, &piece->records, how.top, error);
    result_batch_free(&part);
    return status;
}

static adiag_status trace_top_hits(pipeline *self, result_batch *results, adiag_error *error)
{
    const running_top *best = results->top;
    adiag_pair *pairs;
    TRY(reserve_pairs(self, best->hit_count, &pairs, error));
    for (size_t i = 0; i < best->hit_count; i++)
        pairs[i] = (adiag_pair){best->hits[i].query, best->hits[i].target};
    return align_again(self, &self->how, results, pairs, best->hit_count, error);
}

static adiag_status search_block(pipeline *self, input_block *queries, adiag_error *error)
{
    result_batch results = {.sides = {whole_block(queries)}};
    adiag_status status = visit_targets(self, rank_piece, &results, error);
    if (status == ADIAG_OK && results.top && !self->how.score_only)
        status = trace_top_hits(self, &results, error);
    return send_results(self, &results, status, error);
}

static adiag_status search_all(pipeline *self, adiag_error *error)
{
    block_reader *queries = &self->readers[QUERY];
    block_limits limits = self->batch;
    limits.records =
        MIN(limits.records, DIVIDE_UP(limits.records * HITS_PER_RECORD, self->how.top));
    TRY(reader_start(queries, self->in.sources[QUERY], limits, error));

    input_block *block;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    TRY(start_targets(self, !reader_is_one_block(queries), pieces, error));
    while (block) {
        TRY(search_block(self, block, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}

int run_search(int argc, char **argv)
{
    comparison_options chosen = {.search = true};
    parse_command_line(&search_argp, argc, argv, &chosen);
    settle_comparison_options(&chosen);
    return run_comparison(&chosen, search_all);
}
