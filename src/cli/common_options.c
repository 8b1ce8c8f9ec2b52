#include "cli/common_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"

#include <errno.h>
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

/* The last child, which sees what the command's parsers leave. */
static error_t parse_leftover(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_INIT)
        state->err_stream = NULL; /* getopt's one line is enough */
    if (key == ARGP_KEY_ARG)
        usage_error("unexpected argument '%s'; see '%s --help'", value, state->name);
    return ARGP_ERR_UNKNOWN;
}

/* getopt would read BLAST's -outfmt as "-o utfmt", and then complain of another word. */
static void refuse_blast_options(int argc, char **argv)
{
    static const struct {
        const char *theirs, *ours;
    } known[] = {{"-outfmt", "-f blast6, or -f tsv with --columns"},
                 {"--outfmt", "-f blast6, or -f tsv with --columns"},
                 {"-out", "-o"},
                 {"-query", "the query file as the first argument"},
                 {"-db", "a FASTA file as the second argument"},
                 {"-subject", "the target file as the second argument"},
                 {"-evalue", "--max-evalue"},
                 {"-max_target_seqs", "--top"},
                 {"-perc_identity", "--min-identity"},
                 {"-num_threads", "--threads"}};
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (strcmp(argv[at], known[i].theirs) == 0)
                usage_error("%s is BLAST's option; give %s", argv[at], known[i].ours);
}

void parse_command_line(const struct argp *argp, int argc, char **argv, void *input)
{
    static const struct argp leftover = {.parser = parse_leftover};
    const struct argp_child children[] = {{.argp = argp}, {.argp = &leftover}, {0}};
    const struct argp whole = {.children = children};
    refuse_blast_options(argc, argv);
    /* argp's own help would bring its hidden --HANG, for which --H is short. */
    const error_t failure = argp_parse(&whole, argc, argv, ARGP_NO_HELP, NULL, input);
    if (failure == ENOMEM)
        exit(report(ADIAG_ERROR_MEMORY, &(adiag_error){"out of memory"}));
    if (failure)
        exit(EXIT_USAGE);
}

static char *const *words_given;

void set_command_line(char *const *words)
{
    words_given = words;
}

char *const *command_line(void)
{
    return words_given;
}
