#include "cli/common_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_THREADS = 1024 };
enum { KEY_DEVICE = 256, KEY_MAX_MEMORY, KEY_NO_PRUNING, KEY_USAGE };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Options of every command:", 9},
    {"device", KEY_DEVICE, "WHERE", 0,
     "auto (default), cpu, gpu or gpu:N[,N...]; auto takes a GPU if the job repays its start", 0},
    {"threads", 't', "N", 0, "CPU threads (default: the cores this process may use)", 0},
    {"max-memory", KEY_MAX_MEMORY, "SIZE", 0,
     "Budget for work space, such as 512M or 8G; it never changes a result", 0},
    {"no-pruning", KEY_NO_PRUNING, NULL, 0,
     "Turn every shortcut off and fill all cells, for benchmarks and checks", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, whole or not at all", 0},
    {"verbose", 'v', NULL, 0, "Report the engine, the work done and its speed", 0},
    {"quiet", 'q', NULL, 0, "No warnings and no progress bar", 0},
    {"help", '?', NULL, 0, "Show this help", -1},
    {NULL, 'h', NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"usage", KEY_USAGE, NULL, 0, "Show a short list of the options", 0},
    {0},
};

static void parse_device(common_options *self, const char *text)
{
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
            usage_error("--device needs up to %d GPU numbers, as in gpu:0,1, not '%s'", MAX_GPUS,
                        text);
        self->gpus[self->gpu_count++] = (int)strtol(next, NULL, 10);
        next += digits;
    }
}

static error_t parse_common(int key, char *value, struct argp_state *state)
{
    common_options *self = state->input;
    switch (key) {
    case KEY_DEVICE:
        parse_device(self, value);
        return 0;
    case 't':
        self->threads = (int)parse_count("--threads", value, 1, MAX_THREADS);
        return 0;
    case KEY_MAX_MEMORY:
        self->max_memory = parse_size("--max-memory", value);
        return 0;
    case KEY_NO_PRUNING:
        self->no_pruning = true;
        return 0;
    case 'o':
        self->output = value;
        return 0;
    case 'v':
        self->verbose = true;
        return 0;
    case 'q':
        self->quiet = true;
        return 0;
    case KEY_USAGE:
        argp_state_help(state, stdout, ARGP_HELP_USAGE | ARGP_HELP_EXIT_OK);
        return 0;
    case '?':
    case 'h':
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
        return 0;
    case ARGP_KEY_END:
        if (self->verbose && self->quiet)
            usage_error("--verbose and --quiet contradict each other");
        set_verbosity(self->verbose ? VERBOSE : self->quiet ? QUIET : NORMAL);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp common_argp = {.options = options, .parser = parse_common};
