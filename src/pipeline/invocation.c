#include "pipeline/invocation.h"

#include "base/numbers.h"
#include "io/byte_buffer.h"

#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static invocation *_Atomic running; /* NULL until the start */

/* ---- Messages and failures ---- */

void say(verbosity level, const char *format, ...)
{
    if (level > (!running || running->quiet ? QUIET : running->verbose ? VERBOSE : NORMAL))
        return;
    char message[2 * sizeof(adiag_error)], line[sizeof message * ESCAPE_GROWTH];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    *put_printable(line, message) = '\0';
    progress_pause();
    fprintf(stderr, "%s\n", line);
    progress_resume();
}

static int by_text(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* One file may be both inputs, and its readers then say the same. */
void warning_callback(void *user, const char *message)
{
    (void)user;
    static void *said;
    char *copy = must_have(strdup(message));
    progress_pause();
    void *first = tsearch(copy, &said, by_text);
    progress_resume();
    if (*(char **)must_have(first) == copy)
        warning("%s", message);
    else
        free(copy);
}

void await_writer(invocation *self)
{
    if (self->writing)
        pthread_join(self->writer, NULL);
    self->writing = false;
}

/* Safe on any thread, and in a signal handler. */
static void clean_up(void)
{
    invocation *self = running;
    if (self)
        output_remove_temporary(&self->out);
    progress_erase();
}

/* It skips the handlers of exit, since other threads may be at work, or stuck in a read. */
void quit(adiag_status status, const char *format, ...)
{
    char message[2 * sizeof(adiag_error)];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    if (running && pthread_equal(pthread_self(), running->owner)) {
        await_writer(running);
        if (running->out.file)
            (void)fflush(running->out.file);
    }
    clean_up();
    const bool over_budget = status == ADIAG_ERROR_MEMORY && strstr(message, "budget");
    progress_pause(); /* for good, so that this line is the last */
    say(QUIET, "antidiag: %s%s", message, over_budget ? " (--max-memory)" : "");
    _Exit(status == ADIAG_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE);
}

static void clean_up_and_die(int number)
{
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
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

/* ---- The start and the end ---- */

adiag_status create_context(const invocation *self, adiag_device device, adiag_context **context,
                            adiag_error *error)
{
    const char *simd = getenv("ANTIDIAG_SIMD");
    adiag_context_options wanted = ADIAG_CONTEXT_OPTIONS_INIT;
    wanted.device = device;
    wanted.threads = self->threads;
    wanted.max_memory = self->max_memory;
    wanted.gpus = self->device.gpus;
    wanted.gpu_count = device == ADIAG_DEVICE_CPU ? 0 : self->device.gpu_count;
    wanted.simd = simd && *simd ? simd : NULL;
    wanted.progress = progress_callback;
    wanted.no_pruning = self->no_pruning;
    return adiag_context_create(&wanted, context, error);
}

static void refuse_false_name(const invocation *self)
{
    static const char *const promises[] = {
        "gz",  "bgz",  "bz2", "xz",  "zst",  "zip",   "cram", "bcf", "npz", "xlsx",  "pdf",
        "svg", "jpg",  "csv", "maf", "bed",  "gff",   "gff3", "gtf", "psl", "chain", "delta",
        "sto", "phy",  "nex", "xml", "html", "fastq", "fq",   "bam", "png", "npy",   "sam",
        "vcf", "jpeg", "gif", "bmp", "tif",  "tiff",  "webp", "ppm", "pbm", "pgm"};
    const char *given = self->output;
    const file_extension named = path_extension(given, self->compressed);
    const char *format = self->format ? self->format : "text";
    if (find_word(named.text, promises, COUNT_OF(promises)) < COUNT_OF(promises) &&
        strcasecmp(named.text, format) != 0)
        usage_error(
            "%s would hold the %s format, in spite of its .%s; choose another name or format, "
            "and convert it afterwards",
            shorten_path(given).text, format, named.text);
}

void invocation_start(invocation *self, const char *const *paths, size_t path_count)
{
    refuse_false_name(self);
    self->owner = pthread_self();
    running = self;
    catch_signals();
    if (!self->quiet)
        progress_enable();
    OR_QUIT(create_context(self, self->device.kind, &self->context, &error));
    self->threads = adiag_context_usage(self->context)->threads;
    self->out.quit = quit;
    output_open(&self->out, self->output, paths, path_count);
}

void expect_binary_output(const invocation *self, const char *what)
{
    if (self->out.terminal)
        usage_error("%s is not for a terminal; use -o FILE or a pipe", what);
}

/* Scripts read these lines: add to them, but change none. */
static void print_figures(const invocation *self)
{
    const adiag_usage *usage = adiag_context_usage(self->context);
    const double cells = usage->cells - self->repeated_cells;
    const double pruned = usage->pruned_cells - self->repeated_pruned_cells;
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

void invocation_finish(invocation *self)
{
    /* A GPU that was asked for and is missing is an error even if nothing needed it. */
    if (self->device.kind == ADIAG_DEVICE_GPU)
        OR_QUIT(adiag_context_wait(self->context, &error));
    progress_erase();
    output_commit(&self->out);
    print_figures(self);
    running = NULL;
    adiag_context_free(self->context);
}
