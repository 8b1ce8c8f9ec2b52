/* The loop that all drivers share. Loading, generating and checking stay outside the timings. */
#include "aligner.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static adiag_scoring *create_scoring(const command *request, adiag_alphabet alphabet)
{
    static const char *const modes[] = {"preset", "local", "global", "glocal", "semi-global"};
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = alphabet;
    options.mode = (adiag_mode)command_choice(request, "mode", modes, COUNT_OF(modes));
    options.preset = command_text(request, "preset", NULL);
    options.match = command_number(request, "match", ADIAG_UNSET);
    options.mismatch = command_number(request, "mismatch", ADIAG_UNSET);
    options.gap_open = command_number(request, "gap-open", ADIAG_UNSET);
    options.gap_extend = command_number(request, "gap-extend", ADIAG_UNSET);
    adiag_error error;
    adiag_scoring *scoring;
    require(adiag_scoring_create(&options, &scoring, &error), &error);
    return scoring;
}

/* Runs at least min_runs times, and then on to max_runs while under `seconds` in all. */
static void repeat(aligner *subject, const command *request, size_t pairs)
{
    const double min_runs = command_number(request, "min_runs", 1);
    const double max_runs = command_number(request, "max_runs", 1);
    const double deadline = now(CLOCK_MONOTONIC) + command_number(request, "seconds", 0);
    bool last = false;
    printf("[");
    for (int run = 1; !last; run++) {
        const double start = now(CLOCK_MONOTONIC), cpu_start = now(CLOCK_PROCESS_CPUTIME_ID);
        aligner_run(subject);
        const double end = now(CLOCK_MONOTONIC), cpu_end = now(CLOCK_PROCESS_CPUTIME_ID);
        last = run >= min_runs && (run >= max_runs || end > deadline);
        const outcome found = aligner_collect(subject, last);
        printf("{\"pairs\": %zu, \"wall\": %.9f, \"cpu\": %.9f, \"kernel\": %.9f, \"score_sum\": "
               "%.2f, "
               "\"reversed\": %zu, \"device_peak\": %zu, \"ruled_out_cells\": %.0f, "
               "\"filled_cells\": %.0f, \"gave_up\": %d, \"engine\": \"%s\", \"check\": \"%s\"}%s",
               pairs, end - start, cpu_end - cpu_start, found.kernel_seconds, found.score_sum,
               found.reversed, found.device_peak, found.ruled_out_cells, found.filled_cells,
               found.gave_up, found.engine, found.check ? found.check : "", last ? "]\n" : ", ");
    }
}

static void measure(const input *sequences, const command *request)
{
    static const char *const strands[] = {"forward", "reverse", "both"};
    adiag_scoring *scoring = create_scoring(request, sequences->alphabet);
    job work = {request, sequences, scoring, ADIAG_ALIGN_OPTIONS_INIT,
                command_flag(request, "search")};
    work.options.score_only = !command_flag(request, "cigar");
    work.options.strand =
        (adiag_strand)command_choice(request, "strand", strands, COUNT_OF(strands));
    adiag_filter every_score = ADIAG_FILTER_INIT; /* the peers list chance hits too */
    every_score.max_evalue = INFINITY;
    work.options.filter = work.search && !command_flag(request, "by_default") ? &every_score : NULL;
    aligner *subject = aligner_open(&work);
    repeat(subject, request, input_pair_count(sequences));
    aligner_close(subject);
    adiag_scoring_free(scoring);
}

static void prepare(input *sequences, const command *request)
{
    if (strcmp(request->verb, "load") == 0)
        input_load(sequences, request);
    else if (strcmp(request->verb, "generate") == 0)
        input_generate(sequences, request);
    else if (strcmp(request->verb, "cut") == 0)
        input_cut(sequences, command_number(request, "share", 1));
    else if (strcmp(request->verb, "pick") == 0)
        input_pick_query(sequences, (size_t)command_number(request, "length", 0));
    else if (strcmp(request->verb, "write") == 0)
        input_write(sequences, request);
    else
        errx(2, "unknown command '%s'", request->verb);
    printf("{\"cells\": %.0f}\n", input_cells(sequences));
}

static void count_gpus(void)
{
    int count;
    printf("{\"count\": %d}\n", adiag_gpu_count(&count, NULL) == ADIAG_OK ? count : 0);
}

int main(void)
{
    input sequences = {0};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        const command request = command_parse(line);
        if (strcmp(request.verb, "measure") == 0)
            measure(&sequences, &request);
        else if (strcmp(request.verb, "gpus") == 0)
            count_gpus();
        else
            prepare(&sequences, &request);
        fflush(stdout);
    }
    free(line);
    input_free(&sequences);
    return 0;
}
