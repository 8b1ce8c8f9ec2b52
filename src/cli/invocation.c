#include "cli/invocation.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cli/messages.h"
#include "pipeline/progress.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

static void take_device(const char *option, const char *text, void *field)
{
    (void)option;
    adiag_error error;
    end_on_mistake(read_device(text, field, &error), &error);
}

static void take_threads(const char *option, const char *text, void *field)
{
    *(int *)field = (int)parse_count(option, text, 1, MAX_THREADS);
}

void parse_command(syntax *words, common_options *self, int argc, char **argv)
{
    add_heading(words, 9, "Options of every command:");
    add_option(
        words, "--device", "WHERE", take_device, &self->device,
        "auto (default), cpu, gpu or gpu:N[,N...]; auto takes a GPU if the job repays its start");
    add_option(words, "--threads", "N", take_threads, &self->threads,
               "CPU threads (default: the cores this process may use)");
    add_letter(words, 't');
    add_option(words, "--max-memory", "SIZE", take_size, &self->max_memory,
               "Budget for work space, such as 512M or 8G; it never changes a result");
    add_option(words, "--no-pruning", NULL, take_switch, &self->no_pruning,
               "Turn every shortcut off and fill all cells, for benchmarks and checks");
    add_option(words, "--output", "FILE", take_text, &self->output,
               "Write to FILE, whole or not at all");
    add_letter(words, 'o');
    add_option(words, "--verbose", NULL, take_switch, &self->verbose,
               "Report the engine, the work done and its speed");
    add_letter(words, 'v');
    add_option(words, "--quiet", NULL, take_switch, &self->quiet,
               "No warnings and no progress bar");
    add_letter(words, 'q');
    parse_command_line(words, argc, argv);
    if (self->verbose && self->quiet)
        usage_error("--verbose and --quiet contradict each other");
    set_verbosity(self->verbose ? VERBOSE : self->quiet ? QUIET : NORMAL);
}

/* ---- The run ---- */

static output *_Atomic open_output;

static void clean_up(void)
{
    output *unfinished = open_output;
    if (unfinished)
        output_remove_temporary(unfinished);
    progress_erase();
}

static void clean_up_and_die(int number)
{
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void die_for_lack_of_memory(void)
{
    clean_up();
    _Exit(print_failure(ADIAG_ERROR_MEMORY, &(adiag_error){"out of memory"}));
}

/* Dying by the signal needs no help from a kernel that is still running, and tells the shell why.
 */
static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU,
                                SIGPIPE, SIGUSR1, SIGUSR2, SIGALRM};
    struct sigaction action = {.sa_handler = clean_up_and_die};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction inherited;
        sigaction(fatal[i], NULL, &inherited);
        /* nohup is obeyed, but a closed pipe always ends the run quietly. */
        if (inherited.sa_handler != SIG_IGN || fatal[i] == SIGPIPE)
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error, like a full disk */
}

adiag_status create_context(const common_options *options, adiag_device device,
                            adiag_context **context, adiag_error *error)
{
    const char *simd = getenv("ANTIDIAG_SIMD");
    adiag_context_options wanted = ADIAG_CONTEXT_OPTIONS_INIT;
    wanted.device = device;
    wanted.threads = options->threads;
    wanted.max_memory = options->max_memory;
    wanted.gpus = options->device.gpus;
    wanted.gpu_count = device == ADIAG_DEVICE_CPU ? 0 : options->device.gpu_count;
    wanted.simd = simd && *simd ? simd : NULL;
    wanted.progress = progress_callback;
    wanted.no_pruning = options->no_pruning;
    return adiag_context_create(&wanted, context, error);
}

static adiag_status refuse_false_name(const invocation *self, adiag_error *error)
{
    static const char *const promises[] = {
        "gz",  "bgz", "bz2",  "xz",    "zst", "zip",  "cram", "bcf", "npz",   "xlsx",  "pdf", "svg",
        "jpg", "csv", "maf",  "bed",   "gff", "gff3", "gtf",  "psl", "chain", "delta", "sto", "phy",
        "nex", "xml", "html", "fastq", "fq",  "bam",  "png",  "npy", "sam",   "vcf"};
    const char *given = self->options->output;
    const file_extension named = path_extension(given, self->compressed);
    const char *format = self->format ? self->format : "text";
    if (find_word(named.text, promises, COUNT_OF(promises)) == COUNT_OF(promises) ||
        strcasecmp(named.text, format) == 0)
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_ARGUMENT,
                "%s would hold the %s format, in spite of its .%s; choose another name or format, "
                "and convert it afterwards",
                shorten_path(given).text, format, named.text);
}

adiag_status invocation_start(invocation *self, const common_options *options,
                              const char *const *paths, size_t path_count, adiag_error *error)
{
    self->options = options;
    self->run = (run_resources){.out = &self->out,
                                .max_memory = options->max_memory,
                                .gpu_required = options->device.kind == ADIAG_DEVICE_GPU,
                                .warn = options->quiet ? NULL : warning_callback};
    TRY(refuse_false_name(self, error));
    open_output = &self->out;
    catch_signals();
    on_out_of_memory = die_for_lack_of_memory;
    if (!options->quiet)
        progress_enable();
    TRY(create_context(options, options->device.kind, &self->run.context, error));
    self->run.threads = adiag_context_usage(self->run.context)->threads;
    return output_open(&self->out, options->output, paths, path_count, error);
}

adiag_status open_inputs(invocation *self, inputs *files, const input_settings *settings,
                         bool rewindable_target, adiag_error *error)
{
    TRY(inputs_open(files, settings, &self->run, rewindable_target, error));
    detail("scoring: %s", adiag_scoring_describe(files->scoring)->description);
    return ADIAG_OK;
}

adiag_status expect_binary_output(invocation *self, const char *what, adiag_error *error)
{
    if (!self->out.terminal)
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is not for a terminal; use -o FILE or a pipe",
                what);
}

/* Scripts read these lines: add to them, but change none. */
static void print_figures(const invocation *self)
{
    const adiag_usage *usage = adiag_context_usage(self->run.context);
    const double cells = usage->cells - self->run.repeated_cells;
    const double pruned = usage->pruned_cells - self->run.repeated_pruned_cells;
    const double gigacells = (cells - pruned) * 1e-9;
    detail("engine: %s", usage->engine);
    if (cells > 0) {
        detail("cells: %.0f", cells);
        detail("pruned cells: %.0f", pruned);
        detail("filled cells: %.0f", usage->filled_cells);
        detail("ruled-out cells: %.0f", usage->ruled_out_cells);
    }
    if (usage->seed_hits > 0) {
        detail("seeded queries: %.0f", usage->seeded_queries);
        detail("seed hits: %.0f", usage->seed_hits);
        detail("regions by count: %.0f", usage->counted_regions);
        detail("regions by chain: %.0f", usage->chained_regions);
    }
    detail("seconds: %.6f", usage->seconds);
    if (cells > 0 && usage->seconds > 0)
        detail("GCUPS: %.3f", gigacells / usage->seconds);
    if (usage->kernel_seconds > 0) {
        detail("kernel seconds: %.6f", usage->kernel_seconds);
        if (cells > 0)
            detail("kernel GCUPS: %.3f", gigacells / usage->kernel_seconds);
        detail("device peak bytes: %zu", usage->device_peak);
    }
}

int invocation_finish(invocation *self, adiag_status status, adiag_error *error)
{
    /* A GPU that was asked for and is missing is an error even if nothing needed it. */
    if (status == ADIAG_OK && self->run.gpu_required)
        status = adiag_context_wait(self->run.context, error);
    progress_erase();
    if (status == ADIAG_OK)
        status = output_commit(&self->out, error);
    output_discard(&self->out);
    open_output = NULL;
    if (status == ADIAG_OK && self->options->verbose)
        print_figures(self);
    if (status == ADIAG_ERROR_MEMORY && strstr(error->message, "budget")) {
        const adiag_error cause = *error;
        explain(error, "%.480s (--max-memory)", cause.message);
    }
    const int exit_status = print_failure(status, error);
    adiag_context_free(self->run.context);
    return exit_status;
}
