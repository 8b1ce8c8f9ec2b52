#include "cli/common_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_THREADS = 1024 };

static void take_device(const char *option, const char *text, void *field)
{
    common_options *self = field;
    static const char *const names[] = {
        [ADIAG_DEVICE_AUTO] = "auto", [ADIAG_DEVICE_CPU] = "cpu", [ADIAG_DEVICE_GPU] = "gpu"};
    self->gpu_count = 0;
    if (strncasecmp(text, "gpu:", 4) != 0) {
        self->device = (adiag_device)parse_choice("device", text, names, COUNT_OF(names));
        return;
    }
    self->device = ADIAG_DEVICE_GPU;
    for (const char *next = text + 3; *next;) {
        const size_t digits = strspn(++next, "0123456789");
        if (digits == 0 || digits > 4 || (next[digits] && next[digits] != ',') ||
            self->gpu_count == MAX_GPUS)
            usage_error("%s needs up to %d GPU numbers, as in gpu:0,1, not '%s'", option, MAX_GPUS,
                        text);
        self->gpus[self->gpu_count++] = (int)strtol(next, NULL, 10);
        next += digits;
    }
}

static void take_threads(const char *option, const char *text, void *field)
{
    *(int *)field = (int)parse_count(option, text, 1, MAX_THREADS);
}

void parse_command(syntax *words, common_options *self, int argc, char **argv)
{
    add_heading(words, 9, "Options of every command:");
    add_option(
        words, "--device", "WHERE", take_device, self,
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
